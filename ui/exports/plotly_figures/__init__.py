"""Any scene's charts as Plotly figures. One converter serves the app's dialog, the HTML file and notebooks."""

from .document import export_plotly_html
from .figures import PLOTLY_CONFIG, build_figures
from .source import FigureSource
from .theme import Theme

__all__ = ["PLOTLY_CONFIG", "FigureSource", "Theme", "build_figures", "export_plotly_html"]
