"""The built-in data sets. Their ids and their values are part of the link format."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from core import Dataset

_SQUARE_FEET = [
    320, 380, 450, 490, 560, 610, 690, 740, 820, 880, 950, 1010, 1080, 1160, 1230,
    1310, 1400, 1480, 1590, 1680, 1790, 1930, 2060, 2210, 2380, 2560, 2790, 3020,
]  # fmt: skip
_THOUSANDS_OF_DOLLARS = [
    226, 266, 268, 226, 237, 235, 270, 258, 285, 222, 317, 278, 304, 289, 289,
    317, 333, 313, 323, 352, 321, 315, 375, 359, 340, 384, 411, 411,
]  # fmt: skip


@dataclass(frozen=True)
class Example:
    name: str
    question: str
    """The prediction problem that the data poses."""
    credit: str
    load: Callable[[], Dataset]

    @cached_property
    def data(self) -> Dataset:
        return self.load()


def _create_house_dataset(unit: int, label: str) -> Dataset:
    prices = [price / 100 for price in _THOUSANDS_OF_DOLLARS]
    return Dataset([size / unit for size in _SQUARE_FEET], prices, label, "price ($100,000)")


def _load_dataset(filename: str, x_label: str, y_label: str) -> Dataset:
    x, y = np.loadtxt(Path(__file__).with_name("example_data") / filename, delimiter=",", unpack=True)
    return Dataset(x, y, x_label, y_label)


EXAMPLES = {
    "houses": Example(
        "House prices (synthetic)",
        "Can a house's size predict its price?",
        "These house prices are synthetic: they were made up for this app.",
        lambda: _create_house_dataset(1000, "size (1000 ft²)"),
    ),
    "houses-sqft": Example(
        "Houses in ft² (synthetic)",
        "Can a house's size predict its price?",
        "These house prices are synthetic. They are the same houses, in square feet.",
        lambda: _create_house_dataset(1, "size (ft²)"),
    ),
    "lecture": Example(
        "The lecture's three points",
        "Can x predict y?",
        "The points (1, 1), (2, 2) and (3, 3) are from Andrew Ng's lecture on the cost function.",
        lambda: Dataset([1, 2, 3], [1, 2, 3]),
    ),
    "two-points": Example(
        "Two houses",
        "Can a house's size predict its price?",
        "The two houses are from a lab of DeepLearning.AI's Machine Learning Specialization.",
        lambda: Dataset([1, 2], [300, 500], "size (1000 ft²)", "price ($1000)"),
    ),
    "iris": Example(
        "Iris petals",
        "Can a petal's length predict its width?",
        "Edgar Anderson measured the petals, and R. A. Fisher (1936) published them. This copy is from plotly.data.",
        lambda: _load_dataset("iris.csv", "petal length (cm)", "petal width (cm)"),
    ),
    "tips": Example(
        "Restaurant tips",
        "Can a restaurant bill predict the tip?",
        "Bryant and Smith (1995) published one waiter's tips. This copy is from plotly.data.",
        lambda: _load_dataset("tips.csv", "bill ($)", "tip ($)"),
    ),
}
