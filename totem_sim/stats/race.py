"""Each runner's level, from races in which only the winner's time is seen, or only the winner.

A runner's time is log-normal, with a mean and a spread that follow its level along a known curve,
and is independent of the others' times.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile
from totem_sim.stats.extremes import Floats, Integers

NOBODY = -1
_LOWEST = -0.2  # curves go on below 0, so that a bias can be measured at 0 too
_PULL = 1 / 0.3**2  # towards a level that is given: it decides only what the races cannot
_STEP = 0.01  # of a numerical derivative
_NODES = np.linspace(-6, 6, 31)  # the winner's time, in standard deviations, where it is not seen
_FEW_WINS = 1.1  # see `interval`

Time = tuple[float, float]  # the mean and the standard deviation of its logarithm


def time_of_one(lengths: Integers, races: int, runners: int) -> Time:
    """From a histogram of the times of races between equals. The others had not yet ended."""
    from scipy.special import ndtri

    times = np.flatnonzero(lengths)
    running = 1 - (np.cumsum(lengths)[times] - lengths[times] / 2) / races
    scores = ndtri(1 - running ** (1 / runners))
    if len(times) < 2:
        return float(np.log(times[0])), 0.01
    spread, mean = np.polyfit(scores, np.log(times), 1, w=np.sqrt(lengths[times]))
    return float(mean), max(float(spread), 0.01)


class TimeCurves:
    """A runner's time at any level, under each of several conditions."""

    def __init__(self, times: Mapping[float, Sequence[Time]]) -> None:
        """By level, from 0 up, a time for each condition."""
        from scipy.interpolate import PchipInterpolator

        levels, known = list(times), np.array(list(times.values()))
        below = known[0].copy()
        below[:, 0] += (known[1, :, 0] - known[0, :, 0]) * _LOWEST / levels[1]
        self.top = levels[-1]
        self.at: Any = PchipInterpolator([_LOWEST, *levels], [below, *known])

    def lead(self, condition: int, first: float, second: float) -> float:
        """The normal score of the chance that a runner at one level beats one at another."""
        (mean, spread), (rival_mean, rival_spread) = self.at([first, second])[:, condition]
        return float((rival_mean - mean) / math.hypot(spread, rival_spread))


@dataclass(frozen=True)
class Races:
    """A row for each result, with the winner in the first lane."""

    runners: Integers  # by row and lane, or NOBODY
    conditions: Integers  # likewise
    times: Floats  # the winner's, or 0 where it was not seen
    weights: Floats  # how often the result came up

    def log_chances(self, lanes: Floats) -> Floats:
        """Of each result, but for a constant, given a `Time` for each row and lane."""
        from scipy.special import log_ndtr, logsumexp

        means = np.where(self.runners == NOBODY, np.inf, lanes[..., 0])
        spreads, seen = lanes[..., 1], self.times > 0
        chances = np.empty(len(seen))
        scores = (np.log(self.times[seen, None]) - means[seen]) / spreads[seen]
        behind = log_ndtr(-scores[:, 1:]).sum(axis=1)
        chances[seen] = behind - scores[:, 0] ** 2 / 2 - np.log(spreads[seen, 0])
        means, spreads = means[~seen, :, None], spreads[~seen, :, None]
        times = means[:, :1] + spreads[:, :1] * _NODES
        behind = log_ndtr((means[:, 1:] - times) / spreads[:, 1:]).sum(axis=1)
        chances[~seen] = logsumexp(behind - _NODES**2 / 2, axis=1)
        return chances * self.weights


@dataclass(frozen=True)
class Fit:
    """Levels for the runners of some races."""

    races: Races
    curves: TimeCurves
    levels: Floats

    @classmethod
    def of(cls, races: Races, curves: TimeCurves, usual: Floats) -> "Fit":
        """The likeliest levels, each drawn weakly towards its `usual` one."""
        from scipy.optimize import minimize

        def cost(levels: Floats) -> tuple[float, Floats]:
            fit, away = cls(races, curves, levels), levels - usual
            total = float(fit._moved({}).sum() - _PULL * away @ away / 2)
            return -total, _PULL * away - fit._slopes()

        limits = [(_LOWEST, curves.top)] * len(usual)
        start = np.minimum(usual, curves.top)
        return cls(races, curves, minimize(cost, start, jac=True, bounds=limits).x)

    def covariance(self) -> tuple[Floats, Floats]:
        """Of the levels; and the share of each one's information that the others' doubt leaves."""
        size, lanes = len(self.levels), self.races.runners.T
        information, here = np.zeros((size + 1, size + 1)), self._moved({})
        up, down = ([self._moved({n: step}) for n in range(len(lanes))] for step in (_STEP, -_STEP))
        for lane, runners in enumerate(lanes):
            np.add.at(information, (runners, runners), 2 * here - up[lane] - down[lane])
        for a, b in itertools.combinations(range(len(lanes)), 2):
            both = self._moved({a: _STEP, b: _STEP}) + self._moved({a: -_STEP, b: -_STEP})
            bend = (up[a] + up[b] + down[a] + down[b] - both) / 2 - here
            np.add.at(information, (lanes[a], lanes[b]), bend)
            np.add.at(information, (lanes[b], lanes[a]), bend)
        sizes, axes = np.linalg.eigh(information[:size, :size] / _STEP**2)  # the last is NOBODY's
        sizes = np.maximum(sizes, 0)
        covariance = (axes / (sizes + _PULL)) @ axes.T
        alone, together = axes**2 @ sizes, 1 / covariance.diagonal() - _PULL
        return covariance, np.clip((together + 1e-6) / (alone + 1e-6), 0, 1)

    def profiles(self) -> Any:
        """A function from a level to each runner's log-likelihood there, if the others stay."""
        from scipy.interpolate import CubicSpline

        grid, here = np.linspace(_LOWEST, self.curves.top, 41), self._moved({})
        rows = []
        for level in grid:
            lanes = range(self.races.runners.shape[1])
            changes = [self._moved({lane: level - self.levels}) - here for lane in lanes]
            rows.append(self._by_runner(changes))
        return CubicSpline(grid, rows)

    def at(self, levels: Floats) -> "Fit":
        return replace(self, levels=levels)

    def _moved(self, steps: Mapping[int, float | Floats]) -> Floats:
        """Each result's log-chance, with the levels in some lanes moved."""
        runners, conditions = self.races.runners, self.races.conditions
        lanes = [
            self.curves.at(self.levels + steps.get(lane, 0))[runners[:, lane], conditions[:, lane]]
            for lane in range(runners.shape[1])
        ]
        return self.races.log_chances(np.stack(lanes, axis=1))

    def _slopes(self) -> Floats:
        step, here = 1e-6, self._moved({})
        lanes = range(self.races.runners.shape[1])
        return self._by_runner([self._moved({lane: step}) - here for lane in lanes]) / step

    def _by_runner(self, by_lane: Sequence[Floats]) -> Floats:
        totals = np.zeros(len(self.levels) + 1)
        np.add.at(totals, self.races.runners.T, by_lane)
        return totals[:-1]


def interval(value: float, levels: Floats, log_likelihood: Floats, wins: int) -> Estimate:
    """The levels that a likelihood-ratio test allows.

    For a runner with few wins that test is too quick to rule out low levels, as wins are whole
    numbers. So on that side it allows more: with no win, as much as the exact test does.
    """
    drop = log_likelihood.max() - log_likelihood
    usual = normal_quantile(ALPHA) ** 2 / 2
    low = levels[drop <= usual + _FEW_WINS / math.sqrt(1 + wins)][0]
    high = levels[drop <= usual][-1]
    return Estimate(value, min(float(low), value), max(float(high), value))
