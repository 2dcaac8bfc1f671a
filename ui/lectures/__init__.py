"""The built-in lecture, and the drafts and files of a lecturer's own."""
