"""Each verdict, on both sides of its threshold."""

import pytest

from tests.findings.made_up import about, card, tally
from totem_sim import Estimate
from totem_sim.findings import advice, designs, evidence, placement, play, search, seats, strategy
from totem_sim.findings.goals import Goal, fair_seats, rank_designs, read_goals
from totem_sim.findings.placement import SpiteFinding, SpiteUnfinished, judge_spite
from totem_sim.findings.robustness import Assumption, Sensitivity
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import exactly, not_applicable
from totem_sim.study.measures.spite import Spite
from totem_sim.wording import headline, sentence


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
    (table,) = seats.who_wins(Setup().changed({"players": "child,greedy"}), tally(red=share))
    assert (table.verdict, table.leader.seat) == (verdict, "child")
    assert not seats.who_wins(Setup(), tally(red=share))


@pytest.mark.parametrize(
    ("games", "unfinished", "doubt"),
    [
        (30, 0, None),
        (29, 0, evidence.TooFewGames(30)),
        (100, 90, evidence.TooFewGames(300)),
        (100, 100, evidence.NoGameFinished(100, 9)),
    ],
)
def test_too_few_games(games, unfinished, doubt):
    assert evidence.doubt_of(games, unfinished, 9) == doubt


def changes(old, new, key="order_gap"):
    made = card(old, new)
    return designs.changes_of(made, made.columns[1:], [key])


@pytest.mark.parametrize(("starter", "merits"), [(53.4, [-1]), (53.2, []), (52.4, []), (52.2, [1])])
def test_a_change_is_named_from_half_of_what_is_noticeable(starter, merits):
    assert [c.merit for c in changes(tally(52.8), tally(starter)).changes] == merits


@pytest.mark.parametrize(
    ("turns", "also", "less"), [(46, (3,), ()), (44, (), (3,)), (40, (), ()), (34, (), ())]
)
def test_a_change_at_another_count_is_not_passed_off_as_the_same(turns, also, less):
    made, other = (card(tally(), tally(turns=length)) for length in (50, turns))
    other.columns[1].players = 3
    columns = [made.columns[1], other.columns[1]]
    longer = designs.changes_of(made, columns, ["turns"]).changes[0]
    assert (longer.players, longer.also, longer.less) == (2, also, less)


def test_too_few_games_are_not_no_effect():
    assert changes(tally(games=400), tally(games=400)).unsure
    assert not changes(tally(), tally()).unsure


def test_games_that_do_not_finish_show_no_change():
    assert not changes(tally(55), tally(50, unfinished=0.02)).changes


def test_a_change_must_stand_out_among_all_that_were_compared():
    old, new = tally(52, games=10**5), tally(52.9, games=10**5)
    alone, crowd = card(old, new), card(old, new, *[old] * 500)
    assert designs.direction(alone, alone.columns[1], "order_gap") == 1
    assert designs.direction(crowd, crowd.columns[1], "order_gap") == 0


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
    fairest = designs.fairest(card(*tallies))
    assert (fairest and fairest.name) == name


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


def test_given_goals_replace_the_default_ones_but_for_finishing():
    def goals(*texts):
        return list(map(str, read_goals(texts, fair_seats(1), [2, 3])))

    assert goals() == ["order_gap<=1", "seating_gap<=1", "unfinished<=0.01"]
    assert goals("Minutes@2 = 6..9") == ["minutes@2=6..9", "unfinished<=0.01"]
    assert goals("unfinished@2<=0.5") == ["unfinished@2<=0.5", "unfinished@3<=0.01"]


def test_a_ranking():
    made = card(
        tally(54), "no room", tally(unfinished=0.1), tally(50.5), tally(52), tally(50.1), tally(54)
    )
    places = rank_designs(made, fair_seats(1, "colour_gap"), [0, 1, 1, 1, 1, 2, 1]).places
    assert [(int(p.name), p.rank) for p in places] == [
        (3, 1), (5, 1), (4, 3), (0, 4), (6, 4), (2, 6), (1, 7),
    ]  # fmt: skip


def test_a_design_that_shares_the_first_rank_need_not_beat_the_baseline():
    made = card(*(tally(share, games=20_000) for share in (54, 51.5, 52.7)))
    ranking = rank_designs(made, fair_seats(1, "colour_gap"), [0, 1, 1])
    assert [place.name for place in ranking.leaders] == ["1", "2"]
    assert [place.name for place in ranking.improvements] == ["1"]
    assert headline(ranking) == "With 2 players, seats are fairer under 1"


@pytest.mark.parametrize(
    ("spread", "weight"),
    [
        (about(0.151, 0.01), "much"),
        (about(0.149, 0.01), "some"),
        (about(0.061, 0.01), "some"),
        (about(0.059, 0.01), "undecided"),
        (about(0.039, 0.01), "little"),
        (exactly(0, "symmetry"), "nothing"),
    ],
)
def test_the_weight_of_placement(spread, weight):
    assert placement.weight_of(spread) == weight


def test_a_loose_range_is_not_quoted():
    assert placement.range_doubt(about(0.4, 0.101), 500).needed > 500
    assert not placement.range_doubt(about(0.4, 0.099), 500)


@pytest.mark.parametrize(
    ("minutes", "size"), [(19.9, "short"), (20.1, "medium"), (59.9, "medium"), (60.1, "long")]
)
def test_length(minutes, size):
    assert play.Length(2, about(minutes * 6), False, 10).size == size


@pytest.mark.parametrize(
    ("rate", "verdict", "pays"),
    [(0.611, "better", 1), (0.6, "better", 0), (0.589, "better", -1), (0.509, "unclear", -1)],
)
def test_skill(rate, verdict, pays):
    duel = play.duel("a", "b", about(rate, 0.01), finished=30, pairs=1)
    assert (duel.verdict, duel.skill_pays) == (verdict, pays)
    assert play.duel("a", "b", about(rate, 0.01), finished=29, pairs=1).verdict == "too few"


def test_a_habit_must_stand_out_among_those_tried():
    worths = {"route": about(1.1, 1), "steer": about(-2, 1), "block": about(2, 1)}
    assert [h.verdict for h in strategy.judge_habits(worths)] == [None, "harms", "pays"]


@pytest.mark.parametrize(
    ("is_helped", "rate", "verdict"),
    [
        (True, 0.471, "found"),
        (True, 0.469, "nearest"),
        (False, 0.529, "not needed"),
        (False, 0.531, "already ahead"),
    ],
)
def test_help(is_helped, rate, verdict):
    assert search.help_verdict(is_helped, about(rate, 0.01), 50, 3) == verdict


def sensitivity(name, given, values):
    return Sensitivity(
        name, given, tuple(Assumption("", {}, {name: v}, "symmetric") for v in values)
    )


@pytest.mark.parametrize(
    ("values", "verdict", "directions", "sizes"),
    [
        ((27, 40, 51), "whole", 3, 3),
        ((26.2, 40, 41), "direction", 3, 2),
        ((22, 40, 67), "resized", 3, 1),
        ((5.2, 40, 41), "unclear", 2, 2),
        ((4.4, 40, 41), "fails", 2, 2),
    ],
)
def test_direction_and_size_are_told_apart(values, verdict, directions, sizes):
    held = sensitivity("placement", about(39), map(about, values))
    (spread,) = held.spreads
    assert held.verdict == verdict
    assert (spread.directions["holds"], spread.sizes["holds"]) == (directions, sizes)


def test_noisy_boards_are_no_exceptions_and_an_absent_effect_is_not_said_to_hold():
    noisy = [about(value, 2.2) for value in (0.4, 3, 3, 4, 4, 3, 4, 5, 3.5, 6)]
    assert sensitivity("first_player", about(3.7, 2.2), noisy).verdict == "unclear"
    absent = sensitivity("first_player", about(0.1), [about(0), about(-0.2)])
    assert (absent.claim, absent.is_absent, absent.verdict) == ("none", True, "whole")


@pytest.mark.parametrize(
    ("free", "costly", "chosen"),
    [
        (0.9, 0.1, "free"),
        (1.4, 0.1, "free"),
        (1.6, 0.1, "costly"),
        (1.6, 0.7, "free"),
        (5, 4.5, ""),
    ],
)
def test_a_cure_with_a_cost_must_be_needed_and_gain_a_whole_margin(free, costly, chosen):
    def option(name, gap):
        return advice.Option({"name": name}, about(gap, 0.05))

    best = advice.cheapest(option("", 5), [option("free", free)], [option("costly", costly)], 1)
    assert best.settings["name"] == chosen


@pytest.mark.parametrize(("gap", "without", "is_added"), [(1.4, 0, 1), (1.6, 1.2, 0), (3, 3.1, 1)])
def test_less_luck_is_not_bought_with_a_less_fair_seat(gap, without, is_added):
    options = (advice.Option({}, about(size)) for size in (gap, without))
    assert advice.keeps_seats_fair(*options, margin=1) == is_added


def test_spite_is_judged_only_where_it_is_clear_and_games_finish():
    def judged(change, unfinished=0):
        spite = Spite(3000, 1000, unfinished, about(40), about(change), about(0.3), about(-change))
        return judge_spite(spite, 2, None)

    # An arm of 0.5 is 0.572 for two claims.
    assert (judged(0.58).length_way, judged(0.58).victim_way) == (1, -1)
    assert (judged(0.56).length_way, judged(0.56).victim_way) == (0, 0)
    assert "longer" in sentence(judged(0.58)) and "too close to call" in sentence(judged(0.56))
    assert isinstance(judged(1, unfinished=10), SpiteFinding)
    assert isinstance(judged(1, unfinished=11), SpiteUnfinished)
