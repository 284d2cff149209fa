import itertools
import json
import random

import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError
from totem_sim.game.board import MARKS, load_board
from totem_sim.game.squares import SIDE, squared_distance
from totem_sim.questions.design.frame import Frame, marks_of
from totem_sim.questions.design.mover import MarkMover, _in_a_row
from totem_sim.questions.design.sketch import Sketcher
from totem_sim.runner.progress import Meter
from totem_sim.runner.setup import Setup
from totem_sim.study import defaults

QUICK = {"players": "greedy", "for_players": 2, "games": 1000, "trials": 4}


def bare(board):
    return [row.translate(str.maketrans(MARKS, "....")) for row in board.grid]


def with_holes(tmp_path, *squares):
    rows = [list(row) for row in load_board("standard").grid]
    for row, column in squares:
        rows[row][column] = "x"
    path = tmp_path / "holed.toml"
    path.write_text('name = "holed"\ngrid = """\n' + "\n".join(map("".join, rows)) + '"""\n')
    return path


def test_boards_are_drawn_written_shown_and_the_same_on_any_threads(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["design", "--size", "10x12", "--players", "greedy", "--for-players", "2,3"]
    words += ["--games", 400, "--trials", 4]
    status, out, _ = run(*words, "--jobs", 1, "--plot", "p.svg")
    document = json.loads(run(*words, "--jobs", 3, "--json", "--out-board", "best.toml")[1])
    names = [offer["name"] for offer in document["boards"]]
    assert status == 0 and len(names) == 3 and max(map(len, out.splitlines())) <= 100
    assert any(all(name in line for name in names) for line in out.splitlines())  # side by side
    assert all(name in (tmp_path / "p.svg").read_text() for name in names)
    for offer in document["boards"]:
        assert (tmp_path / f"{offer['name']}.toml").read_text() == offer["toml"]
    board = load_board(tmp_path / "best.toml")
    assert (board.name, board.columns, board.rows) == (names[0], 10, 12)
    assert not board.is_reconstruction and "standard, which these are compared with" in out

    goals = [goal["goal"] for goal in document["goals"]]
    assert {"seating_gap<=1.5", "placement_gap<=20"} < set(goals)
    assert {"turns@2", "turns@3", "skill@2", "skill@3"} < {goal.partition("=")[0] for goal in goals}
    best = document["best"]["result"]
    again = totem_sim.simulate(players=GREEDY, board=board, games=800, seed=2).nested()
    assert best == again and document["config"]["seed"] == 1
    assert document["boards"][0]["measures"]["turns"]["value"] == best["turns"]["value"]


def test_the_boards_are_better_than_ours_and_meet_a_length_that_ours_does_not():
    goals = ["minutes@2=7.2..8.2", "placement_gap<=30"]
    result = totem_sim.design(goals=goals, for_players=2, games=6000, trials=12)
    assert result.met and result.start.measures["placement_gap"].low > 30
    assert result.start.measures["minutes"].high < 7.2
    assert result.order_left == [2] and len(result.answer.split()) <= 60
    frame = Frame.of(result.boards[0].board)
    for one, other in itertools.combinations(result.boards, 2):
        assert frame.likeness(one.board, other.board) < 0.6


def test_an_impossible_goal_is_missed_with_the_nearest_board(run, tmp_path):
    words = ("--players", "greedy", "--for-players", 2, "--games", 1000, "--trials", 8, "--json")
    status, out, _ = run("design", "--goal", "turns<=5", "--out-board", tmp_path / "b.toml", *words)
    document = json.loads(out)
    assert status == 0 and not document["met"] and "The nearest is design-" in document["answer"]
    turns = [document[key]["measures"]["turns"] for key in ("best", "start")]
    assert turns[0]["high"] < turns[1]["low"]


def test_lost_interaction_is_a_cost():
    result = totem_sim.design(goals="blocked<=3", for_players=4, games=2000, trials=4)
    assert "interaction" in [cost.measure.key for cost in result.confirmation.consequences().costs]


def test_a_goal_on_hits_chooses_the_board():
    options = {"rules": "edition", "for_players": 3, "games": 1000, "trials": 3}
    result = totem_sim.design(goals=["hits<=9", "ganging_up<=50"], **options)
    assert result.met and "complete_hits" in result.confirmation.keys


def test_a_board_that_is_too_small_is_refused_before_any_game():
    def played(done, total):
        raise AssertionError

    with pytest.raises(InputError, match="too small"):
        totem_sim.design(4, progress=played)


def test_a_boards_shape_and_its_notice_are_kept(tmp_path):
    for source, is_ours in ((with_holes(tmp_path, (4, 1), (9, 3)), False), ("small", True)):
        result = totem_sim.design(board=source, **QUICK)
        (tmp_path / "new.toml").write_text(result.board_toml())
        old, new = load_board(source), load_board(tmp_path / "new.toml")
        assert bare(new) == bare(old) and new.grid != old.grid
        assert new.is_reconstruction == bool(result.notice) == is_ours


def test_ctrl_c_gives_the_best_so_far_and_spares_an_earlier_board(run, tmp_path, monkeypatch):
    def cut(meter, done, total):
        if meter.doing.startswith("confirming"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Meter, "__call__", cut)
    (tmp_path / "b.toml").write_text("earlier")
    words = ("--players", "greedy", "--for-players", 2, "--games", 1000, "--trials", 4, "--json")
    status, out, _ = run("design", "--out-board", tmp_path / "b.toml", *words)
    document = json.loads(out)
    assert status == 130 and document["partial"] and not document["met"]
    assert (tmp_path / "b-2.toml").read_text() == document["boards"][0]["toml"]
    assert (tmp_path / "b.toml").read_text() == "earlier"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "10 by 12"}, "a size is written 10, or 10x12"),
        ({"size": 17}, "to 16"),
        ({"size": 5}, "too small"),
        ({"size": 10, "board": "small"}, "not both"),
        ({"settings": {"placement": "anywhere"}}, "no piece needs one"),
        ({"settings": {"heads.red": "d1,f2,e3"}}, "heads.red"),
        ({"goals": "turns@3<=50"}, "add 3 to --for-players"),
        ({"size": "9x12", "settings": {"placement": "mirrored"}, "for_players": 4}, "rotation"),
    ],
)
def test_what_cannot_be_designed_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        totem_sim.design(**QUICK | options)


@pytest.mark.parametrize(
    ("size", "settings"),
    [
        ((10, 10), {}),
        ((9, 9), {"pieces": 5}),
        ((16, 7), {"pieces": 2}),
        ((8, 11), {"pieces": 6, "alternate": False, "first_pickup": "nearest"}),
    ],
)
def test_drawn_boards_look_designed_and_treat_the_colours_alike(size, settings):
    frame = Frame.of_size(*size)
    board = frame.board(MarkMover(Setup().changed(settings), frame, []).drawn(), "new", "")
    assert len(frame.turnings(board.cells)) >= 4
    for colour in range(4):
        marks = board.marks(colour)
        assert len(marks) == 7
        assert min(squared_distance(*pair) for pair in itertools.combinations(marks, 2)) > 1
        assert squared_distance(board.start(colour), board.first_heads[colour]) <= 9
        assert len({(2 * (s // SIDE) // size[1], 2 * (s % SIDE) // size[0]) for s in marks}) >= 3


def test_a_frame_without_symmetry_gets_marks_for_every_colour():
    frame = Frame(["R......G", *["........"] * 2, "..#.....", *["........"] * 3, "Y....B.."])
    board = frame.board(frame.scattered(random.Random(1)), "odd", "")
    assert [len(board.marks(colour)) for colour in range(4)] == [7] * 4


def test_on_a_lopsided_board_tune_moves_every_colours_marks(monkeypatch):
    monkeypatch.setattr("totem_sim.questions.tune.search.MOST_MOVED", 2)
    monkeypatch.setattr("totem_sim.questions.tune.search._WALKS", 4)
    old = load_board("random:1:lopsided")
    options = {"board": old.name, "players": ["greedy"] * 4, "games": 6000}
    result = totem_sim.tune("marks", goals="colour_gap<=1", **options)
    new = result.best.result.setup.board
    assert all(new.marks(colour) != old.marks(colour) for colour in range(4))
    assert 1 <= result.best.settings["marks"] <= 2
    assert result.best.measures["colour_gap"].high < result.start.measures["colour_gap"].low


def test_a_sketch_is_the_same_with_and_without_the_symmetries_and_knows_the_length():
    sketches = {}
    for name in ("standard", "quarters"):
        setup = Setup().changed({"board": name})
        frame, sketcher = Frame.of(setup.board), Sketcher(setup)
        squares, colours = _in_a_row(frame, marks_of(setup.board))
        turnings = frame.turnings(setup.board.cells)
        short, long = (sketcher.sketch(squares[None], colours, t) for t in (turnings, turnings[:1]))
        assert short.delays == pytest.approx(long.delays, abs=0.02)
        assert short.lengths == pytest.approx(long.lengths, abs=0.1)
        sketches[name] = short.length / totem_sim.simulate(board=name, games=1000).turns.value
    assert sketches["standard"] == pytest.approx(sketches["quarters"], rel=0.1)


def test_a_close_call_gets_more_fresh_games_unless_the_games_were_given(monkeypatch):
    monkeypatch.setitem(defaults.GAMES, "design", 500)
    options = {"players": "greedy", "for_players": 2, "trials": 1}
    gap = totem_sim.design(goals="order_gap<=99", **options).best.measures["order_gap"]
    goal = f"order_gap<={gap.value + 0.01:.2f}"
    assert totem_sim.design(goals=goal, **options).games == 3000
    assert totem_sim.design(goals=goal, games=500, **options).games == 1000
