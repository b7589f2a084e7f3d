"""`logitlab build`"""

import gc
from argparse import Namespace
from contextlib import closing

from report.build import build
from report.cache import Cache, cache_folder
from report.classset import warn
from report.classset.privacy import check_publishable
from report.commands import lab_from
from report.errors import InputError
from report.terminal import describe
from report.worker import Worker


def run(options: Namespace) -> int:
    lab, out = lab_from(options), options.out
    check_publishable(out)
    private = not cache_folder().resolve().is_relative_to(out.resolve())
    store = Cache(cache_folder() if private and not options.no_cache else None)
    # Layout makes millions of objects that all live to the end, so collecting is wasted time.
    gc.disable()
    try:
        with closing(Worker()) as worker:
            product = build(lab, options.format, store, worker)
    finally:
        gc.freeze()
        gc.enable()

    from report.output import write_output

    for notice in write_output(out, product.files):
        warn(notice)
    print(*describe(product.results), sep="\n")
    for warning in product.warnings:
        warn(warning)
    names = dict.fromkeys("".join(name.partition("/")[:2]) for name in product.files)
    print("Wrote", ", ".join(f"{out}/{name}" for name in names))
    if product.pdf_error:
        raise InputError(product.pdf_error)
    return 0 if product.verified else 1
