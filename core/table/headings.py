"""Patterns for column headings and row labels."""

import re
from collections.abc import Sequence
from itertools import count

from ..text.formatting import format_message

COMMENT = r"(?:#(?:$|[^A-Z#]|[A-Z][^A-Z/]|[A-Z]$)|##+ *[^#\x1f]|//|%)"
"""A comment prefix. It excludes Excel's #N/A and ####, which are missing-value markers."""
TOTAL = r"(?i:(?:.+ )?(?:sub-?)?totals?|sum|[Σ∑])[ :=]*"
"""With `STATISTIC`, the labels of summaries that arithmetic cannot confirm, such as the total of an excerpt."""
STATISTIC = re.compile(
    rf"(?i)(?:{TOTAL}|(?:mean|average|avg|sum|median|std|st\.? ?dev|sd)s?(?:[ _](?:of .*|.)|[ .]*dev\.?)?"
    r"|[xy][ _-]?bar|x̄|ȳ|standard (?:deviation|error)|var|variance|slope|intercept|correlation|count|.*quartile"
    r"|s_?[xy][xy]|(?:grand )?totals?\b.*|(?:mean|average) .*|[Σ∑].*)(?: ?\(.*\))?[ .:=]*"
)
DERIVED = re.compile(
    r"(?i).*(?:predict|residual|forecast|fitted|estimated|squared|\^ ?2|\bmean ?\)|\bhat\b|ŷ|x̄|ȳ|uncertainty|±).*"
    r"|(?:(?:abs|rel|perc|%)\S* )?errors?|fit|diff|deviations?|[xy] ?[*·×]? ?[xy²]|[xy] ?[-−] ?.*|z[- ]score"
    r"|.*[ _](?:pred|hat|scaled)|linest|iteration|(?:theta|θ)_?[01₀₁]|[hj]\(.*\).*"
)
"""Headings of columns computed from the data."""
ID = re.compile(
    r"(?i)(?:.*[ _.])?(?:id|no\.?|nr\.?|number|code|zip|zipcode|postcode|phone|key|#)"
    r"|index|rownames|row|obs|rank|serial|roll|student|participant|s/n|unnamed: \d+|.*[a-z](?-i:Id|ID)"
)
CALENDAR = re.compile(r"(?i)year|yr|quarter|month|week|day|period|\w*date|datum|yyyymmdd")
TARGET = re.compile(
    r"(?i)(?:.*[\W_])?(?:price|sales|sold|demand|salary|revenue|profit|score|grade|marks|yield|charges|mpg|target"
    r"|output|outcome|response|dependent|y)(?:[\W_].*)?"
)
VARIABLE = re.compile(rf"{TARGET.pattern}|x|.+ \(\S{{1,4}}\)")
"""Text that is certainly a column heading, such as "x", "Price" or "Time (s)"."""


def is_axis_name(heading: str, axis: str) -> bool:
    """Whether `heading` names `axis`, as "x", "X1", "x (cm)" and "Size (x)" name x."""
    return bool(re.fullmatch(rf"(?i){axis}(?:1|_train| ?\(.*\))?|\w.*\({axis}1?\)", heading))


def make_unique_names(headings: Sequence[str]) -> tuple[str, ...]:
    """Return a unique name for each column, without a comment prefix or the apostrophes that `write_table` adds."""
    names: list[str] = []
    for j, heading in enumerate(headings):
        name = " ".join(format_message("{name}", name=heading[:200]).split())
        name = re.sub(r"^(?:#+|//) *(?=\w)(?!of )", "", name) if j == 0 else name
        name = name[1:-1] if re.fullmatch("'.+'", name) else name.removeprefix("'")
        name = name or format_message("Column {n}", n=j + 1)
        copies = (name if n == 1 else f"{name} ({n})" for n in count(1))
        names.append(next(copy for copy in copies if copy not in names))
    return tuple(names)
