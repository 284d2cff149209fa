import os
import subprocess
import sys

from hypothesis import given, settings

from tests.helpers import ROOT, referee_check, setups
from totem_sim.analysis.replay import Replay
from totem_sim.engine.streams import Draws
from totem_sim.game.squares import square_name
from totem_sim.runner.game import Game
from totem_sim.runner.match import Match


def check_against_twin(setup):
    game = Game.of(setup, 3)
    replay, history = Replay.of(game), list(game.history())

    def compare(twin, number, colour):
        (position, actions, _), turn = history[number], replay.turns[number]
        here = position.seats[position.to_move].totem
        ours = [
            (setup.rules.cards[c], None if to == here else square_name(to)) for c, to in actions
        ]
        assert set(ours) == twin.legal_actions(colour)
        player = replay.deal[colour]["player"]
        if player.startswith("greedy") and "mistakes" not in player:
            assert (turn["card"], turn["to"]) in twin.greedy_actions(colour)

    referee_check(replay, compare)


@settings(max_examples=250)
@given(setups(["greedy", "greedy", "random"]))
def test_the_twin_agrees_on_every_legal_action_and_referees_the_game(setup):
    check_against_twin(setup)


@settings(max_examples=25)
@given(setups(["greedy", "random", "planner", "blocker"]))
def check_many_games(setup):
    check_against_twin(setup)
    Match(setup, Draws()).play(range(50))


def test_no_index_is_out_of_bounds():
    # An exception within a callback is only printed, so nothing may be.
    code = "import tests.conftest, tests.engine.test_against_twin as t; t.check_many_games()"
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=checked, capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")
