"""`python build.py ARGS` is `logitlab build ARGS`."""

import sys

from report.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["build", *sys.argv[1:]]))
