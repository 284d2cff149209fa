import pytest
from hypothesis import given

from tests.helpers import boards
from totem_sim import InputError, load, simulate
from totem_sim.game.board import RECONSTRUCTED, board_from_keys, board_problems, load_board
from totem_sim.game.rules import Rules, load_rules
from totem_sim.game.values import toml_keys
from totem_sim.questions.design.frame import Frame
from totem_sim.questions.design.mover import MarkMover
from totem_sim.runner.setup import Setup

STANDARD = load_board("standard").to_toml()
HEAD, GRID = STANDARD.split('grid = """\n')


def with_grid(grid):
    return f'{HEAD}grid = """\n{grid}'


def saved(tmp_path, text):
    path = tmp_path / "file.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + STANDARD,
        STANDARD.replace("\n", "\r\n"),
        STANDARD.replace("\n", "\r"),
        STANDARD.replace("\n", "  \n\n\t  "),
        STANDARD.replace("name", "Name").replace("grid", "GRID"),
        with_grid(GRID.replace(" ", "")),
        with_grid(GRID.replace(" ", "\t")),
        STANDARD.replace(" ", "\N{NO-BREAK SPACE}"),
        STANDARD + '[First-Head]\nRED = "B2"',
    ],
)
def test_a_board_as_people_save_it_is_the_same_board(tmp_path, text):
    assert load_board(saved(tmp_path, text)) == load_board("standard")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STANDARD.replace("R . g", "R g"), "row 1 .* 9 squares where others have 10"),
        (STANDARD.replace("R . g", ". . g"), "red needs exactly one start .* none"),
        (STANDARD.replace("R . g", "R R g"), "found a1, b1"),
        (STANDARD.replace("R . g", "R . ."), "green needs at least 7 .* found 6"),
        (STANDARD.replace("R . g", "R ? g"), "'\\?' at b1"),
        (STANDARD.replace("R . g", "R\t\tg"), "row 1 .* empty cell"),
        (STANDARD.replace("R . g", "R r g").replace(". r . . .", "r r . . ."), "b1 and a2 tie"),
        (STANDARD.replace("#", "."), "no centre"),
        (STANDARD + 'first_head.red = "e1"', "nearest to the start \\(b2\\)"),
        (STANDARD + "gird = 1", "did you mean grid"),
        (STANDARD + "[firsthead]", "unknown key 'firsthead'"),
        (STANDARD + 'NAME = "again"', "name is given twice"),
        (STANDARD.replace('"standard"', '"\\u001b[2J"'), "control character"),
        (with_grid(".\n" * 17 + '"""'), "17 rows; the limit is 16"),
        (with_grid("." * 17 + '"""'), "17 squares; the limit is 16"),
        (STANDARD.encode("utf-16"), "not UTF-8"),
        ("name = " + "[" * 5000, "not valid TOML"),
        ("", "is empty"),
        ("a." * 2000 + "a = 1", "nested deeper"),
        ("```toml\n" + STANDARD, "line 1.* in '```toml'"),
        ("# nothing", "needs a name"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_faulty_board_is_refused_with_its_cause_and_place(tmp_path, text, message):
    with pytest.raises(InputError, match=f"file.toml: .*{message}"):
        load_board(saved(tmp_path, text))


def test_a_faulty_board_is_told_all_that_it_lacks(tmp_path):
    grid = GRID.replace("#", ".").replace("Y", "B").replace("R . g", "R . .")
    text = with_grid(grid.replace("r . . . b", ". . . . .", 1)).replace("name", "nmae")
    problems = board_problems(toml_keys(text))
    assert [(problem.colour, len(problem.squares)) for problem in problems] == [
        *[(None, 0)] * 3,  # the unknown key, the name and the centre
        ("red", 6),
        ("green", 6),
        ("blue", 2),
        ("blue", 6),
        ("yellow", 0),
    ]
    assert problems[5].squares == ("a10", "j10")
    with pytest.raises(InputError, match="8 problems") as refusal:
        load_board(saved(tmp_path, text))
    assert all(problem.text in str(refusal.value) for problem in problems)
    assert board_problems(toml_keys(STANDARD)) == []


def test_every_misshapen_row_and_strange_square_is_named():
    grid = GRID.replace("R . g", "R ?").replace("Y . .", "Y ! . .")
    short, long, strange = board_problems(toml_keys(with_grid(grid)))
    assert "row 1 " in short.text and "row 10 " in long.text and strange.squares == ("b1", "b10")


@given(boards())
def test_any_board_survives_its_own_file(board):
    assert board_from_keys(toml_keys(board.to_toml())) == board


MOVED = STANDARD.replace("R . g", "R g .")


@pytest.mark.parametrize(
    ("text", "is_reconstruction"),
    [
        *[(load_board(name).to_toml(), True) for name in (*RECONSTRUCTED, "random:3")],
        (load_board("edition").to_toml(), False),
        (MOVED, True),
        (STANDARD.replace('"standard"', '"mine"'), False),
        (MOVED.replace('"standard"', '"small"'), False),
        (MOVED.replace('"standard"', '"random:x"'), False),
        (MOVED.replace('"standard"', '"mine"\nreconstruction = true'), True),
        (MOVED.replace('"standard"', '"mine"\nreconstruction = false'), False),
    ],
)
def test_a_board_is_a_reconstruction_if_it_is_ours_or_says_so(tmp_path, text, is_reconstruction):
    board = load_board(saved(tmp_path, text))
    assert board.is_reconstruction == is_reconstruction
    assert load_board(saved(tmp_path, board.to_toml())) == board


def test_a_board_with_its_marks_tuned_is_still_a_reconstruction(tmp_path):
    for name, is_reconstruction in (("standard", True), ("mine", False)):
        board = load_board(saved(tmp_path, STANDARD.replace('"standard"', f'"{name}"')))
        frame = Frame.of(board)
        tuned = frame.board(MarkMover(Setup(board=board), frame, []).drawn(), "tuned", "")
        path = saved(tmp_path, tuned.to_toml())
        simulate(players="greedy,greedy", games=1, board=path, out=tmp_path / name)
        assert tuned.grid != board.grid and bool(load(tmp_path / name).notice) == is_reconstruction


def test_a_rules_file_ignores_case_and_dashes(tmp_path):
    text = "\ufeffHand-Size = 4\r\n  ALTERNATE = False\r\n"
    text += 'ell_path = "Long_First"\n[Deck]\nStraight-Any = 0\n'
    text += '[heads]\nRed = ["H2", "e1", "f3"]'
    assert Rules().changed(load_rules(saved(tmp_path, text))).differences() == {
        "hand_size": 4,
        "alternate": False,
        "ell_path": "long-first",
        "deck.straight_any": 0,
        "heads.red": ["e1", "h2", "f3"],
    }


def test_rules_survive_their_own_file(tmp_path):
    rules = Rules().changed({"extra_cards": "0,1", "feet.blue": "c3,d3,e3", "finish": "overshoot"})
    assert Rules().changed(load_rules(saved(tmp_path, rules.to_toml()))) == rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("handsize = 3", "did you mean hand_size"),
        ("hand_size = 2.5", "whole number from 1 to 8"),
        ("hand_size = true", "whole number from 1 to 8"),
        ("hand_size = 3\nhand-size = 4", "given twice"),
        ("placement = anywhere", "line 1.*need quotes"),
        ('players = "mine.py:run"', "unknown setting 'players'"),
        ("", "is empty"),
        ("[dek]", "unknown setting 'dek'"),
    ],
)
def test_a_faulty_rules_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_rules(saved(tmp_path, text + "\n"))
