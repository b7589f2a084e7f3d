"""Tables as people save them: delimited text, workbooks, Parquet, SPSS, Stata and ARFF."""

from report.reading.files import read_observations, read_table
from report.reading.numbers import parse_number
from report.reading.table import Table

__all__ = ["Table", "parse_number", "read_observations", "read_table"]
