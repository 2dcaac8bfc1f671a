"""The steps of a scene's runs as a table."""

from core.text.formatting import format_message
from ui.scene.expression import Value
from ui.scene.marks import Path
from ui.scene.scene import Chart, Scene
from ui.scene.text import format_expression
from ui.scene.widgets import Row, Table


def build_step_table(scene: Scene) -> Table | None:
    """Return one row of expressions, which the player repeats for each step, or None if no step is drawn."""
    columns = _list_run_columns(scene) or _list_path_columns(scene)
    if not (scene.timeline and columns):
        return None
    header = [scene.timeline.unit, *(name for name, _ in columns)]
    row = Row([format_expression(value) for _, value in columns])
    return Table(header, [row], format_message("Steps as a table"), "steps")


def _list_run_columns(scene: Scene) -> list[tuple[str, Value]]:
    template = "{quantity} ({run})" if len(scene.runs) > 1 else "{quantity}"
    return [
        (format_message(template, quantity=format_message(quantity), run=run.name), value)
        for run in scene.runs
        for quantity, value in (("θ₀", run.theta0), ("θ₁", run.theta1), ("J", run.cost))
    ]


def _list_path_columns(scene: Scene) -> list[tuple[str, Value]]:
    charts = [panel for panel in scene.panels if isinstance(panel, Chart)]
    return [(chart.y.label, mark.y) for chart in charts for mark in chart.marks if isinstance(mark, Path)]
