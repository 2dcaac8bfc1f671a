"""The data and the run as files."""

from core import Dataset, InputError
from core.export import numpy_script, run_csv
from core.rules import Update
from core.table import write_table
from core.text.formatting import format_message
from ui.framework.actions import Download
from ui.framework.context import LessonContext

_PART_ROW_COUNT = 25_000


def export_script(context: LessonContext, update: Update) -> Download:
    settings = context.settings
    script = numpy_script(
        context.unscaled_data, settings.alpha, settings.start, settings.steps, update, context.is_scaled
    )
    return Download("descent.py", "text/x-python", script.encode())


def export_run(context: LessonContext, update: Update) -> Download:
    return Download("run.csv", "text/csv", run_csv(context.compute_run(update), context.settings.steps))


def export_data_part(data: Dataset, continuation: str = "") -> Download:
    """Return the first part of the data's CSV, or the part that `continuation` names.

    The file is sent in parts because the server copies each response several times.
    """
    fingerprint = f"{data.m} {data.bowl!r}"
    start_text, _, expected_fingerprint = (continuation or f"0 {fingerprint}").partition(" ")
    if expected_fingerprint != fingerprint or not start_text.isdecimal():
        raise InputError(format_message("The data changed while it was being saved. Save it again."))
    start = int(start_text)
    stop = start + _PART_ROW_COUNT
    content = write_table(data, start, stop)
    return Download("data.csv", "text/csv", content, f"{stop} {fingerprint}" if stop < data.m else "")
