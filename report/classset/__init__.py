"""A class set: each student's own data, worksheet and starter notebook, and its answer key."""

import sys


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr, flush=True)
