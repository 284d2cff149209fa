import json

import numba
import numpy as np
import pandas as pd
import pytest
from numba.core import event

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError
from totem_sim.game.board import load_board
from totem_sim.runner.setup import Setup
from totem_sim.study.baseline import Baseline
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
        ("for_players.2.colours=red,green/red,blue", [["red", "green"], ["red", "blue"]]),
        ("player2.young@2=true,false", [True, False]),
        ("board=small,large", ["small", "large"]),
        ("board=random:1..3", ["random:1", "random:2", "random:3"]),
        ("board=random:4..5:lopsided,small", ["random:4:lopsided", "random:5:lopsided", "small"]),
        ({"hand_size": np.arange(2, 5)}, [2, 3, 4]),
    ],
)
def test_values_are_read_as_people_write_them(text, values):
    assert list(
        read_axes(Baseline(Setup().changed({"players": "child,child"})), text).values()
    ) == [values]


def test_a_value_may_be_a_path_or_be_quoted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "mine.py").write_text("def f(view): return view.actions[0]")
    (tmp_path / "a,b.toml").write_text("hand_size = 4")
    axes = read_axes(Baseline(Setup()), ["players=bots/mine.py:f,greedy", 'rules="a,b.toml",young'])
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
    two, three = totem_sim.sweep("equal_turns=false,true", **options).spans
    assert (two.low.players, three.low.players) == (2, 3)
    assert three.ends[1].high < 40 < two.ends[0].low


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


def test_the_ends_of_many_equal_points_are_not_called_different():
    vary = ["deck.pass=0..9", "hand_size=1..5"]
    options = {"players": GREEDY, "games": 300}
    rate, turns = totem_sim.sweep(vary, measure="player1,turns", **options).spans
    assert (turns.verdict, rate.verdict) == ("differs", "needs more games")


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
    assert found.to_dict()["measure"] == "minutes" and len(found.spans) == 2


def test_a_small_difference_is_told_from_too_few_games():
    def verdict(games):
        found = totem_sim.sweep(
            "max_rounds=500,600", measure="player1", players=GREEDY, games=games
        )
        return found.spans[0].verdict

    assert (verdict(200), verdict(20_000)) == ("needs more games", "no clear difference")


def test_points_whose_games_do_not_finish_are_left_out_of_the_verdict():
    found = totem_sim.sweep("max_rounds=25,500", players=GREEDY, games=200)
    (span,) = found.spans
    assert (span.verdict, span.low.name) == ("one value", "max_rounds=500")
    stalled = totem_sim.sweep("max_rounds=20,25", players=GREEDY, games=200)
    (note,) = stalled.warnings
    assert not stalled.spans and note.startswith("max_rounds=20")
