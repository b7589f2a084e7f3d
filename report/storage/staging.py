"""Puts files in place, all or none."""

import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

_HELD = (
    "it cannot be replaced, so nothing was changed. If it is open in Excel or another program, "
    "close it and run this again. If not, check its permissions."
)

Content = bytes | Path  # a file, where it is too large to hold


def put_in_place(
    folder: Path,
    files: Iterable[tuple[str, Content]],
    removed: Iterable[str] = (),
    aside: Mapping[str, Path] | None = None,
) -> None:
    """In order, and a new folder appears whole. `aside` says where a replaced file is kept."""
    with _staging(folder) as staging:
        moves = [(folder / name, Path(staging, f"gone-{at}")) for at, name in enumerate(removed)]
        for at, (name, content) in enumerate(files):
            new = next((p for p in reversed(Path(name).parents) if not (folder / p).exists()), None)
            draft = Path(staging, "folders", name) if new else Path(staging, f"new-{at}")
            draft.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, draft)
            else:
                draft.write_bytes(content)
            if new:
                moves.append((Path(staging, "folders", new), folder / new))
            else:
                old = (aside or {}).get(name, Path(staging, f"old-{at}"))
                moves += [(folder / name, old), (draft, folder / name)]
        done = []
        try:
            for source, target in moves:
                if source.exists():
                    done.append((source, target))
                    source.replace(target)
        except BaseException as error:
            for source, target in reversed(done):
                with suppress(OSError):
                    target.replace(source)
            if isinstance(error, PermissionError) and done:
                held = next(path for path in done[-1] if not path.is_relative_to(staging))
                raise PermissionError(error.errno, _HELD, str(held)) from None
            raise


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Not tempfile's: on Windows, files would keep its owner-only access after they are moved."""
    (staging := folder / f".logitlab-{uuid.uuid4().hex[:8]}").mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
