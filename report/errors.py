"""The one kind of error that users are meant to see."""

import json
import shlex
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The command line prints the message alone and exits with status 2."""

    def __init__(
        self, message: str, setting: str | None = None, inputs: Iterable[object] = ()
    ) -> None:
        super().__init__(message)
        self.setting = setting  # the key of lab.toml that is at fault, such as data.target
        # The files that were looked for, since a change to one of them may mend it.
        self.inputs = tuple(map(str, inputs))

    @classmethod
    def of(cls, error: OSError) -> "InputError":
        return cls(f"{error.filename or 'logitlab'}: {error.strerror or error}")


def to_paste(key: str, value: str | list[str]) -> str:
    """The option that sets a key of lab.toml, quoted for a shell."""
    written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"--set {shlex.quote(f'{key}={written}')}"


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists some when none is near."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else ''}."
