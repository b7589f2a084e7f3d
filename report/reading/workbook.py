"""Workbooks: .xlsx, .xlsm, .xls and .ods."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from report.errors import InputError, suggest
from report.reading import ods, xlsx
from report.reading.body import collect, take_head, tidy
from report.reading.header import Record, column_names, find_header
from report.reading.table import Table
from report.reading.text import fold, quote


def read_workbook(
    path: Path, sheet_name: str | None, target: str | None, has_header: bool | None, *, zipped: bool
) -> Table:
    try:
        if zipped:
            xlsx.check_unpacked_size(path)
        surveyed = ods.survey(path) if zipped and ods.is_open_document(path) else {}
        is_xlsx = zipped and not surveyed
        sheet = _load_sheet(path, sheet_name, target, is_xlsx, is_ods=bool(surveyed))
        merges = surveyed[sheet.name] if surveyed else sheet.merged_cell_ranges
        padding: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for row, column, digits in xlsx.padded_cells(path, sheet.name) if is_xlsx else ():
            padding[row].append((column, digits))
    except (InputError, OSError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A Rust panic in calamine is no Exception.
        raise InputError(
            f"{path.name} is damaged, protected by a password, or not a workbook. "
            "Save it again as .xlsx or CSV."
        ) from None
    head = take_head(_records(sheet, merges, padding, {}))
    header, notes = find_header(path.name, "row", head, has_header)
    fractions: dict[int, int] = {}
    body = collect(path.name, "row", header, _records(sheet, merges, padding, fractions))
    columns, lines = tidy(path.name, "row", header, body)
    names = column_names(path.name, header[1])
    stored = frozenset(name for at, name in enumerate(names) if fractions.get(at, 0) > header[0])
    return Table(path.name, columns, lines, line_word="row", stored_numbers=stored, notes=notes)


def _load_sheet(
    path: Path, wanted: str | None, target: str | None, is_xlsx: bool, *, is_ods: bool
) -> CalamineSheet:
    # From the open file, so that the content decides the format, not the extension.
    with (
        path.open("rb") as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        sheets = [item for item in book.sheets_metadata if item.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [item.name for item in sheets if item.visible == SheetVisibleEnum.Visible]
        elif not (names := [item.name for item in sheets if fold(item.name) == fold(wanted)]):
            hint = suggest(wanted, (item.name for item in sheets))
            raise InputError(f"{path.name} has no sheet {quote(wanted)}. {hint}", "data.sheet")
        passed_over, tables, with_target = [], [], []
        for name in names:
            if is_xlsx:
                xlsx.check_extent(path, name)
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if sheet.height < 2 or sheet.width < 2:
                passed_over.append(sheet)  # Empty, a cover note, or a single column.
            elif target is None:
                return sheet
            elif target and _has_column(path, sheet, target):
                with_target.append(sheet)
            else:
                tables.append(sheet)
        largest = max(with_target or tables or passed_over, key=lambda sheet: sheet.height)
        # The first may be a codebook or a filled-in example.
        if (rivals := with_target if target else tables) and largest is not rivals[0]:
            fix = "Name one as" if target else "Name the target with --target, or"
            raise InputError(
                f"{path.name} has tables on the sheets {quote(rivals[0].name)} and "
                f"{quote(largest.name)}. {fix} `sheet` under [data] in lab.toml."
            )
        return largest


def _has_column(path: Path, sheet: CalamineSheet, name: str) -> bool:
    try:
        (_, cells), _ = find_header(path.name, "row", take_head(_records(sheet, [], {}, {})))
    except InputError:
        return False
    return fold(name) in (fold(cell or f"#{at}") for at, cell in enumerate(cells, 1))


def _records(
    sheet: CalamineSheet,
    merges: list[ods.Merge],
    padding: dict[int, list[tuple[int, int]]],
    fractions: dict[int, int],
) -> Iterator[Record]:
    """Rows as text. `fractions` receives each column's last row with a stored fraction."""
    if sheet.start is None:
        return
    # calamine starts at the sheet's first row, but at the first column that is used.
    first_column = sheet.start[1]
    for row, values in enumerate(_unmerged_rows(sheet, merges, first_column)):
        cells = []
        for at, value in enumerate(values):
            if not isinstance(value, float):
                cells.append(str(value))
            elif value.is_integer() and abs(value) < 1e16:
                cells.append(str(int(value)))
            else:
                cells.append(repr(value))
                fractions[at] = row + 1
        for column, digits in padding.get(row, ()):
            at = column - first_column
            if 0 <= at < len(cells) and not isinstance(values[at], str) and cells[at].isdigit():
                cells[at] = cells[at].zfill(digits)
        yield row + 1, cells


def _unmerged_rows(
    sheet: CalamineSheet, ranges: list[ods.Merge], first_column: int
) -> Iterator[list[object]]:
    """A cell merged down a column shows its value on each of its rows, so each gets it."""
    merges = defaultdict(list)
    for (top, left), (bottom, right) in ranges:
        if left == right and 0 <= left - first_column < sheet.width:
            merges[top].append((left - first_column, bottom))
    running: dict[int, tuple[int, object]] = {}
    for row, stored in enumerate(sheet.iter_rows()):
        values: list[object] = list(stored)
        running.update((at, (bottom, values[at])) for at, bottom in merges.get(row, ()))
        for at, (bottom, value) in running.items():
            if row <= bottom:
                values[at] = value
        yield values
