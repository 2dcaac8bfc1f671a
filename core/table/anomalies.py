"""Arithmetic tests for rows that are not examples: missing-value codes, summaries and a second table.

`points` is an (n, 2) array of x and y, with NaN for a missing value. A p-value is a conservative estimate of the
probability that ordinary data matches by coincidence, and is infinite if there is no match.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import inf

import numpy as np

from ..quadratic_cost import Array, Mask

type Prior = Callable[[int], float]
"""Maps a row index to the factor by which its label and position scale its p-value. 0 marks a certain summary."""
type Candidate = tuple[float, list[int]]
"""A p-value and the row indices of the summaries."""

ONLY_LABEL_PRIOR = 0.005
"""The prior of a labelled row among unlabelled ones. If it is the last row, it is a candidate without a match."""
_CODES = [(10**n - 1) / 10**k for n in range(2, 9) for k in range(min(n - 1, 3))] + [2**15 - 1, 2**15, 2**16 - 1]
"""The magnitudes of conventional missing-value codes: all nines, and the limits of 16-bit integers."""
_STATISTICS = np.sum, np.mean, np.median, np.min, np.max, np.size, np.std, partial(np.std, ddof=1)
_MAX_P_VALUE = 0.005
_MAX_SEARCH_ROW_COUNT = 5000


def find_sentinels(values: Array) -> Mask:
    """Mask the `_CODES`, and a repeated negative minimum, if they differ in sign or scale from the other values."""
    magnitudes = abs(values)
    is_known, is_minimum = np.isin(magnitudes, _CODES), values == np.fmin.reduce(values, initial=-1)
    is_code = is_known | is_minimum & (1 < is_minimum.sum() < len(values) - 8)
    others = values[~is_code & np.isfinite(values)]
    low, high = (others.min(), others.max()) if len(others) else (-inf, inf)
    is_far = is_known & (magnitudes > 2.5 * max(high, -low)) & (len(others) > 2)
    return np.asarray(is_far | is_code & (values < 0) & (is_known & (low >= 0) | (low > high / 5)))


def has_structural_break(points: Array, index: int) -> bool:
    """Chow test: whether separate lines before and after `index` at least halve the squared error, with p < 0.01."""
    pooled, first, second = (_remove_trend(part).var(0)[1] * len(part) for part in (points, *np.split(points, [index])))
    return bool(pooled > max(2, 100 ** (2 / (len(points) - 4))) * (first + second) + 1e-12 * points[:, 1].var())


def find_summaries(points: Array, get_prior: Prior = lambda _: 1) -> Candidate:
    """Return the most significant set of rows that summarize other rows. The list is empty if there is none."""
    candidates: list[Candidate] = [(_MAX_P_VALUE, [])]
    totals = np.nansum(points.T, 1)
    complete = np.isfinite(points).all(1)
    for i in (int(complete.argmax()), len(points) - 1 - int(complete[::-1].argmax())) if complete.sum() > 4 else ():
        exceeds_sum = (2 * points[i] > totals).all() and np.nanmin(points) >= 0  # As the total of an excerpt does.
        if (exceeds_sum and get_prior(i) < 1) or (i > 4 and get_prior(i) == ONLY_LABEL_PRIOR):
            candidates.append((_MAX_P_VALUE, [i]))
    for x, y in (totals / 2, totals / len(points)) if len(points) else ():  # Near the sum or the mean of the others.
        i = int(np.fmin(abs(points[:, 0] - x) + abs(points[:, 1] - y), inf).argmin())
        candidates.append((len(points) * _estimate_p_value(np.delete(points, i, 0), points[i], get_prior(i)), [i]))
    for step, test in product((1, -1), (_test_suffixes, _test_groups)):
        candidates += test(points[::step], range(len(points))[::step], get_prior)
    return min(candidates, key=lambda candidate: (candidate[0], -len(candidate[1])))


def _test_suffixes(points: Array, indices: range, get_prior: Prior) -> Iterator[Candidate]:
    """Test each suffix of up to 12 rows against the rows before it. In a long table, its position must stand out."""
    for start in range(max(len(points) - 12, 2), len(points)):
        if start < _MAX_SEARCH_ROW_COUNT or start == len(points) - 1 or get_prior(indices[start]) < 0.1:
            p_value = 1.0
            for i in range(start, len(points)):
                if not (prior := get_prior(indices[i])) and indices.step > 0:
                    p_value *= 1e-9
                elif not (points[start:i] == points[i]).all(1).any():  # A duplicate is no further evidence.
                    p_value *= _estimate_p_value(points[:start], points[i], prior, len(_STATISTICS))
                if p_value == inf:
                    break
            yield p_value, list(indices[start:])


def _test_groups(points: Array, indices: range, get_prior: Prior) -> Iterator[Candidate]:
    """Test the chain of rows that each equal the sum or the mean of the rows since the previous one."""
    start, p_value, summaries = 0, 1.0, list[int]()
    while p_value < 100 and len(summaries) < 1000 and len(window := points[start : start + 1000]) > 1:
        sums, counts = np.nancumsum(window, 0)[:-1], np.isfinite(window).cumsum(0)[:-1]
        errors = np.fmin(abs(window[1:] - sums), abs(window[1:] - sums / counts))
        matches = (errors <= 0.51 * _get_resolution(window[1:]) + 2e-3 * abs(window[1:])).all(1)
        # A row that occurs twice is an example, unless it repeats a group of one row.
        sizes = [int(n) for n in np.flatnonzero(matches)[:20] + 1 if (window == window[n]).all(1).sum() < 2 + (n == 1)]
        tests = [(_estimate_p_value(window[:n], window[n], get_prior(indices[start + n])), n) for n in sizes]
        link_p_value, size = min(tests, default=(inf, 0))
        summaries, start = [*summaries, indices[start + size]], start + size + 1
        p_value = max(p_value * link_p_value * (size + 1 if start < len(points) else 1), 1e-200)
        yield p_value, summaries


def _estimate_p_value(points: Array, row: Array, prior: float, statistic_count: int = 2) -> float:
    """Test whether `row` holds statistics of `points`, to its displayed precision. A sum may be off by 0.2%."""
    sample = points[:: 1 + len(points) // _MAX_SEARCH_ROW_COUNT]
    if len(sample := sample[np.isfinite(sample).all(1)]) < 2:
        return 1 if np.array_equal(points, [row]) else inf
    statistics = _STATISTICS[: statistic_count if len(points) < _MAX_SEARCH_ROW_COUNT else 2]
    columns = (column[np.isfinite(column)] for column in points.T)
    errors = abs(np.transpose([[statistic(column) for statistic in statistics] for column in columns]) - row)
    resolution = _get_resolution(row)
    matches = errors <= 0.51 * resolution + np.eye(len(errors), 1) * 2e-3 * abs(row)
    is_match, is_one_statistic = matches[:2].any(0), matches.all(1).any()
    if not (is_match.all() or matches[0].any() or is_one_statistic) or not np.isfinite(row).all():
        return inf

    # The density of the other rows around `row`, times the width of a match. y is measured from the trend in x.
    sample = np.vstack([sample, row])
    unit = _get_resolution(sample).min(0)
    granularity = unit * np.gcd.reduce((np.round(sample / unit) % 1e15).astype(int))
    width = np.max([resolution, granularity, 2 * errors.min(0)], 0)
    offsets = sample[:-1] - row
    p_values = (width / (width + 2 * abs(_remove_trend(offsets) if is_match.all() else offsets))).mean(0)
    p_values[abs(row) > abs(sample[:-1]).max(0)] /= len(points)
    # A value that continues an arithmetic sequence, or a doubling one, matches by construction.
    steps = np.diff(np.sort(sample, 0), axis=0)
    p_values[np.isclose(steps, steps[0]).all(0) | np.isclose(steps[1:], 2 * steps[:-1])[-3:].all(0)] = 1
    p_value = float(p_values.prod()) * (1 if is_one_statistic else 5)
    if is_match.all():
        return p_value * (prior or 0.01) if p_value < 0.25 else 1
    if is_one_statistic:  # An order statistic or a deviation is weak evidence.
        return max(p_value, 0.06)
    p_value = max(100 * p_values[matches[0]][0], 2e-3)  # So is a sum in only one column.
    return p_value * (prior or 0.01) if p_value < 0.25 else inf


def _get_resolution(values: Array) -> Array:
    """Return the unit of the last decimal of each value, from 1 to 1e-9."""
    return np.asarray(0.1 ** sum(np.round(values, decimals) != values for decimals in range(9)))


def _remove_trend(points: Array) -> Array:
    """Return `points` with the least-squares slope times x subtracted from y."""
    x, y = (points - points.mean(0)).T
    return np.asarray(points - points[:, :1] * [0, x @ y / (x @ x or 1)])
