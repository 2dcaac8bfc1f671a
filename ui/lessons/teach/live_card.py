"""The controls that start, resume and end a live class. `ui/classroom/lecturer.py` handles their actions."""

from core.text.formatting import format_message
from ui.lectures.class_data import list_own_datasets
from ui.lectures.class_limits import MAX_STUDENT_COUNT
from ui.lectures.class_record import load_class_record
from ui.lessons.teach.settings import TeachContext
from ui.scene.scene import Card
from ui.scene.widgets import Button, Group, Paragraph, Widget
from ui.session.settings import DRAFT_DECK


def build_live_card(context: TeachContext, has_draft: bool) -> Card:
    record = load_class_record(context.session)
    save_button = Button("save-counts", format_message("Download the counts"))
    if record and record.secret:
        status = Paragraph(format_message("Your live class is open, with the code {code}.", code=record.code), "good")
        resume_button = Button("resume-class", format_message("Return to the class"), is_primary=True)
        return Card([Group([resume_button, save_button, Button("end-class", format_message("End class")), status])])

    deck = DRAFT_DECK if has_draft else ""
    widgets: list[Widget] = [Button("start-class", format_message("Start live class"), deck, is_primary=True)]
    if has_draft:
        widgets.append(Button("start-class", format_message("Start one with the built-in lecture"), ""))
        template = "Up to {limit} phones join by QR code, follow your lecture and vote."
    else:
        template = "Up to {limit} phones join by QR code, follow the built-in lecture and vote."
    widgets.append(Paragraph(format_message(template, limit=MAX_STUDENT_COUNT)))
    children: list[Widget] = [Group(widgets)]
    if warning := _describe_shared_data(context, deck):
        children.append(Paragraph(format_message(warning), "ask"))
    if record:
        status = Paragraph(format_message("Your last class has ended. A new class replaces its counts."), "quiet")
        children.append(Group([save_button, status]))
    return Card(children)


def _describe_shared_data(context: TeachContext, deck: str) -> str:
    """Return the template that says which lectures would send the lecturer's data to students, or ""."""
    is_in_draft, is_in_built_in = bool(deck and list_own_datasets(context, deck)), bool(list_own_datasets(context, ""))
    if is_in_draft and is_in_built_in:
        return "Both lectures use your own data. Everyone who joins the class will receive it."
    if is_in_draft:
        return "Your lecture has your own data. Everyone who joins the class will receive it."
    template = "The built-in lecture will run on your own data. Everyone who joins the class will receive it."
    return template if is_in_built_in else ""
