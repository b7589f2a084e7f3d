import pandas as pd
import pytest

from report.dataset import load_dataset
from report.errors import InputError
from report.settings import DataSettings
from tests.truth import INPUTS


def test_a_codebook_before_the_data_is_never_fitted(tmp_path):
    codebook = pd.DataFrame({"항목": ["age", "outcome"], "설명": ["나이", "결과"]})
    data = pd.read_csv(INPUTS / "clean.csv").assign(환자코드=range(9000, 1000, -134))
    with pd.ExcelWriter(file := tmp_path / "t.xlsx") as book:
        codebook.to_excel(book, sheet_name="설명", index=False)
        data.to_excel(book, sheet_name="자료", index=False)
    dataset = load_dataset(file, DataSettings(file="", target="outcome"))
    assert dataset.names == ("age", "dose", "income")
    with pytest.raises(InputError, match="'설명' and '자료'"):
        load_dataset(file, DataSettings(file=""))
