"""The chart for the question "twice": J − Jmin along the ray from the minimum through the user's line."""

import numpy as np

from core.text.formatting import format_message
from ui.lessons.cost.settings import CostContext
from ui.scene.expression import IS_ANSWERED, Value
from ui.scene.marks import Arrow, Curve, Dot, Mark
from ui.scene.scene import Axis, Chart
from ui.scene.text import format_text
from ui.scene.tracks import Track, compute_offset

_MAX_DISTANCE = 2.3


def build_cross_section_chart(context: CostContext, track: Track) -> Chart:
    """The unit of distance is the distance from the minimum to the track's θ."""
    bowl = context.bowl
    offset0, offset1 = compute_offset(bowl, track.theta)

    def compute_height(distance: float) -> Value:
        height: Value = bowl.compute_excess_at_offset(distance * offset0, distance * offset1)
        return height

    max_height = min(_MAX_DISTANCE**2 * float(bowl.excess(context.settings_before_drag.start)), 1e300)
    x = Axis(format_message("distance (yours is 1)"), -0.2, _MAX_DISTANCE)
    y = Axis.enclose_values(format_message("J − lowest J"), [0, max_height], 0.06)
    distances = np.linspace(*x.bounds, 26).tolist()
    near_height, far_height = track.excess, compute_height(2)
    near_label = format_text("your line: {height:3}", height=near_height)
    far_label = format_text("twice as far: {height:3}", height=far_height)
    marks: list[Mark] = [
        Curve(distances, list(map(compute_height, distances)), color="ring", visibility=IS_ANSWERED),
        Arrow(1, 0, 1, near_height, has_arrowhead=False, color="correct", dash="dot"),
        Arrow(2, 0, 2, far_height, has_arrowhead=False, color="s3", dash="dot", visibility=IS_ANSWERED),
        Dot(0, 0, 7, label=format_message("minimum"), color="best", shape="star"),
        Dot(1, near_height, 7, label=near_label, color="correct"),
        Dot(2, far_height, 7, label=far_label, color="s3", shape="diamond", visibility=IS_ANSWERED),
    ]
    description = format_message("The height of J above its minimum, against the distance from the minimum.")
    return Chart(x, y, marks, description, title=format_message("A cut through the bowl"))
