"""Descent Lab as a library: `descent_lab.core` is the maths, and `show` puts a scene in a notebook."""

from pathlib import Path

lazy from core import Dataset
lazy from core.homework import check_function
lazy from ui.notebook import show

__all__ = ["Dataset", "check_function", "show"]

# The wheel holds `core` and `ui` inside this directory. In a clone they are its siblings.
if not Path(__file__).with_name("core").is_dir():
    from .clone import install_aliases

    install_aliases()
