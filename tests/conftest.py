import numpy as np
import pandas as pd
import pytest

from tests.truth import ROOT


@pytest.fixture(scope="session")
def diabetes():
    """The bundled lab's design matrix and labels, made without the project's code."""
    table = pd.read_csv(ROOT / "data" / "diabetes2.csv").to_numpy(float)
    raw, y = table[:, :-1], table[:, -1]
    return np.column_stack([np.ones(len(y)), (raw - raw.mean(0)) / raw.std(0)]), y
