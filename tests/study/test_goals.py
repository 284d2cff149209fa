"""The judges of goals, changes and ranks, on both sides of each threshold."""

import pytest

from tests.study.made_up import about, card, tally
from totem_sim import InputError
from totem_sim.stats.estimate import Estimate, not_applicable
from totem_sim.study.changes import consequences
from totem_sim.study.goals import Goal, fair_seats, judge, judge_among, read_goals, stored_goal
from totem_sim.study.ranking import fairest, rank_designs
from totem_sim.study.scores import score_table, with_arm

FAIR = fair_seats(1, "colour_gap")


def goals(*texts):
    return read_goals(texts, fair_seats(1), [2, 3])


@pytest.mark.parametrize(
    ("estimate", "status"),
    [
        (about(2.5, 0.5), "met"),
        (about(2.6, 0.5), "undecided"),
        (about(3.5, 0.5), "undecided"),
        (about(3.6, 0.5), "missed"),
        (about(0.4, 0.5), "missed"),
        (Estimate(), "undecided"),
        (not_applicable("no rival"), "missed"),
    ],
)
def test_a_goal(estimate, status):
    assert Goal("turns", 1, 3).status(estimate) == status


@pytest.mark.parametrize(
    ("texts", "read"),
    [
        ((), "order_gap<=1 seating_gap<=1 unfinished<=0.01"),
        (["Minutes@2 = 6..9"], "minutes@2=6..9 unfinished<=0.01"),
        (["unfinished@2<=0.5"], "unfinished@2<=0.5 unfinished@3<=0.01"),
        (["unfinished <= 7 %", "ties<=2%"], "unfinished<=0.07 ties<=2"),
        (["unfinished=0..5%"], "unfinished=0..0.05"),
        (["unfinished<=0.99"], "unfinished<=0.99"),
    ],
)
def test_given_goals_replace_the_default_ones_but_for_finishing(texts, read):
    assert " ".join(map(str, goals(*texts))) == read


@pytest.mark.parametrize(
    "text", ["unfinished<=1", "unfinished=0..5", "turns<=40%", "turns=9..6", "turns@4<=9"]
)
def test_a_faulty_goal_is_refused(text):
    with pytest.raises(InputError, match="goal"):
        goals(text)


@pytest.mark.parametrize("text", ["unfinished<=5", "unfinished@2<=1", "unfinished<=0.5", "ties<=2"])
def test_a_stored_goal_keeps_its_meaning(text):
    assert str(goals(stored_goal(text))[0]) == text


def test_a_goal_is_shown_in_the_unit_of_its_figure():
    assert goals("unfinished<=0.05")[0].limits == "at most 5%"


@pytest.mark.parametrize(
    ("played", "status"),
    [
        (tally(unfinished=0.049), "met"),
        (tally(unfinished=0.051), "undecided"),
        (tally(games=32), "met"),
        (tally(games=24), "undecided"),
    ],
)
def test_no_goal_is_met_by_too_few_finished_games(played, status):
    assert judge(card(played).columns, [Goal("turns", high=50)]).status == status


def test_among_many_a_goal_takes_a_wider_interval():
    (column,) = card(tally(games=400)).columns
    goal = Goal("turns", high=column.value("turns").high + 0.001)
    assert [judge_among([column], [goal], n).status for n in (1, 2)] == ["met", "undecided"]


def test_a_ranking():
    made = card(
        tally(54), "no room", tally(unfinished=0.1), tally(50.5), tally(52), tally(50.1), tally(54)
    )
    places = rank_designs(made.by_design, FAIR, [0, 1, 1, 1, 1, 2, 1])
    assert [(int(p.name), p.rank) for p in places] == [
        (3, 1), (5, 1), (4, 3), (0, 4), (6, 4), (2, 6), (1, 7),
    ]  # fmt: skip


def test_an_unbeaten_design_lends_its_rank_to_no_beaten_one():
    made = card(tally(52), tally(53), tally(54, games=200))
    places = rank_designs(made.by_design, FAIR, [0, 1, 1])
    assert [(int(p.name), p.rank) for p in places] == [(0, 1), (2, 1), (1, 2)]


def test_a_design_that_shares_the_first_rank_need_not_beat_the_baseline():
    made = card(*(tally(share, games=20_000) for share in (54, 51.5, 52.7)))
    places = rank_designs(made.by_design, FAIR, [0, 1, 1])
    assert [(p.name, p.beats_baseline) for p in places if p.rank == 1] == [
        ("1", True), ("2", False),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("starter", "games", "merits", "is_unsure"),
    [(52.6, 10**8, [-1], 0), (52.4, 10**8, [], 0), (51.4, 10**8, [1], 0), (55, 400, [], 1)],
)
def test_a_change_must_be_clear_and_half_of_a_noticeable_one(starter, games, merits, is_unsure):
    found = consequences(card(tally(52), tally(starter, games=games)).columns[1:], ["order_gap"])
    assert [change.merit for change in found.changes] == merits
    assert (len(found.costs), len(found.unsure)) == (merits.count(-1), is_unsure)


@pytest.mark.parametrize(
    ("tallies", "name"),
    [
        ((tally(53), tally(51)), "1"),
        ((tally(53), tally(51, 54)), "0"),
        ((tally(53), tally(51), tally(red=51)), None),
        ((tally(53, games=900), tally(51, games=900)), None),
        ((tally(53), tally(52), tally(50, unfinished=0.5)), "1"),
    ],
)
def test_the_fairest(tallies, name):
    assert fairest(card(*tallies)) == name


def test_a_table_withholds_the_figures_of_games_that_give_no_verdict():
    made = card(tally(54), tally(unfinished=0.1), tally(games=8), "no room")
    table = score_table("", [judge(design, FAIR) for design in made.by_design], ["order_gap"])
    assert [row[1] for row in table.rows] == ["✗ 4.00 ±0.01", "? unfinished", "? too few", "✗ n/a"]


def test_an_arm_is_never_rounded_down():
    assert [with_arm(about(3.64, arm)) for arm in (0.21, 2.1)] == ["3.6 ±0.3", "4 ±3"]
