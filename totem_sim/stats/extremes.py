"""The highest and the lowest of many noisy rates, and how far they truly stand out.

The highest of many looks higher than it is, so a low end allows for every rate that could have
come out on top. A high end needs no such allowance: the truly highest is among those looked at.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_CONTENDS = 2.5  # a rate within so many standard errors of the highest may be the highest


@dataclass(frozen=True)
class Rates:
    """Rates whose trials may be shared, and so the covariance of their errors."""

    values: Floats
    covariance: Floats

    @classmethod
    def of(cls, products: Integers) -> "Rates":
        """From the sums, over independent units, of the products of [*wins, *trials].

        Each is 0 or 1 in a unit, and every rate needs a trial.
        """
        wins, trials = np.split(products.diagonal(), 2)
        values = wins / trials
        (won, mixed), (_, tried) = (np.hsplit(half, 2) for half in np.vsplit(products, 2))
        expected = mixed * values
        residuals = won - expected - expected.T + tried * np.outer(values, values)
        # Two more surprises for each rate keep a short run of wins from looking certain.
        return cls(values, (residuals + 2 * np.eye(len(values))) / np.outer(trials, trials))

    def __neg__(self) -> "Rates":
        return Rates(-self.values, self.covariance)

    def contenders(self) -> list[int]:
        """Those that may be the highest, the most promising first."""
        top = int(self.values.argmax())
        reach = self.values + _CONTENDS * self._errors_between()[top]
        # Rounded, so that equals keep their order on any CPU.
        promise = np.round(self.values + np.sqrt(self.covariance.diagonal()), 9)
        order = np.argsort(-promise, kind="stable")
        return [int(index) for index in order if reach[index] >= self.values[top]]

    def spread(self) -> Estimate:
        """The highest minus the lowest."""
        pairs = len(self.contenders()) * len((-self).contenders())
        return _largest(self.values[:, None] - self.values, self._errors_between(), pairs)

    def above_mean(self) -> Estimate:
        """The highest minus the mean of them all."""
        with_mean = self.covariance.mean(axis=1)
        errors = np.sqrt(self.covariance.diagonal() - 2 * with_mean + with_mean.mean())
        return _largest(self.values - self.values.mean(), errors, len(self.contenders()))

    def _errors_between(self) -> Floats:
        own = self.covariance.diagonal()
        return np.asarray(np.sqrt(np.maximum(own[:, None] + own - 2 * self.covariance, 0)))


def _largest(differences: Floats, errors: Floats, contenders: int) -> Estimate:
    low = (differences - normal_quantile(ALPHA / contenders) * errors).max()
    high = (differences + normal_quantile(ALPHA) * errors).max()
    value = max(float(differences.max()), 0.0)
    return Estimate(value, max(float(low), 0.0), min(float(high), 1.0))
