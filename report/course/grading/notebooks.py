"""What a saved notebook shows. It is read as data, and nothing in it is run."""

import codecs

import msgspec

from report.course.classset.questions import written_answers
from report.errors import InputError

BEGIN, END = "--- answers begin ---", "--- answers end ---"


class _Output(msgspec.Struct):
    text: str | list[str] = ""
    name: str = "stdout"


class _Cell(msgspec.Struct):
    source: str | list[str] = ""
    outputs: list[_Output] = []


class Notebook(msgspec.Struct):
    cells: list[_Cell]

    @property
    def answers(self) -> str | None:
        """The last table that was printed whole. A stream may be cut into outputs anywhere."""
        for cell in reversed(self.cells):
            printed = "".join("".join(one.text) for one in cell.outputs if one.name == "stdout")
            before, end, _ = printed.rpartition(END)
            _, begin, table = before.rpartition(BEGIN)
            if begin and end:
                return table.strip()
        return None

    @property
    def written(self) -> dict[int, str]:
        return written_answers("".join(cell.source) for cell in self.cells)


def read_notebook(name: str, content: bytes) -> Notebook:
    try:
        return msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=Notebook)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise InputError(f"{name} is not a notebook, or is damaged.") from None
