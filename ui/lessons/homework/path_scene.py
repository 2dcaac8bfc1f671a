"""The scene of `show(path=...)`: a user's own history of θ, played over the correct run."""

from copy import replace
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from core.homework import Diagnosis, Log
from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.lesson import Lesson, View
from ui.lessons.homework.diagnosis_widgets import build_slip_widgets, build_verdict
from ui.lessons.homework.settings import HomeworkContext, HomeworkSettings
from ui.scene import charts
from ui.scene.marks import UPDATE_STYLES, Dot
from ui.scene.scene import Layout, Scene
from ui.scene.text import format_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track
from ui.scene.widgets import Disclosure, Group, Paragraph, Widget


@dataclass(frozen=True)
class _RecordedTrajectory:
    log: Log

    def theta(self, steps: ArrayLike) -> Array:
        values = self.log.theta[np.asarray(steps, dtype=int)]
        return np.asarray(np.where(np.isnan(values), np.inf, values))


def create_path_lesson(lesson: Lesson[HomeworkSettings], diagnosis: Diagnosis) -> Lesson[HomeworkSettings]:
    """Return the Homework `lesson` with the result of `check_path` as its only view."""
    view = View("Check", partial(_build_path_scene, diagnosis))
    return replace(lesson, title="Your run and the correct run", idea="", views={"check": view})


def _build_path_scene(diagnosis: Diagnosis, context: HomeworkContext) -> Scene:
    assert diagnosis.log is not None
    last_step, wrong_step = int(diagnosis.log.steps[-1]), diagnosis.first_difference
    ticks = Timeline.sample_steps(last_step, wrong_step or 0).ticks
    timeline = Timeline(np.union1d(ticks, [min(context.focus_tick, last_step)]))
    trajectory = _RecordedTrajectory(diagnosis.log)
    tracks = [
        Track.from_trajectory(context.compute_run(), context.bowl, timeline, "correct", UPDATE_STYLES["simultaneous"]),
        Track.from_trajectory(trajectory, context.bowl, timeline, "yours", UPDATE_STYLES["sequential"]),
    ]
    data_chart = charts.build_data_chart(context.data, format_message("The hypothesis h(x) = θ₀ + θ₁x"))
    data_chart.marks += [track.build_line(format_message(track.name)) for track in tracks]
    contour_plot = controls.build_context_contour_plot(
        context, tracks, format_message("The path on the contour plot of J")
    )
    if wrong_step is not None and np.isfinite(theta := trajectory.theta(wrong_step)).all():
        label = format_message("first difference: step {step}", step=wrong_step)
        contour_plot.marks.append(Dot(theta[0], theta[1], 9, label=label, color="alarm", shape="ring"))

    templates = ("Correct: θ₀ = {a:6}, θ₁ = {b:6}, J = {cost:6}", "Yours: θ₀ = {a:6}, θ₁ = {b:6}, J = {cost:6}")
    scene = Scene([data_chart, contour_plot], Layout("ab", phone="b"), timeline, allows_preview=False)
    scene.runs = [track.run_values for track in tracks]
    readouts: list[Widget] = [
        Paragraph(format_text(template, a=track.theta0, b=track.theta1, cost=track.cost))
        for template, track in zip(templates, tracks, strict=True)
    ]
    scene.controls = [Group(readouts, "stack")]
    scene.verdicts = build_verdict(diagnosis)
    if slip_widgets := build_slip_widgets(context, diagnosis.slips):
        scene.verdicts.append(Disclosure(format_message("The likely mistake"), slip_widgets))
    scene.notes += charts.describe_sampling(context.data)
    return scene
