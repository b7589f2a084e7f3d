"""One student's files, from their variant."""

from hashlib import sha256
from uuid import uuid4

import msgspec

from report.course.classset.answers import ANSWER_FILE_PREFIX
from report.course.classset.folder import HANDOUT_FILES, Bundle, handout_file, key_file
from report.course.classset.key import DATA, RESULTS, Key
from report.course.classset.notebook import starter_notebook
from report.course.classset.questions import posed_questions
from report.course.classset.sheets import KeySheet, Memory
from report.course.classset.variants import Course, data_csv, draw_variant, with_problems
from report.course.classset.wording import calls_python
from report.course.classset.worksheet import Worksheet, given_facts
from report.pipeline.media import render_html, render_pdf
from report.pipeline.render import offer_functions
from report.pipeline.results import results_json
from report.pipeline.supplier import CachedSupplier
from report.pipeline.worker import ThisProcess
from report.printing.pango import missing_library
from report.storage.cache import file_digest
from report.typesetting.document import Document
from solvers import Result

_shared = Memory()


def make_bundle(course: Course, key: Key, runs: dict[str, Result]) -> Bundle:
    _shared.next_student()
    no_pdf = missing_library()
    kind, render = ("html", _page) if no_pdf else ("pdf", render_pdf)
    drawn = draw_variant(course, key.id, key.draw)
    assert drawn is not None
    variant = with_problems(drawn, key.problems)
    variant.table_digest = key.data_sha256
    for posed, problem in variant.problems.items():
        problem.adopt(runs[posed])
    # In this process, since the other cores have students of their own.
    name = uuid4().hex  # students share figures, but never a study
    supplier = CachedSupplier(_shared, ThisProcess(), name, "report.studies.session:study", variant)
    sheet = KeySheet(course.lab, supplier, _shared, key.points)
    core = sheet.studies.core
    if failed := [check["name"] for check in core["checks"] if not check["passed"]]:
        return Bundle(key, failed_checks=failed)

    student = {
        "id": key.id,
        "name": key.name,
        "answer_file": f"{ANSWER_FILE_PREFIX}{key.id}.csv",
        "table_rows": len(course.dataset.y),
    }
    # Whether the coefficients are asked for, of each problem that is marked.
    asked = {problem: scheme.unique for problem, scheme in key.schemes.items()}
    questions = posed_questions(course.lab.settings)
    own = {"student": student, "asked": asked, "questions": msgspec.to_builtins(questions)}
    if calls_python(course.lab):
        from report.instructor.run import Run

        run = Run(course.lab, file_digest(course.lab.table), variant.dataset.lines)
        offer_functions(sheet, run.call)
    sheet.compose(sheet.studies.variables() | own | {"schemes": msgspec.to_builtins(key.schemes)})
    data = data_csv(variant.dataset)
    files = {key_file(key.id, f"key.{kind}"): render(sheet), key_file(key.id, DATA): data}
    # The key's captions point to these.
    for name, text in sheet.studies.read["core"]["tables"].items():
        files[key_file(key.id, f"tables/{name}")] = text.encode()

    given = given_facts(core)
    worksheet = Worksheet(course.lab, supplier, _shared, key.points)
    worksheet.compose(given | own)
    notebook = starter_notebook(course.lab, given, key, variant)
    names = f"worksheet.{kind}", *HANDOUT_FILES[1:]
    notebook = notebook.replace(HANDOUT_FILES[0].encode(), names[0].encode())
    handout = zip(names, (render(worksheet), data, notebook), strict=True)
    files |= {handout_file(key.id, name): content for name, content in handout}

    digests = {
        name: list(dict.fromkeys([sha256(content).hexdigest(), *key.files.get(name, [])]))
        for name, content in files.items()
    }
    key = msgspec.structs.replace(key, files=digests)
    results = results_json(core, variant=msgspec.to_builtins(key))
    remarks = [*worksheet.remarks, *worksheet.warnings]
    remarks += [f"The worksheets and keys are HTML. {no_pdf}"] if no_pdf else []
    return Bundle(key, {key_file(key.id, RESULTS): results} | files, remarks)


def _page(document: Document) -> bytes:
    return render_html(document).encode()
