"""Intervals for rates, and for what is made of several."""

import math
from collections.abc import Sequence

from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile, simultaneous


def wilson(wins: float, trials: float, alpha: float = ALPHA) -> Estimate:
    if not trials:
        return Estimate()
    rate, z = wins / trials, normal_quantile(alpha)
    centre = (wins + z * z / 2) / (trials + z * z)
    arm = z * math.sqrt(trials * rate * (1 - rate) + z * z / 4) / (trials + z * z)
    return Estimate(rate, centre - arm if wins else 0.0, centre + arm if wins < trials else 1.0)


def difference(a: Estimate, b: Estimate, *, tests: float = 1) -> Estimate:
    """a minus b, from separate games (Newcombe's method), for `tests` like it at once."""
    first, second = bounds(a), bounds(b)
    if not first or not second:
        return Estimate()
    value = first[0] - second[0]
    down = math.hypot(first[0] - first[1], second[2] - second[0])
    up = math.hypot(first[2] - first[0], second[0] - second[1])
    return simultaneous(Estimate(value, value - down, value + up), tests)


def free_rates(count: int) -> int:
    """How many of `count` rates that add up to 1 need an interval: two are each other's mirror."""
    return count if count > 2 else 1


def gap(wins: Sequence[int], alpha: float = ALPHA) -> Estimate:
    """The largest distance of a share from an equal one, from intervals that all hold at once."""
    equal = 1 / len(wins)
    shares = [bounds(wilson(count, sum(wins), alpha / free_rates(len(wins)))) for count in wins]
    known = [share for share in shares if share]
    if not known:
        return Estimate()
    return Estimate(
        max(abs(value - equal) for value, _, _ in known),
        max(max(low - equal, equal - high, 0.0) for _, low, high in known),
        max(max(high - equal, equal - low) for _, low, high in known),
    )


def variance_share(wins: Sequence[int], trials: Sequence[int]) -> Estimate:
    """The part of the variance of a yes-or-no outcome that its group explains."""
    from scipy.special import chndtr, chndtrinc

    groups = [(w, n) for w, n in zip(wins, trials, strict=True) if n]
    total, degrees = sum(trials), len(groups) - 1
    if degrees < 1 or sum(wins) in (0, total):
        return Estimate()
    rate = sum(wins) / total
    chi_square = math.fsum((w - n * rate) ** 2 / n for w, n in groups) / (rate * (1 - rate))

    def limit(chance_below: float) -> float:
        if chndtr(chi_square, degrees, 0) <= chance_below:
            return 0.0
        return min(float(chndtrinc(chi_square, degrees, chance_below)) / total, 1.0)

    return Estimate(max(chi_square - degrees, 0) / total, limit(1 - ALPHA / 2), limit(ALPHA / 2))
