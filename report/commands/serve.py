"""`logitlab serve`"""

import gc
import sys
import threading
import time
import traceback
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from report.commands import lab_from
from report.commands.preview import Preview
from report.commands.summary import describe
from report.errors import InputError
from report.pipeline.build import build
from report.pipeline.worker import Worker
from report.settings.assignments import from_option
from report.settings.locations import TEMPLATES
from report.storage.cache import Cache, cache_folder
from report.typesetting.file_links import keep_links

_POLL_SECONDS = 0.02
Stamps = dict[Path, tuple[int, ...] | None]


def run(options: Namespace) -> int:
    if options.source and not options.source.exists():
        raise InputError(f"{options.source}: no such file.")
    for option in options.set:  # No edit of a file could mend one that is malformed.
        from_option(option)
    try:
        preview = Preview(options.port)
    except (OSError, OverflowError):
        raise InputError(f"Port {options.port} is not free. Choose another with --port.") from None
    threading.Thread(target=preview.serve_forever, daemon=True).start()
    print(f"Serving at http://127.0.0.1:{preview.server_port}/ (Ctrl+C stops it)", flush=True)
    with suppress(KeyboardInterrupt), closing(Worker()) as worker:
        _rebuild_forever(options, preview, worker)
    return 0


def _rebuild_forever(options: Namespace, preview: Preview, worker: Worker) -> None:
    store, source = Cache(cache_folder()), options.source or Path("lab.toml")
    # Folders are watched too, since adding a file to one changes its stamp.
    watched = {source, source.parent, source / "lab.toml", *TEMPLATES.rglob("*")}
    while True:
        # Stamped before the build, so that an edit made during it is not missed.
        stamps = _stamps(watched)
        if source.exists():  # From now on its loss is an error, and no call for the bundled lab.
            options.source = source
        gc.disable()  # until the page is shown
        try:
            lab = lab_from(options)
            own = [lab.templates, *lab.templates.rglob("*")] if lab.templates else []
            watched |= {lab.folder, lab.table, *own}
            report = build(lab, ("html",), store, worker, preview=True)
        except (InputError, OSError) as error:
            watched |= set(map(Path, getattr(error, "inputs", ())))
            _report(preview, f"error: {error}")
        except Exception:
            _report(preview, traceback.format_exc())
        else:
            watched |= set(map(Path, report.inputs))
            if preview.show(keep_links(report.html)):
                print(describe(report.results)[-1], flush=True)
        gc.enable()
        # A file that is new to the watch has no stamp yet, which brings one more build at once.
        while _stamps(watched) == stamps:
            time.sleep(_POLL_SECONDS)


def _report(preview: Preview, message: str) -> None:
    if preview.show_message(message):
        print(message, file=sys.stderr, flush=True)


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            # A copy can keep its source's time of modification.
            stamps[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_size
    return stamps
