from hypothesis import given, settings

from tests.helpers import referee_check, setups
from totem_sim.analysis.replay import run_replay
from totem_sim.engine.lanes import ACTIONS, CARD_OF, LANES
from totem_sim.engine.streams import Draws
from totem_sim.game.cards import CARDS
from totem_sim.game.squares import square_name
from totem_sim.runner.match import Match


def legal_actions(match, entry):
    destinations = match.tables.record["destination"][entry["origin"]]
    return [
        (CARDS[CARD_OF[action]], None if to == entry["origin"] else square_name(to))
        for action, to in zip(range(ACTIONS), destinations, strict=True)
        if entry["legal"][action // LANES] >> action % LANES & 1
    ]


@settings(max_examples=300)
@given(setups(["greedy", "greedy", "random"]))
def test_the_twin_agrees_on_every_legal_action_and_referees_the_game(setup):
    match, replay = Match(setup, Draws()), run_replay(setup, 3)
    log = match.record(range(3, 4)).log

    def compare(game, number, colour):
        ours, turn = legal_actions(match, log[number]), replay.turns[number]
        assert len(ours) == len(set(ours))
        assert set(ours) == game.legal_actions(colour)
        if replay.deal[colour]["player"].startswith("greedy"):
            assert (turn["card"], turn["to"]) in game.greedy_actions(colour)

    referee_check(replay, compare)
