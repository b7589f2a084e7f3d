"""Holds a run to the variants that earlier runs wrote."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from msgspec import to_builtins

from report.cache import digest
from report.classset.key import Key
from report.classset.roster import Student
from report.dataset import Dataset
from report.errors import InputError
from report.reading.text import fold
from report.settings import Settings

_REMEDY = "Variants that were written are never changed: {}, or choose a new folder with --out."


def recipe_of(dataset: Dataset, settings: Settings) -> dict[str, str]:
    """The data as it was read, so that saving the table again changes nothing."""
    model = settings.model
    numbers = [sha256(array.tobytes()).hexdigest() for array in (dataset.features, dataset.y)]
    parts = {
        "the data": (numbers, dataset.names, dataset.target),
        "model.seed": model.seed,
        "model.lambda": model.lam,
        "model.penalise_intercept": model.penalise_intercept,
        "model.scaling": model.scaling,
        "class.fraction": settings.class_set.fraction,
        "[solver]": to_builtins(settings.solver),
    }
    return {name: digest(part)[:16] for name, part in parts.items()}


def check_same_class(
    out: Path, written: dict[str, Key], recipe: dict[str, str], roster: Iterable[Student]
) -> None:
    for key in written.values():
        if changed := [name for name in recipe if key.recipe.get(name) != recipe[name]]:
            raise InputError(
                f"{' and '.join(changed)} changed since {out} was written. "
                + _REMEDY.format("undo the change")
            )
    spelt = {fold(known): known for known in written}
    for student in roster:
        if (known := spelt.get(fold(student.id), student.id)) != student.id:
            raise InputError(
                f"The roster has {student.id}, but {out} was written for {known}. "
                + _REMEDY.format("spell the id as before")
            )


def check_same_variant(out: Path, new: Key, old: Key) -> None:
    """The same recipe could still draw other rows under another version of NumPy or logitlab."""
    if (new.data_sha256, new.model.lam, new.solver) != (old.data_sha256, old.model.lam, old.solver):
        raise InputError(
            f"This installation draws another variant for {old.id} than the one in {out}. "
            + _REMEDY.format("install the versions that its results.json lists")
        )
