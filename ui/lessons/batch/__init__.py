"""The meaning of "batch": the sums in one step, and the methods that read fewer examples per step."""

from ui.framework.lesson import Lesson, View
from ui.lessons.batch import race, race_scene, sums, times_x
from ui.lessons.batch.article import build_article
from ui.lessons.batch.questions import QUESTIONS
from ui.lessons.batch.settings import BatchSettings


def create_lesson() -> Lesson[BatchSettings]:
    return Lesson(
        navigation_label="Batch",
        settings_type=BatchSettings,
        title="Batch gradient descent",
        idea="“Batch” means that each step adds up the errors of all m training examples, to get both derivatives.",
        formula="∂J/∂θ₀ = mean(error)      ∂J/∂θ₁ = mean(error·x)",
        views={
            "sums": View(
                "Inside one step", sums.build_scene, lambda _: {"steps": 50}, get_context_defaults=sums.validate_row
            ),
            "stochastic": View(
                "Fewer examples per step",
                race_scene.build_scene,
                lambda data: {"alpha": race.suggest_stochastic_alpha(data)},
                idea="A step that reads only a few training examples is less work. But its direction is less exact.",
                formula="θ₀ := θ₀ − α·mean(error)      θ₁ := θ₁ − α·mean(error·x)",
            ),
            "times-x": times_x.VIEW,
        },
        handlers=sums.HANDLERS,
        questions=QUESTIONS,
        build_article=build_article,
        link_keys=("row", "size", "passes", "seed", "equal", "log"),
    )
