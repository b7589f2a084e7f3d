import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from report.errors import InputError
from report.reading import files, limits, read_table


def test_limits_lie_above_real_use():
    limits.check_shape("t.csv", 5_000_000, 50)
    assert limits.MAX_TERMS >= 1_000


def test_too_many_lines(tmp_path):
    (tmp_path / "t.csv").write_bytes(b"x,y\n" + b"1,0\n" * (limits.MAX_ROWS + 1))
    with pytest.raises(InputError, match="10,000,001 rows is over the limit"):
        read_table(tmp_path / "t.csv")


def test_too_many_parquet_rows(tmp_path):
    rows = pa.table({"y": np.zeros(limits.MAX_ROWS + 1, dtype=bool)})
    parquet.write_table(rows, tmp_path / "t.parquet")
    with pytest.raises(InputError, match="rows is over the limit"):
        read_table(tmp_path / "t.parquet")


def test_too_many_columns(tmp_path):
    (tmp_path / "t.csv").write_text(",".join(f"x{at}" for at in range(limits.MAX_COLUMNS + 1)))
    with pytest.raises(InputError, match="columns is over the limit"):
        read_table(tmp_path / "t.csv")


@pytest.mark.parametrize(("module", "limit"), [(limits, "MAX_CELLS"), (files, "MAX_FILE_BYTES")])
def test_too_many_cells_or_bytes(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 3)
    (tmp_path / "t.csv").write_text("x,y\n1,0\n2,1\n")
    with pytest.raises(InputError, match="over the limit of 3"):
        read_table(tmp_path / "t.csv")
