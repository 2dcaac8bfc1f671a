"""The settings, the URL state, and what the server holds for each browser tab."""
