"""Files in the shapes that Moodle and Canvas give, and the rules by which they read them back."""

import csv
import io
import json
import re
from zipfile import ZIP_DEFLATED, ZipFile

WORKSHEET = """\ufeffIdentifier,Full name,ID number,Email address,Status,Grade,Maximum grade,\
Last modified (grade),Feedback comments
Participant 51,김 민수,007,a@example.org,Submitted,,20.00,-,- see me
Participant 52,김 민수,ab1,b@example.org,Submitted,,20.00,-,
Participant 53,Late_Comer,,c@example.org,No submission,,20.00,-,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Lab 1 (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,50.00,(read only)
"Kim, Minsu",901,007,a@example.org,A,4.00,,80.00
"이, 서연",902,ab1,b,A,3.00,,60.00
"Student, Test",903,,0123456789abcdef0123456789abcdef01234567,A,,,
"""
FIRST, SECOND = "김 민수_51_assignsubmission_file", "김 민수_52_assignsubmission_file"


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def as_csv(row):
    csv.writer(text := io.StringIO()).writerows([row.keys(), row.values()])
    return text.getvalue()


def as_notebook(row, *sources):
    printed = f"Saved\n--- answers begin ---\n{as_csv(row)}--- answers end ---\n" if row else ""
    outputs = [{"output_type": "stream", "name": "stdout", "text": [printed]}]
    cells = [{"cell_type": "markdown", "source": source} for source in sources]
    return json.dumps({"cells": [*cells, {"cell_type": "code", "source": [], "outputs": outputs}]})


def moodle_delivers(file):
    """By participant, then by file name."""
    received = {}
    for name, content in unzipped(file).items():
        _, number, plugin, kind, own = name.split("_", 4)
        assert (plugin, kind) == ("assignsubmission", "file")
        received.setdefault(number, {})[own] = content
    return received


def canvas_delivers(file):
    """By user and attachment."""
    return {
        tuple(piece for piece in name.split("_") if re.fullmatch(r"\d+", piece))[:2]: content
        for name, content in unzipped(file).items()
    }
