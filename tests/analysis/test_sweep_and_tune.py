import json
import shlex

import numba
import numpy as np
import pandas as pd
import pytest
from numba.core import event

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError
from totem_sim.game.board import load_board
from totem_sim.game.layout import lay_out
from totem_sim.game.rules import Rules
from totem_sim.runner.setup import Setup
from totem_sim.study.vary import read_axes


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
        ("board=random:1..3", ["random:1", "random:2", "random:3"]),
        ("board=random:4..5:lopsided,small", ["random:4:lopsided", "random:5:lopsided", "small"]),
        ({"hand_size": np.arange(2, 5)}, [2, 3, 4]),
    ],
)
def test_values_are_read_as_people_write_them(text, values):
    assert list(read_axes(Setup().changed({"players": "child,child"}), text).values()) == [values]


def test_a_value_may_be_a_path_or_be_quoted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "mine.py").write_text("def f(view): return view.actions[0]")
    (tmp_path / "a,b.toml").write_text("hand_size = 4")
    axes = read_axes(Setup(), ["players=bots/mine.py:f,greedy", 'rules="a,b.toml",young'])
    assert [list(map(str, line_up)) for line_up in axes["players"]] == [
        ["bots/mine.py:f", "greedy"]
    ]
    assert axes["rules"] == ["a,b.toml", "young"]


def test_no_output_holds_an_absolute_path(tmp_path):
    (tmp_path / "b.toml").write_text(load_board("small").to_toml().replace("small", "mine"))
    (tmp_path / "r.toml").write_text("hand_size = 4")
    options = {"players": GREEDY, "games": 40}
    variants = [tmp_path / "r.toml", f"board={tmp_path}/b.toml", {"rules": tmp_path / "r.toml"}]
    vary = [f"board={tmp_path}/b.toml", f"rules={tmp_path}/r.toml"]
    for result in (totem_sim.compare(variants, **options), totem_sim.sweep(vary, **options)):
        assert tmp_path.name not in json.dumps(result.to_dict()) + result.table.to_csv()


def test_a_rate_is_compared_within_each_count():
    options = {"measure": "first_player", "for_players": "2,3", "players": "greedy", "games": 9000}
    two, three = totem_sim.sweep("equal_turns=false,true", **options).findings
    assert (two.players, three.players) == (2, 3)
    assert three.high[1].high < 40 < two.low[1].low


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("handsize=2,3", "did you mean hand_size"),
        ("hand_size=1..9", "from 1 to 8"),
        ("hand_size=5..2", "low to high"),
        ("player1.budget=10", "unknown option of planner"),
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


def test_a_sweep_compiles_nothing():
    options = {"players": ["planner", "greedy"], "games": 40}
    for hand_size in (2, 4):  # the planner chooses from a large hand by other code
        totem_sim.simulate(**options, settings={"hand_size": hand_size})
    vary = ["hand_size=2,4", "board=small,large", "finish=exact,overshoot", "deck.pass=0,9"]
    with event.install_recorder("numba:compiler_lock") as used:
        assert len(totem_sim.sweep(vary, **options).points) == 16
        during = len(used.buffer)
        numba.njit(lambda: 1)()
    assert during == 0 < len(used.buffer)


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
    assert found.answer.startswith("No candidate met the goals") and found.change() == "hand_size=5"


def test_tune_is_not_fooled_by_rules_under_which_few_games_finish():
    found = totem_sim.tune("max_rounds=20,1000", goals="turns<=45", players=GREEDY, games=5000)
    assert not found.met


def test_tune_moves_marks_symmetrically_and_overwrites_nothing(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("totem_sim.analysis.tune.search.MOST_MOVED", 1)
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
    rate, turns = totem_sim.sweep(vary, measure="player1,turns", **options).findings
    assert turns.differs and not rate.differs and rate.could_miss


def test_a_sweep_takes_several_measures_and_counts():
    found = totem_sim.sweep(
        "player3.young=false,true",
        measure=["minutes", "skill"],
        for_players="2,3",
        seconds_per_turn=30,
        players="greedy",
        games=200,
    )
    assert [point.settings["players"] for point in found.points] == [3, 3]
    assert [reason for _, reason in found.skipped] == [
        "player3.young: the line-up has player1 to player2"
    ] * 2
    point = found.points[1]
    assert point.result.setup.labels == ["greedy", "greedy", "greedy:young=true"]
    assert point.measures["minutes"].value == pytest.approx(point.result.turns.value / 2)
    assert found.to_dict()["measure"] == "minutes" and len(found.findings) == 2


def test_tune_meets_every_goal_at_every_count_and_shows_the_side_effects():
    vary = ["equal_turns=false,true", "placement=marked,anywhere"]
    options = {"goals": "colour_gap<=1.7", "players": "greedy", "games": 15_000}
    found = totem_sim.tune(vary, for_players=[2, 3], **options)
    assert found.met and found.change() == "placement=anywhere"
    assert "Worse:" in found.answer and "the weight of placement rises" in found.answer
    document = found.to_dict()
    assert [goal["players"] for goal in document["goals"]] == [2, 2, 3, 3]
    assert [len(row["best"]["result"]["by_order"]) for row in document["by_count"]] == [2, 3]
    assert document["best"] == document["by_count"][0]["best"]
    shown = {"turns", "order_gap", "colour_gap", "seating_gap", "ties", "skill"}
    shown |= {"placement_gap", "blocked"}
    assert {cell["measure"] for cell in document["scorecard"]} == shown


def test_a_goal_is_not_met_at_a_count_that_the_rules_do_not_fit():
    options = {"players": "greedy", "settings": {"colours": "red,green"}, "games": 300}
    found = totem_sim.tune("hand_size=3,4", goals="turns<=99", for_players="3,2", **options)
    assert not found.met and "Missed with 3 players: turns<=99, as colours=" in found.answer
    assert [row["met"] for row in found.to_dict()["by_count"]] == [False, True]


def test_tune_names_the_line_up_that_it_chose():
    found = totem_sim.tune("players=2,3", goals="turns>=50", games=200)
    assert "only for 3 planner players" in found.verdict() and "--for-players" in found.answer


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
    assert found.close_call() == "alternate=false" and "A smaller change" in found.answer


def test_too_few_games_at_an_early_stage_drop_no_candidate():
    options = {"goals": "placement_gap<=60", "players": GREEDY, "games": 4000}
    assert totem_sim.tune("max_rounds=15,1000", settings={"max_rounds": 15}, **options).met
