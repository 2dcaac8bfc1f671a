"""A lecturer's own lecture and problem sheets."""

from ui.host.page import serve_page

serve_page("teach")
