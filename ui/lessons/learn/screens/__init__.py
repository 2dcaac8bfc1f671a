"""The screens of the course, in one module for each part. `outline.py` puts them in order."""
