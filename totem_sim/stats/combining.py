"""Estimates that are made of several others."""

import math
from collections.abc import Iterable

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile
from totem_sim.stats.extremes import Rates


def summed(estimates: Iterable[Estimate]) -> Estimate:
    """The sum of estimates from separate games."""
    parts = list(map(bounds, estimates))
    known = [part for part in parts if part]
    if len(known) < len(parts):
        return Estimate()
    total = math.fsum(value for value, _, _ in known)
    down = math.hypot(*(value - low for value, low, _ in known))
    up = math.hypot(*(high - value for value, _, high in known))
    return Estimate(total, total - down, total + up)


def below_highest(rates: Rates) -> list[Estimate]:
    """How far each rate is below the truly highest, whichever of the contenders that is."""
    own = rates.covariance.diagonal()
    errors = np.sqrt(np.maximum(own[:, None] + own - 2 * rates.covariance, 0))
    arms = errors * normal_quantile(ALPHA / max(len(rates.contenders()) - 1, 1))
    leads = rates.values - rates.values[:, None]  # a rate's lead over itself keeps each end from 0
    ends = (np.minimum((leads + side * arms).max(axis=1), 1).tolist() for side in (0, -1, 1))
    return [Estimate(*triple) for triple in zip(*ends, strict=True)]
