"""The notices above any page about a file: the reader's question or decisions, and a pending replacement."""

from collections.abc import Sequence

from core import Ambiguous
from core.table import Table
from core.text.formatting import format_count, format_message, format_plural
from ui.importing.data_context import DATA_PAGE
from ui.importing.replacement import build_replacement_question
from ui.scene import widgets
from ui.scene.widgets import Button, Disclosure, Group, Link, Paragraph, Row, Widget
from ui.session.dataset_store import DatasetStore, ImportReport
from ui.session.session import Session

EXCLUDED_PAGE_SIZE = 10
MAX_INLINE_EXCLUDED_COUNT = 3
"""More excluded rows than this are listed under a disclosure."""


def create_import_report(page: str, name: str, table: Table) -> ImportReport | None:
    """Return None if the reader made no decision that affects the fit. The first note only locates the header."""
    excluded, data, has_other_sheets = table.left_out(), table.dataset(), len(table.sheets) > 1
    is_reversed = (table.y or 0) < (table.x or 0)
    if not (len(table.columns) > 2 or is_reversed or excluded.count or has_other_sheets or len(table.notes) > 1):
        return None
    template = "From {name}, x is “{x}” and y is “{y}”."
    if has_other_sheets:
        template = "From the sheet “{sheet}” of {name}, x is “{x}” and y is “{y}”."
    columns = format_message(template, name=name, sheet=table.sheet, x=data.x_label, y=data.y_label)
    sentences = columns, *table.notes[1:]
    return ImportReport(page, sentences, excluded.count, excluded.rows[:EXCLUDED_PAGE_SIZE], table.several_pairs)


def build_import_notices(session: Session, page: str) -> list[Widget]:
    store, report = session.datasets, session.datasets.import_report
    if question := build_replacement_question(store):
        return question
    if page == DATA_PAGE:  # Its scene shows the rest in full.
        return []
    return _build_reader_question(store) or (_build_report(report) if report and report.page == page else [])


def build_answer_buttons(question: Ambiguous) -> list[Widget]:
    return [Button("answer-reader", label, choice) for choice, label in question.choices.items()]


def build_excluded_table(excluded_rows: Sequence[tuple[int, str]]) -> Widget:
    rows = [Row([format_count(number), reason]) for number, reason in excluded_rows]
    return widgets.Table([format_message("Row"), format_message("Why")], rows, format_message("Rows left out"), "words")


def format_excluded_title(row_count: int) -> str:
    return format_plural(row_count, "Left out: 1 row", "Left out: {n} rows")


def _build_reader_question(store: DatasetStore) -> list[Widget]:
    file = store.unresolved_file
    table = store.get_table(file) if file else None
    if not (file and file.source and table and isinstance(table.problem, Ambiguous)):
        return []
    question = Paragraph(format_message("{name}: {problem}", name=file.source.name, problem=table.problem), "ask")
    cancel_button = Button("cancel-import", format_message("Do not use this file"))
    link = Link(format_message("See the file"), DATA_PAGE)
    return [Group([question, *build_answer_buttons(table.problem), cancel_button, link])]


def _build_report(report: ImportReport) -> list[Widget]:
    sentences = list(report.sentences)
    details: list[Widget] = []
    if report.excluded_count <= MAX_INLINE_EXCLUDED_COUNT:
        for number, reason in report.excluded_rows:
            sentences.append(format_message("Row {row} is left out: {reason}", row=number, reason=reason))
    else:
        listing = [build_excluded_table(report.excluded_rows)]
        if report.excluded_count > len(report.excluded_rows):
            listing.append(Link(format_message("See all the rows that are left out"), DATA_PAGE))
        details.append(Disclosure(format_excluded_title(report.excluded_count), listing))
    link_label = "Choose other columns" if report.has_other_columns else "See how it was read"
    controls = Link(format_message(link_label), DATA_PAGE), Button("hide-import-report", format_message("Hide"))
    return [Group([Paragraph(" ".join(sentences), "plain"), *details, *controls])]
