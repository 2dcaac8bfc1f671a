"""The scene that compares optimisers on one objective from one start."""

from collections.abc import Sequence
from copy import replace

from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message
from ui.framework import controls
from ui.lessons.beyond.objectives import START_KEYS, Objective, load_objective
from ui.lessons.beyond.optimisers import OPTIMISER_SPECS, OptimiserSpec, get_selected_specs
from ui.lessons.beyond.outcomes import build_race_verdict
from ui.lessons.beyond.race_charts import build_cost_chart, build_path_chart
from ui.lessons.beyond.runs import OptimiserRun, compute_runs
from ui.lessons.beyond.settings import MAX_OPTIMISER_COUNT, BeyondContext
from ui.lessons.beyond.update_cards import build_hyperparameter_fields, build_update_card
from ui.scene.expression import POINTER_POSITION, Value
from ui.scene.marks import Points
from ui.scene.scene import Chart, Layout, Scene
from ui.scene.widgets import Button, Disclosure, SegmentedControl, TextField, Toggle, Widget
from ui.session.settings import SettingValues


def get_tuned_defaults(context: BeyondContext) -> SettingValues:
    """Return the default start of the view's objective, and the hyperparameters that are tuned for it."""
    objective = load_objective(context)
    defaults = dict(zip(START_KEYS, objective.default_start, strict=True)) if objective.start_keys == START_KEYS else {}
    for spec in get_selected_specs(context.settings):
        defaults |= objective.get_default_settings(spec)
    return defaults


def build_scene(context: BeyondContext) -> Scene:
    runs, settings = compute_runs(context), context.settings
    scene = build_base_scene(context, runs)
    path_chart, cost_chart = scene.panels
    scene.panels = [path_chart, cost_chart, *(build_update_card(context, run) for run in runs)]
    scene.layout = _build_layout(len(runs))
    if len(runs) == 3 and not settings.present:
        cost_chart.title = ""  # Above three cards, the chart is too short for a title.
    toggles: list[Widget] = [
        Toggle(f"race-{name}", format_message(spec.label), name in settings.racers)
        for name, spec in OPTIMISER_SPECS.items()
    ]
    if not context.is_export:
        path_chart.controls = [Disclosure(format_message("Choose racers"), toggles, is_menu=True)]
    beta_fields = [field for run in runs for field in _build_beta_fields(context, run.spec)]
    scene.extra_controls = [*beta_fields, *scene.extra_controls, *(toggles if settings.present else [])]
    if settings.view == "typed":
        scene.controls = [TextField("type-formula", format_message("J ="), settings.formula, 28)]
    return scene


def build_base_scene(context: BeyondContext, runs: Sequence[OptimiserRun]) -> Scene:
    """Return the parts that every view has: the two charts, the verdict, and the controls of the start."""
    objective = runs[0].objective
    path_chart, (key0, key1) = build_path_chart(context, objective, runs), objective.start_keys
    start_gesture: dict[str, Value] = {
        key0: path_chart.x.snap_to_pixel(POINTER_POSITION[0]),
        key1: path_chart.y.snap_to_pixel(POINTER_POSITION[1]),
    }
    return Scene(
        [path_chart, build_cost_chart(objective, runs)],
        Layout("ab", "a"),
        runs[0].timeline,
        runs=[run.track.run_values for run in runs],
        extra_controls=_build_extra_controls(context, objective),
        verdicts=[build_race_verdict(runs)],
        preview_text="" if context.is_export else format_message("Let go to see which racers converge, and when."),
        notes=_build_notes(context, objective, path_chart),
        gestures={"start": start_gesture},
    )


def _build_beta_fields(context: BeyondContext, spec: OptimiserSpec) -> list[Widget]:
    """Return the fields that do not fit on the optimiser's card, which has only α."""
    name, fields = format_message(spec.label), build_hyperparameter_fields(context, spec)[1:]
    return [replace(field, label=format_message("{beta} of {name}", beta=field.label, name=name)) for field in fields]


def _build_extra_controls(context: BeyondContext, objective: Objective) -> list[Widget]:
    names = objective.parameter_names
    start_fields = [
        replace(controls.build_text_field(context, key, ""), label=format_message("start {name}", name=name))
        for key, name in zip(objective.start_keys, names, strict=True)
    ]
    label = format_message("The parameter whose update is shown")
    options = {str(index): format_message("Updates of {name}", name=name) for index, name in enumerate(names)}
    return [
        controls.build_steps_field(context),
        *start_fields,
        Button("tune", format_message("Tune for this start")),
        SegmentedControl("working", label, context.settings.working, options),
        *(controls.build_display_toggles(context) if isinstance(objective.cost, QuadraticCost) else []),
    ]


def _build_notes(context: BeyondContext, objective: Objective, path_chart: Chart) -> list[str]:
    templates = []
    if context.settings.steps > objective.max_step_count:
        templates.append("A race on this cost stops at step {limit}.")
    if any(isinstance(mark, Points) for mark in path_chart.marks):
        templates.append("At a pole the formula divides by zero or takes the logarithm of zero, or nearly so.")
    if objective.is_undersampled:
        templates.append("J ripples more finely than this contour plot can show, so its shading is only rough.")
    return [format_message(template, limit=objective.max_step_count) for template in templates]


def _build_layout(run_count: int) -> Layout:
    """The contour plot has the full height. The cards go below the cost chart or, if there are four, beside it."""
    if run_count < MAX_OPTIMISER_COUNT:
        rows = ["a" + area for area in "bcde"[: run_count + 1]]
    else:
        rows = ["a" * 5 + "b" * 3 + area * 7 for area in "cdef."]
    return Layout(" ".join(rows), phone="a", projector="aaabb")
