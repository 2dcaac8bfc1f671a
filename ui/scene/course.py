"""One screen of the self-study course, as plain data. The player checks answers against it without the server."""

from collections.abc import Sequence

from msgspec import Struct

from ui.scene.expression import Expression, Value, create_variable
from ui.scene.text import Text
from ui.scene.widgets import Widget

IS_SOLVED = create_variable("solved", 0)
"""1 once the learner has solved the screen's task, or has seen its solution."""
TYPED_ANSWER = create_variable("typed_answer", float("nan"))
"""The learner's latest wrong answer. Otherwise NaN, which is never drawn."""


def create_highlight_variable(entry_id: str) -> Expression:
    """Return a variable that is 1 while the glossary entry `entry_id` is open."""
    return create_variable(f"highlight_{entry_id}", 0)


class GlossaryEntry(Struct):
    id: str
    pattern: str
    """A regular expression for every written form of the symbol or term, valid in Python and in JavaScript."""
    definition: str
    screen_id: str
    """The screen that introduces it."""


class AnswerRange(Struct):
    """A closed interval of typed values, and the response to them."""

    low: float
    high: float
    response: str


class Task(Struct, tag_field="kind"):
    """The base of what a screen asks the learner to do."""

    prompt: str
    hint: str


class NumberTask(Task, tag="number"):
    label: str
    """The text before the input, such as "m =" """
    correct: AnswerRange
    mistakes: Sequence[AnswerRange]
    """The first that contains the typed value gives its cause."""
    working: Sequence[str]


class MoveTask(Task, tag="move"):
    """A drag on the chart, a move of a slider, or steps along the timeline."""

    is_goal_met: Value
    feedback: Text
    """Shown after a move that does not meet the goal."""
    conclusion: Text
    """Shown while the goal is met."""
    solution: dict[str, float]
    """Values of the scene's variables that meet the goal at the last tick."""


class ScreenLink(Struct):
    id: str
    title: str


class CoursePart(Struct):
    title: str
    screens: Sequence[ScreenLink]


class QuizItem(Struct):
    id: str
    review_id: str
    """The screen that teaches what the question tests."""


class CourseQuiz(Struct):
    items: Sequence[QuizItem]
    pass_count: int
    next_quiz_ids: Sequence[str]
    """The screens of the questions that New quiz opens."""


class CourseScreen(Struct):
    id: str
    title: str
    body: Sequence[Widget]
    task: Task | None
    glossary: Sequence[GlossaryEntry]
    """The symbols and terms that occur on this screen, in order of precedence."""
    formula_symbols: str
    """A sentence that lists the formulas' symbols for the keyboard, since a `math` element can contain no button."""
    outline: Sequence[CoursePart]
    first_quiz_id: str
    """The first screen of this quiz or, outside a quiz, of the one for a learner who has not started any."""
    previous_id: str
    next_id: str
    tools: Sequence[Widget] = ()
    """The controls below the outline."""
    quiz: CourseQuiz | None = None
    """Set on a quiz's questions, and on its results, which have no task."""
