import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, {"order": "unfair", "colour": "fair"}),
        ({"margin": 3}, {"order": "fair", "colour": "fair"}),
        ({"games": 100}, {"order": "undecided", "colour": "undecided"}),
        ({"settings": {"equal_turns": True}}, {"order": "fair", "colour": "fair"}),
        (
            {"players": "greedy,planner", "margin": 3},
            {"order": "fair", "colour": "fair", "player": "unfair"},
        ),
    ],
)
def test_verdicts(options, verdict):
    options = {"players": GREEDY, "until_decided": True} | options
    found = totem_sim.seats(**options)
    assert found.verdict == verdict and found.games < 1_000_000


def test_stopping_at_a_verdict_gives_the_same_result_for_any_jobs():
    a, b = (totem_sim.seats(players=GREEDY, margin=3, until_decided=True, jobs=n) for n in (1, 3))
    assert a.nested() == b.nested()


def test_with_three_players_the_worst_chair_should_start():
    found = totem_sim.seats(players=["greedy"] * 3, games=60_000).to_dict()
    assert found["should_start"]["colour"] == "green"
    cells = found["by_colour_and_order"]
    assert [sum(c["wins"] for c in cells if c["order"] == n) for n in (1, 2, 3)] == [
        entry["wins"] for entry in found["by_order"]
    ]


def test_chairs_are_named_by_the_empty_one():
    colours = {"colours": "red,green,yellow"}
    turned = totem_sim.seats(players=["greedy"] * 3, games=100).judged[1]
    assert [turned.name_of(colour) for colour in turned.rates] == [
        f"whoever {does} the empty chair" for does in ("follows", "faces", "plays before")
    ]
    fixed = totem_sim.seats(players=["greedy"] * 3, games=100, settings=colours).judged[1]
    assert (fixed.name_of("red"), fixed.table) == ("red", "3 players as red, green and yellow")
    opposite, beside = totem_sim.seats(players=GREEDY, games=100).judged[1:]
    assert (opposite.where, beside.where) == ("sitting opposite", "side by side")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "at least two players"),
        ({"players": "greedy,child", "seats": "fixed"}, "read as a seat effect"),
        ({"players": "greedy,child", "first": "player1"}, "read as a seat effect"),
    ],
)
def test_a_table_whose_seats_cannot_be_judged_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        totem_sim.seats(**options)
