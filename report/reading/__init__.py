"""Tables as people save them: CSV, TSV, Excel and Parquet."""

from report.reading.files import read_table
from report.reading.numbers import parse_number
from report.reading.table import Table

__all__ = ["Table", "parse_number", "read_table"]
