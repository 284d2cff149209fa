import copy
import doctest
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings

import totem_sim
from tests.helpers import ROOT, near, setups
from totem_sim import InputError
from totem_sim.engine.streams import Draws
from totem_sim.game.position import PositionFile
from totem_sim.runner import game as module
from totem_sim.runner.game import Game, seated
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.starts import position_of, start_at
from totem_sim.stats.rates import wilson

POSITION = """\
to_move = "red"
hand = ["ell", "pass", "straight1"]
discards = ["diagonal1"]
first = "red"
turn = 20

[red]
totem = "c3"
heads = ["e1", "i7"]
feet = ["d7"]

[blue]
totem = "h8"
heads = ["f10"]
feet = []
"""


@pytest.fixture
def file(tmp_path):
    def saved(text=POSITION):
        (tmp_path / "p.toml").write_bytes(text.encode())
        return tmp_path / "p.toml"

    return saved


def test_the_example_runs():
    assert tuple(doctest.testmod(module)) == (0, 5)


@pytest.mark.parametrize("rival", ["greedy", "child", "planner", "expert", "search:budget=50"])
def test_a_game_stepped_with_a_players_choices_is_that_very_game(rival):
    options = {"seed": 4, "settings": {"equal_turns": True, "extra_cards": "0,2"}}
    for number in range(4):
        replay = totem_sim.replay(number, players=["planner", rival, rival], **options)
        game = Game(number, players=["human", rival, rival], **options)
        while not game.over:
            turn = replay.turns[len(game.turns)]
            assert (game.to_move, game.winner) == (turn["colour"], None)
            game.push((turn["card"], turn["to"]))
        assert (game.turns, game.winner, game.to_move) == (replay.turns, replay.winner, None)
        assert game.legal_actions() == []


def test_undo_copy_and_an_illegal_push():
    game = Game(players="Human:pieces=4,planner", settings={"card.queen": "straight:any"})
    before = (str(game), game.turns, game.legal_actions())
    assert game.view().actions == game.legal_actions() and len(game.view().hand) == 9
    assert "human:pieces=4" in [dealt["player"] for dealt in game.deal.values()]
    for action in [(3, 255), ("ell", "z9"), ("rook", "a2"), None, 7, (1, 2, 3), (0.0, 1.0)]:
        with pytest.raises(InputError, match="not one of"):
            game.push(action)
    twin = game.copy()
    game.push(game.legal_actions()[0])
    assert (str(twin), twin.turns, twin.legal_actions()) == before != (str(game), game.turns)
    twin.push(twin.legal_actions()[0])
    assert twin.turns == game.turns
    game.undo()
    assert (str(game), game.turns, game.legal_actions()) == before
    with pytest.raises(InputError, match="no action to undo"):
        game.undo()


def played_out(game):
    while not game.over:
        game.push(game.legal_actions()[-1])
    return game.turns


def test_settings_say_who_is_human_too():
    game = Game(settings={"player1": "greedy"}, seats="fixed", first="red")
    assert (game.deal["red"]["player"], len(game.turns), game.to_move) == ("greedy", 1, "blue")
    assert Game(settings={"players": "greedy,greedy"}).over
    game = Game(players=2, settings={"Player2": "human:young=true"}, seats="fixed")
    assert [dealt["player"] for dealt in game.deal.values()] == ["planner", "human:young=true"]


def test_every_kind_of_copy_goes_on_alike():
    game = Game(players="human,child,planner", settings={"effect.ell": "bump"})
    game.push(game.legal_actions()[0])
    turns, pickled = game.turns, pickle.dumps(game)
    copies = [copy.copy(game), copy.deepcopy(game), pickle.loads(pickled)]
    endings = [played_out(twin) for twin in copies]
    assert game.turns == turns and endings == [played_out(game)] * 3
    code = (
        "import pickle, sys; game = pickle.load(sys.stdin.buffer)\n"
        "while not game.over: game.push(game.legal_actions()[-1])\n"
        "pickle.dump(game.turns, sys.stdout.buffer)"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", code], input=pickled, cwd=ROOT)
    assert pickle.loads(elsewhere) == game.turns


def test_turn_0_with_pieces_collected_is_no_turn(file):
    text = POSITION.replace('first = "red"', 'first = "blue"')
    given, left_out = (Game(position=file(text.replace("turn = 20", t))) for t in ("turn = 0", ""))
    assert given.position == left_out.position


def test_a_page_is_told_of_a_missed_turn_and_of_a_hand_with_no_move(file):
    rules = {"effect.pass": "skip", "turn_order": "rotating"}
    game = Game(
        position=file(
            POSITION.replace("20", '21\nround_starter = "blue"').replace('first = "red"', "")
        ),
        settings=rules,
    )
    game.push(("pass", None))  # blue's round ends, and red starts the next
    assert (game.to_move, game.missed, game.view().skipped) == ("red", [], (0, 0, 1, 0))
    assert "misses_turn = true" in game.position_toml()
    assert game.view().effects[totem_sim.Card.PASS] == totem_sim.Effect.SKIP
    game.push(("straight1", "c4"))
    assert (game.to_move, game.missed, game.view().round_starter) == ("blue", ["blue"], 2)
    assert [(s.round, s.skipped, s.missed) for s in game.scenes()] == [
        (1, [], []),
        (2, ["blue"], []),
        (3, [], ["blue"]),
    ]
    far = {"card.ell": "straight:12", "card.straight1": "diagonal:12"}
    assert not game.stuck and Game(position=file(), settings=far).stuck
    assert not Game(position=file(), settings={"pass_card": "forced"}).stuck


def test_a_page_is_told_of_the_last_round_and_of_a_tie(file):
    text = (
        'to_move = "red"\nhand = ["straight1"]\nfirst = "red"\nred.totem = "e4"\nblue.totem = "e7"'
    )
    rules = {"equal_turns": True, "hand_size": 1} | {
        f"deck.{card.name.lower()}": 0 for card in totem_sim.Card
    }
    game = Game(position=file(text), settings=rules | {"deck.straight1": 9})
    assert not game.last_round
    game.push(("straight1", "e5"))
    assert game.last_round and game.tied == []
    game.push(("straight1", "e6"))
    assert not game.last_round and game.tied == ["red", "blue"]


@settings(max_examples=60)
@given(setup=setups(["greedy"]))
def test_every_position_survives_its_own_file(tmp_path_factory, setup):
    assume(len(set(setup.handicaps)) == 1)
    path, match = tmp_path_factory.mktemp("p") / "p.toml", Match(setup, Draws()).paused()
    history = list(Game.of(setup, 0).history())
    for position, actions, _ in history[:4] + history[-4:]:
        path.write_text(position.to_toml(setup.layout))
        _, read, _ = seated(setup, PositionFile.open(path))
        seen = position.as_seen()
        assert read == replace(
            seen, seats=tuple(replace(s, player=n) for n, s in enumerate(seen.seats))
        )
        workspace = match.step(0, start_at(setup, read)).workspace
        dealt = position_of(workspace["game"], len(setup.players))
        assert list(match.actions(workspace)) == actions
        assert [len(s.hand) for s in dealt.seats] == [len(s.hand) for s in position.seats]
        assert min(dealt.unseen(setup.rules.deck)) >= 0


def test_rollouts_from_the_deal_win_as_often_as_whole_games():
    fixed = {"heads.red": "e1,h2,f3", "feet.red": "d7,i7,a8", "heads.blue": "j3,b4,g4"}
    options = {"players": "greedy,planner", "seats": "fixed", "first": "blue"}
    options["settings"] = fixed | {"feet.blue": "e8,c9,f10"}
    setup = Setup().with_options(options)
    opening = next(Game.of(setup, 0).history())[0].as_seen().with_hand(1, None)
    winners = Match(setup, Draws()).roll_out(opening, range(20_000))["winner"]
    truth = totem_sim.simulate(games=80_000, **options).tally.rates("colour")[0].value
    assert near(wilson(int(np.sum(winners == 0)), len(winners)), truth)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + POSITION.replace("\n", "\r\n"),
        POSITION.upper(),
        POSITION.replace("\n", "\n\n \t").replace("to_move", "To-Move"),
        POSITION.replace('["e1", "i7"]', '"i7, e1"').replace("feet = []", ""),
    ],
)
def test_a_position_as_people_type_it(file, text):
    clean = Game(position=file()).position_toml()
    game = Game(position=file(text))
    assert game.position_toml() == clean and (game.to_move, game.view().turn) == ("red", 20)
    assert " 3  .  . R5" in str(game) and "B7" in str(game)


@pytest.mark.parametrize(
    ("old", "new", "settings", "message"),
    [
        ('"h8"', '"c3"', {}, "blue.totem: c3 is already used by red.totem"),
        ('"f10"', '"d7"', {}, "blue.heads: d7 is already used by red.feet"),
        ('"d7"', '"k7"', {}, "red.feet: k7 is not on the board"),
        ('"ell"', '"elll"', {}, "card in hand 'elll': did you mean ell"),
        ('"diagonal1"', '"pass"', {"deck.pass": 1}, "2 of pass, and the deck has 1"),
        ('["d7"]', "[]", {}, "red's pieces cannot alternate"),
        ('"ell", ', "", {}, "hand must hold 3 cards"),
        ("turn = 20", "turn = 2", {"extra_cards": 2}, "hand must hold 4 cards"),
        ("turn = 20", "turn = 0", {"extra_cards": 2}, "extra_cards needs turn"),
        ("", "", {"extra_cards": 2, "effect.ell": "again"}, "needs red.extra_cards"),
        ("turn = 20", "", {"turn_order": "rotating"}, "needs round_starter"),
        ("turn = 20", "turn = 22", {"turn_order": "rotating"}, "it is blue's move"),
        ("turn = 20", 'round_starter = "blue"', {}, "needs turn_order=rotating"),
        ("feet = []", "misses_turn = true", {}, "needs a card with the effect skip"),
        ("[red]", "[red]\nmisses_turn = true", {"effect.ell": "skip"}, "red.misses_turn: the col"),
        ('"h8"\nheads = ["f10"]', '"arrived"', {}, "the game is over"),
        ('"h8"\nheads = ["f10"]', '"arrived"', {"equal_turns": True}, "the game is over"),
        ('"h8"', '"e5"', {}, "centre square, so the game is over"),
        ("", "", {"max_rounds": 10}, "over after max_rounds"),
        ("", "", {"pieces": 3}, "red.heads lists 2, and a totem of 3 pieces has 1"),
        ("turn = 20", "turn = 21", {}, "it is blue's move"),
        ('to_move = "red"', 'to_move = "green"', {}, r"no table \[green\]"),
        ('to_move = "red"', "", {}, "needs to_move"),
        ("[blue]", "[bleu]", {}, "did you mean blue.totem"),
    ],
)
def test_a_faulty_position_is_refused_with_its_place(file, old, new, settings, message):
    with pytest.raises(InputError, match=f"p.toml: .*{message}"):
        Game(position=file(POSITION.replace(old, new)), settings=settings)


def test_the_last_round_is_played_out_from_a_position(file):
    text = POSITION.replace('"h8"\nheads = ["f10"]', '"arrived"').replace("turn = 20", "turn = 21")
    game = Game(
        position=file(text.replace('first = "red"', 'first = "blue"')),
        settings={"equal_turns": True},
    )
    game.push(("pass", None))
    assert game.winner == "blue"


@pytest.mark.parametrize("player", ["expert", "master", "search:budget=50"])
def test_a_player_without_values_for_a_position_is_replaced(file, player):
    assert not Game(position=file(), players=[player] * 2).warnings
    game = Game(position=file(POSITION.replace('"e1"', '"j10"')), players=[player] * 2)
    (note,) = game.warnings
    assert f"{player} has no values for red's pieces" in note and "planner" in note
    assert game.winner and len(game.turns) < 40
