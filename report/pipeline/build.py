"""One build: the whole report from the cache if nothing changed, or else a fresh rendering."""

from pathlib import Path

import msgspec

from report.facts import STUDIES
from report.pipeline.printer import Printer
from report.pipeline.report import Report
from report.pipeline.supplier import CachedSupplier
from report.pipeline.worker import Worker
from report.settings.lab import Lab
from report.settings.lines import setting_lines
from report.settings.locations import TEMPLATES
from report.storage.cache import Cache, digest, read_with_state
from report.storage.fingerprint import program_digest


def build(
    lab: Lab, formats: tuple[str, ...], store: Cache, worker: Worker, *, preview: bool = False
) -> Report:
    """A `preview` is only looked at, so it needs no notebook and is not kept."""
    with setting_lines(lab.file, lab.overridden):
        supplier = CachedSupplier.of_lab(lab, store, worker)
    folders = [str(folder.resolve()) for folder in (lab.folder, lab.templates, TEMPLATES) if folder]
    settings = msgspec.to_builtins([lab.settings.report, lab.settings.data.labels])
    key = digest(program_digest(), supplier.key, settings, formats, folders)
    # What the instructor's functions return may depend on anything.
    keeping = not (supplier.python or preview)
    inputs, files_key = store.get(key) if keeping else None, digest(key, "files")
    if inputs and all(read_with_state(Path(path))[1] == state for path, state in inputs.items()):
        entry = store.get(files_key)  # which is large, so it is read only now
        if entry and entry["inputs"] == inputs:
            return Report(entry["files"], inputs, warnings=tuple(entry["warnings"]))

    # Set the worker going before anything slow is imported here.
    for name in ("core", *lab.settings.report.chapters):
        if name in STUDIES:
            supplier.study(name)
    # The instructor's functions will need the worker.
    printer = Printer(None if supplier.python else worker) if "pdf" in formats else None
    from report.pipeline.render import render

    report = render(lab, formats, supplier, store, printer, worker.busy, supplier.python, preview)
    if report.pdf_error is None and keeping:
        store.put(key, report.inputs)
        entry = {"inputs": report.inputs, "files": report.files, "warnings": report.warnings}
        store.put(files_key, entry)
    store.trim()
    return report
