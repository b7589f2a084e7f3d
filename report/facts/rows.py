"""The rows themselves, for the notebook. No template can read them."""

from typing import TypedDict


class Rows(TypedDict):
    text: str  # a line for each: the number of its class, then its features, to the last bit
    order: str  # of the features in memory, C or F, on which the rounding of their means depends
