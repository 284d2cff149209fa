import json
import shlex

import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim.game.board import load_board
from totem_sim.game.layout import lay_out
from totem_sim.game.rules import Rules


def test_tune_finds_the_smallest_change_confirms_it_and_writes_it(run, tmp_path):
    words = "tune --vary equal_turns=false,true --vary hand_size=2..4 --vary deck.pass=0..8"
    words += " --players greedy,greedy --trials 30 --json"

    def tuned(*more):
        return json.loads(run(*words.split(), *more)[1]) | {"run": None}

    assert tuned("--games", 1000, "--jobs", 2) == tuned("--games", 1000, "--jobs", 3)
    found = tuned("--games", "100k", "--out", tmp_path / "r.toml")
    assert found["met"]
    assert found["best"]["settings"] == {"equal_turns": True, "hand_size": 3, "deck.pass": 8}
    result = found["best"]["result"]
    assert result["config"]["seed"] != found["config"]["seed"]
    repeated = totem_sim.simulate(
        players=GREEDY,
        rules=tmp_path / "r.toml",
        games=result["games"],
        seed=result["config"]["seed"],
    )
    assert repeated.nested() == result
    assert sum(c["games"] for c in found["candidates"]) < 0.3 * 300_000 * len(found["candidates"])


def test_tune_searches_beyond_single_changes():
    vary = {"hand_size": range(1, 6), "deck.pass": range(21), "equal_turns": [False, True]}
    found = totem_sim.tune(
        vary, goals=["turns=36..39", "order_gap<=1.5"], players=GREEDY, games=20_000
    )
    assert found.met and 36 < found.best.result.turns.value < 39
    assert found.best.settings["equal_turns"]


def test_tune_says_plainly_when_no_candidate_meets_the_goals():
    found = totem_sim.tune("hand_size=2..5", goals="turns<=20", players=GREEDY, games=5000)
    assert not found.met
    assert found.judgement.status == "missed" and found.change() == "hand_size=5"


def test_tune_is_not_fooled_by_rules_under_which_few_games_finish():
    found = totem_sim.tune("max_rounds=20,1000", goals="turns<=45", players=GREEDY, games=5000)
    assert not found.met


def test_tune_moves_marks_symmetrically_and_overwrites_nothing(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("totem_sim.questions.tune.search.MOST_MOVED", 1)
    monkeypatch.setattr("totem_sim.questions.tune.search._WALKS", 6)
    (tmp_path / "tuned-board.toml").write_text("mine")
    words = ("--vary", "marks", "--goal", "placement_gap<=23", "--players", "greedy,greedy")
    found = json.loads(run("tune", *words, "--games", "50k", "--json")[1])
    assert found["met"] and found["best"]["settings"] == {"marks": 1}
    board = load_board(tmp_path / "tuned-board-2.toml")
    assert board.to_dict()["grid"] == found["best"]["result"]["config"]["board"]["grid"]
    assert board.grid != load_board("standard").grid
    lay_out(board, Rules(placement="mirrored"), 4)  # refused unless it still has its four rotations
    assert (tmp_path / "tuned-board.toml").read_text() == "mine"


def test_tune_meets_every_goal_at_every_count_and_shows_the_side_effects():
    vary = ["equal_turns=false,true", "placement=marked,anywhere"]
    options = {"goals": "colour_gap<=1.7", "players": "greedy", "games": 15_000}
    found = totem_sim.tune(vary, for_players=[2, 3], **options)
    assert found.met and found.change() == "placement=anywhere"
    assert "placement_gap" in [cost.measure.key for cost in found.confirmation.consequences().costs]
    assert "placement" in found.cost and found.cost in found.answer
    document = found.to_dict()
    assert [goal["players"] for goal in document["goals"]] == [2, 2, 3, 3]
    assert [len(row["best"]["result"]["by_order"]) for row in document["by_count"]] == [2, 3]
    assert document["best"] == document["by_count"][0]["best"]
    shown = {"turns", "order_gap", "colour_gap", "seating_gap", "ties", "skill"}
    shown |= {"placement_gap", "blocked", "unfinished"}
    assert {cell["measure"] for cell in document["scorecard"]} == shown


def test_a_goal_is_not_met_at_a_count_that_the_rules_do_not_fit():
    options = {"players": "greedy", "settings": {"colours": "red,green"}, "games": 300}
    found = totem_sim.tune("hand_size=3,4", goals="turns<=99", for_players="3,2", **options)
    assert not found.met and "colours=" in found.answer
    assert [row["met"] for row in found.to_dict()["by_count"]] == [False, True]


def test_tune_names_the_line_up_that_it_chose():
    found = totem_sim.tune("players=2,3", goals="turns>=50", games=200)
    assert "only for 3 planner players" in found.verdict()


@pytest.mark.parametrize("vary", ["player1.young=false,true", "first=random,player1"])
def test_tunes_file_and_the_options_in_it_give_its_figures(vary, run, tmp_path):
    found = totem_sim.tune(vary, goals="player1>=90", players="child,greedy", games=4000)
    assert found.change() == vary.replace("false,", "").replace("random,", "")
    (tmp_path / "r.toml").write_text(found.rules_toml())
    words = shlex.split(found.rules_toml().splitlines()[1].partition("with: ")[2])
    again = json.loads(run("simulate", "--rules", tmp_path / "r.toml", *words, "--json")[1])
    assert again | {"run": None} == found.best.result.nested() | {"run": None}


def test_tune_names_a_smaller_change_that_was_too_close_to_call():
    vary = ["hand_size=3,4", "alternate=true,false"]
    limit = totem_sim.simulate(players=GREEDY, rules="young", games=1000).turns.value
    found = totem_sim.tune(vary, goals=f"turns<={limit}", players=GREEDY, games=500)
    assert found.change() == "hand_size=4 and alternate=false"
    assert found.close_call() == "alternate=false"


def test_too_few_games_at_an_early_stage_drop_no_candidate():
    options = {"goals": "placement_gap<=60", "players": GREEDY, "games": 4000}
    assert totem_sim.tune("max_rounds=15,1000", settings={"max_rounds": 15}, **options).met


def test_a_rule_for_one_count_can_be_tuned():
    options = {"players": "greedy", "for_players": [2, 3], "games": 1000}
    found = totem_sim.tune("pieces@3=4..8", goals="turns@3<=50", **options)
    assert found.met and found.change().startswith("pieces@3=")
    assert "for_players.3.pieces" in found.rules_toml()
