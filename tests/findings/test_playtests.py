"""Each verdict on a log, from both sides of its threshold."""

import pytest

from totem_sim.findings.playtests import Check, LogFit, Record, Rivals, SeatEdge, person_of
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson


@pytest.mark.parametrize(
    ("decided", "with_turns", "in_circle", "shows_skill", "more"),
    [
        (4, 4, 9, False, 1),
        (5, 5, 5, True, 0),
        (9, 0, 9, False, 1),
        (10, 0, 5, True, 0),
        (10, 0, 4, False, 0),
        (0, 0, 0, False, 10),
    ],
)
def test_what_a_persons_games_can_show(decided, with_turns, in_circle, shows_skill, more):
    record = Record("Ann", 12, decided, with_turns, 0, "Ann", in_circle)
    assert record.shows_skill == shows_skill
    assert person_of(record, bool(in_circle), Estimate(), None).more_games == more


@pytest.mark.parametrize(
    ("errors", "pairs", "is_clear"),
    [(1.95, 1, False), (1.97, 1, True), (2.6, 6, False), (2.7, 6, True)],
)
def test_a_lead_is_clear_after_allowing_for_every_pair(errors, pairs, is_clear):
    assert Rivals.of("A", "B", chance=Estimate(), errors=errors, pairs=pairs).is_clear == is_clear


def test_a_log_fits_only_by_checks_that_were_made():
    passed, failed = Check("spread", True), Check("first_player", False)
    fits = [LogFit(checks, True).fits for checks in [(), (passed,), (passed, failed)]]
    assert fits == [None, True, False]


def test_a_seat_edge_can_be_tested_from_enough_games_on():
    rate = wilson(55_000, 100_000)
    needed = SeatEdge(2, rate, 0, True).needed
    assert needed == 783
    assert [SeatEdge(2, rate, n, True).can_be_tested for n in (782, 783)] == [False, True]
    assert not SeatEdge(2, wilson(55, 100), 10**6, True).can_be_tested
