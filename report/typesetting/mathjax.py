"""TeX to self-contained SVG, by MathJax in an embedded JavaScript engine."""

import atexit
import json
import platform
import re
import sys
from functools import cache
from html import unescape
from typing import Any, TypedDict

from report.graphics.fonts import outline
from report.settings.locations import package_folder
from report.typesetting.formula_breaks import parts
from report.typesetting.formula_text import OUTLINE_SCRIPT, plain_lines

DEFINITION = re.compile(
    r"\\((re)?new(command|environment)|def\b|let\b|Declare|definecolor|newtagform)"
)
_SCRIPTS = (
    "startup",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/svg",
    "output/svg/fonts/tex",
)
# Without `noundefined` and `noerrors` bad TeX throws, and without `html` it cannot link or style.
_SETUP = """
const parts = MathJax._, adaptor = parts.adaptors.liteAdaptor.liteAdaptor();
parts.handlers.html_ts.RegisterHTMLHandler(adaptor);
const font = new parts.output.svg.fonts.tex_ts.TeXFont();
const newDocument = () => parts.mathjax.mathjax.document('', {
  InputJax: new parts.input.tex_ts.TeX({
    packages: ['base', 'ams', 'newcommand', 'boldsymbol', 'braket', 'cancel', 'color',
               'mathtools', 'textmacros', 'unicode', 'configmacros'],
    macros: {bm: ['\\\\boldsymbol{#1}', 1], mathbbm: ['\\\\mathbb{#1}', 1]},
    formatError(jax, error) { throw error; },
  }),
  OutputJax: new parts.output.svg_ts.SVG({fontCache: 'local', localID: 'x', font}),
});
const shared = newDocument();
let tree;
function typeset(tex, display, defines) {
  try {
    const page = defines ? newDocument() : shared;
    const svg = adaptor.innerHTML(page.convert(tex, {display}));
    tree = page.inputJax[0].parseOptions.root;
    return svg;
  } catch (error) {
    return '!' + error.message;
  }
}
"""


class Formula(TypedDict):
    """The box is x, y, width and height in thousandths of an em, with the baseline at y = 0."""

    box: list[float]
    body: str
    glyphs: dict[str, str]  # the path of each glyph that the body uses
    lines: list[str]  # as plain text
    parts: list[tuple[float, str]]  # where a line may break, and the text from there on


def typeset(tex: str, display: bool) -> Formula:
    """Raises ValueError for bad TeX or a character that no font has."""
    # Definitions get a parser of their own, or they would leak into later formulas.
    arguments = json.dumps([tex, display, bool(DEFINITION.search(tex))])
    svg: str = _engine().eval(f"typeset(...{arguments})")
    if svg.startswith("!"):
        raise ValueError(svg[1:])
    whole = re.fullmatch(r'<svg[^>]* viewBox="([^"]*)"[^>]*><defs>(.*?)</defs>(.*)</svg>', svg)
    if whole is None:
        raise ValueError("this formula has no width of its own")
    glyphs = {
        f"g{name}": d for name, d in re.findall(r'id="MJX-x-TEX-([^"]*)" d="([^"]*)"', whole[2])
    }

    def outlined(match: re.Match[str]) -> str:
        """MathJax leaves Hangul to the reader's fonts; we draw it."""
        place, size = (
            re.search(r"translate\([^)]*\)", match[1]),
            re.search(r'size="([\d.]+)', match[1]),
        )
        scale, x, uses = float(size[1]) / 1000 if size else 1, 0.0, []
        for letter in unescape(match[2]):
            glyphs[name := f"gU-{ord(letter):X}"], advance = outline(letter)
            uses.append(f'<use href="#{name}" transform="translate({x:g},0)"></use>')
            x += advance
        return f'<g transform="{place[0] if place else ""} scale({scale:g})">{"".join(uses)}</g>'

    body = re.sub(r"<text([^>]*)>([^<]*)</text>", outlined, whole[3])
    if other := re.search(r"<(?!/|(?:g|use|svg|rect|line|path|polygon)\b)(\w+)", body):
        raise ValueError(f"this formula needs an SVG <{other[1]}>, which the PDF cannot show")
    # MathJax's style sheet gives the rules of an array their width.
    body = re.sub(r" data-(line|frame)=", r' stroke-width="70" fill="none" data-\1=', body)
    body = body.replace('class="mjx-dashed"', 'stroke-dasharray="140"')
    body = re.sub(r' (data-[\w-]+|class|id)="[^"]*"', "", body)
    body = body.replace('xlink:href="#MJX-x-TEX-', 'href="#g')
    tree = json.loads(_engine().eval("JSON.stringify(outline(tree))"))
    box = [float(v) for v in whole[1].split()]
    return {
        "box": box,
        "body": body,
        "glyphs": glyphs,
        "lines": plain_lines(tree),
        "parts": [] if display else parts(svg, tree, box[2]),
    }


@cache
def _engine() -> Any:
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):  # quickjs-ng has no wheel there
        from py_mini_racer import MiniRacer

        engine = MiniRacer()
        atexit.register(engine.close)  # later, it would wait for ever for its own thread
    else:
        from quickjs import Context

        engine = Context()
    engine.eval("var global = globalThis, MathJax = {startup: {typeset: false, ready() {}}};")
    folder = package_folder("mathjax") / "static" / "mathjax" / "es5"
    for script in _SCRIPTS:
        engine.eval((folder / f"{script}.js").read_text(encoding="utf-8") + "\n;0")
    engine.eval(_SETUP + OUTLINE_SCRIPT)
    return engine
