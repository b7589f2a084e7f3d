"""The starter notebook. Users' text appears in it only as Python literals."""

import re
import zlib
from base64 import b64encode
from typing import Any

from report.course.classset.answers import ANSWER_FILE_PREFIX
from report.course.classset.key import ITERATES, Key
from report.course.classset.questions import posed_questions, with_questions
from report.course.classset.self_checks import self_checks
from report.course.classset.variants import data_csv
from report.course.classset.wording import PlainTemplates
from report.settings.lab import Lab
from report.studies.experiment import Experiment
from report.typesetting.notebook.cells import Cell, notebook_file
from report.typesetting.sources import BUNDLED, Sources

_CELL = re.compile(r"^# %% (markdown|code) ([\w-]+)\n", re.MULTILINE)
# Filled in afterwards, since a table may be larger than a template is allowed to print.
_DATA_GOES_HERE = "<the data>"


def records_method(lab: Lab) -> bool:
    """An override that was copied from an older starter.txt saves the answers alone."""
    text = Sources(lab).text("shared/class/starter.txt")
    return "probes" in text or BUNDLED in text


def starter_notebook(lab: Lab, given: dict[str, Any], key: Key, variant: Experiment) -> bytes:
    probes = {name: scheme.probe.point for name, scheme in key.schemes.items() if scheme.probe}
    templates = PlainTemplates(lab)
    text = templates.render(
        "starter.txt",
        **given,
        student={"id": key.id, "name": key.name},
        asked={name: scheme.unique for name, scheme in key.schemes.items()},
        answer_file=f"{ANSWER_FILE_PREFIX}{key.id}.csv",
        probes=probes,
        iterates=ITERATES,
        toy=self_checks(variant) if probes else None,
        packed_data=_DATA_GOES_HERE,
    )
    packed = b64encode(zlib.compress(data_csv(variant.dataset))).decode()
    parts = _CELL.split(text.replace(repr(_DATA_GOES_HERE), repr(packed)))[1:]
    cells = [
        Cell(kind, source, name=name)
        for kind, name, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    questions = posed_questions(lab.settings)
    return notebook_file(with_questions(cells, questions, templates.words["written"]))
