"""The whole chapter as a self-study course."""

from ui.host.page import serve_page

serve_page("learn")
