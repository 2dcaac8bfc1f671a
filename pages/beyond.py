"""Better ways down the same valley."""

from ui.host.page import serve_page

serve_page("beyond")
