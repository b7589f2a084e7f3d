"""From a table to the numbers that a model is fitted to."""

from report.dataset.load import load_dataset
from report.dataset.model import Dataset, Encoding, LeftOut

__all__ = ["Dataset", "Encoding", "LeftOut", "load_dataset"]
