"""Over many samples with a known truth, a 95% interval must hold it about 95% of the time."""

import numpy as np
import pytest

from tests.helpers import holds
from totem_sim.runner.tally import Tally
from totem_sim.stats import counts, rates
from totem_sim.stats.estimate import ALPHA, Estimate, t_quantile
from totem_sim.stats.moments import UNITS, Moments
from totem_sim.stats.ratings import POINTS, bradley_terry
from totem_sim.stats.stopping import verdict_looks
from totem_sim.study.effort import Effort
from totem_sim.study.seats import verdicts


def coverage(estimate, truth, samples=1000):
    random = np.random.default_rng(1)
    return np.mean([holds(estimate(random), truth) for _ in range(samples)])


def about_95(share, at_most=0.975):
    return 0.925 <= share <= at_most


@pytest.mark.parametrize(("rate", "games"), [(0.5, 1000), (0.02, 500), (0.3, 30)])
def test_rates(rate, games):
    assert about_95(coverage(lambda r: rates.wilson(r.binomial(games, rate), games), rate))


def test_rates_stay_sane_at_the_edges():
    assert rates.wilson(0, 0) == Estimate()
    assert rates.wilson(0, 1) == Estimate(0, 0, pytest.approx(0.7935, abs=1e-4))
    assert rates.wilson(1, 1) == Estimate(1, pytest.approx(0.2065, abs=1e-4), 1)


@pytest.mark.parametrize("games", [5, 1000])
def test_means(games):
    assert about_95(
        coverage(lambda r: counts.mean_and_sd(np.bincount(r.poisson(50, games)))[0], 50)
    )


def test_the_series_for_students_t_matches_scipy():
    from scipy.stats import t

    assert t_quantile(0.001, 200) == pytest.approx(t.ppf(0.9995, 200), abs=1e-4)


def test_quantiles():
    assert counts.quantile(np.bincount([1, 2, 3, 4]), 50).value == 2
    assert about_95(
        coverage(lambda r: counts.quantile(np.bincount(r.integers(1, 10_001, 500)), 95), 9500)
    )


def test_a_difference_of_separate_rates():
    def estimate(r):
        return rates.difference(*(rates.wilson(r.binomial(300, p), 300) for p in (0.6, 0.3)))

    assert about_95(coverage(estimate, 0.3))


@pytest.mark.parametrize(("flips", "games", "at_most"), [(0.2, 1000, 0.975), (0.003, 200, 1)])
def test_paired_rates_even_when_few_pairs_differ(flips, games, at_most):
    def estimate(r):
        a = r.random(games) < 0.5
        pairs = Moments.of({"a": a, "b": a | (r.random(games) < flips)})
        return pairs.paired_difference(("b", UNITS), ("a", UNITS), ALPHA, None)

    assert about_95(coverage(estimate, flips / 2), at_most)


def test_paired_means_when_one_side_leaves_its_long_games_unfinished():
    def estimate(r):
        turns = r.integers(1, 101, 500)
        pairs = Moments.of({"a": turns, "b": turns * (turns <= 80), "done": turns <= 80})
        return pairs.paired_difference(("b", "done"), ("a", UNITS), ALPHA, 29)

    assert about_95(coverage(estimate, 40.5 - 50.5))


def test_a_rate_counted_in_clusters():
    def estimate(r):
        wins = r.binomial(20, r.beta(2, 6, 300))
        return Moments.of({"wins": wins, "turns": np.full(300, 20)}).rate(("wins", "turns"))

    assert about_95(coverage(estimate, 0.25))


@pytest.mark.parametrize(("spread", "at_most"), [(0, 0.99), (0.1, 0.975)])
def test_the_variance_share_of_listed_groups(spread, at_most):
    chances = np.linspace(0.5 - spread, 0.5 + spread, 20)

    def estimate(r):
        games = r.multinomial(20_000, [0.05] * 20)
        return rates.variance_share(r.binomial(games, chances).tolist(), games.tolist())

    assert about_95(coverage(estimate, chances.var() / 0.25), at_most)


def test_the_variance_share_from_replayed_pairs():
    def estimate(r):
        wins = r.binomial(2, r.beta(2, 6, 2000))
        pairs = Moments.of({"both": wins == 2, "either": wins})
        return pairs.correlation("both", "either", UNITS)

    assert about_95(coverage(estimate, 1 / 9))


def test_stopping_on_precision():
    effort = Effort(10**8, precision=1)

    def estimate(r):
        wins = games = 0
        for look in effort.looks:
            wins, games = wins + r.binomial(look - games, 0.3), look
            if effort.is_met([found := rates.wilson(wins, games)]):
                assert found.high - found.low <= 0.02
                return found
        raise AssertionError

    assert about_95(coverage(estimate, 0.3))


@pytest.mark.parametrize(("rate", "wrong"), [(0.50999, "unfair"), (0.51001, "fair")])
def test_repeated_looks_keep_the_verdicts_error_rate(rate, wrong):
    def errors(corrected):
        random, looks, count = np.random.default_rng(1), verdict_looks(1_280_000), 0
        for _ in range(1000):
            wins = np.cumsum(random.binomial(np.diff([0, *looks]), rate)).tolist()
            tests = len(looks) if corrected else 1
            tallies = (
                Tally(n, None, np.array([w, n - w]), None) for w, n in zip(wins, looks, strict=True)
            )
            found = (verdicts(tally, ["player"], 1, tests)["player"] for tally in tallies)
            count += next((verdict for verdict in found if verdict != "undecided"), None) == wrong
        return count / 1000

    assert errors(corrected=True) <= ALPHA < errors(corrected=False)


def test_ratings():
    strengths = np.array([-0.5, 0.1, 0.4])
    chances = 1 / (1 + np.exp(strengths - strengths[:, None]))

    def estimate(r):
        upper = np.triu(r.binomial(10, chances, (100, 3, 3)), 1)
        wins = upper + np.tril(10 - upper.transpose(0, 2, 1), -1)
        return bradley_terry(wins, 1)[0]

    assert 0.88 <= coverage(estimate, -0.5 * POINTS, samples=100) < 1
