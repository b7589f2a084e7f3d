"""Korean and English must stay in step."""

import re
import tomllib

import pytest

from report.settings.locations import TEMPLATES
from tests.running import page_text

NAMES = sorted(file.name for file in (TEMPLATES / "ko").glob("*.md"))


def keys(table, prefix=""):
    return {
        name
        for key, value in table.items()
        for name in (keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key])
    }


def skeleton(source):
    """Blocks, headings and shared parts in order; then references and facts in any order."""
    ordered = re.findall(
        r"{% block \w+|^#+ |\b(?:part|show)\.(?!names|term)\w+|figure\(\"[\w-]+", source, re.M
    )
    references = set(re.findall(r"ref\(\"([\w-]+)", source))
    facts = set(
        re.findall(
            r"\b(?:data|setup|problems|methods|model|pitfalls|p|m|q)(?:\.[A-Za-z_]+)+", source
        )
    )
    # English names a method through say.subject.
    return ordered, references, {fact.removesuffix(".name") for fact in facts}


def test_the_same_files_and_words():
    assert sorted(file.name for file in (TEMPLATES / "en").glob("*.md")) == NAMES
    korean, english = (
        tomllib.loads((TEMPLATES / language / "words.toml").read_text("utf-8"))
        for language in ("ko", "en")
    )
    assert keys(korean) == keys(english)


@pytest.mark.parametrize("name", NAMES)
def test_the_same_structure(name):
    korean, english = (
        (TEMPLATES / language / name).read_text("utf-8") for language in ("ko", "en")
    )
    assert skeleton(korean) == skeleton(english)
    assert "$$" not in korean + english  # displayed formulas live in shared/


@pytest.mark.parametrize("name", NAMES)
def test_the_same_conditions(name):
    """So that what test_sentences.py shows of the English holds for the Korean."""
    korean, english = (
        set(re.findall(r"{% (?:el)?if (.*?) %}", (TEMPLATES / language / name).read_text("utf-8")))
        for language in ("ko", "en")
    )
    assert korean ^ english <= {'m.name == "subgradient"'}  # English gives that name an article


def test_the_english_report_has_no_korean_even_in_its_figures(built):
    korean, english = built(), built(language="en")
    assert korean.files.keys() == english.files.keys()
    assert korean.files["results.json"] == english.files["results.json"]
    assert not re.search("[가-힣]", page_text(english))
    for name in (name for name in english.files if name.endswith(".svg")):
        wordless = re.search("distributions|correlations|balls", name)
        assert wordless or re.search("[가-힣]", korean.files[name].decode()), name
        assert not re.search("[가-힣]", english.files[name].decode()), name
