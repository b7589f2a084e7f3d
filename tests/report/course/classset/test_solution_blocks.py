import pytest

from report.course.classset.wording import PlainTemplates
from report.course.classset.worksheet import Worksheet
from report.errors import InputError
from report.settings.lab import open_lab
from report.storage.cache import Cache
from tests.running import write

WITHHELD = (
    "solution2 Solution SOLUTION_A mySolution solutions_b code2 myCode Results 정답 문제1_풀이"
)
SHOWN = "resolution highResolution encode code_of_conduct 문제"


def lab_with(folder, name, text):
    write(folder, {name: text})
    return open_lab(None, templates=folder)


def blocks(names):
    return " ".join(f"{{% block {name} %}}{name}{{% endblock %}}" for name in names.split())


@pytest.mark.parametrize("chapter", ["a", "class/tasks"])
def test_a_worksheet_has_no_solution_block(tmp_path, chapter):
    lab = lab_with(tmp_path, f"ko/{chapter}.md", blocks(f"{WITHHELD} {SHOWN}"))
    assert Worksheet(lab, {}, Cache(None)).render_template(chapter).split() == SHOWN.split()


def test_an_answer_in_code_is_withheld_rather_than_printed_as_typed(tmp_path):
    text = "{% block x %}`{{ problems.A.objective }}`{% endblock %}`{{ y }}`"
    worksheet = Worksheet(lab_with(tmp_path, "ko/a.md", text), {}, Cache(None))
    assert worksheet.render_template("a") == "`{{ y }}`"


def test_a_notebook_has_no_solution_block(tmp_path):
    lab = lab_with(tmp_path, "shared/class/starter.txt", blocks(f"{WITHHELD} {SHOWN}"))
    assert PlainTemplates(lab).render("starter.txt").split() == SHOWN.split()


def test_a_plain_template_has_the_limits_too(tmp_path):
    text = "\n{% for i in range(99999) %}{{ 'a' * 999 }}{% endfor %}"
    lab = lab_with(tmp_path, "shared/class/feedback.txt", text)
    with pytest.raises(InputError, match=r"feedback\.txt, line 2: .*limit"):
        PlainTemplates(lab).render("feedback.txt")
