import numpy as np
import pytest

import totem_sim
from totem_sim import InputError


def test_an_unbeaten_players_rating_has_an_open_end():
    best, worst = totem_sim.tournament(players="random,planner", games=200).to_dict()["ratings"]
    assert best["rating"]["high"] is None is worst["rating"]["low"]
    # Wilson's limit for 200 wins of 200 is odds of 200 to 3.84.
    assert best["rating"]["low"] == pytest.approx(200 * np.log10(200 / 3.84), rel=0.05)


def test_a_tournament_plays_each_deal_from_both_sides():
    found = totem_sim.tournament(players="greedy,greedy,planner,random", games=999).to_dict()
    assert (found["pairs"][0]["rate"]["value"], found["pairs"][0]["games"]) == (0.5, 1000)
    ratings = found["ratings"]
    assert [r["player"] for r in ratings] == ["planner", "greedy", "greedy", "random"]
    assert [r["bound"] for r in ratings] == [None, None, None, "upper"]
    assert sum(r["rating"]["value"] for r in ratings) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(
    ("players", "is_clear"), [("greedy,planner", True), ("greedy,greedy:mistakes=0.001", False)]
)
def test_only_a_clear_lead_names_the_strongest(players, is_clear):
    answer = totem_sim.tournament(players=players, games=200).answer
    assert ("strongest" in answer) == is_clear != ("too close to call" in answer)


def test_one_pair_that_does_not_finish_withholds_the_ladder():
    found = totem_sim.tournament(
        players="planner,greedy,child", games=400, settings={"max_rounds": 32}
    )
    assert found.doubt.kind == "games do not finish"
    assert list(found.table.games + found.table.unfinished) == [400] * 3
    assert [pair["games"] for pair in found.to_dict()["pairs"]] == [400] * 3


def test_one_player_is_no_tournament():
    with pytest.raises(InputError, match="2 to 16 players"):
        totem_sim.tournament(players="greedy")
