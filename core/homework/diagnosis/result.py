"""The result of a check."""

import textwrap
from dataclasses import dataclass, field, replace
from functools import reduce
from html import escape
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...quadratic_cost import Array
from ...run import Run
from ...text.formatting import format_message
from ..mistakes.snippets import translate_to_octave
from ..parsing.annotations import Annotations
from ..parsing.answer import Log
from ..program import Program
from ..simulation.exercise import Exercise
from ..simulation.predictions import Quantity, compute_program_cost
from ..simulation.simulator import Simulator
from .explanations import Explanation
from .path_svg import render_paths_svg

type Verdict = Literal["right", "too_few_digits", "mistake", "unknown", "overflow", "undetermined"]


@dataclass(frozen=True)
class Slip:
    """One explanation: its name, its fix, and the wrong lines beside the right ones, in NumPy and in Octave."""

    id: str
    title: str
    explanation: str
    wrong: str
    right: str
    wrong_octave: str
    right_octave: str
    _program: Program = field(repr=False, compare=False)
    _simulator: Simulator | None = field(repr=False, compare=False)

    @classmethod
    def from_explanation(cls, explanation: Explanation, simulator: Simulator) -> Slip:
        mistakes = explanation.mistakes
        titles = (format_message(mistake.title, **mistake.slots) for mistake in mistakes)
        wrong, right = (
            [format_message(mistake.wrong) for mistake in mistakes],
            [format_message(mistake.right) for mistake in mistakes],
        )
        return cls(
            "+".join(mistake.id for mistake in mistakes),
            reduce(lambda first, second: format_message("{first}; {second}", first=first, second=second), titles),
            " ".join(format_message(mistake.explanation, **mistake.slots) for mistake in mistakes),
            "\n\n".join(wrong),
            "\n\n".join(dict.fromkeys(right)),
            "\n\n".join(map(translate_to_octave, wrong)),
            "\n\n".join(map(translate_to_octave, dict.fromkeys(right))),
            explanation.program,
            simulator,
        )

    def theta(self, steps: ArrayLike) -> Array:
        """The θ that this program prints at each of `steps`: shape (n, 2). It is inf on overflow or out of reach."""
        return _replace_nan(
            self._require_simulator().to_output(self._program, self._compute_state(np.asarray(steps, dtype=float)))
        )

    def cost(self, steps: ArrayLike) -> Array:
        """The J that this program prints at each of `steps`."""
        theta = self._compute_state(self._program.cost_step(np.asarray(steps, dtype=float)))
        with np.errstate(all="ignore"):
            return _replace_nan(compute_program_cost(self._require_simulator().exercise, self._program, theta))

    def with_exercise(self, exercise: Exercise | None) -> Slip:
        """Return a copy that simulates on `exercise`. With None, the copy holds no data and cannot simulate."""
        return replace(self, _simulator=Simulator(exercise) if exercise else None)

    def _require_simulator(self) -> Simulator:
        if self._simulator is None:
            raise ValueError(f"The slip {self.id!r} has no exercise to simulate. Call with_exercise first.")
        return self._simulator

    def _compute_state(self, steps: Array) -> Array:
        return np.asarray(self._require_simulator().compute_theta([self._program], steps)[0])


@dataclass(frozen=True)
class Diagnosis:
    right: bool
    """Whether a correct program prints this. That includes NaN or inf where the correct run overflows."""
    summary: str
    slips: tuple[Slip, ...] = ()
    """Those that reproduce the answer, likeliest first. Empty unless the verdict is "mistake"."""
    verdict: Verdict = "unknown"
    skipped: str = ""
    """What was too expensive to try, in sentences. The summary leaves this out."""
    first_difference: int | None = None
    """The first step at which a printed value is wrong."""
    log: Log | None = field(default=None, repr=False, compare=False)
    """The values as they were read, to draw over `run`."""
    run: Run | None = field(default=None, repr=False, compare=False)
    """The correct run."""
    differing: tuple[Quantity, ...] = ()
    """Which of "θ₀", "θ₁" and "J" are wrong at `first_difference`, in a typed or pasted answer."""
    numbers: Annotations | None = field(default=None, repr=False, compare=False)
    """How each number of a pasted output was read."""
    two_features: Diagnosis | None = None
    """For a function that takes a matrix of features, the result of a probe with two. If it is wrong, so is this."""

    @classmethod
    def from_slips(
        cls,
        summary: str,
        slips: tuple[Slip, ...],
        step: int | None = None,
        log: Log | None = None,
        run: Run | None = None,
    ) -> Diagnosis:
        """Return the diagnosis of a wrong result, whose first difference is at `step`."""
        return cls(False, summary, slips, "mistake" if slips else "unknown", first_difference=step, log=log, run=run)

    def without_data(self) -> Diagnosis:
        """Return a copy with no reference to the data set, for a cache."""
        return replace(self, slips=tuple(slip.with_exercise(None) for slip in self.slips))

    def __str__(self) -> str:
        blocks = []
        for tag, text in self._list_blocks():
            blocks.append(textwrap.indent(text, "    ") if tag == "pre" else textwrap.fill(text, 100))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        first, *rest = (f"<{tag}>{escape(text)}</{tag}>" for tag, text in self._list_blocks())
        picture = render_paths_svg(self.run, self.log) if self.run and self.log else ""
        return f"<div>{first}{picture}{''.join(rest)}</div>"

    def _list_blocks(self) -> list[tuple[str, str]]:
        blocks = [("p", self.summary)]
        for slip in self.slips:
            blocks += [("h4", slip.title), ("p", slip.explanation)]
            blocks += [
                ("p", format_message("Wrong:")),
                ("pre", slip.wrong),
                ("p", format_message("Right:")),
                ("pre", slip.right),
            ]
        return [*blocks, ("p", self.skipped)] if self.skipped else blocks


def _replace_nan(values: Array) -> Array:
    return np.where(np.isnan(values), np.inf, values)
