"""How far the truths behind several estimates differ, once their noise is taken out."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass

from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile

_LEAST_VARIANCE = 1e-12  # an exact figure has none


@dataclass(frozen=True)
class Scatter:
    """Independent estimates, drawn towards their mean by as much as noise has spread them."""

    lowest: float
    median: float
    highest: float
    deviation: Estimate  # the truths' standard deviation; it takes two estimates
    noise: float  # half the width of a typical estimate's interval

    @classmethod
    def of(cls, estimates: Iterable[Estimate]) -> "Scatter | None":
        known = [ends for ends in map(bounds, estimates) if ends]
        if not known:
            return None
        values, arms = [v for v, _, _ in known], [(high - low) / 2 for _, low, high in known]
        variances = [max((arm / normal_quantile(ALPHA)) ** 2, _LEAST_VARIANCE) for arm in arms]
        deviation = _deviation(values, variances) if len(known) > 1 else Estimate()
        # Where noise alone could have made the differences, none is reported.
        true = (deviation.value or 0) ** 2 if deviation.low else 0
        mean = _mean(values, [variance + true for variance in variances])
        drawn = [
            mean + (value - mean) * math.sqrt(true / (true + variance))
            for value, variance in zip(values, variances, strict=True)
        ]
        middle, noise = statistics.median(drawn), statistics.median(arms)
        return cls(min(drawn), middle, max(drawn), deviation, noise)


def _mean(values: list[float], variances: list[float]) -> float:
    return statistics.fmean(values, [1 / variance for variance in variances])


def _deviation(values: list[float], variances: list[float]) -> Estimate:
    """Paule and Mandel's estimate, with the interval that inverts Cochran's Q."""
    from scipy.optimize import brentq
    from scipy.special import chdtri

    def surplus(deviation: float, expected: float) -> float:
        totals = [variance + deviation**2 for variance in variances]
        mean = _mean(values, totals)
        return sum((x - mean) ** 2 / v for x, v in zip(values, totals, strict=True)) - expected

    def solved(expected: float) -> float:
        if surplus(0, expected) <= 0:
            return 0.0
        most = (max(values) - min(values)) * math.sqrt(len(values) / expected)
        return float(brentq(surplus, 0, most, args=(expected,)))

    free = len(values) - 1
    ends = (float(chdtri(free, chance)) for chance in (ALPHA / 2, 1 - ALPHA / 2))
    return Estimate(solved(free), *map(solved, ends))
