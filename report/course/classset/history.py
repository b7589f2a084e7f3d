"""Holds a run to the variants that earlier runs wrote."""

import json
from collections.abc import Iterable
from pathlib import Path

from report.course.classset import format1
from report.course.classset.folder import KEYS, key_file
from report.course.classset.key import KEY_FORMAT, RESULTS, Key
from report.course.classset.recipe import THE_DATA, ingredients, recipe_of
from report.course.classset.roster import Student
from report.course.classset.stored_table import StoredTable, current_table, stored_table
from report.errors import InputError
from report.reading.text import fold, quote_some
from report.settings.lab import Lab

_REMEDY = "Variants that were written are never changed: {}, or choose a new folder with --out."
_OLD_READER = (
    "If the table is as it was, this logitlab reads it differently from the one that wrote the "
    "set. The keys still grade, but only that version can add a student."
)


def continue_class(
    out: Path, written: dict[str, Key], lab: Lab
) -> tuple[StoredTable, int, dict[str, str]]:
    """The table, and the format and recipe that a key needs to be one of this set."""
    stored = stored_table(out / KEYS) if written else None
    try:
        table = current_table(lab, stored)
    except InputError as error:
        if stored or not written:
            raise
        raise InputError(f"{out} cannot be continued. {error} {_OLD_READER}") from None
    parts = ingredients(table.dataset, lab.settings)
    version = min((key.format for key in written.values()), default=KEY_FORMAT)
    recipe = recipe_of(format1.ingredients(parts) if version == 1 else parts)
    for key in written.values():
        names = recipe | key.recipe
        if changed := [name for name in names if key.recipe.get(name) != recipe.get(name)]:
            message = [f"{' and '.join(changed)} changed since {out} was written."]
            if THE_DATA in changed:
                message += _data_changes(out / key_file(key.id, RESULTS), table)
                message += [] if stored else [_OLD_READER]
            raise InputError(" ".join([*message, _REMEDY.format("undo the change")]))
    return table, version, recipe


def _data_changes(results: Path, table: StoredTable) -> list[str]:
    then, now = json.loads(results.read_bytes())["data"], table.dataset
    terms, left_out = then["terms"][1:], now.rows_read - len(now.y)
    changes = []
    if gained := [name for name in now.names if name not in terms]:
        changes.append(f"New terms: {quote_some(gained)}.")
    if lost := [name for name in terms if name not in now.names]:
        changes.append(f"Lost terms: {quote_some(lost)}.")
    if left_out != then["incomplete_rows"]:
        changes.append(f"Rows left out: {then['incomplete_rows']} then, {left_out} now.")
    return changes


def check_same_ids(out: Path, written: dict[str, Key], roster: Iterable[Student]) -> None:
    spelt = {fold(known): known for known in written}
    for student in roster:
        if (known := spelt.get(fold(student.id), student.id)) != student.id:
            raise InputError(
                f"The roster has {student.id}, but {out} was written for {known}. "
                + _REMEDY.format("spell the id as before")
            )


def check_same_variant(out: Path, new: Key, old: Key) -> None:
    """The same recipe could still draw other rows under another version of NumPy or logitlab."""
    if (new.data_sha256, new.model.lam, new.problems) != (
        old.data_sha256,
        old.model.lam,
        old.problems,
    ):
        raise InputError(
            f"This installation draws another variant for {old.id} than the one in {out}. "
            + _REMEDY.format("install the versions that its results.json lists")
        )
