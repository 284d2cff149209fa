import pytest

from totem_sim import Estimate
from totem_sim.output.numbers import bare, percent, whole_percent
from totem_sim.stats.rates import wilson


@pytest.mark.parametrize(
    ("estimate", "shown"),
    [((53.66, 53.4, 53.9), "53.7"), ((53.66, 53, 54.3), "54"), ((3.2, 1, 5), "3"), ((), "n/a")],
)
def test_digits_match_the_precision(estimate, shown):
    assert bare(Estimate(*estimate)) == shown


@pytest.mark.parametrize("games", [300, 3000, 10**5, 10**9])
def test_a_rate_never_reads_0_or_100_unless_it_is(games):
    def shown(wins):
        return float(percent(wilson(wins, games)).partition("%")[0])

    assert shown(0) == 0 < shown(1) < shown(games - 1) < 100 == shown(games)


@pytest.mark.parametrize(("wins", "shown"), [(0, "<1"), (1, "<1"), (999, ">99"), (1000, ">99")])
def test_a_whole_percentage_is_not_rounded_onto_the_ends(wins, shown):
    assert whole_percent(wilson(wins, 1000)) == shown


def test_only_a_certainty_is_0_or_100():
    assert [whole_percent(Estimate(rate, rate, rate)) for rate in (0, 1)] == ["0", "100"]
