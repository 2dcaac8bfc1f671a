import random
from fractions import Fraction

from core import chapter
from core.exact_gradient import create_exact_gradient


def test_it_equals_the_sum_over_the_examples():
    rng = random.Random(0)
    for m in range(1, 30):
        x, y, theta = ([Fraction(rng.randint(-99, 99), rng.randint(1, 9)) for _ in range(n)] for n in (m, m, 2))
        assert create_exact_gradient(x, y)(*theta) == chapter.slopes(x, y, *theta)
