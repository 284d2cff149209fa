"""A figure with its interval."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. All three are None where nothing can be estimated."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def to_dict(self) -> dict[str, float | None]:
        return {"value": self.value, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class Explained(Estimate):
    """A figure that was not measured, with the reason: it is exact, or it does not apply."""

    reason: str = ""


def exactly(value: float, reason: str) -> Explained:
    return Explained(value, value, value, reason)


def not_applicable(reason: str) -> Explained:
    return Explained(reason=reason)


def reason_of(estimate: Estimate) -> str:
    return estimate.reason if isinstance(estimate, Explained) else ""


def bounds(estimate: Estimate) -> tuple[float, float, float] | None:
    """The value, low and high, if there are all three."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    return estimate.value, estimate.low, estimate.high


def scaled(estimate: Estimate, factor: float, shift: float = 0) -> Estimate:
    low, high = (estimate.low, estimate.high) if factor >= 0 else (estimate.high, estimate.low)
    value, low, high = (
        None if x is None else x * factor + shift for x in (estimate.value, low, high)
    )
    reason = reason_of(estimate)
    return Explained(value, low, high, reason) if reason else Estimate(value, low, high)


def largest(estimates: Iterable[Estimate]) -> Estimate:
    """The largest of several figures, from intervals that hold for all of them at once."""
    ends = list(map(bounds, estimates))
    return Estimate(*map(max, zip(*filter(None, ends), strict=True))) if all(ends) else Estimate()


def half_width(estimate: Estimate) -> float:
    """The longer arm of the interval; infinite if there is none."""
    known = bounds(estimate)
    return max(known[2] - known[0], known[0] - known[1]) if known else float("inf")


def sign(estimate: Estimate, around: float = 0) -> int:
    """1 if the whole interval lies above `around`, -1 if below, else 0."""
    known = bounds(estimate)
    return (known[1] > around) - (known[2] < around) if known else 0


@lru_cache
def normal_quantile(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


def simultaneous(estimate: Estimate, tests: float) -> Estimate:
    """The estimate with an interval that holds for so many like it at once."""
    if tests == 1 or reason_of(estimate) or not (known := bounds(estimate)):
        return estimate
    factor = normal_quantile(ALPHA / tests) / normal_quantile(ALPHA)
    return Estimate(*(known[0] + (end - known[0]) * factor for end in known))


def t_quantile(alpha: float, degrees: int) -> float:
    if degrees < 200:
        from scipy.special import stdtrit

        return float(stdtrit(degrees, 1 - alpha / 2))
    # Fisher's series is exact to five digits from here on, and spares a quick run scipy's import.
    z = normal_quantile(alpha)
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
