import numpy as np
import pytest

import totem_sim
from tests.helpers import GREEDY, holds, near
from totem_sim import Estimate, InputError
from totem_sim.engine.streams import Draws
from totem_sim.present.tables import tables
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup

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
    assert any("max_rounds=25 and 2 players, the share of" in warning for warning in found.warnings)
    assert helped.narrowing["turns"] > 1.05


def test_young_covers_every_number_of_players():
    found = totem_sim.young(players=GREEDY, games=20_000, weaker="child", seconds_per_turn=6)
    two, _, four = found.json_keys()["by_count"]
    assert near(two["turns"]["difference"], 45.08 - 52.18)
    assert near(two["minutes"]["standard"], 5.218) and near(four["turns"]["standard"], 97.45)
    assert two["child_wins"]["difference"].low > 0.05 and near(two["placement_gap"]["young"], 0)


def test_young_answers_for_a_grid_of_children_and_adults(run, tmp_path):
    result = totem_sim.young(games=12_000, for_players=2)
    told = result.to_dict()
    grid = {(entry["child"], entry["adult"]): entry for entry in told["grid"]}
    usual, slipping = grid["child", "planner"], grid["child", "planner:mistakes=0.2"]
    assert [entry["players"] for entry in told["by_count"]] == [2]
    assert usual["young"]["value"] == told["by_count"][0]["child_wins"]["young"]["value"]
    for rule, rate in (("standard", 0.19), ("young", 0.33)):
        assert near(totem_sim.Estimate(**slipping[rule]), rate)
    assert {"too little", "enough", "too much"} <= {entry["verdict"] for entry in grid.values()}
    assert result.answer.startswith("For 12 pairs")
    words = ("young", "--players", "greedy,greedy", "--games", 300, "--plot", tmp_path / "grid.svg")
    assert [run(*words, *more)[1].count("Scorecard,") for more in ([], ["--details"])] == [1, 3]
    assert "Too little" in (tmp_path / "grid.svg").read_text()


def test_young_says_that_all_arrangements_are_one_game_and_why():
    found = totem_sim.young(players=GREEDY, games=2000)
    standard = found.effect("placement_gap", 2).standard.value
    assert f"the worst by {standard:.1f} points" in found.answer and "luck is gone" in found.answer
    assert "the same game" in found.answer


def test_advice_on_who_starts_names_its_players_and_agrees_with_the_table():
    found = totem_sim.seats(players=["greedy"] * 3, games=60_000)
    (gap,) = (
        row[-1]
        for table in tables(found)
        for row in table.rows
        if len(row) == 5 and row[0] == "green"
    )
    assert "Between 3 greedy players as red, green and blue, green should start" in found.answer
    assert gap.replace(" (", " points (") in found.answer


def test_luck_counts_the_games_whose_winner_changes():
    setup, games = Setup().changed({"players": GREEDY}), range(400)
    found = totem_sim.luck(players=GREEDY, games=400)
    redrawn = {"cards": {"deck"}, "placement": {"placement.red", "placement.blue"}}
    redrawn["choices"] = {"choices.red", "choices.blue", "lots"}
    redrawn["everything"] = set().union(*redrawn.values())
    winners = Match(setup, Draws()).play(games)["winner"]
    for name, purposes in redrawn.items():
        changed = np.mean(Match(setup, Draws(frozenset(purposes))).play(games)["winner"] != winners)
        assert found.winner_changes[name].value == pytest.approx(changed)
    assert found.total_effects["cards"].value == pytest.approx(
        2 * found.winner_changes["cards"].value
    )
    assert "2 greedy players. Deal the cards again, and the winner changes in" in found.answer


def test_luck_shows_nothing_as_measured_that_is_zero_by_construction(run):
    out = run("luck", "--players", "greedy,greedy", "--rules", "young", "--games", 300)[1]
    assert "none, as the players are equal" in out and "the winner cannot change" in out
    assert "0.000" not in out


def test_an_unbeaten_players_rating_has_an_open_end():
    best, worst = totem_sim.tournament(players="random,planner", games=200).to_dict()["ratings"]
    assert best["rating"]["high"] is None is worst["rating"]["low"]
    # Wilson's limit for 200 wins of 200 is odds of 200 to 3.84.
    assert best["rating"]["low"] == pytest.approx(200 * np.log10(200 / 3.84), rel=0.05)


def test_too_few_games_to_show_an_effect_do_not_show_that_there_is_none():
    options = {"players": GREEDY, "settings": {"equal_turns": True}, "games": 500}
    assert "edge with 2 players is not clear" in totem_sim.robustness(**options).answer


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
    table = found.table.set_index(["assumption", "finding"])
    assert table.status["board=quarters", "turns"] == "changes"
    assert table.status["ell_path=jump", "turns"] == table.status["board=large", "young"] == "holds"
    assert len(found.assumptions) == 1 + 3 + 11 + 4
    anywhere = table.loc["placement=anywhere", "placement"]
    assert (anywhere["status"], anywhere["size"]) == ("holds", "changes")
    assert "Its size changes with pieces laid anywhere" in found.answer


@pytest.mark.parametrize("name", sorted(ANALYSES.keys() - {"tune"}))
def test_unfinished_games_are_never_left_out_in_silence(name):
    found = ANALYSES[name](players=GREEDY, games=300, settings={"max_rounds": 22})
    assert any("did not finish" in warning for warning in found.warnings)


@pytest.mark.parametrize("player", ["child", "greedy", "planner"])
def test_youngs_weaker_player_is_weaker(player):
    found = totem_sim.young(players=[player] * 2, games=1000)
    assert found.effect("weaker_wins", 2).standard.high < 40
