"""The model and the cost function."""

from ui.host.page import serve_page

serve_page("cost")
