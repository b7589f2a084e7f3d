"""`logitlab serve`"""

import sys
import threading
import time
import traceback
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from report.build import build
from report.cache import Cache, cache_folder
from report.commands import lab_from
from report.errors import InputError
from report.locations import TEMPLATES
from report.preview import Preview
from report.terminal import describe
from report.worker import Worker

_POLL_SECONDS = 0.03
Stamps = dict[Path, tuple[int, int] | None]


def run(options: Namespace) -> int:
    if options.source and not options.source.exists():
        raise InputError(f"{options.source}: no such file.")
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
        try:
            lab = lab_from(options)
            own = [lab.templates, *lab.templates.rglob("*")] if lab.templates else []
            stamps = _stamps([lab.folder, lab.table, *own]) | stamps
            product = build(lab, ("html",), store, worker)
        except (InputError, OSError) as error:
            _report(preview, f"error: {error}")
            stamps = _stamps(map(Path, getattr(error, "inputs", ()))) | stamps
        except Exception:
            _report(preview, traceback.format_exc())
        else:
            preview.show(product.files["report.html"].decode())
            print(describe(product.results)[-1], flush=True)
            stamps = _stamps(map(Path, product.inputs)) | stamps
        watched = set(stamps)
        while _stamps(watched) == stamps:
            time.sleep(_POLL_SECONDS)


def _report(preview: Preview, message: str) -> None:
    preview.show_message(message)
    print(message, file=sys.stderr, flush=True)


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
