"""The alternative text of the built-in figures."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tests.truth import INPUTS, ROOT


def descriptions(product):
    found = re.findall(r'<img class="drawn"[^>]*>', product.html)
    return [image["alt"] for image in BeautifulSoup("".join(found), "html.parser")("img")]


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_figure_is_described_from_the_facts(built, language):
    product = built() if language == "ko" else built(language=language)
    texts = descriptions(product)
    assert len(set(texts)) == len(texts) > 20
    assert not re.search(r"[{}\ue000]|None|nan\b", " ".join(texts))
    assert all(bool(re.search("[가-힣]", text)) == (language == "ko") for text in texts)
    captions = re.findall(r"</b> (.*?)</figcaption>", product.html)
    assert not set(texts) & set(captions)

    table = pd.read_csv(ROOT / "data" / "diabetes2.csv").iloc[:, :-1]
    r = table.corr().where(~np.eye(8, dtype=bool)).stack()
    first, second = r.abs().idxmax()
    strongest = f"{first}(, | and ){second}"
    assert any(re.search(strongest, text) and f"{r[first, second]:.2f}" in text for text in texts)
    # Glucose has the largest coefficient in statsmodels' fit of the standardised table.
    assert any(re.search(r"Glucose\D+1\.124", text) for text in texts)


def test_names_stay_text_in_both_formats(own_chapter):
    name = '"><b>{r} & $x$ *y*'
    table = pd.read_csv(INPUTS / "clean.csv")
    table = table.rename(columns={table.columns[0]: name}).to_csv(index=False)
    chapter = '{% call figure("f", "correlations", pictures.correlations) %}설명.{% endcall %}'
    product = own_chapter(chapter, ("html", "pdf"), {"t.csv": table})
    (text,) = descriptions(product)
    assert name in text

    def alternatives(node):
        node = node.get_object()
        if isinstance(node, dict):
            return [node.get("/Alt"), *(alternatives(node["/K"]) if "/K" in node else [])]
        return [alt for kid in node for alt in alternatives(kid)] if isinstance(node, list) else []

    assert text in alternatives(PdfReader(io.BytesIO(product.pdf)).root_object["/StructTreeRoot"])


def test_a_figure_of_ones_own_numbers_falls_back_on_its_caption(own_chapter):
    data = '{"terms": ["x"], "matrix": [[1]]}'
    product = own_chapter(f'{{% call figure("f", "correlations", {data}) %}}하나.{{% endcall %}}')
    assert descriptions(product) == ["하나."]
