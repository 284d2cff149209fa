"""Hits against the twin, and the grudges' measures against plain runs."""

import pytest

import totem_sim
from tests.helpers import holds, referee_check
from totem_sim import InputError
from totem_sim.stats.estimate import reason_of
from totem_sim.study.goals import judge, read_goals
from totem_sim.study.measures.catalogue import cost_measures, read_measures
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import Design, Scorecard

EDITION = {"board": "edition", "rules": "edition"}


def columns(keys, games, *variants, **options):
    with Sampler(EDITION | {"games": games, "jobs": 1} | options) as sampler:
        named = [(str(v), Design(sampler.setup).changed(v)) for v in ({}, *variants)]
        card = Scorecard({len(sampler.setup.players): named}, read_measures(keys, 10))
        sampler.fill(card)
    return card.columns


def hits_in(replay):
    """All the hits that the twin sees, and whether one was on a complete totem."""
    on_complete = []

    def look(game, turn, colour):
        for rival, square in game.totems.items():
            if rival != colour and square and square == replay.turns[turn]["to"]:
                on_complete.append(game.is_complete(rival))

    end = referee_check(replay, look)
    assert sum(end.hits.values()) == len(on_complete)
    return len(on_complete), any(on_complete)


@pytest.mark.parametrize("settings", [{}, {"hit_limit": 1, "effect.ell": "swap"}])
def test_hits_are_what_the_twin_counts(settings):
    table = {"players": 3, "settings": settings}
    hits, complete = zip(
        *(hits_in(totem_sim.replay(game, **EDITION, **table)) for game in range(30)), strict=True
    )
    (column,) = columns("hits,complete_hits", 30, **table)
    assert any(complete) and column.value("hits").value == pytest.approx(sum(hits) / 90)
    assert column.value("complete_hits").value == pytest.approx(100 * sum(complete) / 30)


def test_hits_are_exactly_none_where_the_rules_forbid_them():
    variants = {"hit_complete": False}, {"hit_limit": 0}, {"rules": "standard"}
    _, gentle, *peaceful = columns("hits,complete_hits", 40, *variants)
    assert gentle.value("hits").value > 0
    for estimate in (
        gentle.value("complete_hits"),
        *(e for c in peaceful for e in c.values().values()),
    ):
        assert (estimate.low, estimate.high) == (0, 0) and reason_of(estimate)


@pytest.mark.parametrize("count", [3, 4])
def test_grudges_are_changes_from_the_same_blockers_without_one(count):
    def rates(bullies):
        others = ["blocker:picks_on=1"] * bullies + ["blocker"] * (count - 1 - bullies)
        run = totem_sim.simulate(players=["blocker:young=true", *others], games=100, **EDITION)
        return 100 * run.by_player.rate

    players = ["child:young=true", "planner:picks_on=3", *["greedy"] * (count - 2)]
    (column,) = columns("ganging_up,kingmaking", 800, players=players, seats="fixed")
    calm, one, gang = rates(0), rates(1), rates(count - 1)
    assert column.value("ganging_up").value == pytest.approx(calm[0] - gang[0])
    gains = (one - calm)[2:].mean()
    assert column.value("kingmaking").value == pytest.approx(gains + calm[0] - one[0])


def test_a_limit_on_hits_clearly_lessens_ganging_up():
    old, new = columns("ganging_up", 24_000, {"hit_limit": 0}, players=4)
    before, after = (column.value("ganging_up") for column in (old, new))
    change = new.change("ganging_up")
    assert change.value == pytest.approx(after.value - before.value)
    assert change.high < 0 and not holds(before, 0)


def test_a_goal_on_a_grudge_skips_two_players_and_needs_three():
    goals = read_goals("ganging_up<=6", [], [2, 3])
    judged = judge(columns("ganging_up,unfinished", 40), goals).goals
    assert [goal.measure.key for goal in judged] == ["unfinished"]
    for text, counts in (("kingmaking<=6", [1, 2]), ("ganging_up@2<=6", [2, 3])):
        with pytest.raises(InputError, match="3 players"):
            read_goals(text, [], counts)


def test_advice_is_checked_for_bullies_only_where_a_card_can_hit():
    standard, edition = Sampler().setup, Sampler(EDITION).setup
    extra = set(cost_measures([standard, edition])) - set(cost_measures([standard]))
    assert extra == {"ganging_up", "complete_hits", "interaction"}


@pytest.mark.parametrize("key", ["ganging_up", "kingmaking", "hits", "complete_hits"])
def test_a_sweep_and_a_search_take_each_measure(key):
    options = EDITION | {"players": 3, "games": 400}
    (point,) = totem_sim.sweep("hit_limit=1", measure=key, **options).points
    (column,) = columns(key, 400, players=3, settings={"hit_limit": 1})
    assert point.measures[key] == column.value(key)
    tuned = totem_sim.tune("hit_limit=1", goals=f"{key}>=0", **options)
    assert tuned.best.measures[key].value is not None
