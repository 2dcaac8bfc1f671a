"""The prose below the Beyond page's scenes."""

from core.text.formatting import format_message
from ui.lessons.beyond.optimisers import OPTIMISER_SPECS
from ui.lessons.beyond.runs import LOOKAHEAD_STEP_COUNT
from ui.lessons.beyond.settings import BeyondContext
from ui.scene.widgets import Disclosure, Heading, Paragraph, Widget

_INTRODUCTION = (
    "Every optimiser moves each parameter by α times a direction d. They differ in how they work out d from the "
    "gradient g. The running values v and s start at 0, and each parameter has its own."
)
_FAIRNESS = (
    "Each racer opens with the round settings that did best in a trial from the opening start. They stay as they "
    "are when you move the start. A race counts steps, not work: one step of line search or Newton costs more "
    "than one step of the others."
)
_ARRIVAL = (
    "On your data, a racer has converged once its line stays as close to the best line as the Descent page asks. On "
    "other costs it must stay near a minimum, within 1/500 of the width of the opening contour plot. It must stay "
    "to the end of the race, and for {n} steps more."
)


def build_article(context: BeyondContext) -> list[Widget]:
    descriptions = {name: Paragraph(format_message(spec.description)) for name, spec in OPTIMISER_SPECS.items()}
    selected = [descriptions.pop(name) for name in OPTIMISER_SPECS if name in context.settings.racers]
    return [
        Paragraph(format_message(_INTRODUCTION)),
        *selected,
        Disclosure(format_message("The other racers"), list(descriptions.values())),
        Heading(format_message("Is the race fair?")),
        Paragraph(format_message(_FAIRNESS)),
        Paragraph(format_message(_ARRIVAL, n=LOOKAHEAD_STEP_COUNT)),
    ]
