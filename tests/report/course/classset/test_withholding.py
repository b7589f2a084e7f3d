"""A worksheet drops a block for want of an answer, and for no other reason."""

from unittest.mock import Mock

import pytest

from report.course.classset.sheets import Memory
from report.course.classset.worksheet import Worksheet
from report.errors import InputError
from report.settings.lab import open_lab
from report.typesetting.environment import template_errors
from tests.running import write

STORE = Memory()
X = "problems.A.objective"
# What a filter cannot do without.
ARGUMENTS = {
    "apart": "1", "attr": "'real'", "batch": "2", "groupby": "'a'", "map": "'abs'",
    "rejectattr": "'a'", "renamed": "'a', 'b'", "replace": "'a', 'b'", "selectattr": "'a'",
    "slice": "2",
}  # fmt: skip


def rendered(folder, *blocks):
    text = "".join(f"{{% block b{n} %}}SECRET {b}{{% endblock %}}" for n, b in enumerate(blocks))
    write(folder, {"ko/a.md": f"KEPT{text}"})
    sheet = Worksheet(open_lab(None, templates=folder), None, STORE)
    with template_errors(sheet.sources):
        return sheet.render_template("a"), len(sheet.remarks)


def test_an_answer_is_withheld_through_every_filter(tmp_path):
    filters = Worksheet(open_lab(None), None, STORE).environment.filters
    blocks = [f"{{{{ {X}|{name}({ARGUMENTS.get(name, '')}) }}}}" for name in filters]
    assert len(blocks) > 50
    assert rendered(tmp_path, *blocks) == ("KEPT", len(blocks))


@pytest.mark.parametrize(
    "use",
    [
        f"{{{{ [{X}] }}}}",
        f"{{{{ {{'a': [{X}]}}|tojson }}}}",
        f"{{{{ 1.5|round({X}) }}}}",
        f"{{{{ range({X}) }}}}",
        f"{{{{ '%d' % {X} }}}}",
        f"{{{{ '{{:.2f}}'.format({X}) }}}}",
        f"{{{{ [1, 2][:{X}] }}}}",
        f"{{% if {X} > 0 %}}{{% endif %}}",
        f"${{{{ {X} }}}}$",
        f"{{% call figure('a-x', 'convergence', {{'cost': [{X}]}}) %}}c{{% endcall %}}",
        f"{{{{ explorer('iteration', [0], ['x'], [[{X}]], [1]) }}}}",
        "{{ explorer('iteration', [0], problems.A.terms, [[1]], [1]) }}",
        r"$x = \eqref{a-in-the-key}$",
    ],
)
def test_an_answer_is_withheld_however_it_is_used(tmp_path, use):
    assert rendered(tmp_path, use) == ("KEPT", 1)


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ report.titel }}", "titel"),
        ("{{ 'a'|fixed }}", "abs"),
        ("{{ fail('mine') }}", "mine"),
        (r"$\frac{1$", "bad formula"),
        ("{% call figure('a-x', 'nothing') %}c{% endcall %}", "no figure 'nothing'"),
        ("{% include 'ko/absent.md' %}", "absent"),
    ],
)
def test_a_real_fault_in_a_block_is_an_error(tmp_path, fault, named):
    with pytest.raises(InputError, match=named):
        rendered(tmp_path, fault)


def test_a_dropped_block_takes_its_figure_with_it(tmp_path):
    figure = "{% call figure('a-x', 'subgradient') %}c{% endcall %}"
    write(tmp_path, {"ko/a.md": f"{{% block b %}}{figure}{{{{ {X} }}}}{{% endblock %}}"})
    sheet = Worksheet(open_lab(None, templates=tmp_path), supplier := Mock(), STORE)
    assert (sheet.render_template("a"), sheet.elements.figures) == ("", {})
    assert supplier.figure.called


@pytest.mark.parametrize("opening", ["{.solution}", "{#sol-x}", "{#exm-x .solution}"])
def test_a_worksheet_has_the_exercise_without_its_solution(tmp_path, opening):
    source = f"::: {{#exr-x}}\nASKED\n::: {opening}\nSECRET {{{{ {X} }}}}\n:::\nAFTER\n:::\n"
    write(tmp_path, {"ko/a.md": source})
    text = Worksheet(open_lab(None, templates=tmp_path), None, STORE).render_template("a")
    assert "ASKED" in text and "AFTER" in text
    assert "SECRET" not in text
