"""Each verdict on a family's table, from both sides of its threshold."""

import pytest

from totem_sim.findings.family import Pair, WhenToStep, YoungGrid, even_verdict, evenness, felt_step
from totem_sim.stats.estimate import Estimate


def rate(value, arm=0.01):
    return Estimate(value, value - arm, value + arm)


@pytest.mark.parametrize(
    ("first", "status", "verdict"),
    [
        (0.289, "met", "found"),
        (0.299, "undecided", "found"),
        (0.301, "undecided", "nearest"),
        (0.311, "missed", "nearest"),
        (0.211, "met", "found"),
        (0.189, "missed", "nearest"),
    ],
)
def test_a_table_is_even_if_every_player_is_near(first, status, verdict):
    rates = [rate(first), *[rate((1 - first) / 3)] * 3]
    assert (evenness(rates, 5), even_verdict(True, rates, 5)) == (status, verdict)
    assert even_verdict(False, rates, 5) == verdict.replace("found", "not needed")


def test_a_step_is_the_least_that_is_felt():
    assert felt_step({"a": 4.9, "b": 9, "c": 20}) == "b"
    assert felt_step({"a": 5, "b": 9}) == "a" and felt_step({"a": 1, "b": 3}) == "b"
    assert [WhenToStep(players).runs for players in (2, 3, 4)] == [(4, 4), (6, 3), (9, 3)]


def pair(young):
    return Pair(None, None, rate(0.1), rate(young))


def test_the_young_rule_is_enough_between_two_shares():
    verdicts = [pair(young).verdict for young in (0.289, 0.291, 0.309, 0.311, 0.539, 0.541, 0.561)]
    assert verdicts == [
        "too little",
        *["unclear"] * 2,
        *["enough"] * 2,
        "unclear",
        "too much",
    ]


@pytest.mark.parametrize(
    ("rates", "overall"), [((0.1, 0.3), "too little"), ((0.1, 0.4), None), ((0.3,), "unclear")]
)
def test_a_grid_has_one_verdict_only_if_its_clear_pairs_agree(rates, overall):
    assert YoungGrid(tuple(map(pair, rates)), ()).overall == overall
