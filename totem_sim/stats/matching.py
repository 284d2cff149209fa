"""The level of a setting at which simulated lengths match observed ones, and whether they do.

Lengths are histograms, in groups that share the level. They are compared by their logarithms,
which are close to normal, each measured in its own group's simulated standard deviations.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile, t_quantile
from totem_sim.stats.extremes import Floats, Integers

_STEPS = 1000  # between the lowest level and the highest
_WIDEST = 3  # times the simulation's own allowance; two wild lengths must not allow everything


@dataclass(frozen=True)
class Logs:
    """The moments of some lengths' logarithms."""

    size: int
    mean: float
    variance: float  # about that mean, over `size`
    kurtosis: float  # 0 for normal ones

    @classmethod
    def of(cls, histogram: Integers) -> "Logs":
        lengths = np.flatnonzero(histogram)
        logs, weights = np.log(lengths), histogram[lengths]
        mean = float(np.average(logs, weights=weights))
        second, fourth = (float(np.average((logs - mean) ** n, weights=weights)) for n in (2, 4))
        second = max(second, 1e-12)  # lengths may all be the same
        return cls(int(weights.sum()), mean, second, fourth / second**2 - 3)


Groups = Sequence[Logs]


def excess(seen: Groups, simulated: Groups) -> float:
    """How much longer the seen are, in units of the most that chance would explain."""
    size = sum(group.size for group in seen)
    shifts = _shifts(seen, simulated)
    shift = sum(group.size * s for group, s in zip(seen, shifts, strict=True)) / size
    reach = normal_quantile(ALPHA)
    if size > 1:  # real lengths may vary more than simulated ones
        between = sum(group.size * (s - shift) ** 2 for group, s in zip(seen, shifts, strict=True))
        variance = (_within(seen, simulated) + between) / (size - 1)
        students = t_quantile(ALPHA, size - 1) * math.sqrt(variance)
        reach = min(max(reach, students), _WIDEST * reach)
    return shift / (reach * math.sqrt(1 / size + 1 / min(group.size for group in simulated)))


def matching_level(seen: Groups, simulated: Mapping[float, Groups]) -> Estimate:
    """The level that matches best, and all that chance allows; nothing if it allows none."""
    from scipy.interpolate import PchipInterpolator

    played = list(simulated)
    levels = np.linspace(played[0], played[-1], _STEPS + 1)
    moments: Floats = np.array([[(g.mean, g.variance) for g in row] for row in simulated.values()])
    curves = PchipInterpolator(played, moments)(levels) if played[1:] else moments
    size = min(group.size for row in simulated.values() for group in row)
    distances = np.abs([excess(seen, [Logs(size, m, v, 0) for m, v in row]) for row in curves])
    allowed = levels[np.flatnonzero(distances <= 1)]
    if not len(allowed):
        return Estimate()
    return Estimate(float(levels[distances.argmin()]), float(allowed[0]), float(allowed[-1]))


def spread_ratio(seen: Groups, simulated: Groups, alpha: float = ALPHA) -> Estimate:
    """The seen standard deviation within groups, as a multiple of the simulated one."""
    from scipy.special import chdtri

    size, free = sum(group.size for group in seen), sum(group.size - 1 for group in seen)
    if not free:
        return Estimate()
    ratio = math.sqrt(_within(seen, simulated) / free)
    # Heavy tails, and the simulation's own noise, each make the lengths worth fewer degrees.
    kurtosis = sum(a.size * b.kurtosis for a, b in zip(seen, simulated, strict=True)) / size
    noise = (2 + kurtosis) / min(group.size for group in simulated)
    degrees = 2 / (2 / free + max(kurtosis, 0) / size + max(noise, 0))
    ends = (ratio * math.sqrt(degrees / chdtri(degrees, p)) for p in (alpha / 2, 1 - alpha / 2))
    return Estimate(ratio, *ends)


def chance_of_disagreement(seen: Groups, simulated: Groups) -> float:
    """How often groups that share one level would lie at least so far apart."""
    from scipy.special import chdtrc

    weights = [1 / (1 / a.size + 1 / b.size) for a, b in zip(seen, simulated, strict=True)]
    shifts = np.array(_shifts(seen, simulated))
    between = float((shifts - np.average(shifts, weights=weights)) ** 2 @ weights)
    wider = max(spread_ratio(seen, simulated).value or 1, 1)
    return float(chdtrc(len(seen) - 1, between / wider**2))


def _shifts(seen: Groups, simulated: Groups) -> list[float]:
    return [(a.mean - b.mean) / math.sqrt(b.variance) for a, b in zip(seen, simulated, strict=True)]


def _within(seen: Groups, simulated: Groups) -> float:
    return sum(a.size * a.variance / b.variance for a, b in zip(seen, simulated, strict=True))
