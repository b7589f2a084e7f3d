"""What an instructor can write, and how mistakes in it are reported."""

import io
import random

import pytest
from PIL import Image

from report.errors import InputError
from tests.running import page_text

Image.new("RGB", (8, 8), "red").save(_file := io.BytesIO(), "png")
PICTURE = _file.getvalue()


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"$x^{{2}} + \frac{{a}}{b}$", r"$x^{{2}} + \frac{{a}}{b}$"),
        (r"$\newcommand{\sq}[1]{{#1}^2}$ $\sq{x}$", r"제목 $\sq{x}$"),
        ("$$a = {% a comment\n b}$$", "$a = { b}$"),
        (r"$$a \\ b$$", r"$\begin{gathered}a \\ b\end{gathered}$"),
        (r"$$\text{나이} \ge 50\%$$", r"$\text{나이} \ge 50\%$"),
        (r"\(a_1\)와 \[b_2\]", "$a_1$와 $b_2$"),
        (r"\eqref{e}를 보라. \begin{align} a &= b \label{e} \end{align}", "식 (1.1)을 보라."),
        (r"$$a \tag{7}\label{e}$$ \ref{e}", "$a$(7) 식 (7)"),
        (r"$n = {{ data.rows }}$는 {{ data.rows + 2 }}은", "$n = 60$은 62는"),
        (r"$\frac{{{ data.rows }}}{2}$", r"$\frac{60}{2}$"),
        ("> $$\n> a > b\n> $$", "$a > b$"),
        (r"$$a\label{e}$$ $$b \overset{\eqref{e}}{=} c$$", r"$b \overset{{(1.1)}}{=} c$"),
        (
            r"\begin{equation}a\end{equation} \begin{multline*}b\\c\end{multline*}",
            r"$a$(1.1) $\begin{multlined}b",
        ),
        (r"$ \{a\} \, b $, $ x $, $n$2, $2x$", r"$\{a\} \, b$, $x$, $n$2, $2x$"),
        (r"$f = \text{if $x>0$}$", r"$f = \text{if $x>0$}$"),
        ("$n = {{data.rows}}$", "$n = 60$"),
        ("## 절 {#s}\n식 \\ref{s}은, 방정식 \\ref{s}", "1.1절은, 방정식 1.1절"),
        (
            "x<y and z>0, a<b and c>d, List<T><!-- \\secret --> <b>굵게</b>",
            "x<y and z>0, a<b and c>d, List<T> 굵게",
        ),
        ('~~~\nprint("$x$ \\n")\n~~~', 'print("$x$ \\n")'),
        ("$5에서 $10까지, `$x$`", "$5에서 $10까지, $x$"),
        ('{{ "*a* <b> $x$ | {{ 1 }}" }}', "*a* <b> $x$ | {{ 1 }}"),
        (r'$y = {{ "a_b %" }}$', r"$y = {a\_b \%}$"),
        (
            '{{ ref("a-objective") }}을 보라',
            "여기에 싣지 않은 「문제 A: 최대가능도 추정」 장을 보라",
        ),
        ('{{ ref("a-objective", "손실") }}를 보라', "손실을 보라"),
        ("{{ model.quality.auc > 0.5 }} 漢字 学 あ ≠", "True 漢字 学 あ ≠"),
        ("집합 {#A}와 {#B, C} 끝 {# 주석 #}이다", "집합 {#A}와 {#B, C} 끝 이다"),
        ("## 절 {#첫째}\n\\ref{첫째}", "1.1 절 1.1절"),
        ("## 집합 {#A}의 크기", "집합 {#A}의 크기"),
        ("가{# ## 절 {#s}\n옛 글 #}나", "가나"),
        ("`<!--` 가 \\<!-- 나", "<!-- 가 <!-- 나"),
        ("10^{{-3}}", "10^-3"),
        (
            "```\n{{ data.rows }} {{data.rows + 1}} {{ data.rows + n }}\n```",
            "60 61 {{ data.rows + n }}",
        ),
        ("{% for n in [7] %}`{{{ n }}}`{% endfor %}", "{7}"),
        ("```\n{% raw %}{{ data.rows }}{% endraw %} 가\n```", "{{ data.rows }} 가"),
    ],
)
def test_what_is_written_is_shown(own_chapter, source, shown):
    assert shown in page_text(own_chapter(source))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ nope }}", "'nope' is undefined"),
        ("{{ data.rowz }}", "rowz"),
        ("{{ data.rowz|fixed }}", "rowz"),
        ("{% if %}", "Expected an expression"),
        (r"$\frac{1}$", "bad formula"),
        (r"$\nosuchmacro$", r"Undefined control sequence \\nosuchmacro"),
        (r"$50% + x$", "cuts the formula short"),
        ("$$x", "never closed"),
        ("<!-- 메모\n\n글", "<!-- is never closed"),
        ("<!-- 메모\n\n글\n\n<!-- 둘째 -->", "<!-- is never closed"),
        ("{# 메모\n\n글\n\n{# 둘째 #}", "never closed"),
        ("<style>\n\n글", "<style> is never closed"),
        ("`{{ data.rowz }}`", "rowz"),
        ('{% call figure("f", "path", {"a": 1}) %}가{% endcall %}', "'validation' is missing"),
        ('{% call figure("f", "convergence") %}가{% endcall %}', "cannot be drawn"),
        ('{% call figure("f", "race", nope) %}가{% endcall %}', "'nope' is undefined"),
        ('{{ explorer("iteraton", [0], ["a"], [[1]], [1]) }}', "Did you mean 'iteration'"),
        ('{{ explorer("iteration", [0], ["a"], [[1, 2]], [1]) }}', "one number for each term"),
        ('{{ explorer("iteration", [0], ["a"], [["x"]], [1]) }}', "one number for each term"),
        # The limits.
        ("{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}", "turns"),
        ("{% for i in range(9999) %}" + "가" * 9999 + "{% endfor %}", "characters"),
        (
            "{% set f %}$x+y${% endset %}{% for i in range(99999) %}{{ f }}{% endfor %}",
            "characters",
        ),
        ('{{ "a" * 10**12 }}', "characters"),
        ("{{ 9 ** (9 ** 9) }}", "bits"),
        ("{% macro m(s) %}{{ m(s ~ s) }}{% endmacro %}{{ m('a') }}", "characters"),
        ("{% macro m(s) %}{{ m(s + s) }}{% endmacro %}{{ m('a') }}", "characters"),
        (r"$\href{x}{y}$", "Undefined control sequence"),
        (r"$\text{ก}$", "U\\+0E01"),
        ("글자 ก", "U\\+0E01"),
        ('{{ ref("nowhere") }}', "nothing is labelled 'nowhere'"),
        ("[가](#nowhere)", "nowhere"),
        (r"$$a\label{x}$$ $$b\label{x}$$", "used twice"),
        (r"\textbf{가}", r"\\textbf stands outside any formula"),
        ("가[^1]", "footnote"),
        (r"$$a \eqref{later}$$", "nothing before this formula is labelled 'later'"),
        (r"\begin{align}a\label{p}b\label{q}\end{align}", "one number"),
        ("![그림](빈%20곳.png)", "no image '빈 곳.png'"),
        ("![그림](broken.png)", "damaged"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("![그림](gone.png)", "no image 'gone.png'"),
        ('{% include "gone.md" %}', "no template 'gone.md'"),
        # The sandbox.
        ("{{ data.__class__.__mro__ }}", "unsafe"),
        ("{{ ref.__self__ }}", "unsafe"),
        ("{{ data.terms.append(1) }}", "unsafe"),
        ('{% include "../../secret.md" %}', "no template"),
        ("![그림](../secret.png)", "no image"),
        ("![그림](t.csv)", "no image"),
        ("![그림](http://127.0.0.1:9/x.png)", "on the network"),
        ('<link rel="stylesheet" href="http://127.0.0.1:9/x.css">', "on the network"),
        ('<p style="background: url(//127.0.0.1:9/x.png)">가</p>', "on the network"),
    ],
)
def test_a_mistake_names_its_template_and_line(own_chapter, source, message):
    outside = {"../secret.md": "secret", "../secret.png": PICTURE, "broken.png": PICTURE[:40]}
    with pytest.raises(InputError, match=rf"^ko/own\.md, line 6: .*{message}"):
        own_chapter(f"$$a\n= b$$\n$c = {{{{ 1 }}}}$\n\n{source}", files=outside)


def test_a_macro_of_one_build_does_not_reach_the_next(own_chapter):
    own_chapter(r"$\newcommand{\mine}{x}\mine$")
    with pytest.raises(InputError, match="Undefined control sequence"):
        own_chapter(r"$\mine$")


def test_a_link_cannot_lead_out_of_the_folders(own_chapter, tmp_path):
    own_chapter("가", files={"../secret.png": PICTURE})
    (tmp_path / "lab" / "link.png").symlink_to(tmp_path / "secret.png")
    with pytest.raises(InputError, match="no image"):
        own_chapter("![그림](link.png)")


def test_css_cannot_fetch(own_chapter):
    with pytest.raises(InputError, match=r"custom\.css, line 2: .*on the network"):
        own_chapter("가", files={"templates/custom.css": '\n@import "http://127.0.0.1:9/x.css";'})


def test_an_svg_cannot_fetch_into_the_pdf(own_chapter, tmp_path):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
        f'<image width="9" height="9" href="{(tmp_path / "secret.png").as_uri()}"/></svg>'
    )
    with pytest.raises(InputError, match=r"PDF could not be made|cannot fetch"):
        own_chapter("![그림](a.svg)", ("pdf",), {"a.svg": svg, "../secret.png": PICTURE})


def test_images_are_embedded_whatever_their_names(own_chapter):
    files = {"templates/ko/내 그림.png": PICTURE, "b.png": PICTURE}
    product = own_chapter("![가](<내 그림.png>) ![](b.png)", ("html", "pdf"), files)
    assert product.files["report.html"].count(b'src="data:image/png') == 2
    assert b"/Image" in product.files["report.pdf"]


def test_a_table_too_wide_for_the_page_is_refused(own_chapter):
    with pytest.raises(InputError, match="wider than the page"):
        own_chapter("|a" * 20 + "|\n" + "|--:" * 20 + "|\n" + "|1234567.89" * 20 + "|", ("pdf",))


def test_one_block_is_replaced_and_the_rest_stays(own_chapter):
    override = '{% extends "bundled/ko/b.md" %}{% block code %}직접 짜 보라.{% endblock %}'
    text = page_text(own_chapter("", files={"templates/ko/b.md": override}, chapters=("b",)))
    assert "직접 짜 보라." in text
    assert "def gradient" not in text
    assert "능형 회귀" in text


def test_an_override_that_extends_itself_is_explained(own_chapter):
    with pytest.raises(InputError, match="put bundled/ before"):
        own_chapter("", files={"templates/ko/b.md": '{% extends "ko/b.md" %}'}, chapters=("b",))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "ko/b.md",
            '{% extends "bundled/ko/b.md" %}\n{% block cod %}{% endblock %}',
            "line 2: .*Did you mean 'code'",
        ),
        (
            "ko/b.md",
            '{% extends "bundled/ko/b.md" %}\n덧붙인 글',
            "line 2: this text is in no block",
        ),
        ("ko/b.md", "# 가\n|a|b|\n|-|-|\n| P(y|x) | c |", "line 4: .*more cells"),
        ("ko/words.toml", '[table]\ncots = "x"', "'table.cots' is unknown. Did you mean 'cost'"),
        ("ko/words.toml", 'table = "x"', "'table' must be a table"),
    ],
)
def test_nothing_in_an_override_is_dropped_silently(own_chapter, name, content, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        own_chapter("", files={f"templates/{name}": content}, chapters=("b",))


def test_code_prints_as_typed(own_chapter):
    rng = random.Random(0)
    pieces = ["{", "}", "{{", "}}", "-3", "x", "${#a[@]}", "{%d}", "'", "\\", "|", "^", "<!--", "$"]
    codes = ["10^{{-3}}", "{{table}}", "{{1, 2}, {3, 4}}", "e^{{-x}}"]
    codes += ["".join(rng.choices(pieces, k=8)) for _ in range(200)]
    text = page_text(own_chapter("\n\n".join(f"`{code}`\n```\n{code}\n```" for code in codes)))
    assert " ".join(f"{code} {code}" for code in codes) in text


def test_a_loop_over_the_largest_table_is_within_the_limits(own_chapter):
    row = "| {{ i }} |{% for j in range(8) %} {{ (i / 7)|fixed }} |{% endfor +%}"
    table = "|a" * 9 + "|\n" + "|-" * 9 + "|\n{% for i in range(2000) %}\n" + row + "\n{% endfor %}"
    assert "1999 285.5714" in page_text(own_chapter(table))


@pytest.mark.parametrize(
    ("limit", "source"),
    [
        ("formulas.MAX_FORMULAS", "$x_{ {{ i }} }$"),
        ("elements.MAX_FIGURES", '{% call figure("f" ~ i, "sigmoid") %}가{% endcall %}'),
    ],
)
def test_formulas_and_figures_are_counted(own_chapter, monkeypatch, limit, source):
    monkeypatch.setattr(f"report.typesetting.{limit}", 3)
    with pytest.raises(InputError, match=r"^ko/own\.md, line 2: .*limit of 3 "):
        own_chapter("{% for i in range(4) %}" + source + "{% endfor %}")


def test_a_comment_is_not_published(own_chapter):
    assert b"the solution" not in own_chapter("<!-- the solution -->").files["report.html"]
