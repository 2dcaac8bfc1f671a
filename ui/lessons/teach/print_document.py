"""Widgets as one printable HTML document, with no script and no link."""

from collections.abc import Iterable, Sequence
from html import escape

from ui.scene.mathml import render_mathml
from ui.scene.widgets import Equation, Group, Heading, Paragraph, Table, Widget

_STYLES = """
@page { margin: 14mm 16mm; }
body { max-width: 178mm; margin: 0 auto; color: #000; background: #fff; font: 10.5pt/1.3 system-ui, sans-serif; }
section { padding-bottom: 6mm; }
section + section { break-inside: avoid; }
.paginated section + section { break-before: page; }
h2 { margin: 0 0 2mm; font-size: 13pt; }
p { margin: 1.2mm 0; white-space: pre-wrap; }
.strong, .good { font-weight: 700; }
.row { display: flex; align-items: baseline; gap: 6mm; }
.blank { flex: 1; padding-top: 3mm; border-bottom: 1px solid #555; }
.equation { padding: 1mm 3mm; border: 1px solid #999; }
.equation div { display: flex; flex-wrap: wrap; align-items: baseline; }
.equation math { min-width: 50%; padding-block: 0.6mm; }
math { math-style: normal; font: 11pt "Times New Roman", "Liberation Serif", "Noto Serif", serif; }
mi[mathvariant] { font-style: italic; }
mfrac { padding-inline: 0.12em; }
mfrac > mrow, .sum { padding-block: 0.06em; }
.sum { font-size: 1.45em; }
table { width: 100%; margin-top: 3mm; border-collapse: collapse; table-layout: fixed; font-size: 9.5pt; }
th, td { padding: 0.5mm 1.5mm; border: 1px solid #999; text-align: right; }
:is(th, td):first-child { width: 28mm; text-align: left; }
tr { break-inside: avoid; }
.paginated td { height: 6mm; }
@media screen { section { margin: 8mm 4mm; } section + section { padding-top: 8mm; border-top: 1px dashed #999; } }
"""


def build_print_document(title: str, sections: Iterable[Sequence[Widget | bytes]], has_page_breaks: bool) -> bytes:
    """If `has_page_breaks`, each of `sections` starts a new page. Bytes in a section are from `encode_widget`.

    Each section is encoded as it comes, because the widgets or the text of 1,000 pages would take 100 MB.
    """
    head = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{_STYLES}</style>
<main class="{"paginated" if has_page_breaks else ""}">
"""
    encoded = (
        b"".join(part if isinstance(part, bytes) else encode_widget(part) for part in parts) for parts in sections
    )
    return b"".join(
        [head.encode(), *(b"<section>%b</section>\n" % content for content in encoded), b"</main>\n</html>\n"]
    )


def encode_widget(widget: Widget) -> bytes:
    return _render_widget(widget).encode()


def _render_widget(widget: Widget) -> str:
    match widget:
        case Heading(text):
            return _render_element("h2", text)
        case Paragraph(text, tone):
            return f'<p class="{tone}">{escape(str(text))}</p>'
        case Equation(text):
            lines = "".join(f"<div>{''.join(map(render_mathml, line))}</div>" for line in text.lines)
            return f'<div class="equation">{lines}</div>'
        case Group(children, style):
            return f'<div class="{style}">{"".join(map(_render_widget, children))}</div>'
        case Table(header, rows):
            body = "".join(_render_row("td", row.cells) for row in rows)
            return f"<table><thead>{_render_row('th', header)}</thead><tbody>{body}</tbody></table>"
    raise TypeError(f"{type(widget).__name__} cannot be rendered for printing.")


def _render_row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(_render_element(tag, cell) for cell in cells)}</tr>"


def _render_element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>"
