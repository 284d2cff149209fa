"""The gate and the seats' verdicts, on both sides of each threshold."""

import pytest

from tests.study.made_up import tally
from totem_sim.runner.setup import Setup
from totem_sim.study import seats
from totem_sim.study.evidence import doubt_of


@pytest.mark.parametrize(
    ("counted", "order", "colour"),
    [
        (tally(50.9, 49.1), "fair", "fair"),
        (tally(51.1), "unfair", "fair"),
        (tally(red=48.9), "fair", "unfair"),
        (tally(51, 51), "undecided", "undecided"),
        (tally(games=400), "undecided", "undecided"),
        (tally(55, unfinished=0.009), "unfair", "fair"),
        (tally(55, unfinished=0.011), "undecided", "undecided"),
    ],
)
def test_seats(counted, order, colour):
    assert seats.verdicts(counted, seats.SEAT_KINDS, 1) == {"order": order, "colour": colour}


@pytest.mark.parametrize(("share", "verdict"), [(54.9, "fair"), (55.1, "unfair")])
def test_an_even_table(share, verdict):
    assert seats.evenness(tally(red=share)) == verdict


@pytest.mark.parametrize(
    ("games", "unfinished", "kind"),
    [
        (30, 0, None),
        (29, 0, "too few games"),
        (0, 0, "too few games"),
        (20, 10, "too few games"),
        (1000, 10, None),
        (1000, 11, "games do not finish"),
        (100, 90, "games do not finish"),
        (5, 5, "games do not finish"),
    ],
)
def test_the_gate(games, unfinished, kind):
    doubt = doubt_of(Setup(), games, unfinished)
    assert (doubt and doubt.kind) == kind
