import random

import pytest

from report.graphics.fonts import missing_letters
from report.typesetting.stand_ins import printable
from tests.running import page_text, write
from tests.truth import INPUTS


def test_different_texts_stay_different():
    rng = random.Random(0)
    texts = {"".join(rng.choices("👍👎🏽\u200dกข가a ", k=rng.randint(1, 9))) for _ in range(2000)}
    shown = set(map(printable, texts))
    assert len(shown) == len(texts)
    assert not missing_letters("".join(shown))


def test_emoji_in_the_data_are_printed_as_codes_with_a_warning(built, tmp_path):
    write(
        tmp_path,
        {
            "t.csv": (INPUTS / "emoji.csv").read_bytes().replace(b"outcome", "ผล".encode()),
            "lab.toml": "[data]\nfile = 't.csv'\n[report]\nchapters = ['data', 'a']",
        },
    )
    fresh, cached = (built(tmp_path, ("html", "pdf")) for _ in range(2))
    assert "[U+1F44D]" in page_text(fresh)
    assert "[U+1F44E]" in page_text(fresh)
    assert fresh.files["report.pdf"].startswith(b"%PDF")
    assert fresh.results["problems"]["A"]["objective"] == pytest.approx(24.783820, abs=1e-6)
    assert fresh.results["data"]["target"] == "ผล"
    assert "'👍' as [U+1F44D]" in fresh.warnings[0]
    assert cached.warnings == fresh.warnings


def test_data_that_a_template_marks_safe_gets_its_stand_in(own_chapter):
    files = {"t.csv": (INPUTS / "emoji.csv").read_bytes()}
    assert "[U+1F44" in page_text(own_chapter("{{ data.terms|join|safe }}", files=files))
