"""From a table to the numbers that a model is fitted to."""

from report.dataset.dataset import Dataset, Encoding, LeftOut, RareLevels
from report.dataset.load import load_dataset

__all__ = ["Dataset", "Encoding", "LeftOut", "RareLevels", "load_dataset"]
