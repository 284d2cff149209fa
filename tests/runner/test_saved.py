import json

import pytest
from hypothesis import given, settings

from tests.helpers import ROOT, setups
from tests.runner.test_game import POSITION, played_out
from totem_sim import Game, InputError

FIXTURE = ROOT / "tests" / "fixtures" / "saved-game-1.json"


def pushed(game, times):
    for _ in range(times):
        if not game.over:
            game.push(game.legal_actions()[0])
    return game


@settings(max_examples=25)
@given(setups(["greedy", "random"]))
def test_any_game_opens_as_it_was_and_goes_on_alike(setup):
    game = pushed(Game.of(setup, 5, [0]), 3)
    opened = Game.from_dict(json.loads(json.dumps(game.to_dict())))
    assert (opened.to_dict(), opened.position) == (game.to_dict(), game.position)
    assert pushed(opened, 3).turns == pushed(game, 3).turns


def test_a_finished_game_steps_back_to_any_turn_and_is_played_on(tmp_path):
    game = Game(players="human,child,planner", settings={"pieces": 4, "effect.pass": "skip"})
    turns = played_out(game)
    game.save(tmp_path / "g.json")
    opened = Game.load(tmp_path / "g.json")
    assert (opened.over, opened.winner) == (True, game.winner)
    human = next(colour for colour, dealt in game.deal.items() if dealt["player"] == "human")
    for number, turn in enumerate(turns):
        earlier = opened.copy()
        earlier.rewind(number)
        assert (len(earlier.turns) == number) == (turn["colour"] == human)
        assert played_out(earlier) == turns
    with pytest.raises(InputError, match=f"from 0 to {len(turns)}"):
        opened.rewind(len(turns) + 1)
    taken_over = Game.load(tmp_path / "g.json", players=["human"] * 3)
    taken_over.undo()
    assert taken_over.turns == turns[:-1]


def test_a_game_from_a_position_keeps_it(tmp_path):
    (tmp_path / "p.toml").write_text(POSITION.replace('"e1"', '"j10"'))
    game = pushed(Game(3, position=tmp_path / "p.toml", players="human,planner"), 2)
    assert played_out(Game.from_dict(game.to_dict())) == played_out(game)


def test_opening_runs_no_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def last(view):\n    open\n    return view.actions[-1]\n")
    game = pushed(Game(players="human,mine.py:last"), 4)
    (tmp_path / "mine.py").write_text("open('ran', 'w')")
    opened = Game.from_dict(game.to_dict())
    assert (opened.turns, opened.deal) == (game.turns, game.deal)
    assert opened.warnings == ("A saved game runs no code, so planner plays on for mine.py:last.",)
    assert played_out(opened) and not (tmp_path / "ran").exists()


def test_format_1_opens():
    """Never write the fixture again."""
    game, saved = Game.load(FIXTURE), json.loads(FIXTURE.read_text())
    assert [turn | {"stream": 0} for turn in game.turns] == [
        turn | {"stream": 0} for turn in saved["turns"]
    ]
    assert (game.deal, game.over, game.setup.board.name) == (saved["deal"], False, "small")
    assert any(turn["effect"] for turn in game.turns)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "newer format 2"),
        ('"totem-sim game"', '"totem-sim run"', "not a saved game"),
        ("{", "[", "not a saved game, which is JSON"),
        ('"game": 7', '"game": 8', "the deal is not the one"),
        ('"game": 7', '"game": -1', "game: Input should be greater"),
        ('"humans": [', '"humans": [true,', "lists of one length"),
        ('"card": "', '"card": "x', "turn 1: .* is not a legal action"),
        ('"drew": "', '"drew": "x', "turn 1 is not what the rules"),
        ('"hand_size": 3', '"hand_size": 30', "hand_size must be"),
        ('"hand_size": 3', '"player1": "mine.py:last"', "unknown setting"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, old, new, message):
    (tmp_path / "g.json").write_text(FIXTURE.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=f"g.json: .*{message}"):
        Game.load(tmp_path / "g.json")
