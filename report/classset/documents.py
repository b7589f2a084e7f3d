"""One student's files, from their variant."""

from functools import cache, partial
from hashlib import sha256

import msgspec

from report.classset.answers import ANSWER_FILE_PREFIX
from report.classset.folder import HANDOUT_FILES, Bundle, handout_file, key_file
from report.classset.key import DATA, RESULTS, Key
from report.classset.notebook import starter_notebook
from report.classset.sheets import KeySheet, Memory, Studio
from report.classset.variants import Course, data_csv, draw_variant, with_solver
from report.classset.worksheet import Worksheet, given_facts
from report.errors import InputError
from report.render import render_pdf
from report.results import results_json
from report.studies.session import study
from report.typesetting.pdf import missing_library

# About twice the formulas of one student's two documents.
_shared = Memory(400)


def make_bundle(course: Course, key: Key) -> Bundle:
    if error := missing_library():
        raise InputError(error)
    drawn = draw_variant(course, key.id, key.draw)
    assert drawn is not None
    variant = with_solver(drawn, key.solver)
    variant.table_digest = key.data_sha256
    run_study = cache(partial(study, experiment=variant))
    core = run_study("core")["facts"]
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
    sheet = KeySheet(course.lab, Studio(run_study, _shared), _shared)
    sheet.compose(student=student, asked=asked, schemes=msgspec.to_builtins(key.schemes))
    data = data_csv(variant.dataset)
    files = {key_file(key.id, "key.pdf"): render_pdf(sheet), key_file(key.id, DATA): data}
    # The key's captions point to these.
    for name, text in run_study("core")["tables"].items():
        files[key_file(key.id, f"tables/{name}")] = text.encode()

    given = given_facts(core)
    worksheet = Worksheet(course.lab, given, _shared)
    worksheet.compose(student=student, asked=asked)
    notebook = starter_notebook(course.lab, given, {"id": key.id, "name": key.name}, asked)
    handout = zip(HANDOUT_FILES, (render_pdf(worksheet), data, notebook), strict=True)
    files |= {handout_file(key.id, name): content for name, content in handout}

    digests = {
        name: list(dict.fromkeys([sha256(content).hexdigest(), *key.files.get(name, [])]))
        for name, content in files.items()
    }
    key = msgspec.structs.replace(key, files=digests)
    results = results_json(core | {"variant": msgspec.to_builtins(key)})
    return Bundle(
        key, {key_file(key.id, RESULTS): results} | files, [*worksheet.remarks, *worksheet.warnings]
    )
