"""What every built-in player must pass. A new one is included by being registered."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import totem_sim
from tests.helpers import near, referee_check, setups
from totem_sim.engine.streams import Draws, all_but
from totem_sim.game.board import RECONSTRUCTED
from totem_sim.players import planner
from totem_sim.players.support.effects import heedful
from totem_sim.players.support.roster import BUILT_IN
from totem_sim.questions.replay.record import Replay
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.solver import solitaire

QUICK = {name: name + ":budget=100" * (name == "search") for name in BUILT_IN}
STRONG = list(BUILT_IN)[list(BUILT_IN).index("planner") :]
SOLVED = ("expert", "master")
each_player = pytest.mark.parametrize("player", QUICK.values())


@pytest.mark.parametrize("player", [name for name in QUICK.values() if name != "expert"])
@settings(max_examples=12)
@given(data=st.data())
def test_only_legal_actions_on_any_board_under_any_settings(player, data):
    setup = data.draw(setups([player]))
    if player.startswith(("expert", "master", "search")) and 3 < setup.rules.hand_size < 6:
        reject()  # those solutions take long
    try:
        with mock.patch.multiple(solitaire, MAX_ARRANGEMENTS=20, MAX_VALUES=500_000):  # as do these
            replay = Replay.of(totem_sim.Game.of(setup, 0))
    except totem_sim.InputError as error:
        assert player in SOLVED and "planner" in str(error)
        reject()
    referee_check(replay)
    if player == "master":  # whose solutions include the expert's, which take long to make
        experts = [label.replace("master", "expert") for label in setup.labels]
        referee_check(Replay.of(totem_sim.Game.of(setup.changed({"players": experts}), 0)))


@each_player
@pytest.mark.parametrize("settings", [{}, {"board": "small", "hand_size": 6}])
def test_a_game_does_not_depend_on_those_played_before_it(player, settings):
    settings = settings | {"hand_size": 2} if player in SOLVED else settings
    match = Match(Setup().changed({"players": [player] * 4} | settings), Draws())
    together = match.play(range(150))
    for game in range(150):
        assert match.play(range(game, game + 1))[0] == together[game]


@each_player
def test_no_peeking(player):
    """Another shuffle changes the rivals' hands and the pile. Choices stay until that shows."""
    deck = {f"deck.{card}": 0 for card in ("straight2", "diagonal2", "straight_any", "pass")}
    setup = Setup().changed({"players": [player] * 2, "max_rounds": 2, **deck})
    reshuffled = Draws(all_but([]) - all_but(["deck"]))
    a, b = (
        Match(setup, draws).record(range(3000)).log.reshape(-1, 4)
        for draws in (Draws(), reshuffled)
    )
    same_so_far = np.ones(len(a), bool)
    compared = 0
    for turn in range(4):
        alike = same_so_far & (a["hand"][:, turn] == b["hand"][:, turn])
        assert (a["action"][alike, turn] == b["action"][alike, turn]).all()
        compared += (alike & (a["hand"][:, turn ^ 1] != b["hand"][:, turn ^ 1])).sum()
        # A rival that chose the same from another hand has drawn as much from its stream.
        same_so_far &= alike if turn < 2 else a["action"][:, turn] == b["action"][:, turn]
    assert compared > 100


@pytest.mark.parametrize("player", STRONG)
@pytest.mark.parametrize("board", RECONSTRUCTED)
@pytest.mark.parametrize("discard", ["stuck", "free"])
def test_no_stalling(player, board, discard):
    games = 10_000 if player in ("planner", *SOLVED) else 600
    setup = Setup().changed({"players": [QUICK[player]] * 4, "board": board, "discard": discard})
    unfinished = np.flatnonzero(Match(setup, Draws()).play(range(games))["winner"] < 0)
    assert not len(unfinished)


@pytest.mark.parametrize("player", ["greedy", "child", "planner", *SOLVED])
def test_no_colour_is_favoured_by_how_ties_are_broken(player):
    run = totem_sim.simulate(players=[player] * 4, games=40_000)
    assert all(near(rate, 0.25) for rate in run.tally.rates("colour"))


@pytest.mark.parametrize("player", STRONG)
@pytest.mark.parametrize("game", [2694, 4905, 6286, 7402])
def test_deals_in_which_greedy_players_all_wall_themselves_in_are_finished(player, game):
    assert totem_sim.replay(game, players=["greedy"] * 4, board="small").winner is None
    assert totem_sim.replay(game, players=[QUICK[player]] * 4, board="small").winner


@settings(max_examples=15)
@given(setups(["planner"]))
def test_the_planners_two_ways_of_rating_play_the_same_games(setup):
    def listing(layout, player):
        return heedful(planner.judge(layout, player).chooser(), layout, player)

    as_vectors = Match(setup, Draws()).play(range(50))
    with mock.patch.object(planner, "prepare", listing):
        assert (Match(setup, Draws()).play(range(50)) == as_vectors).all()
