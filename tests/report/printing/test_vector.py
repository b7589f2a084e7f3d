"""Our drawing of formulas and figures in the PDF must look like WeasyPrint's own."""

from base64 import b64encode

import numpy as np
import pypdfium2
import pytest
from PIL import ImageFilter

from report.graphics.vector import to_drawing
from report.printing.art import VectorImage
from report.printing.pdf import write_pdf
from report.typesetting.formulas import standalone
from report.typesetting.mathjax import typeset


def ink(address, art):
    page = f'<html lang="en"><title>t</title><img alt="a" style="width:150mm" src="{address}">'
    picture = pypdfium2.PdfDocument(write_pdf(page, art, {}))[0].render(1.5).to_pil()
    return 255 - np.asarray(picture.convert("RGB").filter(ImageFilter.GaussianBlur(1)), float)


def assert_drawn_alike(svg):
    drawing = to_drawing(svg)
    ours = ink("art:x", {"art:x": VectorImage(*drawing["box"][2:], lambda: drawing)})
    theirs = ink(f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}", {})
    assert theirs.max() > 100
    assert np.abs(ours - theirs).sum() < 0.03 * theirs.sum()


@pytest.mark.parametrize(
    "tex",
    [
        r"\sum_{i=1}^n \frac{\sqrt{x_i}}{2} \text{ 일 때 } \color{red}{\boxed{y}}",
        r"x + \left[\begin{array}{c|c} a & b \\ \hline c & d \\ e & f \\ g & h"
        r"\end{array}\right] + \overline{uvwxyz}",
    ],
)
def test_formulas(tex):
    assert_drawn_alike(
        standalone(typeset(tex, True)).replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    )


@pytest.mark.parametrize("label", ["a-convergence", "model-quality", "methods-contour"])
def test_figures(built, label):
    assert_drawn_alike(built().files[f"figures/{label}.svg"].decode())
