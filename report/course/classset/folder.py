"""The class set on disk: what is finished, and how a student's files are put in place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from report.course.classset.key import DATA, RESULTS, Key
from report.errors import InputError
from report.storage.cache import file_digest
from report.storage.staging import put_in_place

KEYS, HANDOUTS = "keys", "handouts"
HANDOUT_FILES = "worksheet.pdf", DATA, "starter.ipynb"


@dataclass(frozen=True)
class Bundle:
    key: Key
    # By their path in the class set. results.json is first, since it vouches for the others.
    files: dict[str, bytes] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    failed_checks: Sequence[str] = ()


def key_file(student_id: str, name: str) -> str:
    return f"{KEYS}/{student_id}/{name}"


def handout_file(student_id: str, name: str) -> str:
    return f"{HANDOUTS}/{student_id}/{name}"


def files_present(out: Path, key: Key) -> dict[str, list[str]]:
    """The digests of those of the key's files that are there. Refuses one that was edited."""
    present = {name: file_digest(out / name) for name in key.files if (out / name).is_file()}
    for name, found in present.items():
        if found not in key.files[name]:
            raise InputError(
                f"{out / name} was changed after logitlab wrote it. Move it away, and it will "
                "be written again."
            )
    return {name: [found] for name, found in present.items()}


def is_complete(key: Key, present: dict[str, list[str]]) -> bool:
    return present == {name: digests[:1] for name, digests in key.files.items()}


def write_bundle(out: Path, bundle: Bundle) -> None:
    """A new folder appears whole, and the key before the handout. A file is replaced whole."""
    for name, content in bundle.files.items():
        file, ours = out / name, bundle.key.files.get(name, [sha256(content).hexdigest()])
        # A results.json that is there was read as this student's key.
        if file.name != RESULTS and file.exists() and file_digest(file) not in ours:
            raise InputError(
                f"{file} exists, and no key says that logitlab wrote it. Move it, or choose "
                "another folder with --out."
            )
    put_in_place(out, bundle.files.items())
