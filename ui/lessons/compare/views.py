"""The Compare page's views."""

from ui.framework.lesson import View
from ui.lessons.compare import consequences, line_by_line, side_by_side
from ui.lessons.compare.cases import suggest_distinct_paths

VIEWS: dict[str, View] = {
    "paths": View("Side by side", side_by_side.build_side_by_side_scene, suggest_distinct_paths),
    "lines": View(
        "1. Not downhill",
        line_by_line.build_line_by_line_scene,
        suggest_distinct_paths,
        idea="An incorrect step takes ∂J/∂θ₁ at another point, so it does not go straight down the gradient.",
    ),
    "order": View(
        "2. Order matters",
        consequences.build_order_scene,
        suggest_distinct_paths,
        idea="Update θ₁ first, and the incorrect rule takes yet another path. The correct rule has only one.",
    ),
    "numbers": View(
        "3. Other numbers",
        consequences.build_numbers_scene,
        suggest_distinct_paths,
        idea="After the same number of steps, the incorrect rule gives other numbers, so it fails an exercise.",
    ),
    "sooner": View(
        "4. Which is sooner?",
        consequences.build_arrival_scene,
        suggest_distinct_paths,
        idea="With a safe α both rules work, so the mistake is easy to miss. The incorrect one is coordinate descent.",
    ),
}
