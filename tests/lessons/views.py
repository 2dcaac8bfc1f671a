"""Opening any registered view, and comparing two evaluations of its scene."""

import re

import pytest

from core import Dataset
from tests.support import VIEWS, HeadlessClient
from ui.lessons.registry import REGISTRY

on_every_view = pytest.mark.parametrize(("page", "view"), VIEWS)


def open_page(page, data=None, **params):
    """`data` is the user's own `Dataset`, or the id of an example."""
    user_data = data if isinstance(data, Dataset) else None
    return HeadlessClient(
        f"{page}?{REGISTRY.schema.encode_query({'data': 'upload' if user_data else data, **params})}", user_data
    )


def list_differences(preview, response, scale, path=""):
    """Return the paths at which two evaluated scenes differ by more than rounding error."""
    if isinstance(response, dict) and isinstance(preview, dict):
        if preview.get("visibility") == 0:
            return []
        parts = [key for key in response if not ("action" in response and key == "value")]
        return [
            difference
            for key in parts
            for difference in list_differences(preview[key], response[key], scale, f"{path}.{key}")
        ]
    if isinstance(response, list) and isinstance(preview, list) and len(response) == len(preview):
        return [
            difference
            for pair in zip(preview, response, strict=True)
            for difference in list_differences(*pair, scale, path)
        ]
    if isinstance(response, str) and isinstance(preview, str):
        number = r"\(?−?\d[\d.]*(?:e-?\d+)?\)?"
        if re.sub(number, "", preview) == re.sub(number, "", response):
            numbers = [
                [float(n.strip("().").replace("−", "-")) for n in re.findall(number, text)]
                for text in (preview, response)
            ]
            return (
                []
                if numbers[0] == pytest.approx(numbers[1], rel=2e-3, abs=1e-6 * scale)
                else [(path, preview, response)]
            )
    elif isinstance(response, int | float) and preview == pytest.approx(response, rel=1e-6, abs=1e-9 * scale):
        return []
    return [] if preview == response else [(path, str(preview)[:80], str(response)[:80])]
