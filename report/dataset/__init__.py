"""From a table to the numbers that a model is fitted to."""

from report.dataset.load import load_dataset
from report.dataset.model import Dataset, Encoding, LeftOut, RareLevels

__all__ = ["Dataset", "Encoding", "LeftOut", "RareLevels", "load_dataset"]
