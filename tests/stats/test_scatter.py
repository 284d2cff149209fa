import numpy as np
import pytest

from totem_sim.stats.estimate import Estimate, exactly
from totem_sim.stats.scatter import Scatter


def scatters(deviation, noise, samples=300):
    random = np.random.default_rng(1)
    for _ in range(samples):
        truths, errors = random.normal(5, deviation, 18), noise * random.uniform(0.5, 1.5, 18)
        seen = random.normal(truths, errors)
        yield truths, Scatter.of(map(Estimate, seen, seen - 1.96 * errors, seen + 1.96 * errors))


def test_noise_is_not_reported_as_spread():
    flat = [scatter.lowest == scatter.highest for _, scatter in scatters(0, 1)]
    assert np.mean(flat) >= 0.95


@pytest.mark.parametrize("noise", [0.01, 1])
def test_a_true_spread_is_kept_at_its_size(noise):
    found = list(scatters(1.5, noise))
    ranges = np.mean([(np.ptp(truths), s.highest - s.lowest) for truths, s in found], axis=0)
    assert ranges[1] == pytest.approx(ranges[0], rel=0.06)
    assert np.mean([s.deviation.low <= 1.5 <= s.deviation.high for _, s in found]) >= 0.92


def test_exact_single_and_missing_estimates():
    mixed = Scatter.of([exactly(0, "so"), exactly(0, "so"), Estimate(13, 12, 14), Estimate()])
    assert (mixed.lowest, mixed.median, mixed.highest) == pytest.approx((0, 0, 13), abs=0.1)
    assert Scatter.of([Estimate(2, 1, 3)]) == Scatter(2, 2, 2, Estimate(), 1)
    assert Scatter.of([Estimate()]) is None
