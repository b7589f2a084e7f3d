"""The Korean guide's commands, from an Excel file to the marks that are uploaded."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from tests.report.course.classset.support import logitlab, read_rows
from tests.report.course.grading.downloads import FIRST, WORKSHEET, as_csv, unzipped, zipped
from tests.truth import INPUTS, ROOT


@pytest.mark.slow
def test_from_top_to_bottom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(INPUTS / "clean.csv").rename(columns={"outcome": "합격"})
    table.to_excel("성적.xlsx", index=False)
    guide = (ROOT / "docs" / "quickstart-ko.md").read_text("utf-8")
    for line in "".join(re.findall(r"^```sh\n(.*?)^```", guide, re.M | re.S)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            monkeypatch.chdir(arguments[0])
            Path("채점표.csv").write_text(WORKSHEET.partition("Participant 52")[0], "utf-8")
            continue
        if arguments[0] == "grade":
            (right,) = read_rows("class/keys/answers.csv")
            Path("제출물.zip").write_bytes(zipped({f"{FIRST}/답안.csv": as_csv(right)}))
        assert logitlab(*arguments) == 0

    assert Path("out/report.pdf").is_file()
    assert len(unzipped("class/handouts.zip")) == 3
    assert [row["Grade"] for row in read_rows("grades/gradebook.csv")] == ["20.00"]
    assert len(unzipped("grades/feedback.zip")) == 1
