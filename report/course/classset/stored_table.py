"""The lab's table as it was read for a class set, so that a later reader cannot change the set."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from report.course.classset.recipe import Tree, chosen_settings
from report.dataset import Dataset, load_dataset
from report.errors import InputError
from report.pipeline.own_python import prepared_dataset
from report.settings.lab import Lab
from report.storage.cache import file_digest

TABLE = "table.json"


class StoredTable(msgspec.Struct, frozen=True):
    source_sha256: str
    settings: Tree  # what was chosen under [data]
    dataset: Dataset

    def encode(self) -> bytes:
        return msgspec.json.encode(self, enc_hook=np.ndarray.tolist) + b"\n"


def stored_table(keys: Path) -> StoredTable | None:
    file = keys / TABLE
    if not file.is_file():
        return None
    try:
        return msgspec.json.decode(
            file.read_bytes(), type=StoredTable, dec_hook=lambda _, rows: np.array(rows, order="F")
        )
    except msgspec.DecodeError as error:
        raise InputError(f"{file} is damaged ({error}). Move it away and run this again.") from None


def current_table(lab: Lab, stored: StoredTable | None) -> StoredTable:
    """The stored one, unless the file or the way to read it changed."""
    source = file_digest(lab.table)
    chosen = chosen_settings(lab.settings).get("data", {})
    chosen.pop("labels", None)
    if lab.module:  # which may give another table at any time
        return StoredTable(source, chosen | {"python": True}, prepared_dataset(lab))
    # As JSON gives them back, with lists for tuples.
    settings = msgspec.json.decode(msgspec.json.encode(chosen))
    if stored and (stored.source_sha256, stored.settings) == (source, settings):
        return stored
    dataset = load_dataset(lab.table, lab.settings.data)
    return StoredTable(source, settings, replace(dataset, refill=None))
