"""What a class set's numbers come from. A setting at its default is no part of it."""

from hashlib import sha256
from typing import Any

from msgspec import to_builtins

from report.dataset import Dataset
from report.settings import DataSettings, ProblemSettings, Settings
from report.settings.problems import STANDARD
from report.storage.cache import digest

Tree = dict[str, Any]
THE_DATA = "the data"


def chosen_settings(settings: Settings) -> Tree:
    """Those that differ from their defaults, so that a release may add more and lock no set."""
    defaults = Settings(format=settings.format, data=DataSettings(file=settings.data.file))
    usual = to_builtins(defaults)
    usual["problems"] = dict.fromkeys(settings.problems, to_builtins(ProblemSettings()))
    chosen = _differences(to_builtins(settings), usual)
    # To declare a problem is a choice, even with nothing in its table.
    declared: Tree = {name: {} for name in settings.problems if name not in STANDARD}
    return chosen | ({"problems": declared | chosen.get("problems", {})} if declared else {})


def ingredients(dataset: Dataset, settings: Settings) -> Tree:
    """By the words that an error uses. The data counts as read, so it may be saved again."""
    numbers = [sha256(array.tobytes()).hexdigest() for array in (dataset.features, dataset.y)]
    parts: Tree = {THE_DATA: (numbers, dataset.names, dataset.target)}
    for section, chosen in chosen_settings(settings).items():
        if section in ("model", "class"):
            parts |= {f"{section}.{name}": value for name, value in chosen.items()}
        elif section == "problems":
            parts |= {f"problem {name}": own for name, own in chosen.items()}
        elif section not in ("data", "report"):
            parts[f"[{section}]"] = chosen
    parts.pop("model.folds", None)  # a variant is not cross-validated
    parts.pop("class.questions", None)  # they change no number
    return parts


def recipe_of(parts: Tree) -> dict[str, str]:
    return {name: digest(part)[:16] for name, part in parts.items()}


def _differences(given: Tree, defaults: Tree) -> Tree:
    return {
        name: _differences(value, usual)
        if isinstance(value, dict) and isinstance(usual, dict)
        else value
        for name, value in given.items()
        if value != (usual := defaults.get(name))
    }
