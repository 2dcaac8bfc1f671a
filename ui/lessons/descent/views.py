"""The front page's views."""

from ui.framework.lesson import View
from ui.lessons.descent import normal_equation, stopping
from ui.lessons.descent.run_view import build_run_scene
from ui.lessons.descent.settings import DescentSettings

VIEWS: dict[str, View[DescentSettings]] = {
    "contour": View("Contour plot", build_run_scene),
    "bowl": View("3D bowl", build_run_scene, listing="nowhere"),
    "stop": stopping.VIEW,
    "formula": normal_equation.VIEW,
}
