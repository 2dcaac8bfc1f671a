"""The parts of a page that surround its scene, as plain data."""

from collections.abc import Sequence

from msgspec import Struct

from ui.scene.mathml import MathText
from ui.scene.widgets import Widget


class Quiz(Struct, frozen=True):
    """A question as the player asks it."""

    prompt: str
    choices: Sequence[str]
    correct_index: int | None
    explanation: str


class LectureProgress(Struct):
    """A scene's position in its lecture."""

    id: str
    number: int
    """Counted from 1."""
    titles: list[str]


class ShareLink(Struct, frozen=True):
    """The query strings that Copy link offers. The player appends the paused step."""

    query: str = ""
    query_with_points: str = ""
    """The same link with the user's own data in it, if the data fits."""
    note: str = ""


class PageChrome(Struct):
    title: str
    view_id: str
    run_id: str
    """When this changes the scene shows another run, and plays from the start."""
    idea: str = ""
    formula: MathText | None = None
    is_presenting: bool = False
    initial_tick: int | None = None
    """The tick at which the scene opens paused. None plays it from the start."""
    quiz: Quiz | None = None
    lecture_progress: LectureProgress | None = None
    share_link: ShareLink = ShareLink()
    view_links: Sequence[Widget] = ()
    tools: Sequence[Widget] = ()
    notices: Sequence[Widget] = ()
