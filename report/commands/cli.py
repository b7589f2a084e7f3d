"""The command line. Each command imports what it needs only when it runs."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from report import FORMATS, __version__, messages
from report.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 when done, 1 when a check failed, and 2 for bad input."""
    options = _parser().parse_args(arguments)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a legacy console cannot show every name
            stream.reconfigure(errors="replace")
    messages.showing_progress = True
    # As an exception, so that a half-finished write is rolled back.
    for name in "SIGTERM", "SIGBREAK":  # the second is Windows' Ctrl+Break
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        status: int = import_module(f"report.commands.{options.module}").run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        said = InputError.of(error) if isinstance(error, OSError) else error
        print(f"error: {said}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="logitlab", description="A logistic regression lab report."
    )
    parser.add_argument("--version", action="version", version=f"logitlab {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=module)
        return added

    build = command("build", "build", "Write the report as HTML and PDF.")
    _add_lab_options(build)
    _add_out(build, "out")
    build.add_argument("--format", type=_formats, default=FORMATS, metavar="html,pdf")
    build.add_argument("--no-cache", action="store_true", help="neither read nor fill the cache")

    init = command("init", "init", "Start a lab of your own from a table.")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.add_argument("--data", type=Path, required=True, metavar="TABLE")
    init.add_argument("--target", metavar="COLUMN", help="default: the last column")
    _add_set(init)

    template = command("template", "template", "Copy a bundled template out for editing.")
    template.add_argument(
        "name", nargs="?", metavar="NAME", help="such as ko/a.md; none lists them"
    )
    template.add_argument(
        "--templates", type=Path, metavar="DIR", help="default: the lab's folder for them"
    )
    _add_set(template)

    serve = command("serve", "serve", "Preview the report, and reload it on every change.")
    _add_lab_options(serve)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")

    class_set = command("class", "class_set", "Give each student a variant, with its answer key.")
    class_set.add_argument(
        "roster",
        type=Path,
        metavar="ROSTER",
        help="a table with id or 학번, or Moodle's or Canvas's list",
    )
    class_set.add_argument(
        "--gradebook", type=Path, metavar="FILE", help="Moodle's grading worksheet, to hand out by"
    )
    _add_lab_options(class_set, sections=False)
    _add_out(class_set, "class")
    class_set.add_argument("--jobs", type=_count, metavar="N", help="default: one a core, up to 8")

    grade = command("grade", "grade", "Mark the students' answers against their keys.")
    grade.add_argument(
        "answers",
        type=Path,
        metavar="ANSWERS",
        help="a downloaded zip, a folder, a table or a notebook",
    )
    grade.add_argument("--keys", type=Path, required=True, metavar="DIR", help="such as class/keys")
    grade.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="Moodle's grading worksheet or Canvas's gradebook",
    )
    grade.add_argument("--column", metavar="TITLE", help="the assignment, if FILE has several")
    _add_out(grade, "grades")
    _add_wording_options(grade, "that of the keys")
    return parser


def _add_out(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path(default), metavar="DIR", help=f"default: {default}"
    )


def _add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE",
        help="a key of lab.toml, such as data.impute=median; may be repeated",
    )  # fmt: skip


def _add_lab_options(parser: argparse.ArgumentParser, sections: bool = True) -> None:
    parser.add_argument(
        "source", nargs="?", type=Path, metavar="SOURCE",
        help="a table or a lab.toml; default: ./lab.toml, or else the bundled lab",
    )  # fmt: skip
    parser.add_argument("--target", metavar="COLUMN", help="default: the last column")
    _add_wording_options(parser, "ko")
    _add_set(parser)
    parser.set_defaults(sections=None)
    if sections:
        parser.add_argument(
            "--sections", type=_names, metavar="data,a,b,c", help="the chapters, in order"
        )


def _add_wording_options(parser: argparse.ArgumentParser, language: str) -> None:
    parser.add_argument("--lang", choices=("ko", "en"), help=f"default: {language}")
    parser.add_argument(
        "--templates", type=Path, metavar="DIR", help="searched before the bundled ones"
    )


def _count(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise argparse.ArgumentTypeError("give a whole number, 1 or more")


def _names(text: str) -> tuple[str, ...]:
    if names := tuple(name.strip() for name in text.split(",") if name.strip()):
        return names
    raise argparse.ArgumentTypeError("give at least one name")


def _formats(text: str) -> tuple[str, ...]:
    if unknown := [name for name in _names(text.lower()) if name not in FORMATS]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is neither html nor pdf")
    return tuple(name for name in FORMATS if name in _names(text.lower()))
