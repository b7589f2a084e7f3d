"""SPSS and Stata files, with their value labels and missing codes."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from report.errors import InputError
from report.reading.limits import check_shape
from report.reading.table import Table
from report.reading.text import clean, quote
from report.reading.typed import typed_table


def read_labelled(path: Path, program: Literal["SPSS", "Stata"], encoding: str | None) -> Table:
    def read(*, only_facts: bool) -> tuple[Any, Any]:
        reader = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
        with path.open("rb") as file:
            # Declared missing codes, and Stata's .a to .z, come back as gaps.
            return reader(file, metadataonly=only_facts, encoding=clean(encoding or "") or None)

    try:
        _, facts = read(only_facts=True)
        check_shape(path.name, facts.number_rows or 0, facts.number_columns)
        frame, facts = read(only_facts=False)
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
        IndexError,
    ) as e:
        raise InputError(
            f"{path.name} cannot be read as a file of {program} ({e}). Save it again, or if its "
            "text is at fault, set `encoding` under [data] in lab.toml."
        ) from None
    stored = [pa.chunked_array([pa.array(frame[title], from_pandas=True)]) for title in frame]
    table = typed_table(path.name, facts.column_names, stored)
    notes = []
    for name, title in zip(table.names, facts.column_names, strict=True):
        given = facts.variable_value_labels.get(title, {})
        if labels := {code: clean(label) for code, label in given.items() if clean(label)}:
            notes += _apply_labels(table, name, labels)
    return replace(table, notes=tuple(notes))


def _apply_labels(table: Table, name: str, labels: dict[Any, str]) -> list[str]:
    """Labels replace the codes, unless the column is a scale with only some points labelled."""
    cells = table.columns[name]
    codes = cells.drop_null().unique().to_pylist()
    if not (used := sorted(code for code in codes if code in labels)):
        return []
    numeric = cells.type != pa.string()
    if numeric and len(codes) > 2 and len(used) < len(codes):
        listed = ", ".join(
            f"{code:.15g} is {quote(labels[code])}" for code in used[:2] + used[2:][-3:]
        )
        return [
            f"{name} is read as numbers, since only some have labels ({listed}). "
            "List any that mark a missing value in `missing`."
        ]
    texts = [labels.get(code) or (f"{code:.15g}" if numeric else code) for code in codes]
    positions = pc.index_in(cells, pa.array(codes, cells.type))
    table.columns[name] = pc.take(pa.array(texts, pa.string()), positions).fill_null("")
    table.value_labels[name] = dict(zip(texts, codes, strict=True)) if numeric else {}
    return []
