"""results.json"""

import json
import math
from typing import Any

from report.facts.core import Answer, CoreFacts

RESULTS_FORMAT = 1


def results_json(core: CoreFacts, **more: object) -> bytes:
    problems = {
        key: {name: value for name, value in problem.items() if name in Answer.__annotations__}
        for key, problem in core["problems"].items()
    }
    results = {"format": RESULTS_FORMAT, **core, "problems": problems, **more}
    return json.dumps(_finite(results), ensure_ascii=False, indent=1).encode() + b"\n"


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
