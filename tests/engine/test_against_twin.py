import os
import subprocess
import sys

from hypothesis import given, settings

from tests.helpers import ROOT, referee_check, setups
from tests.signature import GRUDGES, signature
from tests.test_signature import BULLIES, SIGNATURES
from totem_sim.engine.streams import Draws
from totem_sim.game.squares import square_name
from totem_sim.questions.replay.record import Replay
from totem_sim.runner.game import Game
from totem_sim.runner.match import Match


def check_against_twin(setup):
    game = Game.of(setup, 3)
    replay, history = Replay.of(game), list(game.history())
    scenes = list(game.scenes())

    def check_scene(twin, scene):
        """No totem, piece or card is lost or doubled, and each is where the twin has it."""
        standing = {c: square for c, square in scene.totems.items() if c not in scene.arrived}
        assert standing == {c: square for c, square in twin.totems.items() if square}
        assert len({*standing.values(), *scene.loose}) == len(standing) + len(scene.loose)
        assert scene.loose == {s: (c, k) for c in twin.loose for s, k in twin.loose[c].items()}
        assert (scene.heights, scene.hands) == (twin.heights, twin.hands)
        assert scene.safe == list(filter(twin.is_safe, twin.colours))

    def compare(twin, number, colour):
        (position, actions, _), turn = history[number], replay.turns[number]
        check_scene(twin, scenes[number])
        assert (scenes[number].to_move, set(scenes[number].skipped)) == (colour, twin.to_miss)
        assert position.unseen(setup.rules.deck) == [twin.draw_pile[c] for c in setup.rules.cards]
        here = position.seats[position.to_move].totem
        ours = [
            (setup.rules.cards[c], None if to == here else square_name(to)) for c, to in actions
        ]
        assert set(ours) == twin.legal_actions(colour)
        player = replay.deal[colour]["player"]
        if player.startswith("greedy") and "mistakes" not in player:
            assert (turn["card"], turn["to"]) in twin.greedy_actions(colour)

        if turn["effect"] and turn["effect"]["to"]:
            were_complete.append(twin.is_complete(turn["effect"]["colour"]))

    were_complete = []
    end, (outcome,) = referee_check(replay, compare), Match(setup, Draws()).play(range(3, 4))
    check_scene(end, scenes[-1])
    assert list(outcome["hits"][: len(end.colours)]) == [end.hits[c] for c in end.colours]
    assert outcome["complete_hit"] == any(were_complete)


@settings(max_examples=25)
@given(setups(["greedy", "random", "planner", "blocker"]))
def check_many_games(setup):
    check_against_twin(setup)
    Match(setup, Draws()).play(range(50))


def check_another_build():
    check_many_games()
    assert signature("blocker", GRUDGES) == BULLIES["blocker"]
    for player in ("greedy", "planner", "expert"):
        assert signature(player) == SIGNATURES[player][2]


def test_a_plain_cpu_without_a_cache_plays_the_same_games_with_no_index_out_of_bounds(tmp_path):
    """These share one test, as each takes a build of the whole engine."""
    (tmp_path / "file").touch()
    build = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"}
    env = os.environ | build | {"TOTEM_SIM_CACHE": str(tmp_path / "file" / "cache")}
    code = "import tests.conftest, tests.engine.test_against_twin as t; t.check_another_build()"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=env, capture_output=True)
    # An exception within a callback is only printed, so nothing may be.
    assert (done.returncode, done.stderr.decode()) == (0, "")


@settings(max_examples=250)
@given(setups(["greedy", "greedy", "random"]))
def test_the_twin_agrees_on_every_legal_action_and_referees_the_game(setup):
    check_against_twin(setup)
