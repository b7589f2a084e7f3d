"""What a build hands back."""

import json
from dataclasses import dataclass, field
from html import escape

from report.errors import InputError
from report.facts.core import Results
from report.typesetting.file_links import keep_links

_FRAME = (
    '<iframe title="logitlab" style="width:100%;height:80vh;border:0;background:#fff" srcdoc="{}">'
    "</iframe>"
)


@dataclass(frozen=True, repr=False)
class Report:
    files: dict[str, bytes]  # by their path in the output folder
    # Every template and image that was looked for, with its digest, or None if it was absent.
    # What the instructor's module read is here too, with None.
    inputs: dict[str, str | None] = field(default_factory=dict)
    pdf_error: str | None = None  # why the PDF is missing although it was asked for
    warnings: tuple[str, ...] = ()

    @property
    def results(self) -> Results:
        content: Results = json.loads(self.files["results.json"])
        return content

    @property
    def verified(self) -> bool:
        return all(check["passed"] for check in self.results["checks"])

    @property
    def html(self) -> str:
        return self._file("html").decode()

    @property
    def pdf(self) -> bytes:
        return self._file("pdf")

    def _file(self, kind: str) -> bytes:
        if f"report.{kind}" not in self.files:
            raise InputError(self.pdf_error or f"'{kind}' was not among the formats of this build.")
        return self.files[f"report.{kind}"]

    def _repr_html_(self) -> str | None:
        """In a frame, so that its styles and the notebook's leave each other alone."""
        if "report.html" not in self.files:
            return None
        # Without this base, a link inside the report would load the notebook into the frame.
        return _FRAME.format(
            escape(keep_links(self.html).replace("<head>", '<head><base href="about:srcdoc">', 1))
        )

    def __repr__(self) -> str:
        return f"<logitlab report: {', '.join(name for name in self.files if '/' not in name)}>"
