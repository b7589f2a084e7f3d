"""No text of a figure may leave it or run into other text, whatever the names are."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from report.figures.draw import draw
from report.graphics.names import labels
from report.pipeline.supplier import CachedSupplier
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.storage.cache import Cache, cache_folder
from report.studies.session import study
from report.typesetting.document import Document
from report.typesetting.sources import Sources
from tests.running import synthetic, synthetic_classes

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def text_boxes(request, monkeypatch):
    boxes, original = [], Text.draw

    def recording(text, renderer):
        original(text, renderer)
        if text.get_visible() and text.get_text().strip():
            box = Text.get_window_extent(text, renderer).padded(-0.6)
            inside = Figure.get_window_extent(text.get_figure()).padded(0.1)
            boxes.append(
                (text.get_text(), box, inside.contains(*box.min) and inside.contains(*box.max))
            )

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", recording)
        draw(request)
    return boxes


def assert_legible(request, monkeypatch):
    boxes = text_boxes(request, monkeypatch)
    assert [text for text, _, inside in boxes if not inside] == [], request["kind"]
    clashes = [(a[0], b[0]) for a, b in combinations(boxes, 2) if a[1].overlaps(b[1])]
    assert clashes == [], request["kind"]


@pytest.mark.parametrize(
    ("names", "language"),
    [
        (None, "ko"),
        (None, "en"),
        (["x"], "en"),
        ([f"지난 열두 달 동안의 월평균 가구 소득과 지출의 차이 {j}" for j in range(12)], "ko"),
        (["아주아주아주아주아주긴이름을가진첫째열", "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "b"], "en"),
    ],
)
def test_all_figures(worker, tmp_path, monkeypatch, names, language):
    source = BUNDLED_LAB
    if names:
        features, y = synthetic(400, len(names))
        pd.DataFrame(features, columns=names).assign(y=y).to_csv(
            source := tmp_path / "t.csv", index=False
        )
    chapters = None if names is None else ("data", "a", "c", "methods", "model", "pitfalls")
    assert_all_legible(worker, monkeypatch, source, language, chapters, 8)


@pytest.mark.parametrize(("count", "language"), [(3, "en"), (10, "ko")])
def test_the_figures_of_many_classes(worker, tmp_path, monkeypatch, count, language):
    features, y = synthetic_classes(400, 3, count)
    labels = [f"{'Iris versicolor' if count == 3 else '매우 그렇지 않다'} {k}" for k in y]
    table = pd.DataFrame(features, columns=["petal width (cm)", "하루 평균 공부 시간", "x"])
    table.assign(y=labels).to_csv(source := tmp_path / "t.csv", index=False)
    assert_all_legible(worker, monkeypatch, source, language, ("data", "a", "model"), 4)


def assert_all_legible(worker, monkeypatch, source, language, chapters, fewest):
    lab, requests = open_lab(source, language=language, chapters=chapters), []
    store = Cache(cache_folder())
    supplier = CachedSupplier.of_lab(lab, store, worker)
    supplier.figure = requests.append
    document = Document(lab, supplier, store)
    document.compose(document.studies.variables())

    assert len(requests) >= fewest
    for request in requests:
        assert_legible(request, monkeypatch)


def test_long_names_that_differ_in_the_middle_stay_distinct():
    names = [
        f"지난 학기 동안 수업에 참여하면서 느낀 {topic} 정도를 빠짐없이 솔직하게 답해 주세요"
        for topic in ("흥미", "부담")
    ]
    assert [("흥미" in label, "부담" in label) for label in labels(names)] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1e3, 1e9])
def test_numbers_of_any_size_fit_their_axes(bundled_experiment, monkeypatch, scale):
    trace = study("core", bundled_experiment)["facts"]["problems"]["A"]["trace"]
    trace |= {name: (np.array(trace[name]) * scale).tolist() for name in ("cost", "coef")}
    words = Sources(open_lab(BUNDLED_LAB)).words("ko")["figure"]
    assert_legible(
        {"kind": "convergence", "data": trace, "height": 60, "words": words}, monkeypatch
    )
