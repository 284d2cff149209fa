import csv

import pytest

import totem_sim
from tests.helpers import ROOT
from totem_sim import Estimate
from totem_sim.questions.placement import weight_of
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import exactly
from totem_sim.study.measures.arrangements import placement_gap

GREEDY = ["greedy"] * 2
with (ROOT / "tests" / "reference" / "arrangements.csv").open() as file:
    REFERENCE = {row["heads"]: row for row in csv.DictReader(file, delimiter=";")}


def holds(estimate, truth, slack=0.0):
    return estimate.low - slack <= truth <= estimate.high + slack


def gaps(changes, games, seeds):
    with Pool(1) as pool:
        return [placement_gap(pool, Setup(seed=seed).changed(changes), games) for seed in seeds]


def rate_with(placed, colour="red", **settings):
    """An arrangement's win rate by another way: with its squares fixed in the rules."""
    fixed = {f"heads.{colour}": placed["heads"], f"feet.{colour}": placed["feet"]}
    run = totem_sim.simulate(players=GREEDY, settings=settings | fixed, games=60_000, seed=99)
    return run.by_colour.set_index("colour").rate[colour]


@pytest.mark.parametrize(("player", "share"), [("greedy", 0.018), ("expert", 0.042)])
def test_placement_matches_the_separate_implementation(player, share):
    found = totem_sim.placement(players=[player] * 2, games=120_000)
    truth = {heads: float(row[player]) / 100 for heads, row in REFERENCE.items()}
    for row in found.table.itertuples():
        assert row.rate == pytest.approx(truth[row.heads], abs=row.high - row.low + 0.005)
        assert row.par == pytest.approx(float(REFERENCE[row.heads]["par"]), abs=0.01)
    best, worst = max(truth.values()), min(truth.values())
    assert holds(found.variance_share, share, 0.001)
    # The reference has errors of its own, of about 0.3 points.
    assert holds(found.best_minus_worst, best - worst, 0.006)
    assert holds(found.choosing_gain, best - 0.5, 0.006)
    assert holds(found.spite_cost, 0.5 - worst, 0.006)
    assert found.choosing_gain.high - found.choosing_gain.low < 0.025
    # The first release took five times as many games for 1.05 points either way.
    assert found.best_minus_worst.high - found.best_minus_worst.low < 2 * 0.0105


@pytest.mark.parametrize(
    ("changes", "games", "runs"),
    [
        ({"players": GREEDY}, 1000, 30),
        ({"players": "greedy,child,child", "board": "random:1", "first": "red"}, 4000, 15),
    ],
)
def test_the_range_holds_that_of_a_long_run(changes, games, runs):
    [truth] = gaps(changes, 100_000, [0])
    found = gaps(changes, games, range(1, runs + 1))
    assert sum(holds(gap, truth.value) for gap in found) >= 0.93 * runs
    assert all(0 <= gap.low <= gap.value <= gap.high <= 1 for gap in found)


def test_one_value_stands_for_each_figure_everywhere():
    found = totem_sim.placement(players=GREEDY, games=10_001)
    told, table = found.to_dict(), found.details()[0]
    best, *_, worst = told["arrangements"]
    assert (told["best"]["rate"], told["worst"]["rate"]) == (best["rate"], worst["rate"])
    range_ = best["rate"]["value"] - worst["rate"]["value"]
    assert found.best_minus_worst.value == pytest.approx(range_)
    assert found.choosing_gain.value + found.spite_cost.value == pytest.approx(range_)
    assert table.rows[0][3] in found.exhibits()[1].title
    assert found.table.games.sum() == found.games == 10_001
    assert [found.best_minus_worst] == gaps({"players": GREEDY}, 10_001, [1])


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": "young"},
        {"players": "greedy:young=true,greedy:young=true", "placement": "mirrored"},
        {"players": "greedy:young=true,greedy", "seats": "fixed"},
    ],
)
def test_arrangements_that_are_one_game_differ_by_exactly_nothing(changes):
    found = totem_sim.placement(settings={"players": GREEDY} | changes, games=100)
    for name in ("best_minus_worst", "choosing_gain", "spite_cost", "variance_share"):
        assert found.to_dict()[name] == {"value": 0, "low": 0, "high": 0}
    assert "same game" in found.answer
    assert len(found.table) == 20


def test_one_young_player_in_shuffled_seats_is_not_enough_for_that():
    assert gaps({"players": "greedy:young=true,greedy"}, 20_000, [1])[0].low > 0.05


@pytest.mark.parametrize(
    ("settings", "colour", "entries"),
    [
        ({"board": "random:3:lopsided", "alternate": False}, "red", 7),
        ({"board": "random:5"}, "red", 140),
        ({"placement": "anywhere", "alternate": False}, "blue", 128),
    ],
)
def test_the_ends_really_win_as_often_as_is_said(settings, colour, entries):
    found = totem_sim.placement(players=GREEDY, settings=settings, colour=colour, games=60_000)
    told = found.to_dict()
    truths = [rate_with(told[end], colour, **settings) for end in ("best", "worst")]
    for end, truth in zip(("best", "worst"), truths, strict=True):
        assert holds(Estimate(**told[end]["rate"]), truth, 0.01)
    assert holds(found.best_minus_worst, truths[0] - truths[1], 0.005)
    assert len(found.ranked) == entries and found.variance_share.low > 0


@pytest.mark.parametrize(
    ("settings", "entries"),
    [
        ({"pieces": 3}, 6),
        ({"pieces": 3, "placement": "anywhere"}, 92),
        ({"pieces": 6}, 90),
        ({"pieces": 6, "alternate": False}, 15),
        ({"player1.pieces": 5, "seats": "fixed"}, 60),
    ],
)
def test_shorter_totems_have_their_own_arrangements(settings, entries):
    found = totem_sim.placement(players=GREEDY, settings=settings, games=40_000)
    best, worst = (rate_with(found.to_dict()[end], **settings) for end in ("best", "worst"))
    assert len(found.ranked) == entries and holds(found.best_minus_worst, best - worst, 0.005)


def test_unequal_totems_are_studied_in_fixed_seats():
    changes = {"players": "greedy:pieces=3,greedy:pieces=4"}
    found = totem_sim.placement(**changes, games=2000)
    assert "seats are fixed: red is greedy:pieces=3" in found.warnings[0]
    assert [found.best_minus_worst] == gaps(changes | {"seats": "fixed"}, 2000, [1])
    assert [found.best_minus_worst] == gaps(changes, 2000, [1])


def test_a_totem_of_two_has_one_arrangement():
    assert gaps({"pieces": 2}, 1000, [1])[0].high == 0
    with pytest.raises(totem_sim.InputError, match="only one arrangement"):
        totem_sim.placement(settings={"pieces": 2})


def test_mirrored_rivals_keep_the_arrangement_in_every_round():
    mirrored = {"settings": {"placement": "mirrored"}}
    for count in (2, 4):  # every seat is then alike
        exact = totem_sim.placement(players=["greedy"] * count, games=100, **mirrored)
        assert exact.to_dict()["best_minus_worst"] == {"value": 0, "low": 0, "high": 0}
    found = totem_sim.placement(players=["greedy"] * 3, games=100_000, **mirrored)
    assert 0 < found.best_minus_worst.low < found.best_minus_worst.high < 0.15


def test_a_range_that_noise_would_swell_is_not_quoted():
    assert totem_sim.placement(games=500).answer.startswith("Too few games to say")


def test_every_seed_samples_the_same_arrangements():
    anywhere = {"players": GREEDY, "settings": {"placement": "anywhere"}, "games": 200}
    tables = [totem_sim.placement(seed=seed, **anywhere).table for seed in (1, 2)]
    assert set(tables[0].heads) == set(tables[1].heads) and not tables[0].equals(tables[1])


@pytest.mark.parametrize("games", [1, 30, 200])
def test_too_few_games_give_no_finding(games):
    settings = {"placement": "mirrored", "hand_size": 1}
    found = totem_sim.placement(players=["greedy"] * 3, settings=settings, games=games)
    assert found.answer.startswith("Too few games to say") and found.best_minus_worst == Estimate()
    assert found.to_dict()["best"] is None


def test_a_precision_is_reached_by_every_rate_and_by_the_range():
    found = totem_sim.placement(players=GREEDY, precision=3)
    range_, table = found.best_minus_worst, found.table
    assert max((table.high - table.rate).max(), range_.value - range_.low) <= 0.03
    assert found.games < 45_000


def test_the_threads_change_nothing():
    one, two = (totem_sim.placement(players=GREEDY, games=9000, jobs=n).nested() for n in (1, 2))
    assert one == two


def test_spite_is_what_simulate_gives_with_one_spiteful_neighbour_and_with_all():
    table = {"players": ["greedy"] * 3, "seats": "fixed"}
    result = totem_sim.placement(colour="green", games=12_000, **table)
    spite = result.to_dict()["spite"]
    assert spite["games"] == result.games // 2
    plain, one, everybody = (
        totem_sim.simulate(games=spite["games"] // 3, settings=settings, **table).to_dict()
        for settings in ({}, {"player3.spite": True}, {"spite": True})
    )
    turns, victim = everybody["turns"]["value"], one["by_colour"][1]["rate"]["value"]
    assert [spite[key]["value"] for key in ("turns", "victim")] == pytest.approx([turns, victim])
    changes = [turns - plain["turns"]["value"], victim - plain["by_colour"][1]["rate"]["value"]]
    assert [spite[f"{key}_change"]["value"] for key in ("turns", "victim")] == pytest.approx(
        changes
    )
    assert spite["turns_change"]["low"] > 0 > spite["victim_change"]["high"]


def test_spite_is_measured_against_none_even_at_a_spiteful_table():
    plain, spiteful = (
        totem_sim.placement(players=players, games=6000, settings=settings)
        for players, settings in (
            ("greedy,greedy", {}),
            ("greedy:spite=true,greedy", {"spite": True}),
        )
    )
    assert plain.spite == spiteful.spite and plain.spite.victim.high < 0.45
    assert "Spite is overruled" in spiteful.warnings[0]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"placement": "mirrored"}, "needs placement=marked"), ({"alternate": False}, "same game")],
)
def test_spite_is_left_out_with_the_reason(settings, reason):
    document = totem_sim.placement(players="greedy,greedy", games=600, settings=settings).to_dict()
    assert document["spite"] is None and reason in document["spite_left_out"]


def about(value, arm=0.5):
    return Estimate(value, value - arm, value + arm)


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
    assert weight_of(spread) == weight


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "green"}, "not in play"),
        ({"settings": {"heads.red": "e1,h2,f3", "feet.red": "d7,i7,a8"}}, "only one"),
    ],
)
def test_a_colour_with_nothing_to_compare_is_refused(options, message):
    with pytest.raises(totem_sim.InputError, match=message):
        totem_sim.placement(**options)
