"""The constants, controls and sentences that the Compare page's views share."""

from collections.abc import Sequence

from core import Run
from core.rules import Update
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.context import LessonContext
from ui.framework.verdicts import describe_outcome
from ui.lessons.compare.cases import CASES, is_case_current
from ui.scene.scene import Chart, Layout, Panel, Scene
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track
from ui.scene.widgets import Group, Paragraph, SegmentedControl

RULES: tuple[Update, Update] = ("simultaneous", "sequential")
TITLES = {"simultaneous": "Correct: simultaneous", "sequential": "Incorrect: sequential"}
ASSIGNMENTS = {
    "temp0": "temp0 := θ₀ − α·∂J/∂θ₀",
    "temp1": "temp1 := θ₁ − α·∂J/∂θ₁",
    "theta0": "θ₀ := temp0",
    "theta1": "θ₁ := temp1",
}


def build_comparison_scene(
    context: LessonContext,
    panels: Sequence[Panel],
    layout: Layout,
    timeline: Timeline,
    tracks: Sequence[Track],
    contour_plots: Sequence[Chart],
) -> Scene:
    """Return a scene with the Compare page's controls, and a draggable start on each of `contour_plots`."""
    case_labels = {name: format_message(case.label) for name, case in CASES.items()}
    name = context.settings.case
    selected = name if name and is_case_current(CASES[name], context) else ""
    scene = Scene(
        panels,
        layout,
        timeline,
        runs=[track.run_values for track in tracks],
        controls=controls.build_alpha_controls(context, context.bowl),
        extra_controls=[
            controls.build_steps_field(context),
            *controls.build_start_fields(context),
            *controls.build_display_toggles(context),
        ],
        preview_text=format_message("Only the correct rule is gradient descent."),
        gestures=controls.add_start_handle(context, *contour_plots),
    )
    label = format_message("Try a case")
    case_control = SegmentedControl("try-case", label, selected, case_labels)
    controls.add_preset_control(scene, context, Group([Paragraph(label, "quiet"), case_control], "line"))
    return scene


def format_assignment(rule: Update, name: str) -> str:
    return format_message("θ₀ := temp0  ← too early" if (rule, name) == ("sequential", "theta0") else ASSIGNMENTS[name])


def describe_outcomes(correct: Run, incorrect: Run) -> str:
    first = describe_outcome(correct, format_message("The correct rule"))
    second = describe_outcome(incorrect, format_message("The incorrect rule"))
    return f"{first} {second}"
