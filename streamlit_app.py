"""The front page: gradient descent."""

from ui.host.page import serve_page

serve_page("descent")
