import pytest

import totem_sim
from tests.helpers import GREEDY, near
from totem_sim import Estimate
from totem_sim.questions.young import verdict_of


def test_young_covers_every_number_of_players():
    found = totem_sim.young(players=GREEDY, games=8000, weaker="child", seconds_per_turn=6)
    two, _, four = found.document()["by_count"]
    assert near(two["turns"]["difference"], 45.08 - 52.18)
    assert near(two["minutes"]["standard"], 5.218) and near(four["turns"]["standard"], 97.45)
    assert two["child_wins"]["difference"].low > 0.05 and near(two["placement_gap"]["young"], 0)


def test_young_answers_for_a_grid_of_children_and_adults():
    result = totem_sim.young(games=12_000, for_players=2)
    told = result.to_dict()
    grid = {(entry["child"], entry["adult"]): entry for entry in told["grid"]}
    usual, slipping = grid["child", "planner"], grid["child", "planner:mistakes=0.2"]
    assert [entry["players"] for entry in told["by_count"]] == [2]
    assert usual["young"]["value"] == told["by_count"][0]["child_wins"]["young"]["value"]
    for rule, rate in (("standard", 0.19), ("young", 0.33)):
        assert near(Estimate(**slipping[rule]), rate)
    assert {"too little", "enough", "too much"} <= {entry["verdict"] for entry in grid.values()}
    assert "depends" in result.answer


def test_the_young_rule_is_enough_between_two_shares():
    rates = (0.289, 0.291, 0.309, 0.311, 0.539, 0.541, 0.561)
    verdicts = [verdict_of(Estimate(rate, rate - 0.01, rate + 0.01)) for rate in rates]
    assert verdicts == ["too little", *["unclear"] * 2, *["enough"] * 2, "unclear", "too much"]


@pytest.mark.parametrize("player", ["child", "greedy", "planner"])
def test_youngs_weaker_player_is_weaker(player):
    found = totem_sim.young(players=[player] * 2, games=1000, for_players=2)
    assert found.card.columns[0].value("weaker_wins").high < 40
