"""What a build hands back."""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Product:
    files: dict[str, bytes]  # by their path in the output folder
    # Every template and image that was looked for, with its digest, or None if it was absent.
    inputs: dict[str, str | None] = field(default_factory=dict)
    pdf_error: str | None = None  # why the PDF is missing although it was asked for
    warnings: tuple[str, ...] = ()

    @property
    def results(self) -> dict[str, Any]:
        content: dict[str, Any] = json.loads(self.files["results.json"])
        return content

    @property
    def verified(self) -> bool:
        return all(check["passed"] for check in self.results["checks"])
