"""What "batch" means."""

from ui.host.page import serve_page

serve_page("batch")
