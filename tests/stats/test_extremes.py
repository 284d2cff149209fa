import numpy as np
import pytest

from totem_sim.stats.extremes import Rates


def rates_of(wins, trials):
    results = np.vstack([wins & trials, trials]).astype(np.int64)
    return Rates.of(results @ results.T)


def test_the_covariance_is_that_of_repeated_samples():
    random = np.random.default_rng(1)

    def sample():
        shared, trials = random.random(400), random.random((2, 400)) < [[0.9], [0.5]]
        return rates_of(shared < np.array([[0.3], [0.6]]), trials)

    samples = [sample() for _ in range(2000)]
    seen = np.cov(np.array([rates.values for rates in samples]).T)
    assert np.mean([rates.covariance for rates in samples], axis=0) == pytest.approx(seen, rel=0.15)


@pytest.mark.parametrize("units", [25, 1000])
@pytest.mark.parametrize(
    "truth", [[0.5] * 20, [0.3, 0.6], [0.4, *[0.5] * 18, 0.6], [0.05] * 5 + [0.2] * 5]
)
def test_the_intervals_hold_the_truth_with_ties_or_without(truth, units):
    random, truth, held = np.random.default_rng(1), np.array(truth), np.zeros(3)
    for _ in range(400):
        wins = random.random((len(truth), units)) < truth[:, None]
        rates = rates_of(wins, np.ones_like(wins))
        found = (rates.spread(), rates.above_mean(), (-rates).above_mean())
        right = (np.ptp(truth), truth.max() - truth.mean(), truth.mean() - truth.min())
        held += [e.low <= x <= e.high for e, x in zip(found, right, strict=True)]
    assert held.min() >= 0.93 * 400
