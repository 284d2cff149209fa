import json

import pandas as pd
import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError
from totem_sim.analysis.common.vary import read_axes
from totem_sim.engine.loop import play_games
from totem_sim.game.board import load_board
from totem_sim.game.layout import lay_out
from totem_sim.game.rules import Rules
from totem_sim.runner.setup import Setup


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Hand-Size=2..4", [2, 3, 4]),
        ("deck.pass=0..10:5", [0, 5, 10]),
        ("alternate=TRUE, false,true", [True, False]),
        ("extra_cards=0,0/0,1", [[0, 0], [0, 1]]),
        ("players=2,3", [2, 3]),
        ("players=greedy,child/random", [["greedy", "child"], ["random"]]),
        ("player1.mistakes=0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("board=small,large", ["small", "large"]),
    ],
)
def test_values_are_read_as_people_write_them(text, values):
    assert list(read_axes({2: Setup().changed({"players": "child,child"})}, text).values()) == [
        values
    ]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("handsize=2,3", "did you mean hand_size"),
        ("hand_size=1..9", "from 1 to 8"),
        ("hand_size=5..2", "low to high"),
        ("player1.mistakes=0.1", "unknown option of planner"),
        ("max_rounds=1..100000", "takes 1 to 1,000"),
        (["deck.ell=0..60", "deck.pass=0..60"], "3,721 combinations"),
        (["hand_size=2", "hand_size=3"], "varied twice"),
        ("colours=red/blue", "no combination can be played"),
    ],
)
def test_a_faulty_sweep_is_refused(vary, message):
    with pytest.raises(InputError, match=message):
        totem_sim.sweep(vary)


def test_each_point_is_the_plain_run_and_impossible_ones_are_listed():
    vary = {"players": [GREEDY, ["expert", "greedy"]], "hand_size": [3, 8]}
    found = totem_sim.sweep(vary, games=2000, seed=5)
    plain = totem_sim.simulate(players=GREEDY, settings={"hand_size": 8}, games=2000, seed=5)
    assert found.points[1].result.nested() == plain.nested()
    ((settings, reason),) = found.skipped
    assert settings == {"players": ["expert", "greedy"], "hand_size": 8} and "limit of 5" in reason
    assert list(found.table.skipped.isna()) == [True, True, True, False]
    assert len(play_games.load().signatures) == 1


@pytest.mark.parametrize("second", ["alternate=true,false", "deck.pass=0..5"])
def test_a_sweep_writes_a_tidy_table_and_a_figure(run, tmp_path, second):
    files = ("--csv", tmp_path / "t.csv", "--plot", tmp_path / "p.svg")
    words = ("--vary", "hand_size=2..6", "--vary", second, "--players", "greedy,greedy")
    assert run("sweep", *words, "--games", 300, "--measure", "order-gap", *files)[0] == 0
    table = pd.read_csv(tmp_path / "t.csv")
    assert not table.duplicated(["hand_size", second.partition("=")[0]]).any()
    assert (table.turns_low < table.turns).all()
    assert "by turn order" in (tmp_path / "p.svg").read_text(encoding="utf-8")


def test_tune_finds_the_smallest_change_confirms_it_and_writes_it(run, tmp_path):
    vary = (
        "--vary",
        "equal_turns=false,true",
        "--vary",
        "hand_size=2..4",
        "--vary",
        "deck.pass=0..8",
    )
    words = (
        "tune",
        *vary,
        "--players",
        "greedy,greedy",
        "--games",
        "150k",
        "--trials",
        30,
        "--json",
    )
    found, again = (
        json.loads(run(*words, "--out", tmp_path / "r.toml", "--jobs", j)[1]) for j in (2, 3)
    )
    assert found | {"run": None} == again | {"run": None}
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
    assert found.answer.startswith("No candidate met the goals. The nearest was hand_size=5.")


def test_tune_is_not_fooled_by_rules_under_which_few_games_finish():
    found = totem_sim.tune("max_rounds=20,1000", goals="turns<=45", players=GREEDY, games=5000)
    assert not found.met


def test_tune_moves_marks_symmetrically_and_overwrites_nothing(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("totem_sim.analysis.tune.marks.MOST_MOVED", 1)
    (tmp_path / "tuned-board.toml").write_text("mine")
    words = ("--vary", "marks", "--goal", "placement_gap<=23", "--players", "greedy,greedy")
    found = json.loads(run("tune", *words, "--games", "100k", "--json")[1])
    assert found["met"] and found["best"]["settings"] == {"marks": 1}
    board = load_board(tmp_path / "tuned-board-2.toml")
    assert board.to_dict()["grid"] == found["best"]["result"]["config"]["board"]["grid"]
    assert board.grid != load_board("standard").grid
    lay_out(board, Rules(placement="mirrored"), 4)  # refused unless it still has its four rotations
    assert (tmp_path / "tuned-board.toml").read_text() == "mine"


def test_the_ends_of_many_equal_points_are_not_called_different():
    vary = ["deck.pass=0..9", "hand_size=1..5"]
    options = {"players": GREEDY, "games": 300}
    assert "no clear difference" in totem_sim.sweep(vary, measure="player1", **options).answer
    assert "no clear difference" not in totem_sim.sweep(vary, measure="turns", **options).answer
