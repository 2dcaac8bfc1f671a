"""One package for each page. Its `create_lesson` declares the views, settings, handlers and questions."""
