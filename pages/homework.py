"""Check an answer, and name the mistake behind a wrong one."""

from ui.host.page import serve_page

serve_page("homework")
