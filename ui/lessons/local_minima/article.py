"""The prose below the Local minima scene."""

from core.text.formatting import format_message
from ui.lessons.local_minima.settings import LocalMinimaContext
from ui.scene.widgets import Paragraph, Widget

_PARAGRAPHS = (
    "A local minimum is lower than every point near it. The global minimum is the lowest of all. The gradient is 0 "
    "at both, so descent stops at either one, and cannot tell which it has found.",
    "The squared error of a straight line is convex: it has the shape of a bowl, with no second valley. So for "
    "linear regression, a run that converges always has the lowest J.",
    "On the made-up cost, dashed lines separate starts that lead to different valleys when the steps are very "
    "small. A large α can jump over them. Click the chart to add a start.",
)


def build_article(_context: LocalMinimaContext) -> list[Widget]:
    return [Paragraph(format_message(template)) for template in _PARAGRAPHS]
