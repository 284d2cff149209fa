"""Ratios of sums over independent units (games, or pairs of games), and their intervals.

Whatever is counted within one unit may be correlated. Intervals come from the delta method.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile, t_quantile, widened
from totem_sim.stats.rates import wilson

UNITS = "units"  # the count that is 1 in every unit
Ratio = tuple[str, str]  # the names of a numerator and a denominator


@dataclass(frozen=True)
class Moments:
    """The sums of the products of some counts. They are exact, so their order never matters."""

    names: tuple[str, ...]
    products: Any

    @classmethod
    def of(cls, counts: Mapping[str, Any]) -> "Moments":
        columns = list(counts.values())
        matrix = np.array([np.ones(len(columns[0])), *columns], np.int64)
        return cls((UNITS, *counts), (matrix @ matrix.T).astype(object))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.names, self.products + other.products)

    def total(self, name: str, times: str = UNITS) -> int:
        return int(self.products[self.names.index(name), self.names.index(times)])

    def value(self, ratio: Ratio) -> float:
        return self.total(ratio[0]) / self.total(ratio[1])

    def variance(self, terms: Mapping[Ratio, float]) -> float:
        """The variance of a weighted sum of ratios."""
        slopes: dict[str, Fraction] = {}
        for (top, bottom), weight in terms.items():
            slope = Fraction(weight) / self.total(bottom)
            slopes[top] = slopes.get(top, 0) + slope
            slopes[bottom] = slopes.get(bottom, 0) - slope * self.total(top) / self.total(bottom)
        return float(
            sum(x * y * self.total(a, b) for a, x in slopes.items() for b, y in slopes.items())
        )

    def estimate(self, terms: Mapping[Ratio, float], constant: float = 0) -> Estimate:
        """A weighted sum of ratios, plus a constant."""
        n = min(self.total(UNITS), *(self.total(bottom) for _, bottom in terms))
        if not n:
            return Estimate()
        value = constant + math.fsum(weight * self.value(ratio) for ratio, weight in terms.items())
        if n < 2:
            return Estimate(value)
        # One more unit, off by a single count, keeps a sample without spread from looking exact.
        doubt = max(abs(weight) / self.total(bottom) for (_, bottom), weight in terms.items())
        arm = t_quantile(ALPHA, n - 1) * math.sqrt(self.variance(terms) * n / (n - 1) + doubt**2)
        return Estimate(value, value - arm, value + arm)

    def rate(self, ratio: Ratio) -> Estimate:
        """A ratio between 0 and 1: Wilson's interval for as many trials as the units are worth."""
        if not self.total(ratio[1]):
            return Estimate()
        rate, variance = self.value(ratio), self.variance({ratio: 1})
        at_least = min(self.total(UNITS), self.total(ratio[1]))
        worth = rate * (1 - rate) / variance if variance else at_least
        return wilson(rate * worth, worth)

    def paired_difference(self, a: Ratio, b: Ratio, alpha: float, spread: float | None) -> Estimate:
        """a minus b. `spread` is the standard deviation of a mean's observations; None for rates.

        As Bonett and Price do for rates, the interval adds one pair that differs each way.
        """
        n = min(self.total(UNITS), self.total(a[1]), self.total(b[1]))
        if not n:
            return Estimate()
        value = self.value(a) - self.value(b)
        if spread is not None and n < 2:
            return Estimate(value)
        step = 1 if spread is None else max(spread, 1)
        centre = value * n / (n + 2)
        squares = self.variance({a: 1, b: -1}) * n * n + n * value**2 + 2 * step**2
        error = math.sqrt(max(squares - (n + 2) * centre**2, 0)) / (n + 2)
        if spread is None:
            arm = normal_quantile(alpha) * error
            return Estimate(
                value, max(min(centre - arm, value), -1), min(max(centre + arm, value), 1)
            )
        arm = t_quantile(alpha, n - 1) * error * (n + 2) / n
        return Estimate(value, value - arm, value + arm)

    def gap_difference(self, a: Sequence[Ratio], b: Sequence[Ratio], tests: int = 1) -> Estimate:
        """The largest distance of a's shares from an equal one, minus that of b's.

        Each is the largest of some signed distances. Which one is not known, so each end of the
        interval is the safest over all their pairs, allowing for that choice.
        """
        signed = [
            list(itertools.product(shares, (1, -1) if len(shares) > 2 else (1,)))
            for shares in (a, b)
        ]
        choices = tests * max(map(len, signed))
        grid = [
            bounds(widened(self.estimate({x: s, y: -t}, t / len(b) - s / len(a)), choices))
            for (x, s), (y, t) in itertools.product(*signed)
        ]
        if not all(grid):
            return Estimate()
        value, low, high = np.array(grid).T.reshape(3, len(signed[0]), -1)
        ends = value.min(axis=1).max(), low.max(axis=0).min(), high.min(axis=1).max()
        return Estimate(*map(float, ends))

    def spread(self, ratio: Ratio) -> float:
        """The standard deviation of a count that is 0 wherever its denominator is."""
        n, total = self.total(ratio[1]), self.total(ratio[0])
        squares = n * self.total(ratio[0], ratio[0]) - total * total
        return math.sqrt(max(squares, 0) / (n * (n - 1))) if n > 1 else 0

    def narrowing(self, a: Ratio, b: Ratio) -> float | None:
        """How many times wider the interval of a minus b would be without pairing."""
        if not self.total(a[1]) or not self.total(b[1]):
            return None
        paired = self.variance({a: 1, b: -1})
        apart = self.variance({a: 1}) + self.variance({b: 1})
        return math.sqrt(apart / paired) if paired else None

    def correlation(self, both: str, either: str, pairs: str) -> Estimate:
        """Between two like yes-or-no outcomes: `both` counts their product, `either` their sum."""
        if not 0 < self.total(either) < 2 * self.total(pairs):
            return Estimate()
        rate = self.value((either, pairs)) / 2
        variance = rate * (1 - rate)
        value = (self.value((both, pairs)) - rate**2) / variance
        slope = (-2 * rate - value * (1 - 2 * rate)) / variance / 2
        terms = {(both, pairs): 1 / variance, (either, pairs): slope}
        return self.estimate(terms, value - sum(w * self.value(r) for r, w in terms.items()))
