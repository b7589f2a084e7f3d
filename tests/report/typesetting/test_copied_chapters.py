import pytest

from report.commands.cli import main
from tests.running import page_text
from tests.truth import INPUTS


@pytest.mark.parametrize("language", ["ko", "en"])
def test_a_copied_chapter_reads_like_the_bundled_one(built, tmp_path, monkeypatch, language):
    def text(**options):
        chapters = ("a", "b", "c")
        return page_text(
            built(INPUTS / "clean.csv", chapters=chapters, language=language, **options)
        )

    monkeypatch.setattr("report.messages.showing_progress", False)  # undoes what main sets
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "templates"
    for chapter in "abc":
        assert main(["template", f"{language}/{chapter}.md"]) == 0
    assert text(templates=folder) == text()

    for copy in (folder / language).iterdir():
        source = copy.read_text("utf-8")
        assert len(source.splitlines()) > 50
        copy.write_text(source.replace("\n## ", f"\n## Edited-{copy.stem} ", 1), "utf-8")
    edited = text(templates=folder)
    assert all(f"Edited-{chapter}" in edited for chapter in "abc")
