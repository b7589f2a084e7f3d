"""One build: the whole report from the cache if nothing changed, or else a fresh rendering."""

from base64 import b64decode, b64encode
from pathlib import Path

import msgspec

from report.cache import Cache, digest, read_with_state
from report.fingerprint import program_digest
from report.lab import Lab
from report.locations import TEMPLATES
from report.product import Product
from report.studies import STUDIES
from report.worker import Worker
from report.workshop import Workshop


def build(lab: Lab, formats: tuple[str, ...], store: Cache, worker: Worker) -> Product:
    workshop = Workshop(lab, store, worker)
    folders = [str(folder.resolve()) for folder in (lab.folder, lab.templates, TEMPLATES) if folder]
    settings = msgspec.to_builtins(lab.settings.report)
    key = digest(program_digest(), workshop.experiment_key, settings, formats, folders)
    entry = store.get(key)
    if entry and all(
        read_with_state(Path(path))[1] == state for path, state in entry["inputs"].items()
    ):
        stored = {name: b64decode(text) for name, text in entry["files"].items()}
        return Product(stored, entry["inputs"], warnings=tuple(entry["warnings"]))

    # Set the worker going before anything slow is imported here.
    for name in ("core", *lab.settings.report.chapters):
        if name in STUDIES:
            workshop.study(name)
    from report.render import render

    product = render(lab, formats, workshop, store)
    if product.pdf_error is None:
        files = {name: b64encode(content).decode() for name, content in product.files.items()}
        store.put(key, {"inputs": product.inputs, "files": files, "warnings": product.warnings})
    store.trim()
    return product
