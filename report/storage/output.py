"""Puts a build's files in place: all or none, and never at the cost of anyone else's file."""

import hashlib
import json
import tempfile
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from filelock import FileLock

from report.errors import InputError
from report.storage.cache import digest, file_digest
from report.storage.staging import Content, put_in_place

# Lists what earlier builds wrote, so that only those files are replaced or removed.
MANIFEST = ".logitlab.json"
Written = dict[str, list[str]]  # a file's name, and the digests that it may have


def write_output(
    folder: Path,
    files: Mapping[str, Content],
    *,
    keep_edits: bool = False,
    keep_earlier: bool = False,
    taken_in: Collection[str] = (),
) -> list[str]:
    """Moves an edited file aside, and returns a line about each for the terminal.

    With `keep_edits`, it stays in place while our version of it is the same. With
    `keep_earlier`, unedited files are moved aside too, since they cannot be made again. The edits
    to files that are `taken_in` are in our version already.
    """
    folder.mkdir(parents=True, exist_ok=True)
    # Outside the folder, which gets published.
    lock = f"logitlab-{digest(str(Path.home()), str(folder.resolve()))[:24]}.lock"
    with FileLock(Path(tempfile.gettempdir()) / lock):
        before = _read_manifest(folder)
        after = {name: [_digest(files[name])] for name in sorted(files)}
        present = {
            name: file_digest(folder / name) for name in before | after if (folder / name).is_file()
        }
        before |= {name: [present[name]] for name in taken_in}
        changed = [name for name in files if present.get(name) != after[name][0]]
        for name in changed:
            if (folder / name).exists() and (name not in before or name not in present):
                raise InputError(
                    f"{folder / name} exists, and logitlab did not write it. "
                    "Move it, or choose another folder with --out."
                )
        edited = {name for name in present if present[name] not in before.get(name, [])}
        aside, notices = {}, []
        for name in [name for name in changed if name in present]:
            if name in edited and keep_edits and after[name] == before[name]:
                changed.remove(name)
                notices.append(f"{folder / name} was edited, and is left as it is.")
            elif name in edited or keep_earlier:
                why = "edited" if name in edited else "earlier"
                aside[name] = _free_name(folder, name, why, files)
                notices.append(f"The {why} {folder / name} was moved to {aside[name]}.")
        unwritten = [name for name in present if name not in after and not keep_earlier]
        stale = [name for name in unwritten if name not in edited]
        # Still listed, so that a later build may move them aside.
        after |= {name: before[name] for name in unwritten if name in edited}
        if changed or before != after:
            # Claim both sets first: a build that is killed half-way is then mended by the next.
            both = {name: before.get(name, []) + after.get(name, []) for name in before | after}
            steps = [(MANIFEST, _encode(both)), *((name, files[name]) for name in changed)]
            put_in_place(folder, [*steps, (MANIFEST, _encode(after))], stale, aside)
        return notices


def _digest(content: Content) -> str:
    return (
        file_digest(content) if isinstance(content, Path) else hashlib.sha256(content).hexdigest()
    )


def _free_name(folder: Path, name: str, why: str, files: Collection[str]) -> Path:
    names = (Path(name).with_stem(f"{Path(name).stem}.{why}-{number}") for number in count(1))
    unused = (folder / other for other in names if other.as_posix() not in files)
    return next(file for file in unused if not file.exists())


def _encode(written: Written) -> bytes:
    return json.dumps(written, indent=1).encode()


def _read_manifest(folder: Path) -> Written:
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())
        root = folder.resolve()
        return {
            name: list(digests)
            for name, digests in listed.items()
            if (root / name).resolve().is_relative_to(root)
        }
    except (OSError, ValueError, AttributeError, TypeError):
        return {}
