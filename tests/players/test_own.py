import json
import logging
import random

import numpy as np
import pytest

import totem_sim
from tests.helpers import ROOT, referee_check
from totem_sim import Action, Card, Cell
from totem_sim.game.cards import CARDS
from totem_sim.game.squares import square_name
from totem_sim.players.own.functions import CheckedCopies


def doubled(number):
    return 2 * number


def wanderer(view):
    distances = [
        view.distance(a.to, view.targets[0]) + doubled(view.random()) for a in view.actions
    ]
    return view.actions[distances.index(min(distances))]


def slow_wanderer(view):
    json.dumps(None)  # numba cannot compile this
    return wanderer(view)


def test_a_compiled_player_and_a_plain_one_play_the_same_games(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("totem_sim"), "propagate", True)
    caplog.set_level(logging.INFO, "totem_sim")
    fast = totem_sim.simulate(players=[wanderer, "greedy"], games=200)
    assert "plain Python" not in caplog.text
    slow = totem_sim.simulate(players=[slow_wanderer, "greedy"], games=200, jobs=3)
    line = slow_wanderer.__code__.co_firstlineno + 1
    assert f"slow_wanderer (see line {line}), so it runs as plain Python" in caplog.text
    assert (fast.turns, fast.tally.wins("player")) == (slow.turns, slow.tally.wins("player"))


def test_the_view_shows_the_game_as_the_twin_sees_it():
    views = []

    def watcher(view):
        views.append(view)
        return slow_wanderer(view)

    def compare(game, number, colour):
        view = views[number]
        named = {
            (CARDS[a.card], None if a.to == view.totem else square_name(a.to)) for a in view.actions
        }
        assert named == game.legal_actions(colour)
        assert set(map(square_name, view.targets)) == set(game.targets(colour))
        assert (view.turn, square_name(view.totem)) == (number, game.totems[colour])
        assert view.heights[view.colour] == game.heights[colour]
        assert view.discards == tuple(game.discards[card] for card in CARDS)
        assert view.hand == tuple(list(game.hands[colour]).count(card) for card in CARDS)
        own = [
            s for s in range(256) if view.owner[s] == view.colour and view.board[s] != Cell.TOTEM
        ]
        assert {square_name(s): Cell(view.board[s]).name.lower() for s in own} == game.loose[colour]
        assert not view.board.flags.writeable

    referee_check(totem_sim.replay(players=[watcher, (watcher, {"young": True})]), compare)


def cheat(view):
    return Action(Card.ELL.value, 200) if view.turn == 4 else view.actions[0]


def overreach(view):
    return view.actions[0] if view.turn < 4 or view.board[view.turn * 100] else view.actions[-1]


def silent(view):
    return view.actions[0] if view.turn < 4 else print(end="")


def quitter(view):
    if view.turn == 4:
        raise SystemExit(json.dumps(0))
    return view.actions[0]


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (cheat, r"returned Action\(card=3, to=200\), which is not one of"),
        (overreach, r"raised IndexError at line \d+"),
        (silent, "returned None"),
        (quitter, "raised SystemExit"),
    ],
)
def test_a_fault_stops_the_run_and_names_the_game_and_turn(player, message):
    with pytest.raises(
        totem_sim.PlayerError, match=f"game 0, turn 5: {player.__name__}, .*{message}"
    ):
        totem_sim.simulate(players=[player, "greedy"], first="player1", games=1000)


def test_the_example_runs_from_its_file_and_beats_greedy(run):
    entry = f"{ROOT / 'examples' / 'cautious.py'}:cautious"
    status, out, _ = run("simulate", "--players", f"{entry},greedy", "--games", 5000, "--json")
    found = json.loads(out)["by_player"][0]
    assert status == 0 and found["player"].endswith("cautious.py:cautious")
    assert found["rate"]["low"] > 0.55


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def mien(view): pass", "did you mean mien"),
        ("def (", "SyntaxError"),
        ("\n1 / 0", "at line 2"),
    ],
)
def test_a_file_that_gives_no_player_is_bad_input(run, tmp_path, source, message):
    (tmp_path / "p.py").write_text(source)
    status, _, err = run("simulate", "--players", f"{tmp_path / 'p.py'}:mine,greedy")
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


PICK = np.int64(0)


def picked(count):
    return PICK % count


def picker(view):
    return view.actions[picked(len(view.actions))]


def test_a_value_changed_between_runs_is_seen(monkeypatch):
    def played():
        return totem_sim.replay(players=[picker, "greedy"]).to_dict()

    before = played()
    monkeypatch.setitem(globals(), "PICK", np.int64(1))
    after = played()
    assert before["turns"] != after["turns"]


def test_randomness_from_outside_the_view_is_noticed():
    def through_a_helper(view):
        return [dice() for _ in view.actions]

    players = (
        through_a_helper,
        lambda _: np.random.rand(),
        wanderer,
        lambda v: np.floor(v.random()),
    )
    for player, is_random in zip(players, [True, True, False, False], strict=True):
        copies = CheckedCopies(player)
        copies.of(player)
        assert copies.has_own_randomness == is_random


def dice():
    return random.randrange(6)


def royalist(view):
    queens = [action for action in view.actions if action.card == len(view.hand) - 1]
    assert view.deck[8:] == (4, 9) and (view.hand[9] > 0 or not queens)
    return queens[0] if queens else view.actions[-1]


def test_an_own_player_sees_new_cards_in_alphabetical_order():
    cards = {"card.queen": "straight:any+diagonal:any", "deck.queen": 9, "card.camel": "ell:3x1"}
    replay = totem_sim.replay(players=[royalist], settings=cards | {"max_rounds": 60})
    referee_check(replay)
    assert {"queen", "camel"} <= {turn["card"] for turn in replay.turns}
