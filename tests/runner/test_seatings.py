import pytest

import totem_sim
from tests.helpers import GREEDY, near
from totem_sim.runner.seatings import seatings
from totem_sim.runner.setup import Setup


@pytest.mark.parametrize(
    ("changes", "images"),
    [
        ({"players": 2}, [2, 4]),
        ({"players": 3}, [4]),
        ({"players": 4}, [1]),
        ({"players": 2, "board": "random:3:lopsided"}, [1] * 6),
        ({"players": 2, "colours": "red,green"}, [1]),
        ({"players": 3, "first": "green"}, [1, 1, 1]),
        ({"players": 2, "heads.red": "e1,h2,f3"}, [1, 1, 1, 2, 1]),
    ],
)
def test_seatings_that_are_one_game_are_played_once(changes, images):
    assert [len(seating.images) for seating in seatings(Setup().changed(changes))] == images


def test_each_seating_has_the_figures_of_its_own_games():
    result = totem_sim.seats(players=["greedy"] * 3, games=30_000)
    assert len(result.seatings) == 4 and result.seatings[0]["colours"] == ["red", "green", "blue"]
    for seating in result.seatings[1:]:
        settings = {"colours": seating["colours"]}
        played = totem_sim.simulate(players=["greedy"] * 3, settings=settings, games=30_000, seed=2)
        rates = played.by_colour.set_index("colour").rate
        assert all(near(entry["rate"], rates[entry["colour"]]) for entry in seating["by_colour"])


def test_each_seating_has_a_verdict_beside_the_usual_ones():
    result = totem_sim.seats(games=60_000)
    assert result.verdict["colour"] == "fair"
    assert sorted(s["verdict"]["colour"] for s in result.seatings) == ["fair"] * 2 + ["unfair"] * 4


def test_seating_gap_is_the_largest_colour_gap():
    options = {"players": GREEDY, "board": "random:3:lopsided", "games": 500}
    every = [s["colours"] for s in totem_sim.seats(**options).seatings]
    gaps = totem_sim.sweep({"colours": every}, measure="colour_gap", **options).table.colour_gap
    (entry,) = totem_sim.compare(measure="seating_gap", **options).scorecard
    assert entry["estimate"].value == pytest.approx(gaps.max())
