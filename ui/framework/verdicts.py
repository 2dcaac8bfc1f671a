"""The sentences that describe a run."""

import math

from core import Run, stable_ranges
from core.quadratic_cost import Array, QuadraticCost
from core.rules import Update
from core.stability import get_condition_number, get_rounded_stable_ranges
from core.text.formatting import format_message, round_down
from ui.scene.expression import Value
from ui.scene.text import Text, format_text, format_update_arithmetic, select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Paragraph, Widget

_SLOW_STEP_COUNT = 10_000
"""The verdict suggests scaling x only for a run that needs more steps than this."""


def describe_outcome(run: Run, name: str) -> str:
    """Return a sentence about `run.fate`, with `name` as its subject."""
    if run.fate == "converges":
        return format_message("{name} converges at step {step}.", name=name, step=run.arrival or 0)
    return format_message("{name} diverges." if run.fate == "diverges" else "{name} never settles.", name=name)


def compute_angle_degrees(first: Array, second: Array) -> float:
    """Return the unsigned angle between two vectors in the θ plane."""
    angle = math.atan2(first[1], first[0]) - math.atan2(second[1], second[0])
    return math.degrees(abs(math.remainder(angle, math.tau)))


def describe_stable_alphas(bowl: QuadraticCost, update: Update = "simultaneous") -> str:
    (_, limit), *other_ranges = get_rounded_stable_ranges(bowl, update)
    if not other_ranges:
        return format_message("Any α up to {limit:exact} converges.", limit=limit)
    template = "Any α up to {limit:exact} converges, and so does one from {low:exact} to {high:exact}."
    return format_message(template, limit=limit, low=other_ranges[0][0], high=other_ranges[0][1])


def build_verdict(run: Run, timeline: Timeline, can_scale: bool = False) -> Paragraph:
    """Return the run's outcome, with a stable α if it fails. Only the simultaneous rule gets the tone "good".

    `can_scale` is whether the scene has the Scale x toggle, which an export lacks.
    """
    bowl = run.bowl
    if run.fate != "converges":
        template = "α is exactly at the limit, so the run never settles."
        if run.grows:
            template = "α is too large, so the run diverges: J grows without end."
        elif run.fate == "diverges":
            template = "α is too large, so the run diverges: it drifts away."
        suggested_alpha = round_down(get_rounded_stable_ranges(bowl, run.update)[0][1] / 2)
        advice = format_message("Try {alpha:exact}.", alpha=suggested_alpha)
        return Paragraph(f"{format_message(template)} {describe_stable_alphas(bowl, run.update)} {advice}", "bad")

    remarks = []
    if not run.stable:
        remarks.append(format_message("That is luck: this α fails from most starts."))
        remarks.append(describe_stable_alphas(bowl, run.update))
    if not bowl.var_x:
        remarks.append(format_message("Every x is the same, so many lines tie for best."))
    if run.update != "simultaneous":
        remarks.append(format_message("These steps are not gradient descent's."))
    arrival, last_step = run.arrival or 0, int(timeline.ticks[-1])
    if arrival > _SLOW_STEP_COUNT and get_condition_number(bowl) > _SLOW_STEP_COUNT / 10:
        remarks.append(format_message("The valley is very narrow, so descent is slow."))
        remarks += [format_message("Try Scale x, under More.")] if can_scale else []
    template_before = "This run converges to the best line at step {arrival}."
    if arrival > last_step:
        template_before = (
            "This run stops at step {last_step}, short of the best line. It would converge at step {arrival}."
        )
    template_after = "Converged to the best line at step {arrival}."
    if not arrival:
        template_after = "This run starts at the best line, or next to it."
    sentences = [
        " ".join([format_message(template, arrival=arrival, last_step=last_step), *remarks])
        for template in (template_before, template_after)
    ]
    has_arrived = timeline.current_tick > min(arrival, last_step + 1) - 1
    return Paragraph(
        select_text(has_arrived, *sentences),
        select_text(has_arrived, "plain", "good" if run.update == "simultaneous" else "plain"),
    )


def describe_stability(alpha: Value, bowl: QuadraticCost, update: Update = "simultaneous") -> Text:
    """Return a sentence about the stability of `alpha` that the player can evaluate for any value."""
    is_stable = sum((alpha > low) * (alpha < high) for low, high in stable_ranges(bowl, update))
    return select_text(
        is_stable,
        format_message("This α is too large, so descent is unstable."),
        format_message("With this α, descent converges."),
    )


def format_update_texts(track: RunTrack) -> list[Text]:
    """Return both assignments of the next step, with their operands."""
    operands = zip(track.theta, (track.alpha, track.alpha), track.derivatives, track.next_theta, strict=True)
    first, second = (format_update_arithmetic(*values) for values in operands)
    return [format_text("θ₀ := {arithmetic}", arithmetic=first), format_text("θ₁ := {arithmetic}", arithmetic=second)]


def build_update_readouts(track: RunTrack) -> list[Widget]:
    return [Paragraph(text) for text in format_update_texts(track)]
