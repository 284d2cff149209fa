import json
from collections import Counter

import numpy as np
import pytest

import totem_sim
from tests.helpers import GREEDY, holds, near, referee_check
from totem_sim import Estimate, InputError

NOBODY_WINS = {"max_rounds": 5}
ANALYSES = {
    name: getattr(totem_sim, name)
    for name in (
        "simulate",
        "seats",
        "placement",
        "young",
        "luck",
        "flow",
        "tournament",
        "robustness",
    )
} | {
    "compare": lambda **options: totem_sim.compare("young", **options),
    "sweep": lambda **options: totem_sim.sweep("hand_size=2,3", **options),
    "tune": lambda **options: totem_sim.tune("hand_size=2,3", **options),
}


@pytest.mark.parametrize("name", ANALYSES)
@pytest.mark.parametrize(
    "options", [{"games": 1}, {"games": 3}, {"games": 50, "settings": NOBODY_WINS}]
)
def test_one_game_no_wins_and_no_finished_games_give_sane_output(name, options, run, tmp_path):
    words = {"compare": ["--variant", "young"], "sweep": ["--vary", "hand_size=2,3"]}.get(name, [])
    words += (
        ["--vary", "hand_size=2,3", "--out", tmp_path / "r"]
        if name == "tune"
        else ["--plot", tmp_path / "p.svg"]
    )
    words += ["--set", "max_rounds=5"] * ("settings" in options)
    status, out, err = run(
        name,
        "--players",
        "greedy,child",
        "--games",
        options["games"],
        "--csv",
        tmp_path / "t.csv",
        *words,
    )
    assert status == 0, err
    assert "nan" not in out.lower() and "None" not in out and "reconstruction" in out
    assert json.dumps(ANALYSES[name](players="greedy,child", **options).to_dict(), allow_nan=False)


@pytest.mark.parametrize("name", ANALYSES)
def test_stopping_on_precision_gives_the_same_result_for_any_jobs(name):
    a, b = (ANALYSES[name](players=GREEDY, precision=4, jobs=jobs) for jobs in (1, 3))
    assert a.nested() == b.nested()


def test_precision_is_reached_and_not_far_overshot():
    run = totem_sim.simulate(players=["greedy"] * 3, precision=0.5)
    assert 0.0045 < max(rate.high - rate.value for rate in run.tally.all_rates()) <= 0.005


def test_precision_gives_up_when_no_game_finishes():
    run = totem_sim.simulate(players=GREEDY, precision=1, settings=NOBODY_WINS)
    assert run.unfinished == run.games < 12_000
    assert "not reached" in run.warnings[0]
    assert run.to_dict()["by_order"][0]["rate"] == {"value": None, "low": None, "high": None}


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
    a, b = (totem_sim.seats(jobs=jobs, **options) for jobs in (1, 3))
    assert (a.verdict, a.nested()) == (verdict, b.nested())
    assert a.games < 1_000_000


def test_with_three_players_the_worst_chair_should_start():
    found = totem_sim.seats(players=["greedy"] * 3, games=200_000).to_dict()
    assert found["should_start"]["colour"] == "green"
    cells = found["by_colour_and_order"]
    assert [sum(c["wins"] for c in cells if c["order"] == n) for n in (1, 2, 3)] == [
        entry["wins"] for entry in found["by_order"]
    ]


@pytest.mark.parametrize(
    ("analysis", "options", "message"),
    [
        ("seats", {"players": 1}, "at least two players"),
        ("seats", {"players": "greedy,child", "seats": "fixed"}, "read as a seat effect"),
        ("seats", {"players": "greedy,child", "first": "player1"}, "read as a seat effect"),
        ("luck", {"players": "greedy,child", "seats": "fixed"}, "counted as the seat"),
        ("placement", {"colour": "green"}, "not in play"),
        ("placement", {"settings": {"heads.red": "e1,h2,f3", "feet.red": "d7,i7,a8"}}, "only one"),
        ("tournament", {"players": "greedy"}, "2 to 16 players"),
        ("simulate", {"gmaes": 5}, "did you mean games"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(analysis, options, message):
    with pytest.raises(InputError, match=message):
        ANALYSES[analysis](**options)


def test_a_variant_against_itself_differs_by_exactly_nothing():
    same = [
        "standard",
        "hand_size=3",
        {"players": "greedy:young=false,greedy", "colours": "red,blue"},
    ]
    *zeros, other = totem_sim.compare([*same, "max_rounds=999"], players=GREEDY, games=500).variants
    for variant in zeros:
        found = [variant.turns, variant.first_player, variant.unfinished, *variant.by_player]
        assert found == [Estimate(0, 0, 0)] * 5
    assert other.turns.low < other.turns.value == 0 < other.turns.high


def test_paired_differences_cover_the_known_ones():
    runs = [
        totem_sim.compare("young", players=GREEDY, games=1000, seed=s).variants[0]
        for s in range(150)
    ]
    assert 134 <= sum(holds(run.turns, 45.08 - 52.18) for run in runs) < 150
    assert 134 <= sum(holds(run.first_player, 0.5239 - 0.5195) for run in runs) < 150


def test_variants_may_change_the_board_the_line_up_or_an_option():
    variants = [
        "board=small",
        "player1.young=true",
        "players=greedy,greedy,greedy",
        "max_rounds=25",
    ]
    found = totem_sim.compare(variants, players=GREEDY, games=30_000)
    small, helped, three, cut = found.variants
    assert near(small.turns, 43.55 - 52.18) and near(helped.by_player[0], 0.1605)
    assert three.by_player[2] == Estimate()
    assert cut.turns.value == pytest.approx(cut.result.turns.value - found.baseline.turns.value)
    assert any("max_rounds=25, the share of unfinished" in warning for warning in found.warnings)
    assert helped.narrowing["turns"] > 1.05


def test_young_covers_every_number_of_players():
    found = totem_sim.young(players=GREEDY, games=20_000, weaker="child", seconds_per_turn=6)
    assert list(found.by_count) == [2, 3, 4]
    two = found.by_count[2]
    assert near(two["turns"].difference, 45.08 - 52.18) and near(two["minutes"].standard, 5.218)
    assert two["child_wins"].difference.low > 0.05 and near(two["placement_gap"].young, 0)
    assert near(found.by_count[4]["turns"].standard, 97.45)


def test_luck_finds_known_shares():
    equal = totem_sim.luck(players=GREEDY, games=60_000).shares
    assert near(equal["seat"], 0.039**2) and near(equal["cards"], 0.27) and near(equal["skill"], 0)
    assert sum(share.value for share in equal.values()) == pytest.approx(1)
    runs = [
        totem_sim.luck(players="greedy:young=true,greedy", games=1000, seed=s) for s in range(100)
    ]
    # A player who wins a share p explains (2p - 1) squared of the variance.
    assert 89 <= sum(holds(run.shares["skill"], (2 * 0.6605 - 1) ** 2) for run in runs) < 100


def test_a_tournament_plays_each_deal_from_both_sides():
    found = totem_sim.tournament(players="greedy,greedy,planner,random", games=999).to_dict()
    assert (found["pairs"][0]["rate"]["value"], found["pairs"][0]["games"]) == (0.5, 1000)
    ratings = found["ratings"]
    assert [r["player"] for r in ratings] == ["planner", "greedy", "greedy", "random"]
    assert [r["bound"] for r in ratings] == [None, None, None, "upper"]
    assert sum(r["rating"]["value"] for r in ratings) == pytest.approx(0, abs=1e-4)


def test_flow_counts_what_the_twin_sees_in_the_same_games():
    options, seen, visits = {"players": ["greedy"] * 3, "board": "small"}, Counter(), Counter()
    for number in range(25):
        replay, heights = totem_sim.replay(number, **options), []

        def count(game, turn, colour, replay=replay, heights=heights):
            targets, to = set(game.targets(colour)), replay.turns[turn]["to"]
            collects = targets & {end for _, end in game.legal_actions(colour)}
            loose, totems = game.loose, game.totems
            game.loose = {c: {} for c in loose}
            game.totems = {c: s if c == colour else None for c, s in totems.items()}
            bare = targets & {end for _, end in game.legal_actions(colour)}
            game.loose, game.totems = loose, totems
            seen.update(turns=1, no_move=to is None, blocked=bool(bare and not collects))
            visits[to] += 1
            if turn and turn % 3 == 0:
                heights.append(dict(game.heights))

        final = referee_check(replay, count).heights
        heights += [final] * (len(replay.turns) % 3 == 0)
        tallest = [[c for c in h if h[c] == max(h.values())] for h in heights]
        leaders = [top[0] for top in tallest if len(top) == 1]
        half_way = tallest[(len(heights) + 1) // 2 - 1]
        seen.update(
            lead_changes=int(np.sum(np.array(leaders[1:]) != np.array(leaders[:-1]))),
            uneven=len(half_way) < 3,
            comeback=replay.winner not in half_way,
            margin=8 - sorted(final.values())[-2],
        )
    found = totem_sim.flow(games=25, **options).to_dict()
    over = {"no_move": seen["turns"], "blocked": seen["turns"], "comeback": seen["uneven"]}
    for name in ("no_move", "blocked", "comeback", "lead_changes", "margin"):
        assert found["measures"][name]["value"] == pytest.approx(seen[name] / over.get(name, 25))
    assert all(
        e["value"] == pytest.approx(visits[square] / 25) for square, e in found["squares"].items()
    )


def test_flow_knows_a_good_card_from_a_bad_one_and_finds_the_notable_games():
    options = {"players": GREEDY, "settings": {"max_rounds": 40}}
    found = totem_sim.flow(games=20_000, **options)
    cards = {card["card"]: card for card in found.cards()}
    assert cards["pass"]["opening_worth"].high < 0 < cards["straight_any"]["opening_worth"].low
    games = {
        name: totem_sim.replay(game, **options) for name, game in found.notable_games().items()
    }
    lengths = np.flatnonzero(found.stories.tally.lengths)
    assert [len(games[name].turns) for name in ("shortest", "longest")] == [lengths[0], lengths[-1]]
    assert games["unfinished"].winner is None


def test_robustness_tells_what_holds_from_what_changes():
    found = totem_sim.robustness(players=GREEDY, games=6000)
    assert found.status("board=quarters", "turns") == "changes"
    assert found.status("ell_path=jump", "turns") == found.status("board=large", "young") == "holds"
    assert len(found.found) == 1 + 3 + 9 + 3


@pytest.mark.parametrize("name", sorted(ANALYSES.keys() - {"tune"}))
def test_unfinished_games_are_never_left_out_in_silence(name):
    found = ANALYSES[name](players=GREEDY, games=300, settings={"max_rounds": 22})
    assert any("did not finish" in warning for warning in found.warnings)


@pytest.mark.parametrize("player", ["child", "greedy", "planner"])
def test_youngs_weaker_player_is_weaker(player):
    found = totem_sim.young(players=[player] * 2, games=1000)
    assert found.by_count[2]["weaker_wins"].standard.high < 0.4
