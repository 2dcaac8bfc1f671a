"""The simultaneous update beside the sequential one."""

from ui.host.page import serve_page

serve_page("compare")
