"""Holds a run to the variants that earlier runs wrote."""

import json
from collections.abc import Iterable
from pathlib import Path

from report.course.classset import format1
from report.course.classset.answers import columns_needed
from report.course.classset.folder import KEYS, key_file
from report.course.classset.key import END_POINT_FORMAT, KEY_FORMAT, RESULTS, Key
from report.course.classset.notebook import records_method
from report.course.classset.recipe import THE_DATA, ingredients, recipe_of
from report.course.classset.roster import Student
from report.course.classset.stored_table import StoredTable, current_table, stored_table
from report.dataset import Dataset
from report.errors import InputError
from report.messages import warn
from report.reading.limits import MAX_COLUMNS
from report.reading.text import fold, quote_some
from report.settings import PointSettings
from report.settings.lab import Lab
from report.settings.problems import posed_problems

_REMEDY = "Variants that were written are never changed: {}, or choose a new folder with --out."
_TOO_WIDE = "The lab has too many coefficients for one row of a table to hold"
_OLD_STARTER = (
    "Your shared/class/starter.txt does not record the method. Remove it, or start it again from "
    "the bundled one"
)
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
    version = _format(written, lab, table.dataset)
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


def _format(written: dict[str, Key], lab: Lab, dataset: Dataset) -> int:
    """A new set marks the method wherever that can be done."""
    version = min((key.format for key in written.values()), default=KEY_FORMAT)
    problems = len(posed_problems(lab.settings))
    if columns_needed(dataset, problems, method=False) > MAX_COLUMNS:
        raise InputError(f"{_TOO_WIDE} its answers. Use fewer features, classes or problems.")
    if version <= END_POINT_FORMAT:
        return version
    if not records_method(lab):
        obstacle = _OLD_STARTER
    elif columns_needed(dataset, problems, method=True) > MAX_COLUMNS:
        obstacle = f"{_TOO_WIDE} a student's iterates. Use fewer features, classes or problems"
    else:
        return version
    if written or lab.settings.class_set.points != PointSettings():
        raise InputError(f"{obstacle}, since this set marks the method.")
    warn(f"This set marks the answers alone, and not the method. {obstacle}, with a new --out.")
    return END_POINT_FORMAT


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
