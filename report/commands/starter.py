"""The lab.toml that `logitlab init` writes."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import tomlkit
from jinja2 import Environment, StrictUndefined

from report.dataset import Dataset, load_dataset
from report.errors import InputError
from report.pipeline.own_python import prepared_dataset
from report.reading import read_observations
from report.reading.text import clean
from report.settings import CHAPTERS
from report.settings.assignments import Assignment
from report.settings.lab import Lab
from report.settings.locations import TEMPLATES
from report.settings.text_files import read_text
from report.studies.experiment import Experiment

# The keys that a refusal may ask for, as they stand until they are filled in.
_BLANKS: dict[str, object] = {
    "target": "", "positive": "", "sheet": "", "encoding": "", "decimal": "",
    "missing": [], "categorical": [], "exclude": [], "public": False,
}  # fmt: skip


def starter_settings(lab: Lab, file: Path, given: Sequence[Assignment]) -> tuple[str, str]:
    """The text, and why the table cannot be fitted yet, if so."""
    dataset, refusal, needed = None, "", {}
    try:
        dataset = (
            prepared_dataset(lab) if lab.module else load_dataset(lab.table, lab.settings.data)
        )
        columns = _columns_used(dataset)
    except InputError as error:
        refusal, columns = clean(str(error)), []
        with suppress(InputError):
            columns = list(read_observations(lab.table, lab.settings.data).names)
        needed = {key: blank for key, blank in _BLANKS.items() if _asks_for(error, key)}
        if target := lab.settings.data.target or ("target" in needed and columns and columns[-1]):
            needed["target"] = target
        columns = [name for name in columns if name != (target or columns[-1])]
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    # TOML's strings and arrays are JSON's.
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    text = environment.from_string(read_text(TEMPLATES / "init" / "lab.toml")).render(
        file=file.as_posix(),
        dataset=dataset,
        has_formula=any(assignment.key == "data.formula" for assignment in given),
        refusal=refusal,
        needed=needed,
        features=columns,
        lam=Experiment(dataset, lab.settings).lam if dataset else None,
        chapters=CHAPTERS,
    )
    document = tomlkit.parse(text)
    for assignment in given:
        assignment.apply(document)
    return tomlkit.dumps(document), refusal


def _columns_used(dataset: Dataset) -> list[str]:
    column_of = {f"{e.column}={level}": e.column for e in dataset.encoded for level in e.levels}
    return list(dict.fromkeys(column_of.get(term, term) for term in dataset.names))


def _asks_for(error: InputError, key: str) -> bool:
    named = re.search(rf"`{key}`|--{key}\b|\bdata\.{key}=|\b{key} = ", str(error))
    return error.setting == f"data.{key}" or named is not None
