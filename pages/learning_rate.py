"""The learning rate."""

from ui.host.page import serve_page

serve_page("learning_rate")
