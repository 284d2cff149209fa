"""The twin judges the engine, so it is itself held to positions worked out square by square."""

import random
from collections import Counter

import pytest

from tests.reference import referee, twin

# The same after any quarter turn. The centre is d4, e4, d5 and e5.
GRID = """
    R . r . r . r G
    y r . r . r g .
    . y . r . . . g
    y . . # # g g .
    . y y # # . . g
    y . . . b . g .
    . y b . b . b g
    Y b . b . b . B
"""
BOARD = twin.Board(GRID)


def position(totem, hand, heads=("h8",), feet=(), rivals=(), height=1, young=(), **settings):
    """Red to play, with blue's totem on a8 and blue heads standing on `rivals`."""
    setup = {
        "red": {"totem": totem, "heads": heads, "feet": feet, "hand": hand},
        "blue": {"totem": "a8", "heads": ["b8", *rivals], "feet": [], "hand": []},
    }
    game = twin.Game(BOARD, settings, setup, young)
    game.heights["red"] = height
    return game


def reach(*args, **kwargs):
    return {to for _, to in position(*args, **kwargs).legal_actions("red")}


def test_board_is_read_from_its_grid():
    assert BOARD.centre == {"d4", "e4", "d5", "e5"}
    assert BOARD.starts == {"red": "a1", "green": "h1", "blue": "h8", "yellow": "a8"}
    assert [BOARD.first_head(colour) for colour in twin.COLOURS] == ["b2", "g2", "g7", "b7"]


def test_tied_first_head_must_be_chosen():
    grid = "Rr.G\nr#x.\nY..B"
    assert twin.Board(grid, {"red": "a2"}).first_head("red") == "a2"
    assert "c2" not in twin.Board(grid).squares
    with pytest.raises(ValueError, match="must be one of"):
        twin.Board(grid).first_head("red")


@pytest.mark.parametrize(
    ("ell_path", "rivals", "expected"),
    [
        # Long leg first: b1 c1 c2 and a2 a3 b3. Short leg first: a2 b2 c2 and b1 b2 b3.
        ("either", ["b1"], {"c2", "b3"}),
        ("long-first", ["b1"], {"b3"}),
        ("short-first", ["b1"], {"c2"}),
        ("either", ["b1", "a2"], {None}),
        ("jump", ["b1", "a2"], {"c2", "b3"}),
        ("jump", ["c2"], {"b3"}),
    ],
)
def test_ell_path(ell_path, rivals, expected):
    assert reach("a1", ["ell"], rivals=rivals, ell_path=ell_path) == expected


def test_slide_ends_on_a_collectable_piece_and_before_any_other():
    assert reach("a1", ["straight_any"], heads=["c1"], feet=["a3"]) == {"b1", "c1", "a2"}


def test_diagonal_squeezes_between_pieces_and_stops_before_the_centre():
    assert reach("a1", ["diagonal_any"], rivals=["b1", "a2"]) == {"b2", "c3"}


def test_exact_finish():
    assert "d4" in reach("b4", ["straight2"], height=8)
    assert "d4" not in reach("b4", ["straight2"], height=7)
    assert reach("c4", ["straight2"], height=8) == {"a4", "c2", "c6"}


def test_overshoot_stops_on_the_first_centre_square():
    def centre_reached(totem, card, height=8, **rest):
        return reach(totem, [card], height=height, finish="overshoot", **rest) & BOARD.centre

    assert centre_reached("c4", "straight2") == {"d4"}
    assert centre_reached("c4", "straight2", height=7) == set()
    assert centre_reached("b4", "ell", ell_path="long-first") == {"d4"}
    assert centre_reached("b4", "ell", ell_path="long-first", rivals=["c4"]) == set()
    assert centre_reached("b4", "ell", ell_path="jump") == {"d5"}


def test_only_a_stuck_player_discards():
    walled_in = {"rivals": ["b1", "a2"]}
    stuck = position("a1", ["straight1", "ell"], **walled_in)
    assert stuck.legal_actions("red") == {("straight1", None), ("ell", None)}
    can_pass = position("a1", ["straight1", "pass"], **walled_in)
    assert can_pass.legal_actions("red") == {("pass", None)}
    can_move = position("a1", ["straight1", "diagonal1"], **walled_in)
    assert can_move.legal_actions("red") == {("diagonal1", "b2")}


def test_free_discard():
    assert reach("a1", ["diagonal1"], discard="free") == {"b2", None}


def test_forced_pass_overrides_free_discard():
    game = position("a1", ["diagonal1", "pass"], pass_card="forced", discard="free")
    assert game.legal_actions("red") == {("pass", None)}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"b2", "c1"}),
        ({"alternate": False}, {"b2", "c1", "a2"}),
        ({"young": ["red"]}, {"b2", "c1", "a2"}),
        ({"young": ["blue"]}, {"b2", "c1"}),
        ({"first_pickup": "nearest"}, {"b2"}),
        ({"first_pickup": "nearest", "alternate": False}, {"b2"}),
    ],
)
def test_first_pickup(options, expected):
    game = position("a1", [], heads=["b2", "c1"], feet=["a2"], **options)
    assert game.collectable("red") == expected


def test_a_foot_follows_a_head():
    game = position("a1", ["diagonal1"], heads=["b2", "c1"], feet=["a2"], first_pickup="nearest")
    game.move("red", "diagonal1", "b2")
    assert (game.totems["red"], game.heights["red"], game.hands["red"]) == ("b2", 2, [])
    assert game.collectable("red") == {"a2"}


def test_greedy_keeps_ties_and_passes_rather_than_retreat():
    tied = position("a1", ["straight1", "pass"], heads=["b2"])
    assert tied.greedy_actions("red") == {("straight1", "b1"), ("straight1", "a2")}
    beside = position("a1", ["diagonal2", "pass"], heads=["b1"])
    assert beside.greedy_actions("red") == {("pass", None)}


def test_reshuffle_takes_in_the_card_just_played():
    deck = dict.fromkeys(twin.DECK, 0) | {"diagonal1": 2, "pass": 1}
    game = position("a1", ["diagonal1", "pass"], deck=deck, hand_size=2)
    game.move("red", "pass", None)
    assert game.drawable() == ["diagonal1"]
    game.draw("red", "diagonal1")
    game.move("red", "diagonal1", "b2")
    assert game.drawable() == ["diagonal1", "pass"]
    game.draw("red", "pass")
    assert (game.draw_pile, game.discards) == (Counter(diagonal1=1), Counter())


def greedy_record(settings, seed=1):
    """A game of red against blue, blue starting, with mirrored pieces."""
    rng = random.Random(seed)
    settings = twin.with_defaults(settings)
    deck = list(Counter(settings["deck"]).elements())
    rng.shuffle(deck)
    pieces = ["b2", *rng.sample(sorted(BOARD.marks["red"] - {"b2"}), 6)]
    extra_cards = [*settings["extra_cards"], 0, 0]
    setup = {}
    for place, (colour, quarter_turns) in enumerate([("blue", 2), ("red", 0)]):
        squares = [referee.rotated(BOARD, square, quarter_turns) for square in pieces]
        setup[colour] = {
            "totem": BOARD.starts[colour],
            "heads": squares[:4],
            "feet": squares[4:],
            "hand": [deck.pop() for _ in range(settings["hand_size"] + extra_cards[place])],
        }

    game = twin.Game(BOARD, settings, setup)
    turns = []
    for colour in referee.movers(game, "blue", turns):
        card, to = rng.choice(sorted(game.greedy_actions(colour), key=str))
        effect = game.move(colour, card, to)
        drew = rng.choice(game.drawable()) if game.must_draw(colour) else None
        if drew:
            game.draw(colour, drew)
        turns.append({"colour": colour, "card": card, "to": to, "drew": drew, "effect": effect})
    return {"setup": setup, "turns": turns, "winner": rng.choice(game.arrived or [None])}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"placement": "mirrored"},
        {"colours": ["blue", "red"]},
        {"extra_cards": [0, 2, 3]},
        {"equal_turns": True},
        {"max_rounds": 2},
    ],
)
def test_referee_accepts_a_legal_game_and_shows_every_turn(settings):
    record = greedy_record(settings)
    seen = []

    def on_turn(game, number, colour):
        turn = record["turns"][number]
        assert (turn["card"], turn["to"]) in game.greedy_actions(colour)
        seen.append(number)

    referee.check_game(BOARD, settings, record, on_turn=on_turn)
    assert seen == list(range(len(record["turns"])))


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (("setup", "red", "totem"), "b1", "base"),
        (("setup", "red", "heads", 0), "b1", "first head"),
        (("setup", "red", "feet", 0), "c3", "off its marks"),
        (("setup", "red", "feet", 0), "d4", "centre"),
        (("setup", "red", "feet", 0), "i1", "off the board"),
        (("setup", "red", "feet", 0), "b2", "share"),
        (("setup", "red", "hand"), ["ell"], "dealt 1"),
        (("turns",), [], "no turns"),
        (("turns", 0, "colour"), "green", "not in play"),
        (("turns", 1, "colour"), "blue", "in place of red"),
        (("turns", 0, "card"), "joker", "holds"),
        (("turns", 0, "to"), "d4", "may not play"),
        (("turns", 0, "drew"), None, "must draw"),
        (("turns", 0, "drew"), "joker", "not in the draw pile"),
        (("turns", -1, "drew"), "ell", "not due a card"),
        (("winner",), None, "winner"),
    ],
)
def test_referee_rejects_a_tampered_record(path, value, complaint):
    record = part = greedy_record({})
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(AssertionError, match=complaint):
        referee.check_game(BOARD, {}, record)


@pytest.mark.parametrize(
    ("played", "claimed", "complaint"),
    [
        ({}, {"colours": ["red", "green"]}, "colours in play"),
        ({}, {"feet": {"red": ["c3", "d3", "e3"]}}, "fixed"),
        ({}, {"deck": dict.fromkeys(twin.DECK, 0) | {"pass": 52}}, "deck lacks"),
        ({"extra_cards": [0, 1]}, {"extra_cards": [1, 0]}, "dealt"),
        ({"max_rounds": 3}, {"max_rounds": 2}, "already over"),
        ({"max_rounds": 3}, {"max_rounds": 4}, "stops early"),
    ],
)
def test_referee_rejects_a_game_played_under_other_settings(played, claimed, complaint):
    with pytest.raises(AssertionError, match=complaint):
        referee.check_game(BOARD, claimed, greedy_record(played))


def test_referee_rejects_pieces_that_are_not_mirrored():
    record = greedy_record({})
    red = record["setup"]["red"]
    red["heads"][1], red["feet"][0] = red["feet"][0], red["heads"][1]
    with pytest.raises(AssertionError, match="not a rotation"):
        referee.check_game(BOARD, {"placement": "mirrored"}, record)


def test_equal_turns_gives_the_second_player_a_last_turn():
    seed = next(seed for seed in range(20) if greedy_record({}, seed)["winner"] == "blue")
    sudden, equal = greedy_record({}, seed), greedy_record({"equal_turns": True}, seed)
    assert equal["turns"][:-1] == sudden["turns"]
    with pytest.raises(AssertionError, match="stops early"):
        referee.check_game(BOARD, {"equal_turns": True}, sudden)
    with pytest.raises(AssertionError, match="already over"):
        referee.check_game(BOARD, {}, equal)
