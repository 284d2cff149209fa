import numpy as np
import pytest

from tests.helpers import holds
from totem_sim import Estimate
from totem_sim.stats.combining import below_highest, summed
from totem_sim.stats.extremes import Rates


def test_arms_add_in_squares():
    total = summed([Estimate(1, -2, 6), Estimate(2, -2, 14)])
    assert total == Estimate(3, -2, 16) and summed([Estimate(1, 0, 2), Estimate()]) == Estimate()


@pytest.mark.parametrize("truth", [[0.5] * 12, [0.5, 0.47, 0.47, 0.44, 0.3]])
def test_the_distance_below_the_best_holds_even_for_the_one_that_looks_best(truth):
    random, truth, held = np.random.default_rng(1), np.array(truth), []
    for _ in range(600):
        wins = random.random((len(truth), 400)) < truth[:, None]
        rows = np.vstack([wins, np.ones_like(wins)]).astype(np.int64)
        rates = Rates.of(rows @ rows.T)
        found, order = below_highest(rates), np.argsort(-rates.values)
        held.append([holds(found[n], truth.max() - truth[n]) for n in order])
    assert np.mean(held) > 0.95 and np.mean(held, axis=0)[0] > 0.95
