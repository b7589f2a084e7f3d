"""Terms that add nothing, such as "No internet service" in a second column, or reveal too much."""

from collections.abc import Collection, Sequence

import numpy as np

from report.dataset.dataset import FEWEST_ROWS, LeftOut, Matrix
from report.dataset.factors import Factors
from report.dataset.formula import SETTING
from report.dataset.numeric import MAX_MAGNITUDE
from report.dataset.syntax import mistake
from report.dataset.terms import Term
from report.reading.text import quote

_BLOCK = 20_000
# In rows. An indicator that differs from a repeat in a single row is left with about 1.
_NOTHING_LEFT = 1e-5


def check_made_terms(matrix: Matrix, terms: list[Term], factors: Factors, *, public: bool) -> None:
    """A formula can single a row out with numbers too, as in ifelse(age > 99, 1, 0)."""
    for term, values in zip(terms, matrix.T, strict=True):
        plain = len(term.parts) == 1 and factors.expressions[term.parts[0][0]].is_column
        if plain or term.is_indicator:
            continue
        if not max(values.max(), -values.min()) <= MAX_MAGNITUDE:
            raise mistake(SETTING, f"{quote(term.name)} is too large. Use smaller units.")
        # If nearly all rows share a value, one of the first few has it.
        unlike = min(np.count_nonzero(values != value) for value in values[:FEWEST_ROWS])
        if 0 < unlike < FEWEST_ROWS and not public:
            raise mistake(
                SETTING,
                f"{quote(term.name)} is the same in all but {unlike} of the rows, and the fit "
                "would give so few away. Take it out, or set public = true if the rows may be "
                "published.",
            )


def prune(matrix: Matrix, terms: list[Term]) -> tuple[Matrix, tuple[str, ...], tuple[LeftOut, ...]]:
    """The matrix and its terms' names without those that add nothing, and which those were."""
    needless = {
        # Its levels go unnamed, because it may be empty for having been too rare.
        at: LeftOut(":".join(name for name, _ in term.parts), "no_rows")
        for at, term in enumerate(terms)
        if sum(bool(level) for _, level in term.parts) > 1 and not matrix[:, at].any()
    }
    indicators = [at for at, term in enumerate(terms) if term.is_indicator and at not in needless]
    for at in repeated_indicators(matrix, indicators):
        needless[at] = LeftOut(terms[at].name, "repeated")
    names = tuple(term.name for at, term in enumerate(terms) if at not in needless)
    return _without_columns(matrix, needless), names, tuple(dict.fromkeys(needless.values()))


def repeated_indicators(matrix: Matrix, indicators: Sequence[int]) -> list[int]:
    """Those of the 0/1 columns `indicators` that the intercept and the earlier ones add up to."""
    if len(indicators) >= len(matrix):
        return []  # So many depend on one another whatever they say.
    # What is independent in some rows is so in all, which spares most large tables the work.
    sample = matrix[:: len(matrix) // _BLOCK + 1]
    found = _dependent(sample, indicators)
    return _dependent(matrix, indicators) if found and len(sample) < len(matrix) else found


def _dependent(matrix: Matrix, indicators: Sequence[int]) -> list[int]:
    """A Cholesky factorisation in the columns' own order, which passes over empty pivots."""
    gram = np.zeros((len(indicators), len(indicators)))
    for first in range(0, len(matrix), _BLOCK):
        block = matrix[first : first + _BLOCK, indicators]
        gram += block.T @ block
    counts = gram.diagonal().copy()
    gram -= np.outer(counts, counts / len(matrix))
    factor, found = np.zeros_like(gram), []
    for at, column in enumerate(indicators):
        rest = gram[at, at:] - factor[:at, at] @ factor[:at, at:]
        if rest[0] < _NOTHING_LEFT:
            found.append(column)
        else:
            factor[at, at:] = rest / np.sqrt(rest[0])
    return found


def _without_columns(matrix: Matrix, unwanted: Collection[int]) -> Matrix:
    """Closes the gaps in place, so that the numbers are never held twice."""
    kept = [at for at in range(matrix.shape[1]) if at not in unwanted]
    for to, at in enumerate(kept):
        if to != at:
            matrix[:, to] = matrix[:, at]
    return matrix[:, : len(kept)]
