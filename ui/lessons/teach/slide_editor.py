"""The card that edits one slide of the draft.

Each field's action includes the slide's number, so text that is sent late cannot reach another slide.
"""

from core.text.formatting import format_message, format_plural
from ui.framework.examples import EXAMPLES
from ui.lectures.draft import Draft, DraftData, DraftSlide
from ui.lessons.teach.settings import TeachContext
from ui.scene.scene import Card
from ui.scene.widgets import Button, Group, Paragraph, Select, TextField, Toggle, Widget
from ui.session.settings import USER_DATA


def get_selected_number(context: TeachContext, draft: Draft) -> int:
    return min(context.settings.edit, len(draft.slides))


def format_position(draft: Draft, number: int) -> str:
    """Return a token for slide `number` that an edit of its text preserves, and that any removal invalidates."""
    return f"{number}/{len(draft.slides)}"


def build_slide_card(context: TeachContext, draft: Draft, number: int) -> Card:
    slide, slide_count = draft.slides[number - 1], len(draft.slides)
    buttons = [
        Button("show-scene", format_message("Show this scene")),
        Button("move-up", format_message("Move up"), is_enabled=number > 1, is_repeatable=True),
        Button("move-down", format_message("Move down"), is_enabled=number < slide_count, is_repeatable=True),
        Button("remove-scene", format_message("Remove"), format_position(draft, number)),
    ]
    data_controls = [
        Select(f"dataset-{number}", format_message("Its data"), slide.data_key, _list_datasets(context, draft, slide)),
        Button("data-for-all", format_message("Use it in every scene"), is_enabled=bool(slide.data_key)),
    ]
    playhead_controls = [
        Toggle(f"paused-{number}", format_message("Open paused at step"), slide.is_paused),
        TextField(f"step-{number}", format_message("The step to open at"), str(slide.step), is_label_hidden=True),
    ]
    children = [
        Group(buttons),
        TextField(f"title-{number}", format_message("Title"), slide.title, character_width=50),
        TextField(f"caption-{number}", format_message("Caption"), slide.caption, line_count=2),
        Group([Group(data_controls), Group(playhead_controls, "line")]),
        Group(_build_axis_name_fields(draft.datasets.get(slide.data_key), number)),
        *_build_question_widgets(context, slide, number),
    ]
    page_label = format_message(context.registry.lessons[slide.page].navigation_label)
    title = format_message("Scene {n}, from the page {page}", n=number, page=page_label)
    options = [(str(each), str(each)) for each in range(1, slide_count + 1)]
    return Card(children, title=title, controls=[Select("edit", format_message("Edit scene"), str(number), options)])


def _build_question_widgets(context: TeachContext, slide: DraftSlide, number: int) -> list[Widget]:
    if built_in := context.registry.lessons[slide.page].questions.get(str(slide.settings.get("question"))):
        template = "It asks: “{prompt}” The app works out the answer on the scene's data."
        return [
            Paragraph(format_message(template, prompt=format_message(built_in.prompt)), "ask"),
            Button("drop-question", format_message("Remove this question, or write my own")),
        ]

    def build_field(name: str, label: str, text: str, line_count: int) -> TextField:
        action, placeholder = f"{name}-{number}", format_message("Optional")
        return TextField(action, format_message(label), text, line_count=line_count, placeholder=placeholder)

    question = slide.question
    prompt_field = build_field("prompt", "Question, asked before the scene plays", question.prompt, 2)
    choices_field = build_field("choices", "Choices, one on each line", "\n".join(question.choices), 3)
    explanation_field = build_field("explanation", "Explanation, shown afterwards", question.explanation, 3)
    options = [(str(index), label) for index, label in enumerate([format_message("Not marked"), *question.choices])]
    select = Select(f"right-{number}", format_message("Right answer"), str(question.correct_number or 0), options)
    return [prompt_field, Group([choices_field, explanation_field], "columns"), select]


def _build_axis_name_fields(data: DraftData | None, number: int) -> list[Widget]:
    if data is None:
        return []
    return [
        TextField(f"x-name-{number}", format_message("Name of x"), data.x_name, character_width=24),
        TextField(f"y-name-{number}", format_message("Name of y"), data.y_name, character_width=24),
    ]


def _list_datasets(context: TeachContext, draft: Draft, slide: DraftSlide) -> list[tuple[str, str]]:
    options = [] if slide.data_key else [("", format_message("The page's usual example"))]
    singular, plural = "{x} and {y}, one example", "{x} and {y}, {n} examples"
    for key, data in draft.datasets.items():
        options.append((key, format_plural(len(data.x), singular, plural, x=data.x_name[:24], y=data.y_name[:24])))
    if context.session.datasets.data:
        options.append((USER_DATA, format_message("Your data")))
    return options + [(key, format_message(example.name)) for key, example in EXAMPLES.items()]
