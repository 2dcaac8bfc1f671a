"""Bring your own data."""

from ui.host.page import serve_page

serve_page("data")
