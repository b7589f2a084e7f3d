"""One student's files, from their variant."""

from hashlib import sha256
from uuid import uuid4

import msgspec

from report.course.classset.answers import ANSWER_FILE_PREFIX
from report.course.classset.folder import HANDOUT_FILES, Bundle, handout_file, key_file
from report.course.classset.key import DATA, RESULTS, Key
from report.course.classset.notebook import starter_notebook
from report.course.classset.sheets import KeySheet, Memory
from report.course.classset.variants import Course, data_csv, draw_variant, with_problems
from report.course.classset.wording import calls_python
from report.course.classset.worksheet import Worksheet, given_facts
from report.errors import InputError
from report.pipeline.render import offer_functions, render_pdf
from report.pipeline.results import results_json
from report.pipeline.supplier import CachedSupplier
from report.pipeline.worker import ThisProcess
from report.storage.cache import file_digest
from report.typesetting.pdf import missing_library

# About twice the formulas of one student's two documents.
_shared = Memory(400)


def make_bundle(course: Course, key: Key) -> Bundle:
    if error := missing_library():
        raise InputError(error)
    drawn = draw_variant(course, key.id, key.draw)
    assert drawn is not None
    variant = with_problems(drawn, key.problems)
    variant.table_digest = key.data_sha256
    # In this process, since the other cores have students of their own.
    name = uuid4().hex  # students share figures, but never a study
    supplier = CachedSupplier(_shared, ThisProcess(), name, "report.studies.session:study", variant)
    sheet = KeySheet(course.lab, supplier, _shared)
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
    own = {"student": student, "asked": asked}
    if calls_python(course.lab):
        from report.instructor.run import Run

        run = Run(course.lab, file_digest(course.lab.table), variant.dataset.lines)
        offer_functions(sheet, run.call)
    sheet.compose(sheet.studies.variables() | own | {"schemes": msgspec.to_builtins(key.schemes)})
    data = data_csv(variant.dataset)
    files = {key_file(key.id, "key.pdf"): render_pdf(sheet), key_file(key.id, DATA): data}
    # The key's captions point to these.
    for name, text in sheet.studies.read["core"]["tables"].items():
        files[key_file(key.id, f"tables/{name}")] = text.encode()

    given = given_facts(core)
    worksheet = Worksheet(course.lab, supplier, _shared)
    worksheet.compose(given | own)
    notebook = starter_notebook(course.lab, given, {"id": key.id, "name": key.name}, asked)
    handout = zip(HANDOUT_FILES, (render_pdf(worksheet), data, notebook), strict=True)
    files |= {handout_file(key.id, name): content for name, content in handout}

    digests = {
        name: list(dict.fromkeys([sha256(content).hexdigest(), *key.files.get(name, [])]))
        for name, content in files.items()
    }
    key = msgspec.structs.replace(key, files=digests)
    results = results_json(core, variant=msgspec.to_builtins(key))
    return Bundle(
        key, {key_file(key.id, RESULTS): results} | files, [*worksheet.remarks, *worksheet.warnings]
    )
