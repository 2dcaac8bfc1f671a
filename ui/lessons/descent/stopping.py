"""When should it stop? Two stopping tests on one run, with one tolerance."""

import math
from dataclasses import dataclass

import numpy as np

from core import Dataset, Run
from core.run import MAX_STEP_COUNT
from core.text.formatting import format_message
from core.why import StoppingTest, compute_stop_measure, compute_stop_terms, stop_step
from ui.framework import controls
from ui.framework.lesson import View
from ui.lessons.descent.settings import DescentContext
from ui.scene import charts
from ui.scene.expression import (
    POINTER_POSITION,
    Expression,
    clamp_value,
    round_significant,
    select_where,
    trace_loop,
    with_precomputed_value,
)
from ui.scene.marks import Curve, Dot, Line, MarkStyle
from ui.scene.scene import Axis, Card, Chart, Layout, Scene
from ui.scene.text import NumberSlot, Text, format_text, select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Heading, Paragraph, Slider, Widget

_UNREACHED_STEP = MAX_STEP_COUNT + 1
_TESTS: dict[StoppingTest, tuple[str, str, MarkStyle]] = {
    "change": ("change in J", "change test", {"color": "s1", "shape": "square"}),
    "slope": ("length of the gradient", "gradient test", {"color": "s3", "shape": "diamond", "dash": "dash"}),
}


@dataclass
class StoppingPoint:
    """The step at which one test ends the run."""

    test: StoppingTest
    step: Expression
    track: RunTrack

    @property
    def is_reached(self) -> Expression:
        return self.step < _UNREACHED_STEP


def build_stopping_scene(context: DescentContext) -> Scene:
    run, tolerance = context.compute_run(), context.get_variable("tolerance")
    points = [_find_stopping_point(run, test, tolerance) for test in _TESTS]
    min_measure = max(min(_suggest_tolerance(context.data) / 1000, context.settings_before_drag.tolerance / 3), 1e-307)
    key = (build_stopping_scene, run.bowl, run.alpha, run.start, min_measure)
    steps = context.session.get_or_compute(key, lambda: _sample_steps(run, min_measure))

    measure_chart = _build_measure_chart(run, steps, min_measure, context.settings_before_drag.tolerance)
    handle = Dot(_get_handle_x(measure_chart.x), tolerance, 9, label=format_message("tolerance"), shape="ring")
    handle.action, handle.drag_axes, handle.accessible_name = "tolerance", "y", format_message("The tolerance")
    measure_chart.marks += [Line(tolerance, 0.0, width=1.5), handle]
    contour_plot = controls.build_context_contour_plot(context, title=format_message("Where each test stops"))
    contour_plot.marks.append(Curve(*run.theta(steps).T, color="correct"))
    fit_chart = charts.build_data_chart(context.data, format_message("The lines that they give"))
    fit_chart.marks.append(charts.build_best_line(context.bowl))
    for point in points:
        _, name, style = _TESTS[point.test]
        line = point.track.build_line(format_message(name))
        line.visibility = point.is_reached
        fit_chart.marks.append(line)
        contour_plot.marks.append(
            Dot(*point.track.theta, 7, label=format_message(name), visibility=point.is_reached, **style)
        )
        measure_chart.marks.append(Dot(point.step, tolerance, 7, visibility=point.is_reached, **style))

    tolerance_field = controls.build_text_field(context, "tolerance", "tolerance", 7)
    tolerance_field.requires_positive = True
    card = Card([Paragraph(_describe_stopping_point(point), "plain") for point in points])
    return Scene(
        [measure_chart, contour_plot, fit_chart, card],
        Layout("aaaaabbbbccc dddddddddddd", phone="a d", projector="ab dd"),
        controls=[
            tolerance_field,
            Slider("tolerance", format_message("Tolerance"), context.settings.tolerance, *measure_chart.y.bounds),
        ],
        extra_controls=[
            controls.build_text_field(context, "alpha", "α"),
            *controls.build_start_fields(context),
            *controls.build_display_toggles(context),
        ],
        notes=[] if run.stable else _describe_unstable_alpha(context),
        article=_build_article(),
        gestures={"tolerance": {"tolerance": round_significant(POINTER_POSITION[1], 2)}},
        allows_preview=run.stable,
    )


def _describe_unstable_alpha(context: DescentContext) -> list[str]:
    note = format_message("α is too large, so descent is unstable.")
    return [note] if context.is_export else [note, format_message("Change α under More.")]


def _find_stopping_point(run: Run, test: StoppingTest, tolerance: Expression) -> StoppingPoint:
    exact_step = stop_step(run, test, tolerance.values)
    searched_step = _trace_bisection(run, test, tolerance) if run.stable else tolerance
    step = with_precomputed_value(searched_step, _UNREACHED_STEP if exact_step is None else exact_step)
    track = RunTrack(run, clamp_value(step, 0, MAX_STEP_COUNT), run.alpha, run.start, test, _TESTS[test][2])
    return StoppingPoint(test, step, track)


def _trace_bisection(run: Run, test: StoppingTest, tolerance: Expression) -> Expression:
    """Return `stop_step` as an expression. A stable run's measure is decreasing, so bisection finds it."""
    terms, target = compute_stop_terms(run, test), tolerance**2 if test == "slope" else tolerance

    def bisect_interval(_: Expression, bounds: list[Expression]) -> list[Expression]:
        low, high = bounds
        middle = Expression("floor", (low + high) / 2)
        is_below = target > sum(coefficient * Expression("power", math.e, middle * rate) for coefficient, rate in terms)
        return [select_where(is_below, low, middle + 1), select_where(is_below, middle, high)]

    first_step = trace_loop(bisect_interval, [0, _UNREACHED_STEP], _UNREACHED_STEP.bit_length())[1]
    return clamp_value(first_step + (1 if test == "change" else 0), 0, _UNREACHED_STEP)


def _describe_stopping_point(point: StoppingPoint) -> Text:
    name = format_message(_TESTS[point.test][1])
    template = "The {name} stops at step {step}. Its line misses the best line by {distance:2}, in the units of y."
    report = format_text(template, name=name, step=NumberSlot(point.step, 0), distance=(2 * point.track.excess) ** 0.5)
    return select_text(
        point.is_reached, format_message("The {name} does not stop this run within 10¹² steps.", name=name), report
    )


def _sample_steps(run: Run, min_measure: float) -> np.ndarray:
    """Return enough steps for both measures to fall to `min_measure`."""
    last_step = 50
    if run.fate == "converges":
        last_step = max(stop_step(run, test, min_measure) or MAX_STEP_COUNT for test in _TESTS)
    return Timeline.sample_steps(max(last_step, 10)).ticks


def _build_measure_chart(run: Run, steps: np.ndarray, min_measure: float, tolerance: float) -> Chart:
    x = Axis(format_message("step"), 0, 1.05 * float(steps[-1]), "count" if steps[-1] > 2000 else "linear")
    curves, max_measure = [], max(tolerance, 1e4 * min_measure)
    for test, (name, _, style) in _TESTS.items():
        measured_steps = steps[test == "change" :]
        values = compute_stop_measure(run, test, measured_steps).clip(min_measure / 1e6, 1e300)
        curves.append(Curve(measured_steps, values, label=format_message(name), **style))
        max_measure = max(max_measure, float(values[0]))
    y = Axis(format_message("what the test reads"), min_measure, min(3 * max_measure, 1e300), "log")
    description = format_message(
        "The change in J and the length of the gradient at each step, with the tolerance as a level line."
    )
    title, hint = format_message("Stop below the line"), format_message("Drag the tolerance")
    return Chart(x, y, list(curves), description, title=title, hint=hint)


def _get_handle_x(axis: Axis) -> float:
    end = axis.bounds[1]
    return end**0.9 if axis.scale == "count" else 0.9 * end


def _suggest_tolerance(data: Dataset) -> float:
    """Return a power of ten that is small relative to var(y): 0.001 for the house prices."""
    return float(f"1e{round(math.log10(0.003 * data.bowl.scale_y**2))}")


def _build_article() -> list[Widget]:
    tests = (
        "The change test stops when one step changes J by less than the tolerance. The gradient test stops when "
        "the length of the gradient, √((∂J/∂θ₀)² + (∂J/∂θ₁)²), is less than the tolerance. The miss is the root mean "
        "square, over the training examples, of the gap between the two lines."
    )
    advice = (
        "Neither test knows where the minimum is. In a long, flat valley both can stop far from it, and a small α "
        "can make the change test stop at once. Both depend on the units of the data. So scale x, look at the curve "
        "of J, and also set a largest number of steps."
    )
    return [
        Heading(format_message("The two tests")),
        Paragraph(format_message(tests)),
        Paragraph(format_message(advice)),
    ]


VIEW = View(
    "When should it stop?",
    build_stopping_scene,
    lambda data: {"tolerance": _suggest_tolerance(data)},
    idea="A program cannot see the minimum. It stops when the change in J, or the gradient, is below a tolerance.",
    formula="|J before − J after| < tolerance      length of (∂J/∂θ₀, ∂J/∂θ₁) < tolerance",
    link_keys=("tolerance",),
    listing="why",
)
