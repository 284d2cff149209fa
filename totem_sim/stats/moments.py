"""Ratios of sums over independent units (games, or pairs of games), and their intervals.

Whatever is counted within one unit may be correlated. Intervals come from the delta method.
"""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile, t_quantile
from totem_sim.stats.rates import wilson

UNITS = "units"  # the count that is 1 in every unit
Ratio = tuple[str, str]  # the names of a numerator and a denominator
Groups = Sequence[Sequence[Ratio]]  # the shares within each group add up to 1


@dataclass(frozen=True)
class Moments:
    """The sums of the products of some counts. They are exact, so their order never matters."""

    names: tuple[str, ...]
    products: Any  # 64 bits hold those of 500 billion games of the greatest length

    @classmethod
    def of(cls, counts: Mapping[str, Any]) -> "Moments":
        columns = list(counts.values())
        matrix = np.array([np.ones(len(columns[0])), *columns], np.int64)
        return cls((UNITS, *map(sys.intern, counts)), matrix @ matrix.T)  # a study has thousands

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.names, self.products + other.products)

    @property
    def games(self) -> int:
        return self.total(UNITS)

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
        # Whole numbers are as exact as fractions, and far quicker.
        unit = math.lcm(*(slope.denominator for slope in slopes.values()))
        whole = {name: x.numerator * unit // x.denominator for name, x in slopes.items()}
        pairs = (x * y * self.total(a, b) for a, x in whole.items() for b, y in whole.items())
        return sum(pairs) / unit**2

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

    def rate(self, ratio: Ratio, alpha: float = ALPHA) -> Estimate:
        """A ratio between 0 and 1: Wilson's interval for as many trials as the units are worth."""
        if not self.total(ratio[1]):
            return Estimate()
        rate, variance = self.value(ratio), self.variance({ratio: 1})
        at_least = min(self.total(UNITS), self.total(ratio[1]))
        worth = rate * (1 - rate) / variance if variance else at_least
        return wilson(rate * worth, worth, alpha)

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

    def gap_difference(self, a: Groups, b: Groups, tests: float = 1) -> Estimate:
        """The largest distance of a share from an equal one in a's groups, minus that in b's.

        Each is the largest of some signed distances. Which one is not known, so each end of the
        interval is the safest over all their pairs, allowing for that choice.
        """
        ours, theirs = _signed_distances(a), _signed_distances(b)
        ratios, signs, equal_shares = zip(*ours, *theirs, strict=True)
        n = min(self.total(UNITS), *(self.total(bottom) for _, bottom in ratios))
        if n < 2:
            return Estimate()
        shares, covariance = self._covariance(ratios)
        distances = np.array(signs) * (shares - equal_shares)
        covariance *= np.outer(signs, signs)
        split, own = len(ours), covariance.diagonal()
        differences = distances[:split, None] - distances[split:]
        variances = own[:split, None] + own[split:] - 2 * covariance[:split, split:]
        # As in `estimate`, one more unit keeps a sample without spread from looking exact.
        errors = np.sqrt(np.maximum(variances, 0) * n / (n - 1) + 1 / n**2)
        choices = tests * max(split, len(theirs))
        widening = normal_quantile(ALPHA / choices) / normal_quantile(ALPHA)
        arms = t_quantile(ALPHA, n - 1) * widening * errors
        return Estimate(
            float(differences.min(axis=1).max()),
            float((differences - arms).max(axis=0).min()),
            float((differences + arms).min(axis=1).max()),
        )

    def _covariance(self, ratios: Sequence[Ratio]) -> tuple[Any, Any]:
        """Some ratios' values, and the covariance of their errors."""
        tops, bottoms = np.array([list(map(self.names.index, ratio)) for ratio in ratios]).T
        products = self.products.astype(np.float64)
        totals = products[0, bottoms]
        values = products[0, tops] / totals
        mixed = products[np.ix_(tops, bottoms)] * values
        residuals = products[np.ix_(tops, tops)] - mixed - mixed.T
        residuals += products[np.ix_(bottoms, bottoms)] * np.outer(values, values)
        return values, residuals / np.outer(totals, totals)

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


def _signed_distances(groups: Groups) -> list[tuple[Ratio, int, float]]:
    """Each share, a side of an equal share, and that share. One of two is the other's mirror."""
    return [
        (share, side, 1 / len(shares))
        for shares in groups
        for share in shares
        for side in ((1, -1) if len(shares) > 2 else (1,))
    ]
