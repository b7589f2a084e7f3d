"""Writes admissions.csv, a synthetic table. No row describes a real person."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 420
rng = np.random.default_rng(2027)
ability = rng.normal(size=ROWS)
table = pd.DataFrame(
    {
        "수험번호": [f"A{number:04d}" for number in range(1, ROWS + 1)],
        "필기 점수": np.clip(68 + 9 * ability + rng.normal(0, 7, ROWS), 0, 100).round(),
        "면접 점수": np.clip(74 + 4 * ability + rng.normal(0, 9, ROWS), 0, 100).round(),
        "학점": np.clip(3.4 + 0.25 * ability + rng.normal(0, 0.3, ROWS), 2, 4.5).round(2),
        "통학 시간(분)": rng.gamma(4, 11, ROWS).round(),
        "전공 계열": rng.choice(["공학", "인문", "자연"], ROWS, p=[0.45, 0.25, 0.3]),
        "연구 경험": rng.choice(["있음", "없음"], ROWS, p=[0.35, 0.65]),
    }
)
signal = (
    -0.7
    + 0.09 * (table["필기 점수"] - 68)
    + 0.06 * (table["면접 점수"] - 74)
    + 0.9 * (table["학점"] - 3.4)
    + 0.9 * (table["연구 경험"] == "있음")
    - 0.5 * (table["전공 계열"] == "인문")
)
table["합격"] = np.where(rng.logistic(size=ROWS) < signal, "합격", "불합격")
table.loc[rng.choice(ROWS, 6, replace=False), "면접 점수"] = np.nan
table.to_csv(
    Path(__file__).with_name("admissions.csv"),
    index=False,
    encoding="utf-8-sig",
    float_format="%g",
    lineterminator="\n",
)
