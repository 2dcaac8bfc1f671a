"""The controls and gestures that several lessons share."""

from collections.abc import Sequence

from core import stable_ranges
from core.quadratic_cost import QuadraticCost
from core.rules import Update
from core.stability import get_alpha_limit, safe_limit
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.scene.cost_charts import build_contour_plot
from ui.scene.expression import POINTER_POSITION, Value
from ui.scene.marks import Dot, DragAxes
from ui.scene.scene import Chart, Gestures, Scene
from ui.scene.text import Text
from ui.scene.tracks import Track
from ui.scene.widgets import Slider, TextField, Toggle, Widget
from ui.session.parsers import serialize_value


def build_text_field(context: LessonContext, key: str, label: str, character_width: int = 5) -> TextField:
    value = getattr(context.settings, key)
    text = "" if value is None else serialize_value(value).replace(";", "; ")
    return TextField(key, format_message(label), text, character_width)


def build_toggle(context: LessonContext, key: str, label: str) -> Toggle:
    return Toggle(key, format_message(label), getattr(context.settings, key))


def build_alpha_controls(context: LessonContext, bowl: QuadraticCost, update: Update = "simultaneous") -> list[Widget]:
    """Return a text field for α, and a logarithmic slider that shows the stable range."""
    limit, alpha = get_alpha_limit(bowl, update), context.settings_before_drag.alpha
    low, high = max(min(limit / 1000, alpha), limit / 1e12), min(max(limit * 4, alpha), limit * 1e6)
    note = format_message("converges up to {limit:exact}", limit=safe_limit(bowl, update))
    text_field = build_text_field(context, "alpha", "α")
    text_field.prefix, text_field.requires_positive = format_message("Learning rate"), True
    stable_alphas = stable_ranges(bowl, update)
    return [
        text_field,
        Slider(
            "alpha", format_message("Learning rate α"), context.settings.alpha, low, high, True, stable_alphas, note
        ),
    ]


def add_preset_control(scene: Scene, context: LessonContext, control: Widget) -> None:
    """Add a control that selects other runs. It goes under More while a lecture or a question fixes the run."""
    settings = context.settings
    is_run_fixed = settings.lecture or settings.question
    (scene.extra_controls if is_run_fixed else scene.controls).append(control)


def build_steps_field(context: LessonContext) -> TextField:
    return build_text_field(context, "steps", "steps", 4)


def build_start_fields(context: LessonContext) -> list[Widget]:
    return [build_text_field(context, "theta0", "start θ₀"), build_text_field(context, "theta1", "start θ₁")]


def build_display_toggles(context: LessonContext, log: bool = False) -> list[Widget]:
    """Return the toggles for a contour plot and, if `log`, for a cost chart."""
    equal_toggle = build_toggle(context, "equal", "One scale on both axes")
    return [equal_toggle, build_toggle(context, "log", "Log scale for J")] if log else [equal_toggle]


def build_context_contour_plot(context: LessonContext, tracks: Sequence[Track] = (), title: Text = "") -> Chart:
    """Return the contour plot of `context.bowl`, with the user's display settings."""
    return build_contour_plot(context.bowl, tracks, title, context.settings.equal, context.settings_before_drag.start)


def build_start_handle(x: Value, y: Value, drag_axes: DragAxes = "xy") -> Dot:
    label, name = format_message("start"), format_message("The start")
    return Dot(x, y, 9, label=label, shape="ring", action="start", drag_axes=drag_axes, accessible_name=name)


def add_start_handle(context: LessonContext, *contour_plots: Chart) -> Gestures:
    """Add a draggable start to `contour_plots`, which must share their axes, and return its gesture."""
    for chart in contour_plots:
        chart.marks.append(build_start_handle(*context.start))
        chart.click_action, chart.hint = "start", format_message("Drag the start")
    return build_start_gesture(contour_plots[0])


def build_start_gesture(chart: Chart) -> Gestures:
    """Return the gesture "start", which sets (θ₀, θ₁) to the pointer's position on `chart`."""
    x, y = POINTER_POSITION
    return {"start": {"theta0": chart.x.snap_to_pixel(x), "theta1": chart.y.snap_to_pixel(y)}}


def build_slope_gesture(parabola_chart: Chart) -> Gestures:
    """Return the gesture "start", which sets θ₁ to the pointer's x on `parabola_chart`."""
    return {"start": {"theta1": parabola_chart.x.snap_to_pixel(POINTER_POSITION[0])}}
