"""Reference figures that the project's code did not produce."""

from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"

# The diabetes table in standardised units, intercept first and penalised, λ = 10.
OBJECTIVE = {"A": 361.72268889, "B": 374.33081787, "C": 396.37383772}
COEF = {
    "A": [-0.87110175, 0.41480205, 1.12354383, -0.25717844, 0.00986742, -0.13724672, 0.70675625,
          0.31296113, 0.17474906],
    "B": [-0.76936974, 0.36056786, 0.97813520, -0.20406325, 0.00574536, -0.08771434, 0.60777241,
          0.27757183, 0.18134759],
    "C": [-0.73315804, 0.32811853, 0.95114514, -0.10834214, 0, -0.01187741, 0.52508447,
          0.20642066, 0.11796946],
}  # fmt: skip
FREE_INTERCEPT_OBJECTIVE = {"B": 371.11922438, "C": 388.63190807}

# Problem A on inputs/clean.csv in original units, from statsmodels.
CLEAN_COEF = [-3.3601472, 0.10383588, -0.75043775, 0.00040443684]


def classroom_trace(problem):
    """Rows of cost, step and coefficients."""
    table = pd.read_csv(INPUTS / "classroom-traces.csv")
    return np.array(table[table.problem == problem].iloc[:, 2:])
