import numpy as np
import pytest

from totem_sim import Game, InputError
from totem_sim.engine.streams import Draws
from totem_sim.players.registry import check_grudges, read_line_up
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import winning_players

EDITION = {"board": "edition", "rules": "edition"}


def outcomes(players, games, **settings):
    setup = Setup().changed(EDITION | {"players": players} | settings)
    return Match(setup, Draws()).play(range(games))


def hits_by_player(ends):
    return np.take_along_axis(ends["hits"], np.argsort(ends["seating"]), axis=1)


def facing(tmp_path, blue, players="human,human", **settings):
    """Red's ell reaches blue's totem, and blue's then reaches red's."""
    path = tmp_path / "p.toml"
    red = 'red.totem = "c8"\nred.heads = "a2"'
    path.write_text(f'to_move = "red"\nhand = "ell,ell,ell"\n{red}\nblue.totem = "d10"\n{blue}')
    return Game(position=path, players=players, settings={"effect.ell": "swap"} | settings)


@pytest.mark.parametrize(
    ("blue", "settings", "is_safe"),
    [
        ("", {}, False),
        ("", {"hit_complete": False}, True),
        ('blue.heads = "a1"', {"hit_complete": False}, False),
        ("", {"hit_limit": 0}, True),
        ("blue.hits = 1", {"hit_limit": 2}, False),
        ("blue.hits = 2", {"hit_limit": 2}, True),
        ("blue.hits = 3", {"hit_limit": 2}, True),
        ("blue.hits = 3", {"hit_limit": 2, "player2.hit_limit": "none"}, False),
        ("", {"hit_limit": 2, "player2.hit_limit": 0}, True),
        ("", {"player1.hit_limit": 0}, False),
    ],
)
def test_no_move_ends_on_a_safe_totem(tmp_path, blue, settings, is_safe):
    game = facing(tmp_path, blue, **settings)
    assert (9 * 16 + 3 not in [action.to for action in game.legal_actions()]) == is_safe
    assert game.view().safe[1:] == (False, is_safe, False)
    assert ("blue" in next(game.scenes()).safe) == is_safe


def test_a_hit_counts_against_its_victim_alone(tmp_path):
    game = facing(tmp_path, "", hit_limit=1)
    game.push(("ell", "d10"))
    assert [scene.safe for scene in game.scenes()] == [[], ["blue"]]
    assert game.position_toml().endswith("hits = 1\n") and game.position_toml().count("hits") == 1


def test_each_player_has_its_own_limit():
    players = "greedy:hit_limit=0,greedy,greedy:hit_limit=2,greedy:hit_limit=none"
    ends = outcomes(players, 2000, hit_limit=1, hit_complete=False)
    assert list(hits_by_player(ends).max(axis=0).clip(0, 3)) == [0, 1, 2, 3]
    assert not ends["complete_hit"].any()


@pytest.mark.parametrize("players", ["human,human", "human:hit_limit=5,human:hit_limit=5"])
def test_whoever_takes_over_keeps_the_limit(tmp_path, players):
    game = facing(tmp_path, "", "human,human:hit_limit=1")
    game.push(("ell", "d10"))
    opened = Game.from_dict(game.to_dict(), players=players)
    assert [handicap.hit_limit for handicap in opened.setup.handicaps] == [None, 1]
    assert opened.view().safe[2] and len(opened.warnings) == players.count("hit_limit")


@pytest.mark.parametrize(("name", "games"), [("planner", 10_000), ("blocker", 2000)])
def test_three_bullies_leave_their_victim_few_wins(name, games):
    ends = outcomes([name] + [f"{name}:picks_on=1"] * 3, games)
    assert (ends["winner"] >= 0).all() and (winning_players(ends) == 0).mean() <= 0.11
    victim, *bullies = hits_by_player(ends).mean(axis=0)
    assert victim > 4 * max(bullies)


def test_without_effects_only_a_blocker_can_pick_on_anybody():
    def wins(name, option):
        ends = outcomes([name + option] * 2 + [name], 1500, rules="standard")
        return (winning_players(ends) == 2).mean()

    assert wins("planner", ":picks_on=3") == wins("planner", "")
    assert wins("blocker", ":picks_on=3") < wins("blocker", "") - 0.04


@pytest.mark.parametrize("player", ["planner", "blocker", "expert", "search:budget=50"])
def test_a_last_hit_is_not_spent_on_a_small_setback(player):
    """Until a totem has been hit twice, these limits allow the same moves."""

    def first_hits(limit):
        settings = {"effect.ell": "bump", "pieces": 4, "hit_limit": limit, "players": [player] * 2}
        return Match(Setup().changed(settings), Draws()).play(range(3000))["hits"].any(axis=1).sum()

    assert first_hits(1) < first_hits("none")


@pytest.mark.parametrize(
    ("players", "message"),
    [
        ("planner,planner:picks_on=2", "cannot pick on itself"),
        ("blocker:picks_on=3,planner", "the line-up has only 2"),
        ("planner:picks_on=0,planner", "from 1 to 4"),
        ("greedy:picks_on=2,planner", "unknown option"),
        ("greedy:hit_limit=10", "none, or a whole number from 0 to 9"),
    ],
)
def test_an_option_that_cannot_work_is_refused(players, message):
    with pytest.raises(InputError, match=message):
        check_grudges(read_line_up(players))
