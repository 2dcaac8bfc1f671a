"""Local minima, and why regression has only one."""

from ui.host.page import serve_page

serve_page("local_minima")
