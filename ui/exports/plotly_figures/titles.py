"""The text that lets a figure be read without the rest of its scene."""

from copy import replace

import numpy as np

from core.text.formatting import format_message, use_notation
from ui.scene.marks import Contours, Path, Points
from ui.scene.scene import Card, Chart, Surface

from .frame import Frame

type PanelGroup = list[Chart] | Surface
"""The panels of one figure."""


def get_figure_name(group: PanelGroup, frame: Frame) -> str:
    if isinstance(group, Surface):
        return frame.evaluate_text(group.title)
    chart = group[0]
    title = frame.evaluate_text(chart.title) if len(group) == 1 else ""
    template = "Contour plot of J" if any(isinstance(mark, Contours) for mark in chart.marks) else "{y} against {x}"
    with use_notation(frame.source.notation):
        return title or format_message(template, x=chart.x.label, y=chart.y.label)


def get_chart_title(chart: Chart, frame: Frame) -> str:
    """Return the title of a subplot, after that of the card that has the colour of its run."""
    color = next((mark.color for mark in reversed(chart.marks) if isinstance(mark, Path)), chart.color)
    cards = [panel for panel in frame.source.scene.panels if isinstance(panel, Card) and panel.color == color != "ink"]
    return "\n".join(filter(None, (frame.evaluate_text(panel.title) for panel in [*cards, chart])))


def label_paths(chart: Chart, frame: Frame) -> Chart:
    """Where several paths have no labels, give each the title of the panel that has its colour."""
    paths = [mark for mark in chart.marks if isinstance(mark, Path)]
    if len(paths) < 2 or any(path.label for path in paths):
        return chart
    titles = {panel.color: panel.title for panel in frame.source.scene.panels if panel.color != "ink"}
    labelled = {id(path): replace(path, label=titles.get(path.color, "")) for path in paths}
    return replace(chart, marks=[labelled.get(id(mark), mark) for mark in chart.marks])


def list_notes(group: PanelGroup, frame: Frame) -> list[str]:
    """Return the sentences that say which step a figure shows, and what it omits."""
    source, timeline, notes = frame.source, frame.source.timeline, []
    marks = [] if isinstance(group, Surface) else [mark for chart in group for mark in chart.marks]
    if source.scene.timeline:
        step, line = divmod(int(timeline.ticks[frame.index]), timeline.ticks_per_step)
        template = "After {unit} {step}, and line {line} of the next." if line else "At {unit} {step}."
        notes.append(format_message(template, unit=timeline.unit, step=step, line=line))
    gaps = np.flatnonzero(np.diff(timeline.ticks[: source.visible_frame_count]) > 1)
    if len(gaps) and (isinstance(group, Surface) or any(isinstance(mark, Path) for mark in marks)):
        step = int(timeline.ticks[gaps[0]]) // timeline.ticks_per_step
        notes.append(format_message("After {unit} {step}, only a sample is drawn.", unit=timeline.unit, step=step))
    if any(isinstance(mark, Points) for mark in marks):
        notes += source.example_notes
    return notes
