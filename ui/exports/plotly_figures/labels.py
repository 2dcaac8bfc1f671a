"""Labels beside their marks, placed to avoid each other and the edges of the chart."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.quadratic_cost import Array

from .frame import escape_text
from .hover import NO_HOVER, Trace
from .theme import FONT_SIZE, Palette
from .viewport import Viewport

CHARACTER_WIDTH = 0.52 * FONT_SIZE
_CENTRED_POSITIONS = {"middle center": (0, 0)}
_ADJACENT_POSITIONS = {
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
    "top center": (0, 1),
    "bottom center": (0, -1),
}
_MARKER_SIZE = 8
_PROBE_COUNT = 12


@dataclass(frozen=True)
class Label:
    text: str
    color: str
    anchors: Array
    """The (x, y) points that it can be attached to, in order of preference."""
    is_centred: bool = False
    """Whether it lies on its anchor, as a contour's label must to show which contour it names."""


def build_label_trace(labels: list[Label], obstacles: Array, viewport: Viewport, palette: Palette) -> Trace:
    """Place each label where it covers the least of other labels and of the (x, y) points `obstacles`.

    The label with the fewest anchors is placed first. A label with no anchor in view is omitted.
    """
    obstacle_pixels = viewport.convert_to_pixels(obstacles[viewport.contains_points(obstacles)])
    boxes: list[tuple[Array, Array]] = []
    placements = []
    for label in sorted(labels, key=lambda label: len(label.anchors)):
        anchors = label.anchors[viewport.contains_points(label.anchors)]
        if not label.text or not len(anchors):
            continue
        positions = _CENTRED_POSITIONS if label.is_centred else _ADJACENT_POSITIONS
        directions = np.array(list(positions.values()))
        half_size = np.array([CHARACTER_WIDTH * len(label.text), 1.3 * FONT_SIZE]) / 2
        centres = viewport.convert_to_pixels(anchors)[:, None] + directions * (half_size + _MARKER_SIZE / 2)
        centres = centres.reshape(-1, 2)
        overhang = np.maximum(half_size - centres, centres + half_size - viewport.size).clip(0).sum(axis=1)
        ranks = np.repeat(np.arange(len(anchors)), len(positions))
        penalties = 20 * overhang + 2 * np.log1p(ranks)
        for centre, other_half_size in boxes:
            penalties += 200 * (np.abs(centres - centre) < half_size + other_half_size).all(axis=1)
        best_index = _find_best_centre(centres, penalties, obstacle_pixels, half_size + 2)
        boxes.append((centres[best_index], half_size))
        anchor_index, position_index = divmod(best_index, len(positions))
        placements.append((label, anchors[anchor_index], list(positions)[position_index]))
    return {
        "mode": "markers+text",
        "name": "labels",
        "x": [anchor[0] for _, anchor, _ in placements],
        "y": [anchor[1] for _, anchor, _ in placements],
        "text": [escape_text(label.text) for label, _, _ in placements],
        "textposition": [position for _, _, position in placements],
        "textfont": {"color": [palette[label.color] for label, _, _ in placements]},
        # Plotly offsets a text by the radius of its marker.
        "marker": {"size": _MARKER_SIZE, "opacity": 0},
        "cliponaxis": False,
        **NO_HOVER,
    }


def _find_best_centre(centres: Array, penalties: Array, obstacles: Array, half_size: Array) -> int:
    """Return the index that minimises `penalties` plus the number of `obstacles` within `half_size` of the centre."""

    def compute_totals(indices: NDArray[np.intp]) -> Array:
        x, y = (np.abs(centres[indices, axis, None] - obstacles[:, axis]) < half_size[axis] for axis in (0, 1))
        return np.asarray(penalties[indices] + np.count_nonzero(x & y, axis=1))

    # Counting is the expensive part, and no centre whose penalty exceeds another's total can be the best.
    upper_bound = compute_totals(np.argsort(penalties)[:_PROBE_COUNT]).min()
    candidates = np.flatnonzero(~(penalties > upper_bound))
    return int(candidates[compute_totals(candidates).argmin()])
