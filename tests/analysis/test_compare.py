import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import totem_sim
from tests.helpers import GREEDY, holds
from totem_sim import InputError
from totem_sim.engine.streams import Draws
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup

CURES = ["equal_turns=true", "placement=anywhere"]


def cell(found, variant, measure):
    return next(c for c in found.scorecard if (c["variant"], c["measure"]) == (variant, measure))


def test_the_answer_says_what_each_variant_cures_and_costs():
    found = totem_sim.compare(CURES, players=["greedy"] * 3, games=120_000)
    assert [(v["variant"], v["players"], v["order"], v["colour"]) for v in found.verdicts] == [
        ("baseline", 3, "unfair", "unfair"),
        ("equal_turns=true", 3, "fair", "unfair"),
        ("placement=anywhere", 3, "unfair", "fair"),
    ]
    ranking, *_, equal, anywhere = found.findings
    merits = [{c.measure.key: c.merit for c in d.parts[-1].changes} for d in (equal, anywhere)]
    assert (merits[0]["order_gap"], merits[0]["ties"], merits[1]["colour_gap"]) == (1, -1, 1)
    assert not ranking.with_status("met") and found.answer.startswith("No design meets the goals")
    assert "Worse: the share of games decided by lots rises from 0.0" in found.answer
    assert pickle.loads(pickle.dumps(found)).nested() == found.nested()


def test_the_fairest_variant_is_named():
    found = totem_sim.compare(["young", CURES[0]], players=GREEDY, games=40_000, measure="turns")
    assert found.fairest == CURES[0] and f"The fairest is {CURES[0]}" in found.answer


@pytest.mark.parametrize("variants", [1, 5])
def test_a_differences_interval_allows_for_every_variant(variants):
    found = totem_sim.compare(["young"] * variants, players=GREEDY, games=3000, measure="turns")
    old, new = (
        Match(Setup().changed({"players": GREEDY, "alternate": on}), Draws()).play(range(3000))
        for on in (True, False)
    )
    ends = stats.ttest_rel(new["turns"], old["turns"]).confidence_interval(1 - 0.05 / variants)
    for difference in (found.variants[0].turns, cell(found, "young", "turns")["difference"]):
        assert (difference.low, difference.high) == pytest.approx(ends, abs=0.002)
    won = [(games["winner"] == games["first"]).astype(int) for games in (new, old)]
    ends = stats.ttest_rel(*won).confidence_interval(1 - 0.05 / variants)
    difference = found.variants[0].first_player
    assert (difference.low, difference.high) == pytest.approx(ends, abs=0.0002)


def test_the_differences_of_gaps_and_of_shares_of_turns_cover_those_of_a_long_run():
    options = {"players": ["greedy"] * 3, "measure": ["order_gap", "colour_gap", "no_move"]}
    truth = totem_sim.compare(CURES[0], games=100_000, **options).scorecard[3:]
    runs = [totem_sim.compare(CURES[0], games=600, seed=s, **options) for s in range(2, 62)]
    for n, true in enumerate(truth, 3):
        assert (
            sum(holds(r.scorecard[n]["difference"], true["difference"].value) for r in runs) >= 55
        )
    # Pairing pays: the colours hardly notice equal_turns.
    colours = truth[1]
    assert np.ptp([*vars(colours["difference"]).values()]) < np.ptp(
        [*vars(colours["estimate"]).values()]
    )


@pytest.mark.parametrize(
    ("measure", "games"),
    [
        ("turns,order_gap,ties,margin", {("play", "greedy"): 400}),
        ("turns,no_move,comeback", {("record", "greedy"): 400}),
        ("skill,colour_gap", {("play", "greedy"): 400, ("play", "child"): 100}),
    ],
)
def test_a_run_plays_only_the_games_that_its_measures_need_and_each_once(
    measure, games, monkeypatch
):
    played = Counter()
    for name in ("play", "record"):

        def counting(match, numbers, name=name, real=getattr(Match, name)):  # noqa: B008
            played[name, match.setup.labels[-1]] += len(numbers)
            return real(match, numbers)

        monkeypatch.setattr(Match, name, counting)
    one_seating = {"settings": {"colours": "red,blue"}, "players": GREEDY}
    totem_sim.compare("young", measure=measure, games=200, jobs=1, **one_seating)
    assert played == games


def test_each_count_copies_the_first_player_and_then_applies_the_keys():
    options = {"players": "greedy", "first": "player1", "settings": {"player1.young": True}}
    found = totem_sim.compare("player3.young=true", for_players="2,3", games=200, **options)
    assert [[c.setup and c.setup.labels for c in at] for at in found.card.by_count.values()] == [
        [["greedy:young=true", "greedy"], None],
        [
            ["greedy:young=true", "greedy", "greedy"],
            ["greedy:young=true", "greedy", "greedy:young=true"],
        ],
    ]
    unfit = cell(found, "player3.young=true", "player1")
    assert unfit["estimate"].value is None and "player1 to player2" in unfit["reason"]
    assert "With 2 players, it cannot be played" in found.answer
    # Skill would be read as the seat's.
    assert [v["order"] for v in found.verdicts] == ["undecided", "unplayable", *["undecided"] * 2]


@pytest.mark.parametrize(
    ("players", "measure", "reason"),
    [
        ("greedy", "comeback", "it needs a rival"),
        ("greedy", "placement_gap", "at least two players"),
        ("random,random", "skill", "no player is clearly weaker than random"),
        ("greedy,greedy", "player3", "there is no player 3"),
    ],
)
def test_a_measure_that_makes_no_sense_says_why(run, players, measure, reason):
    status, out, _ = run("compare", "--players", players, "--measure", measure, "--games", 50)
    assert status == 0 and "n/a" in out and reason in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "color_gap"}, "did you mean colour_gap"),
        ({"for_players": "2,5"}, "from 1 to 4"),
        ({"for_players": ""}, "from 1 to 4"),
        ({"for_players": [2, 3], "variants": "players=3"}, "sets the line-ups"),
        ({"for_players": [2, 3], "players": "greedy,child"}, "would be dropped"),
        ({"for_players": [2, 3], "settings": {"hand_sise": 2}}, "did you mean hand_size"),
        ({"for_players": [2, 3], "variants": "player4.young=true"}, "variant 'player4"),
        ({"seconds_per_turn": 0}, "from 0.1 to 3600"),
    ],
)
def test_a_faulty_comparison_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        totem_sim.compare(**options)


def test_a_variant_is_still_described_where_the_baseline_finishes_no_game():
    found = totem_sim.compare("max_rounds=99", players=GREEDY, settings={"max_rounds": 5}, games=99)
    assert found.answer.startswith("Baseline: No game finished.")
    assert "Turn order is too close" in found.answer and "falls" not in found.answer


def test_the_table_is_tidy_and_in_the_scorecards_units():
    result = totem_sim.compare("young", players="greedy", for_players="2,3", games=300)
    table = result.table.set_index(["variant", "players", "measure"])
    assert " ".join(result.table.columns) == (
        "variant players measure unit value low high change change_low change_high clear reason "
        "games seed played_on"
    )
    assert len(table) == len(result.scorecard) == 2 * 2 * 6
    row, entry = table.loc["young", 2, "order_gap"], cell(result, "young", "order_gap")
    assert (row.unit, row.value, row.change) == (
        "points", entry["estimate"].value, entry["difference"].value
    )  # fmt: skip
    assert table.loc["young", 3, "turns"].clear and not table.loc["baseline"].clear.any()


def test_designs_that_are_one_game_are_hardly_ever_told_apart():
    same = ["colours=green,yellow", "first=red", "first=blue"]
    options = {"players": GREEDY, "games": 400, "measure": "turns,first_player,order_gap,no_move"}
    runs = [totem_sim.compare(same, seed=seed, **options) for seed in range(40)]
    claims = [
        run.fairest
        or any(entry["clear"] for entry in run.scorecard)
        or any(place["rank"] > 1 for place in run.ranking)
        for run in runs
    ]
    assert sum(map(bool, claims)) <= 4


def test_a_design_whose_games_do_not_finish_is_never_fair_better_or_the_fairest():
    variants = ["max_rounds=25 equal_turns=true", "colours=red,green,blue"]
    result = totem_sim.compare(variants, players="greedy", for_players="2,3", games=20_000)
    stalling = [v for v in result.verdicts if v["variant"] == variants[0]]
    assert {v[by] for v in stalling for by in ("order", "colour")} == {"undecided"}
    assert [place["variant"] for place in result.ranking] == ["baseline", *variants]
    assert [place["rank"] for place in result.ranking] == [1, 2, 3]
    assert result.fairest is None and "Better" not in result.answer
    assert f"With {variants[0]}: Games do not finish" in result.answer


def test_with_unequal_players_who_wins_comes_first_and_skill_is_no_seat(run):
    words = ("--players", "child,greedy", "--variant", "first=player1", "--games", 4000)
    out = " ".join(run("compare", *words)[1].split())
    assert out.startswith("Baseline: With 2 players, child wins") and "That is not even" in out
    assert "only skill" in out and "Better" not in out and "is fair" not in out
