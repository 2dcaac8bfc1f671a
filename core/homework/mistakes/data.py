"""Mistakes in the data and the start that the loop is given."""

import re

from .mistake import COMMON, KNOWN, RARE, Mistake
from .snippets import COUNT, PRINT, PROGRAM, join_lines

STANDARDISE = "x = (x - np.mean(x)) / np.std(x)"
_CONVERTED = PROGRAM.replace(PRINT, "print(theta0 - theta1 * centre / spread, theta1 / spread, J)")
_CONVERTED = join_lines("centre, spread = np.mean(x), np.std(x)", STANDARDISE, _CONVERTED)
_UNSCALED_EXERCISE = "The parameters belong to that scaled x. This exercise uses x as given, so leave scaling out."
_SCALED_EXERCISE = "This exercise subtracts the mean and divides by the population std, which has m below its sum."
_SCALINGS = (
    ("sample_std", KNOWN, "x scaled by its sample std", "(x - np.mean(x)) / np.std(x, ddof=1)"),
    ("range", KNOWN, "x scaled by its range", "(x - np.mean(x)) / (np.max(x) - np.min(x))"),
    ("min_max", KNOWN, "x scaled to run from 0 to 1", "(x - np.min(x)) / (np.max(x) - np.min(x))"),
    ("max", RARE, "x divided by its largest value", "x / np.max(x)"),
    ("centre", RARE, "x centred but not divided", "x - np.mean(x)"),
    ("variance", RARE, "x scaled by its variance", "(x - np.mean(x)) / np.var(x)"),
)
_FORMULAS = {"std": STANDARDISE.removeprefix("x = ")} | {scaling: formula for scaling, _, _, formula in _SCALINGS}
_Y_SCALINGS = (
    ("std", "y scaled by its std", "x and y scaled by their std"),
    ("sample_std", "y scaled by its sample std", "x and y scaled by their sample std"),
    ("range", "y scaled by its range", "x and y scaled by their range"),
    ("min_max", "y scaled to run from 0 to 1", "x and y scaled to run from 0 to 1"),
    ("max", "y divided by its largest value", "x and y divided by their largest values"),
)
_SCALED_Y = "The parameters and J belong to the scaled values. Leave y as given, or convert the line back."


def _replace_x_with_y(line: str) -> str:
    return re.sub(r"\bx\b", "y", line)


def _prepend_setup(*setup: str) -> tuple[str, str]:
    return COUNT, join_lines(*setup, COUNT)


MISTAKES = (
    Mistake(
        "header_row",
        KNOWN,
        "The first row was read as a header",
        "The first example is missing. If the file has no header, say so: in pandas, pass header=None.",
        *_prepend_setup("x, y = x[1:], y[1:]"),
        drops_header=True,
    ),
    Mistake(
        "xy_swapped",
        KNOWN,
        "x and y are swapped",
        "The program predicts x from y. Check the order of the columns, and of the arguments that you pass.",
        *_prepend_setup("x, y = y, x"),
        columns="y, x",
    ),
    Mistake(
        "start_zero",
        KNOWN,
        "The start is (0, 0)",
        "The run starts from zeros, and not from the given start. Check that the parameters are not set again.",
        *_prepend_setup("theta0, theta1 = 0, 0"),
        start=lambda theta0, theta1: (0, 0),
    ),
    Mistake(
        "start_one",
        RARE,
        "The start is (1, 1)",
        "The run starts from ones, and not from the given start. Check the first values of the parameters.",
        *_prepend_setup("theta0, theta1 = 1, 1"),
        start=lambda theta0, theta1: (1, 1),
    ),
    Mistake(
        "not_scaled",
        COMMON,
        "x not scaled",
        "Descent ran on x as given, but this exercise standardises x. Scale x before the loop, and pass the scaled x.",
        join_lines(STANDARDISE, COUNT),
        COUNT,
        scaled=True,
        x_scaling="none",
    ),
    Mistake(
        "scaled_std",
        KNOWN,
        "x scaled by its std",
        _UNSCALED_EXERCISE,
        *_prepend_setup(STANDARDISE),
        scaled=False,
        x_scaling="std",
    ),
    *(
        Mistake(
            f"scaled_{scaling}",
            rarity,
            title,
            _UNSCALED_EXERCISE,
            *_prepend_setup(f"x = {formula}"),
            scaled=False,
            x_scaling=scaling,
        )
        for scaling, rarity, title, formula in _SCALINGS
    ),
    *(
        Mistake(
            f"scaled_{scaling}",
            rarity,
            title,
            _SCALED_EXERCISE,
            STANDARDISE,
            f"x = {formula}",
            scaled=True,
            x_scaling=scaling,
        )
        for scaling, rarity, title, formula in _SCALINGS
    ),
    Mistake(
        "converted_back",
        KNOWN,
        "Converted back from scaled x",
        "Descent ran on standardised x, and the parameters were then converted to the original units. That is a "
        "sound method, but another run. This exercise uses x as given.",
        PROGRAM,
        _CONVERTED,
        scaled=False,
        x_scaling="std",
        output_form="unscaled",
    ),
    Mistake(
        "converted_back",
        KNOWN,
        "Converted back from scaled x",
        "The line is the right one, in the original units. This exercise asks for the parameters before that "
        "conversion.",
        join_lines(STANDARDISE, PROGRAM),
        _CONVERTED,
        scaled=True,
        x_scaling="asked",
        output_form="unscaled",
    ),
    *(
        Mistake(
            f"scaled_y_{scaling}",
            RARE,
            title,
            _SCALED_Y,
            *_prepend_setup(_replace_x_with_y(f"x = {_FORMULAS[scaling]}")),
            y_scaling=scaling,
        )
        for scaling, title, _ in _Y_SCALINGS
    ),
    *(
        Mistake(
            f"scaled_both_{scaling}",
            KNOWN,
            title,
            _SCALED_Y,
            *_prepend_setup(f"x = {_FORMULAS[scaling]}", _replace_x_with_y(f"x = {_FORMULAS[scaling]}")),
            x_scaling=scaling,
            y_scaling=scaling,
        )
        for scaling, _, title in _Y_SCALINGS
    ),
)
