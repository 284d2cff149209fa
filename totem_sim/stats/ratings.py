"""Bradley–Terry ratings, with a bootstrap over blocks of whole deals."""

import math
from typing import Any

import numpy as np

from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile

POINTS = 400 / math.log(10)  # as in chess: 400 points are odds of ten to one
_RESAMPLES = 1000
_NEWTON_STEPS = 60


def bradley_terry(wins: Any, seed: int) -> list[Estimate]:
    """Ratings centred on 0, from wins[block, winner, loser]."""
    blocks, players, _ = wins.shape
    values = _fit(wins.sum(axis=0)[None])[0]
    if blocks < 2:
        return [Estimate(float(value)) for value in values]
    random = np.random.default_rng(seed)
    weights = random.multinomial(blocks, np.full(blocks, 1 / blocks), _RESAMPLES)
    resampled = _fit((weights @ wins.reshape(blocks, -1)).reshape(-1, players, players))
    lows, highs = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    # An unbeaten player may be any amount better, and is at least as good as Wilson's limit says.
    total = wins.sum(axis=0)
    doubted = _fit((total + (total == 0) * (total.T > 0) * normal_quantile(ALPHA) ** 2)[None])[0]
    estimates = []
    for n, (value, low, high) in enumerate(np.array([values, lows, highs]).T.tolist()):
        if not total[:, n].any():
            estimates.append(Estimate(value, min(low, float(doubted[n])), None))
        elif not total[n].any():
            estimates.append(Estimate(value, None, max(high, float(doubted[n]))))
        else:  # resamples that all agree say nothing of the spread
            estimates.append(Estimate(value, low, high) if high - low > 1e-6 else Estimate(value))
    return estimates


def _fit(wins: Any) -> Any:
    others = 1 - np.eye(wins.shape[1])
    wins = wins + others / 2  # half a win each way keeps an unbeaten player's rating finite
    games = wins + wins.transpose(0, 2, 1)
    ratings = np.zeros(wins.shape[:2])
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(ratings[:, None, :] - ratings[:, :, None]))
        information = games * expected * (1 - expected)
        curvature = information.sum(axis=2)[:, :, None] * (1 - others) - information
        surplus = (wins - games * expected).sum(axis=2)
        # Adding 1 throughout pins the mean, which the games leave free.
        step = np.linalg.solve(curvature + 1, surplus[:, :, None])[:, :, 0]
        ratings += step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        if np.abs(step).max() < 1e-12:
            break
    return (ratings - ratings.mean(axis=1, keepdims=True)) * POINTS
