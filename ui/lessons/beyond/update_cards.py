"""Each optimiser's card: its hyperparameters, and its next update with the values substituted."""

import math
from collections.abc import Callable

from core.optimisers import Adam, Descent, LineSearch, Momentum, Nesterov, Newton, RMSProp
from core.text.formatting import format_message
from ui.framework import controls
from ui.lessons.beyond.optimisers import HYPERPARAMETER_SYMBOLS, OptimiserSpec
from ui.lessons.beyond.runs import OptimiserRun
from ui.lessons.beyond.settings import BeyondContext
from ui.scene.expression import Value, round_significant
from ui.scene.scene import Card
from ui.scene.text import NumberSlot, Text, format_text, select_text
from ui.scene.widgets import Row, Table, TextField

_DIGITS = 4


def build_update_card(context: BeyondContext, run: OptimiserRun) -> Card:
    label, rows = format_message(run.spec.label), [Row([line]) for line in format_update_lines(context, run)]
    table = Table([], rows, format_message("{name}: the next update", name=label), "words")
    alpha_fields = build_hyperparameter_fields(context, run.spec)[:1]
    return Card([table], title=label, color=run.spec.style["color"], controls=[*alpha_fields])


def build_hyperparameter_fields(context: BeyondContext, spec: OptimiserSpec) -> list[TextField]:
    """Return one field for each hyperparameter. If there are any, the first is α."""
    keys = spec.setting_keys
    return [controls.build_text_field(context, key, HYPERPARAMETER_SYMBOLS[name], 4) for name, key in keys.items()]


def format_update_lines(context: BeyondContext, run: OptimiserRun) -> list[Text]:
    """If the update is not finite, a message replaces the first line, and blank lines keep the card's height."""
    j, (theta, state) = int(context.settings.working), run.next_iterate
    is_finite = abs(theta[j]) + abs(state.direction[j]) < math.inf
    message = format_message("This step gives no finite number.")
    lines = _format_assignments(run, j)
    return [select_text(is_finite, "\u00a0" if index else message, line) for index, line in enumerate(lines)]


def _format_assignments(run: OptimiserRun, j: int) -> list[Text]:
    """Return the assignments for θⱼ. Each result is the optimiser's, to the digits that the printed operands give."""
    (theta, state), (next_theta, next_state) = run.current_iterate, run.next_iterate
    optimiser, lines = run.traced_optimiser, []
    g, d, v, s = next_state.slopes[j], next_state.direction[j], next_state.velocity[j], next_state.square[j]
    if isinstance(optimiser, Momentum | Nesterov):
        template = "v := β·v + g = {a} × {b} + {c}"
        lines.append(_format_arithmetic(template, v, lambda a, b, c: a * b + c, optimiser.beta, state.velocity[j], g))
    if isinstance(optimiser, Nesterov):
        template = "d := g + β·v = {a} + {b} × {c}"
        lines.append(_format_arithmetic(template, d, lambda a, b, c: a + b * c, g, optimiser.beta, v))
    if isinstance(optimiser, RMSProp):
        lines.append(_format_mean_square(optimiser.beta, state.square[j], g, s))
        template = "d := g ÷ (√s + ε) = {a} ÷ (√{b} + {c})"
        lines.append(_format_arithmetic(template, d, lambda a, b, c: a / (b**0.5 + c), g, s, optimiser.epsilon))
    if isinstance(optimiser, Adam):
        template = "mean g, v := {a} × {b} + {c} × {d}"
        operands: tuple[Value, ...] = optimiser.beta1, state.velocity[j], 1 - optimiser.beta1, g
        lines.append(_format_arithmetic(template, v, lambda a, b, c, d: a * b + c * d, *operands))
        lines.append(_format_mean_square(optimiser.beta2, state.square[j], g, s))
        template = "d := {a} ÷ {b} ÷ (√({c} ÷ {d}) + {e})"
        operands = v, 1 - next_state.powers[0], s, 1 - next_state.powers[1], optimiser.epsilon
        lines.append(_format_arithmetic(template, d, lambda a, b, c, d, e: a / b / ((c / d) ** 0.5 + e), *operands))
    if isinstance(optimiser, Newton):
        slots = [NumberSlot(value, _DIGITS) for value in (*next_state.slopes, *next_state.direction)]
        lines.append(_fill_lettered_slots("d := H⁻¹·g = H⁻¹·({a}, {b}) = ({c}, {d})", slots))
    operands = theta[j], next_state.alpha, d
    step = _format_arithmetic("{a} − {b} × {c}", next_theta[j], lambda a, b, c: a - b * c, *operands)
    symbol = "v" if isinstance(optimiser, Momentum) else "g" if isinstance(optimiser, Descent | LineSearch) else "d"
    name = run.objective.parameter_names[j]
    return [*lines, format_text("{name} := {name} − α·{symbol} = {step}", name=name, symbol=symbol, step=step)]


def _format_mean_square(beta: Value, previous: Value, g: Value, result: Value) -> Text:
    template = "mean g², s := {a} × {b} + {c} × {d}²"
    return _format_arithmetic(template, result, lambda a, b, c, d: a * b + c * d * d, beta, previous, 1 - beta, g)


def _format_arithmetic(template: str, result: Value, evaluate: Callable[..., Value], *operands: Value) -> Text:
    """Format `template` = `result`. `evaluate` computes the template's value from the rounded `operands`."""
    slots = [NumberSlot(value, _DIGITS, parenthesizes_negative=index > 0) for index, value in enumerate(operands)]
    hand_calculated = evaluate(*(round_significant(value, _DIGITS) for value in operands))
    result_slot = NumberSlot(result, _DIGITS, hand_calculated=hand_calculated)
    return format_text("{expression} = {result}", expression=_fill_lettered_slots(template, slots), result=result_slot)


def _fill_lettered_slots(template: str, slots: list[NumberSlot]) -> Text:
    """Fill {a}, {b} and so on, in order."""
    return format_text(template, **dict(zip("abcde", slots, strict=False)))
