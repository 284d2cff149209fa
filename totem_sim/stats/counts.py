"""The mean and the quantiles of a whole number, from how often each value came up."""

import math
from typing import Any

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile, t_quantile


def added(a: Any, b: Any) -> Any:
    """The sum of two histograms of any lengths."""
    total = np.zeros(max(len(a), len(b)), np.int64)
    total[: len(a)] += a
    total[: len(b)] += b
    return total


def mean_and_sd(histogram: Any, alpha: float = ALPHA) -> tuple[Estimate, float | None]:
    """One observation gives a value without an interval."""
    seen = [(int(value), int(histogram[value])) for value in np.flatnonzero(histogram)]
    n, total, squares = (sum(count * value**power for value, count in seen) for power in range(3))
    if n < 2:
        return Estimate(float(total) if n else None), None
    sd = math.sqrt((n * squares - total * total) / (n * (n - 1)))
    arm = t_quantile(alpha, n - 1) * sd / math.sqrt(n)
    return Estimate(total / n, max(total / n - arm, 0.0), total / n + arm), sd


def quantile(histogram: Any, percent: int, alpha: float = ALPHA) -> Estimate:
    """The least value with `percent` of the observations at or below it.

    The interval is a pair of order statistics; an end that the sample cannot give is None.
    """
    below = np.cumsum(histogram)
    n, share = int(histogram.sum()), percent / 100

    def at(rank: int) -> int | None:
        return int(np.searchsorted(below, rank)) if 1 <= rank <= n else None

    arm = normal_quantile(alpha) * math.sqrt(n * share * (1 - share))
    low, high = math.floor(n * share - arm), math.ceil(n * share + arm) + 1
    return Estimate(at(-(-n * percent // 100)), at(low), at(high))
