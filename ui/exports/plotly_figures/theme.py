"""The player's colours and line styles, in Plotly's terms."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from ui.scene.marks import Dash, Shape

type Theme = Literal["light", "dark"]
type Palette = dict[str, str]

FONT_FAMILY = '"Source Sans", "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif'
FONT_SIZE = 14
DASHES: dict[Dash, str] = {
    "solid": "solid",
    "dash": "7px,6px",
    "dot": "2px,4px",
    "long": "14px,7px",
    "mixed": "9px,4px,2px,4px",
}
SYMBOLS: dict[Shape, str] = {
    "circle": "circle",
    "square": "square",
    "diamond": "diamond",
    "star": "star",
    "ring": "circle-open",
}
_STYLESHEET_PATH = Path(__file__).parents[3] / "static" / "player.css"


@cache
def load_palette(theme: Theme) -> Palette:
    """Return each colour of the player's stylesheet as #rrggbb. It declares the light value first, then the dark."""
    declarations = re.findall(r"--([\w-]+): *#([0-9a-f]{6}|[0-9a-f]{3})\b", _STYLESHEET_PATH.read_text("utf-8"))
    return {
        name: "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
        for name, digits in (declarations if theme == "dark" else reversed(declarations))
    }


def add_opacity(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity:.3f})"
