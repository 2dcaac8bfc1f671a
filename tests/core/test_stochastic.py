import numpy as np
import pytest

from core import Dataset, descend
from core.stochastic import descend_in_batches, sample_dataset, shuffle_row_indices

DATA = Dataset([1, 2, 4, 5, 7, 8], [3, 1, 6, 4, 9, 7])


def test_each_epoch_uses_every_example_once():
    epochs = shuffle_row_indices(6, 18, seed=3).reshape(3, 6)
    assert (np.sort(epochs) == np.arange(6)).all()
    assert len({tuple(order) for order in epochs}) == 3


def test_a_sample_is_the_same_distinct_examples_every_time():
    samples = sample_dataset(DATA, 4), sample_dataset(DATA, 4)
    pairs, repeated_pairs = (set(zip(sample.x, sample.y, strict=True)) for sample in samples)
    assert len(pairs) == 4
    assert pairs == repeated_pairs < set(zip(DATA.x, DATA.y, strict=True))
    assert sample_dataset(DATA, 6) is DATA


def test_short_run_is_a_prefix_of_a_longer_one():
    assert shuffle_row_indices(50, 7, seed=1).tolist() == shuffle_row_indices(50, 120, seed=1)[:7].tolist()


def test_full_batch_matches_batch_descent():
    path = descend_in_batches(DATA, 0.02, (1, -1), shuffle_row_indices(6, 60, seed=0).reshape(10, 6))
    assert path == pytest.approx(descend(DATA, 0.02, (1, -1)).theta(range(11)))


@pytest.mark.parametrize("batch_size", [1, 2, 3])
def test_steps_follow_the_sums_over_each_batch(batch_size):
    batches, theta = shuffle_row_indices(6, 24, seed=4).reshape(-1, batch_size), np.zeros(2)
    for rows in batches:
        error = theta[0] + theta[1] * DATA.x[rows] - DATA.y[rows]
        theta = theta - 0.01 * np.array([error.mean(), (error * DATA.x[rows]).mean()])
    assert descend_in_batches(DATA, 0.01, (0, 0), batches)[-1] == pytest.approx(theta)


def test_overflow_is_never_nan():
    assert np.isinf(descend_in_batches(DATA, 9, (0, 0), shuffle_row_indices(6, 900, seed=0)[:, None])[-1]).all()
