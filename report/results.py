"""results.json"""

import json
import math
from typing import Any

RESULTS_FORMAT = 1

# What results.json keeps of a problem. The rest serves the templates.
_PROBLEM_KEYS = (
    "status",
    "columns",
    "objective",
    "coef",
    "coef_raw",
    "method",
    "proximal",
    "sklearn",
)


def results_json(core: dict[str, Any]) -> bytes:
    problems = {
        key: {name: problem[name] for name in _PROBLEM_KEYS if name in problem}
        for key, problem in core["problems"].items()
    }
    results = {"format": RESULTS_FORMAT} | core | {"problems": problems}
    return json.dumps(_finite(results), ensure_ascii=False, indent=1).encode() + b"\n"


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
