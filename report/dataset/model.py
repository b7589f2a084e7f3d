"""Which columns the settings ask for, and in what form."""

from report.dataset.formula import Model, read_formula
from report.dataset.syntax import Expression
from report.errors import InputError
from report.reading import Table
from report.reading.text import quote
from report.settings import DataSettings


def choose_model(table: Table, settings: DataSettings, excluded: set[str]) -> Model:
    target = None if settings.target is None else table.find(settings.target, "data.target")
    if settings.formula is None:
        model = _plain_model(table, target or table.names[-1], settings.features, excluded)
    elif settings.features is None:
        model = read_formula(settings.formula, table, target, excluded)
    else:
        raise InputError("`features` and `formula` both choose columns. Keep one.", "data.features")
    if both := sorted(excluded & {*model.named, *model.target.columns}):
        role = "a feature" if both[0] in model.named else "the target"
        raise InputError(
            f"{table.file}: column {quote(both[0])} is excluded, but it is {role} too. Take it out "
            "of `exclude`.",
            "data.exclude",
        )
    return model


def _plain_model(
    table: Table, target: str, features: tuple[str, ...] | None, excluded: set[str]
) -> Model:
    named = frozenset(table.find(name, "data.features") for name in features or ())
    if target in named:
        raise InputError(
            f"{table.file}: column {quote(target)} is the target. Take it out of `features`, "
            "or choose another target.",
            "data.features",
        )
    used = set(table.names) - excluded - {target} if features is None else named
    products = tuple((Expression.of(name),) for name in table.names if name in used)
    return Model(Expression.of(target), products, named)
