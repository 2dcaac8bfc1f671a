"""A student's view of a live class."""

from ui.host.page import serve_page

serve_page("join")
