"""What is said on the terminal while a command works."""

import sys

# The command line turns this on. Called from Python, logitlab works in silence.
showing_progress = False


def progress(message: str) -> None:
    if showing_progress:
        print(f"  {message} …", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr, flush=True)
