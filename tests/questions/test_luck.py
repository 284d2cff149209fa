from dataclasses import replace

import numpy as np
import pytest

import totem_sim
from tests.helpers import GREEDY, holds, near
from totem_sim import Estimate, InputError
from totem_sim.engine.streams import Draws
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup


def test_luck_counts_the_games_whose_winner_changes():
    setup, games = Setup().changed({"players": GREEDY}), range(400)
    found = totem_sim.luck(players=GREEDY, games=400)
    redrawn = {"cards": {"deck"}, "placement": {"placement.red", "placement.blue"}}
    redrawn["choices"] = {"choices.red", "choices.blue", "lots"}
    redrawn["everything"] = set().union(*redrawn.values())
    winners = Match(setup, Draws()).play(games)["winner"]
    for name, purposes in redrawn.items():
        changed = np.mean(Match(setup, Draws(frozenset(purposes))).play(games)["winner"] != winners)
        assert found.winner_changes[name].value == pytest.approx(changed)
    assert found.total_effects["cards"].value == pytest.approx(
        2 * found.winner_changes["cards"].value
    )
    in_csv = found.table.set_index("source").winner_changes
    assert {name: e.value for name, e in found.winner_changes.items()} == dict(in_csv.dropna())


def test_luck_finds_known_shares():
    equal = totem_sim.luck(players=GREEDY, games=60_000).shares
    assert near(equal["seat"], 0.039**2) and near(equal["cards"], 0.27) and near(equal["skill"], 0)
    assert sum(share.value for share in equal.values()) == pytest.approx(1)
    runs = [
        totem_sim.luck(players="greedy:young=true,greedy", games=500, seed=s) for s in range(40)
    ]
    # A player who wins a share p explains (2p - 1) squared of the variance.
    assert sum(holds(run.shares["skill"], (2 * 0.6605 - 1) ** 2) for run in runs) >= 35


@pytest.mark.parametrize("settings", [{"alternate": False}, {"spite": True}])
def test_what_is_zero_by_construction_is_exact(settings):
    found = totem_sim.luck(players=GREEDY, settings=settings, games=300)
    assert found.shares["skill"].high == found.winner_changes["placement"].high == 0


@pytest.mark.parametrize(
    ("cards", "decider"), [(0.215, "cards"), (0.213, None), (0.1, "placement")]
)
def test_a_source_decides_most_only_if_it_clearly_leads(cards, decider):
    found = totem_sim.luck(players=GREEDY, games=200)
    values = {"seat": 0, "skill": 0, "cards": cards, "placement": 0.2, "rest": 0.6}
    shares = {name: Estimate(value, value - 0.01, value + 0.01) for name, value in values.items()}
    assert replace(found, shares=shares).decider == decider


def test_skill_in_fixed_seats_is_refused():
    with pytest.raises(InputError, match="counted as the seat"):
        totem_sim.luck(players="greedy,child", seats="fixed")
