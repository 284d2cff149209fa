import pytest

import totem_sim
from totem_sim import Game, InputError
from totem_sim.engine.streams import Draws
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup

SHORT = {"pieces": 5, "hand_size": 2}  # quick to solve


def worst(colour, **rules):
    listed = totem_sim.par(colour=colour, settings=SHORT | rules).to_dict()["arrangements"]
    highest = max(listed, key=lambda arrangement: round(arrangement["par"], 4))
    return highest["heads"], highest["feet"]


def placed(dealt):
    return dealt["heads"][1:], dealt["feet"]


def test_a_spiteful_player_lays_out_the_worst_for_whoever_sits_on_its_right():
    others, victims = ["greedy:pieces=4", "greedy:young=true"], set()
    handicaps = dict(zip(others, [{"pieces": 4}, {"alternate": False}], strict=True))
    for number in range(8):
        deal = Game(number, players=["greedy:spite=true", *others], settings=SHORT).deal
        usual = Game(number, players=["greedy", *others], settings=SHORT).deal
        colours = list(deal)
        victim = colours[["spite" in deal[c]["player"] for c in colours].index(True) - 1]
        victims.add(deal[victim]["player"])
        assert placed(deal[victim]) == worst(victim, **handicaps[deal[victim]["player"]])
        assert all(placed(deal[c]) == placed(usual[c]) for c in colours if c != victim)
    assert victims == set(others)


def test_the_setting_is_for_everybody_but_a_studied_colour_and_a_player_alone():
    def arrangements(players, draws):
        setup = Setup().changed(SHORT | {"spite": True, "players": ["greedy"] * players})
        squares = Match(setup, draws).play(range(30))["placed"]
        return [len({bytes(row) for row in squares[:, seat]}) > 1 for seat in range(players)]

    assert arrangements(2, Draws()) == [False, False]
    assert arrangements(2, Draws(studied="blue")) == [False, True]
    assert arrangements(1, Draws()) == [True]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"placement": "anywhere"}, "needs placement=marked"),
        ({"placement": "mirrored"}, "needs placement=marked"),
        ({"heads.blue": "j3,b4,g4"}, "blue's fixed pieces"),
        ({"player2.hand_size": 6}, "cannot be solved: hand_size=6"),
    ],
)
def test_spite_that_cannot_work_is_refused_with_the_set_up(rules, message):
    with pytest.raises(InputError, match=message):
        Setup().changed(rules | {"player1.spite": True})


def test_only_the_victim_must_be_free_of_fixed_pieces():
    rules = {"seats": "fixed", "heads.red": "e1,h2,f3", "player1.hand_size": 6}
    assert Setup().changed(rules | {"player1.spite": True}).spites == [(1, 1, 0)]
