"""Every lesson, by its page name. `pages/` has a script of the same name for each, except the front page."""

from ui.framework.lesson import LessonRegistry
from ui.lessons import (
    batch,
    beyond,
    compare,
    cost,
    data,
    descent,
    homework,
    join,
    learn,
    learning_rate,
    local_minima,
    teach,
)

REGISTRY = LessonRegistry(
    {
        "learn": learn.create_lesson(),
        "cost": cost.create_lesson(),
        "descent": descent.create_lesson(),
        "compare": compare.create_lesson(),
        "learning_rate": learning_rate.create_lesson(),
        "local_minima": local_minima.create_lesson(),
        "batch": batch.create_lesson(),
        "beyond": beyond.create_lesson(),
        "homework": homework.create_lesson(),
        "data": data.create_lesson(),
        "teach": teach.create_lesson(),
        "join": join.create_lesson(),
    }
)
