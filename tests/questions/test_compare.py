import pickle
import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import totem_sim
from tests.helpers import GREEDY, holds, near
from totem_sim import Estimate, InputError
from totem_sim.engine.streams import Draws
from totem_sim.output.exhibits import Table
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup

MANY = [f"deck.pass={n}" for n in range(12, 24)]
STUDY = {"players": GREEDY, "games": 300, "measure": "turns"}


def cell(found, variant, measure):
    return next(c for c in found.scorecard if (c["variant"], c["measure"]) == (variant, measure))


def costs(found):
    return {c["measure"] for c in found.to_dict()["advised"]["changes"] if c["is_cost"]}


def is_short(answer):
    sentences = re.split(r"(?<=[.?]) ", answer)
    return len(answer.split()) <= 60 and all(len(s.split()) <= 25 for s in sentences)


def test_of_two_cures_that_share_a_rank_the_one_without_a_cost_is_advised():
    cures = ["equal_turns=true", "turn_order=rotating"]
    found = totem_sim.compare(cures, players=["greedy"] * 3, games=60_000)
    assert [v["order"] == "unfair" for v in found.verdicts] == [True, False, False]
    assert {v["colour"] for v in found.verdicts} == {"unfair"}
    assert [place["rank"] for place in found.ranking[:2]] == [1, 1]
    assert found.advised.name == cures[1] and not costs(found)
    assert cures[1] in found.answer and is_short(found.answer)
    assert pickle.loads(pickle.dumps(found)).nested() == found.nested()


def test_the_best_variant_is_checked_for_costs_that_were_not_asked_for():
    cure = "turn_order=rotating placement=anywhere"
    found = totem_sim.compare(["young", cure], games=60_000, measure="turns")
    assert found.fairest == found.ranking[0]["variant"] == cure and found.ranking[0]["met"]
    assert {"placement_gap", "skill"} <= costs(found) and "weight of placement" in found.answer
    assert {entry["measure"] for entry in found.scorecard} == {"turns"}


def test_where_the_best_variant_can_hit_its_costs_include_that():
    hits = "effect.ell=bump effect.straight_any=bump effect.diagonal_any=bump"
    found = totem_sim.compare(hits, players=4, games=4000, goals="interaction>=6.5", measure="hits")
    assert "complete_hits" in costs(found) and cell(found, hits, "hits")["clear"]
    judged = [*(change.measure for change in found.checked.changes), *found.checked.unsure]
    assert "ganging_up" in {measure.key for measure in judged}


def test_the_silent_goal_is_named_where_it_is_the_cause():
    found = totem_sim.compare("pieces=6", goals="turns<=100", games=400)
    assert not any(place["met"] for place in found.ranking) and "99% finish" in found.answer
    assert "unfinished" in found.exhibits()[0].headers[-1]


def test_a_goal_may_allow_more_unfinished_games_as_it_does_in_check():
    options = {"goals": ["unfinished<=5%", "turns<=45"], "settings": {"max_rounds": 24}}
    found = totem_sim.compare(games=4000, **options)
    assert 0.01 < found.baseline.unfinished_rate.value < 0.05
    assert found.ranking[0]["met"] and totem_sim.check(players=2, **options).status == "met"


def test_among_many_the_leaders_are_confirmed_on_the_next_seed(run, tmp_path):
    result = totem_sim.compare(MANY, goals="turns<=55", out=tmp_path, **STUDY)
    assert ["confirmed" in place for place in result.ranking] == [True] * 5 + [False] * 8
    assert [place["variant"] for place in result.ranking[:2]] == ["baseline", "deck.pass=12"]
    fresh = totem_sim.simulate(players=GREEDY, settings={"deck.pass": 12}, games=300, seed=2)
    assert result.ranking[1]["confirmed"][0]["estimate"].value == fresh.turns.value
    lines = run("compare", "--from", tmp_path)[1].splitlines()
    assert max(map(len, lines)) <= 100 and len(lines) <= 40 and is_short(result.answer)


def test_a_leaders_met_follows_its_fresh_games_as_the_answer_and_the_table_do():
    variants = [f"deck.pass={n}" for n in range(5, 16)]
    options, changed = STUDY | {"games": 60}, 0
    for limit in range(54, 60):
        goals = [f"turns<={limit}", "unfinished<=50%"]
        result = totem_sim.compare(variants, goals=goals, **options)
        for place, row in zip(result.ranking[:5], result.exhibits()[0].rows, strict=False):
            fresh, first = (
                place["confirmed"][0]["estimate"],
                cell(result, place["variant"], "turns"),
            )
            widened = fresh.value + (fresh.high - fresh.value) * 2.576 / 1.96
            assert place["met"] == row[2].startswith("✓")
            assert place["met"] == (widened <= limit) or abs(widened - limit) < 0.1
            changed += place["met"] != (first["estimate"].high <= limit)
        assert any(p["met"] for p in result.ranking[:5]) != result.answer.startswith("No ")
    assert changed


def test_from_plays_nothing_and_prints_the_command_that_plays_the_rest(run, tmp_path, monkeypatch):
    totem_sim.compare(MANY, goals="turns<=55", out=tmp_path, **STUDY)
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", lambda *_: pytest.fail("it played"))
        result = totem_sim.compare(stored=tmp_path, goals="minutes>=30")
        status, _, err = run("compare", "--from", tmp_path, "--goal", "minutes>=30")
    assert result.ranking[0]["variant"] == "deck.pass=23" and not result.partial
    assert "confirmed" not in result.ranking[0] and result.checked is None
    assert status == 0 and result.to_play in err and "--resume" in result.to_play
    played = totem_sim.compare(goals="minutes>=30", out=tmp_path, resume=True)
    assert "confirmed" in played.ranking[0] and played.checked and not played.to_play
    assert totem_sim.load(tmp_path).nested() == played.nested()


def test_a_gain_that_the_scorecard_calls_clear_ranks_above_the_baseline():
    result = totem_sim.compare("discard=free", goals="turns>=200", **STUDY)
    old, new = result.scorecard
    assert new["clear"] and new["estimate"].low < old["estimate"].high
    assert [(e["variant"], e["rank"]) for e in result.ranking] == [
        ("discard=free", 1), ("baseline", 2),
    ]  # fmt: skip


def test_a_design_whose_games_do_not_finish_is_never_fair_better_or_the_fairest():
    variants = ["max_rounds=25 equal_turns=true", "colours=red,green,blue"]
    result = totem_sim.compare(variants, players="greedy", for_players="2,3", games=5000)
    stalling = [v for v in result.verdicts if v["variant"] == variants[0]]
    assert {v[by] for v in stalling for by in ("order", "colour")} == {"undecided"}
    assert [place["variant"] for place in result.ranking] == ["baseline", *variants]
    assert [place["rank"] for place in result.ranking] == [1, 2, 3]
    assert [bool(place["reason"]) for place in result.ranking] == [False, True, True]
    assert result.fairest is None and result.advised is None
    tables = [table for table in result.shown(details=True) if isinstance(table, Table)]
    assert not any("better" in row for table in tables for row in table.rows)


def test_a_variant_is_still_judged_where_the_baseline_finishes_no_game():
    found = totem_sim.compare("max_rounds=99", players=GREEDY, settings={"max_rounds": 5}, games=99)
    assert [place["variant"] for place in found.ranking] == ["max_rounds=99", "baseline"]
    assert "no game finished" in found.ranking[1]["reason"] and "falls" not in found.answer


def test_with_unequal_players_who_wins_comes_first_and_skill_is_no_seat(run):
    words = ("--players", "child,greedy", "--variant", "first=player1", "--games", 2000)
    out = " ".join(run("compare", *words)[1].split())
    assert out.startswith("The table is uneven") and "only skill" in out and "✓" not in out


@pytest.mark.parametrize("games", [1, 40, 3000])
@pytest.mark.parametrize("players", ["greedy", "greedy,greedy", "child,greedy"])
@pytest.mark.parametrize("variants", [[], ["young", "max_rounds=9"]])
def test_every_answer_is_short_and_has_a_table(games, players, variants):
    result = totem_sim.compare(variants, players=players, games=games)
    assert is_short(result.answer) and isinstance(result.shown(details=True)[0], Table)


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
    truth = totem_sim.compare("equal_turns=true", games=50_000, **options).scorecard[3:]
    runs = [
        totem_sim.compare("equal_turns=true", games=600, seed=s, **options) for s in range(2, 32)
    ]
    for n, true in enumerate(truth, 3):
        assert (
            sum(holds(r.scorecard[n]["difference"], true["difference"].value) for r in runs) >= 27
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
    assert "cannot be played" in found.ranking[-1]["reason"]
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
    assert status == 0 and "n/a" in out and reason in " ".join(out.split())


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
    runs = [totem_sim.compare(same, seed=seed, **options) for seed in range(20)]
    claims = [
        run.fairest
        or any(entry["clear"] for entry in run.scorecard)
        or any(place["rank"] > 1 for place in run.ranking)
        for run in runs
    ]
    assert sum(map(bool, claims)) <= 2


def test_the_baseline_written_otherwise_differs_by_exactly_nothing():
    same = ["standard", "hand_size=3", {"players": "greedy:young=false,greedy"}]
    *zeros, other = totem_sim.compare([*same, "max_rounds=999"], **STUDY).variants
    for variant in zeros:
        found = [variant.turns, variant.first_player, variant.unfinished, *variant.by_player]
        assert found == [Estimate(0, 0, 0)] * 5
    assert other.turns.low < other.turns.value == 0 < other.turns.high


def test_paired_differences_cover_the_known_ones():
    runs = [totem_sim.compare("young", seed=seed, **STUDY).variants[0] for seed in range(30)]
    assert sum(holds(run.turns, 45.08 - 52.18) for run in runs) >= 26
    assert sum(holds(run.first_player, 0.5239 - 0.5195) for run in runs) >= 26


def test_variants_may_change_the_board_the_line_up_or_an_option():
    variants = [
        "board=small",
        "player1.young=true",
        "players=greedy,greedy,greedy",
        "max_rounds=25",
    ]
    found = totem_sim.compare(variants, **STUDY | {"games": 5000})
    small, helped, three, cut = found.variants
    assert near(small.turns, 43.55 - 52.18) and near(helped.by_player[0], 0.1605)
    assert three.by_player[2] == Estimate() and helped.narrowing["turns"] > 1.05
    assert cut.turns.value == pytest.approx(cut.result.turns.value - found.baseline.turns.value)
    assert [warning.partition(", with")[0] for warning in found.warnings] == variants[2:]
