"""The lecture editor's scene: the toolbar, the list of slides, and the selected slide."""

from core import InputError
from core.text.formatting import format_message, format_plural
from ui.framework.lesson import HOME_PAGE
from ui.lectures.draft import Draft
from ui.lectures.history import STORAGE_KEY, DraftHistory, load_history
from ui.lectures.notation import apply_notation
from ui.lessons.teach.live_card import build_live_card
from ui.lessons.teach.settings import TeachContext
from ui.lessons.teach.slide_editor import build_slide_card, get_selected_number
from ui.scene.scene import Card, Layout, Scene
from ui.scene.widgets import (
    Button,
    Disclosure,
    FileInput,
    Group,
    Heading,
    Link,
    Paragraph,
    Row,
    Table,
    TextField,
    Widget,
)


def build_scene(context: TeachContext) -> Scene:
    try:
        history = load_history(context)
    except InputError as error:
        return Scene([_build_recovery_card(str(error))], Layout("a", "a"))
    draft = apply_notation(history.current_draft, context.registry)
    if not draft.slides:
        return Scene([_build_empty_state_card(history), build_live_card(context, False)], Layout("b a", "b a"))
    number = get_selected_number(context, draft)
    slide_list = _build_slide_list(draft, number)
    slide_list.controls = _build_history_buttons(history)
    toolbar = _build_toolbar(draft, context.session.storage.is_saved(STORAGE_KEY))
    panels = [toolbar, slide_list, build_slide_card(context, draft, number), build_live_card(context, True)]
    return Scene(panels, Layout("aaaaa ddddd bbccc", phone="a d c b"))


def _build_recovery_card(cause: str) -> Card:
    """Invalid stored text is kept until the user deletes it."""
    save_button = Button("save-kept", format_message("Save its text"))
    delete_button = Button("forget-kept", format_message("Delete it and start again"))
    return Card([Paragraph(cause, "bad"), Group([save_button, delete_button])])


def _build_empty_state_card(history: DraftHistory) -> Card:
    options = [
        (
            "From the built-in lecture",
            "Copy its scenes. Then change their order, words, questions and data.",
            Button("start-built-in", format_message("Start from the built-in lecture"), is_primary=True),
        ),
        (
            "From nothing",
            "On any page, set up what you want to show. Then choose Share, and Add this scene to my lecture.",
            Link(format_message("Go to Descent"), HOME_PAGE),
        ),
        ("From a file", "Open a lecture that you saved here.", Group([_build_file_input()])),
    ]
    columns = [
        Group([Heading(format_message(heading)), Paragraph(format_message(description)), widget], "stack")
        for heading, description, widget in options
    ]
    children = [Paragraph(format_message("Your lecture has no scenes yet."), "plain"), Group(columns, "columns")]
    if len(history.drafts) > 1:
        children.append(Group(_build_history_buttons(history)))
    return Card(children)


def _build_toolbar(draft: Draft, is_saved: bool) -> Card:
    restart_buttons = [
        Button("start-built-in", format_message("Start from the built-in lecture")),
        Button("start-empty", format_message("Start from nothing")),
    ]
    widgets = [
        TextField("lecture-name", format_message("Name"), draft.name, character_width=25),
        Button("give", format_message("Present my lecture"), is_primary=True),
        Button("save-lecture", format_message("Save as a file")),
        Button("export-lecture", format_message("Export as HTML")),
        Button("class-link", format_message("Link for the class")),
        _build_file_input(),
        Disclosure(format_message("Start again"), restart_buttons, is_menu=True),
    ]
    warning = format_message("This tab could not store your latest changes. Choose Save as a file to keep them.")
    return Card([Group(widgets)] if is_saved else [Paragraph(warning, "bad"), Group(widgets)])


def _build_file_input() -> FileInput:
    return FileInput("open-lecture", format_message("Open a lecture file"))


def _build_history_buttons(history: DraftHistory) -> list[Widget]:
    return [
        Button("undo-edit", format_message("Undo"), is_enabled=history.can_move(-1), is_repeatable=True),
        Button("redo-edit", format_message("Redo"), is_enabled=history.can_move(1), is_repeatable=True),
    ]


def _build_slide_list(draft: Draft, selected_number: int) -> Card:
    rows = []
    for number, slide in enumerate(draft.slides, 1):
        cells = str(number), slide.title, Button("edit", format_message("Edit {n}", n=number), number)
        rows.append(Row(cells, "active" if number == selected_number else "", action="edit", value=number))
    table = Table([], rows, format_message("The scenes of your lecture"), "listing")
    hint = format_message("To add a scene, set it up on any page. Then choose Share, and Add this scene to my lecture.")
    title = format_plural(len(rows), "One scene", "{n} scenes")
    return Card([table, Paragraph(hint, "quiet")], title=title)
