import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError


def test_precision_is_reached_and_not_far_overshot():
    run = totem_sim.simulate(players=["greedy"] * 3, precision=0.5)
    assert 0.0045 < max(rate.high - rate.value for rate in run.tally.all_rates()) <= 0.005


def test_precision_gives_up_when_no_game_finishes():
    run = totem_sim.simulate(players=GREEDY, precision=1, settings={"max_rounds": 5})
    assert run.unfinished == run.games < 12_000
    assert "not reached" in run.warnings[0]
    assert run.to_dict()["by_order"][0]["rate"] == {"value": None, "low": None, "high": None}


def test_a_misspelt_option_is_named():
    with pytest.raises(InputError, match="did you mean games"):
        totem_sim.simulate(gmaes=5)


def test_what_was_counted_is_shown_even_without_a_verdict(run):
    out = run("simulate", "--players", "greedy,greedy", "--games", 300, "--set", "max_rounds=22")[1]
    assert out.startswith("Games do not finish") and "of 300" in out
