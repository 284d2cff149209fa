from dataclasses import replace

import totem_sim
from totem_sim.game.board import load_board
from totem_sim.game.cards import CARDS
from totem_sim.game.flaws import flaws
from totem_sim.runner.setup import Setup

NOBODY = "No totem can reach the centre, so no game can finish"


def with_holes(squares):
    board = load_board("standard")
    rows = enumerate(board.grid)
    grid = ["".join("x" if (r, c) in squares else s for c, s in enumerate(row)) for r, row in rows]
    return replace(board, grid=tuple(grid))


def flaws_of(**changes):
    """Each as the card that it is about, or else as what it says before its cause."""
    found = flaws(Setup().changed(changes).layout)
    return [flaw.card or flaw.text.partition(":")[0] for flaw in found]


def test_a_card_that_is_too_long_for_the_board_is_named_and_still_plays():
    assert flaws_of() == flaws_of(**{"card.far": "straight:9"}) == []
    far = {"card.far": "straight:10"}
    assert flaws_of(**far) == ["far"]
    assert flaws_of(**far, **{"deck.far": 0}) == []
    game = totem_sim.Game(players="greedy,greedy", settings=far)
    assert game.winner and "can never move" in game.warnings[0]


def test_a_centre_that_is_walled_in_is_named():
    board = with_holes({(r, c) for r in range(3, 7) for c in range(3, 7) if {r, c} & {3, 6}})
    rules = {"board": board, "placement": "anywhere"}
    assert flaws_of(**rules) == [NOBODY]
    assert flaws_of(**rules, ell_path="jump") == []


def test_so_is_one_that_the_cards_miss():
    twos = {f"deck.{card}": 0 for card in CARDS} | {"card.far": "straight:3", "deck.far": 9}
    assert flaws_of(**twos) == [NOBODY]
    corner = with_holes({(0, 1), (1, 0), (1, 1)})
    assert flaws_of(board=corner, placement="anywhere") == ["The centre is out of reach for red"]


def test_a_run_names_a_flaw_and_a_comparison_names_it_once():
    options = {"players": "greedy", "games": 100, "for_players": "2,3", "measure": "turns"}
    far = {"card.far": "straight:10"}
    (flaw,) = map(str, flaws(Setup().changed(far).layout))
    assert totem_sim.simulate(players="greedy,greedy", games=100, settings=far).warnings == (flaw,)
    assert totem_sim.compare(["hand_size=4"], settings=far, **options).warnings == (flaw,)
    (warning,) = totem_sim.compare([far | {"name": "long"}], **options).warnings
    assert warning.startswith("long, ") and warning.endswith(flaw)
