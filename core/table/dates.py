"""Parse date and time columns, and convert them to elapsed time."""

import re
from datetime import date

import numpy as np
import pyarrow.compute as pc

from ..quadratic_cost import Array
from .cells import COMPACT_DATE, DATE, MONTHS
from .choices import Diagnostics, is_conclusive
from .columns import Column
from .grid import StringArray, match_cells

_MICROSECONDS = {"days": 86400e6, "hours": 3600e6, "minutes": 60e6, "seconds": 1e6}
_DATE_AND_TIME = r"^(?P<day>[^:]*?)(?:(?:^|T|,? +)(?P<clock>\d+:.*))?$"
_TIME_FIELDS = r"^(?P<h>\d*):?(?P<m>\d*):?(?P<s>[\d.]*)[^-+]*[-+]?(?P<zone_h>\d{0,2}):?(?P<zone_m>\d*)$"


def parse_timestamps(cells: StringArray, column: Column, diagnostics: Diagnostics) -> Array:
    """Return microseconds since 1970, or NaN for an invalid cell. Each distinct date and time is parsed once."""
    is_valid, timestamps = match_cells(cells, f"{DATE}|{COMPACT_DATE}"), np.full(len(cells), np.nan)
    cells = cells.filter(is_valid).combine_chunks()
    days, times = (field.dictionary_encode() for field in pc.extract_regex(cells, _DATE_AND_TIME).flatten())
    seconds = _parse_times(times.dictionary)[times.indices]
    if (has_two_fields := match_cells(cells, r"\d+:\d\d")).any():
        question, cell = "What does {cell} mean in the column “{name}”?", cells[has_two_fields.argmax()]
        choices = {"hours": "Hours and minutes", "minutes": "Minutes and seconds"}
        answer = diagnostics.resolve_ambiguity(f"clock:{column.index}", question, choices, cell=cell, name=column.name)
        seconds[has_two_fields] /= 60 if answer == "minutes" else 1
    dates = _parse_dates(days.dictionary.to_pylist(), column, diagnostics)[days.indices]
    timestamps[is_valid] = dates * _MICROSECONDS["days"] + np.round(seconds * 1e6)
    return timestamps


def convert_to_elapsed_time(times: Array, name: str) -> tuple[Array, str]:
    """Return the offsets from `times[0]` (from midnight if there is no date), and a label with unit and origin."""
    is_date_only = not (times % _MICROSECONDS["days"]).any()
    is_time_only = not is_date_only and 0 <= times.min() < _MICROSECONDS["days"]
    origin = np.datetime64(0 if is_time_only else int(times[0]), "us")
    times = times - origin.astype(float)
    unit = next((u for u, size in _MICROSECONDS.items() if is_date_only or abs(times).max() >= 2 * size), "seconds")
    day, time = str(origin).removesuffix(".000000").split("T")
    start = day if is_date_only else time if is_time_only else f"{day} {time}"
    return times / _MICROSECONDS[unit], f"{name} ({unit} since {start})"


def _parse_times(times: StringArray) -> Array:
    fields = (pc.ascii_lpad(field, 1, "0") for field in pc.extract_regex(times, _TIME_FIELDS).flatten())
    hours, minutes, seconds, zone_hours, zone_minutes = (np.asarray(field.cast("double")) for field in fields)
    hours = np.where(match_cells(times, ".*[Mm]"), hours % 12 + 12 * match_cells(times, ".*[Pp]."), hours)
    zone = (60 * zone_hours + zone_minutes) * np.where(match_cells(times, ".*-.*"), -1, 1)
    return np.asarray(3600 * hours + 60 * (minutes - zone) + seconds)


def _parse_dates(texts: list[str], column: Column, diagnostics: Diagnostics) -> Array:
    """Return days since 1970. The day/month order is inferred from the column, or else requested from the user."""
    start = _infer_first_year([int(text[-2:]) for text in texts if re.fullmatch(r"(?!\d{4}).*\D\d\d", text)])
    day, month = (np.array([_parse_date(text, start, month_first) for text in texts]) for month_first in (False, True))
    only_day, only_month = np.isnan(month) & ~np.isnan(day), np.isnan(day) & ~np.isnan(month)
    if only_day.any() and only_month.any():
        message = "“{name}” has the day first in {a} and the month first in {b}. Write every date like 2024-01-31."
        diagnostics.add_error(message, name=column.name, a=texts[only_day.argmax()], b=texts[only_month.argmax()])
    if is_conclusive(int((only_day | only_month).sum()), len(texts)) or not (differs := abs(day - month) > 0).any():
        return month if only_month.any() else day
    i, question = differs.argmax(), "Which date is {cell} in the column “{name}”?"
    a, b = (f"{np.datetime64(int(days[i]), 'D').item():%d %B %Y}".lstrip("0") for days in (day, month))
    choices = {"day": f"{a}: the day comes first", "month": f"{b}: the month comes first"}
    answer = diagnostics.resolve_ambiguity(f"date:{column.index}", question, choices, cell=texts[i], name=column.name)
    return day if answer == "day" else month


def _parse_date(text: str, first_year: int, month_first: bool) -> float:
    parts = [text[:4], text[4:6], text[6:]] if text.isdigit() else re.findall(r"\d+", text) or ["1970", "1"]
    if month_name := re.search("[A-Za-z]{3}", text):
        parts = [parts[-1], str(MONTHS.index(month_name[0].lower()) + 1), *parts[:-1]]
    elif len(parts[0]) != 4:
        parts = [parts[-1], *parts[:-1]] if month_first else parts[::-1]
    year, month, day = map(int, [*parts, "1"][:3])
    year = first_year + (year - first_year) % 100 if len(parts[0]) == 2 else year
    try:
        return (date(year, month, day) - date(1970, 1, 1)).days
    except ValueError:
        return np.nan


def _infer_first_year(years: list[int]) -> int:
    """Return the start of the 100-year window in which two-digit `years` are monotonic, or else span the least."""
    ordered = np.unique(years or [0])
    gaps = np.diff(ordered, prepend=ordered[-1] - 100)
    start = int(ordered[gaps.argmax()])
    if gaps.max() < 50:
        start = next((run[0] for run in (years, years[::-1]) if (np.diff(run) % 100).sum() < 100), start)
    return start + (1900 if start >= 40 or start > ordered[0] else 2000)
