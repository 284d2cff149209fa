import math
import random
import statistics
from functools import cache

import pytest

import totem_sim
from tests.helpers import twin_of
from tests.reference import twin
from tests.reference.figures import ARRANGEMENTS
from totem_sim.game.cards import CARDS, STANDARD_DECK
from totem_sim.game.squares import parse_square, square_name
from totem_sim.solver import solitaire
from totem_sim.solver.stages import hands_of


def test_par_matches_the_separate_implementation():
    found = totem_sim.par()
    assert found.par == pytest.approx(21.034, abs=0.002)
    assert dict(zip(found.table.heads, found.table.par, strict=True)) == {
        heads: pytest.approx(float(row["par"]), abs=0.002) for heads, row in ARRANGEMENTS.items()
    }
    assert list(totem_sim.par(rules="young").table.par) == pytest.approx([18.518] * 20, abs=0.002)


@pytest.mark.parametrize(
    "settings",
    [
        {"finish": "overshoot", "ell_path": "long-first", "pass_card": "forced"},
        {"hand_size": 2, "discard": "free", "first_pickup": "nearest", "feet.green": "a2,c8,j5"},
        {"hand_size": 1, "alternate": False},
    ],
)
def test_par_is_what_the_expert_takes_when_the_deck_is_so_large_that_draws_are_independent(
    settings,
):
    cards = zip(CARDS, STANDARD_DECK, strict=True)
    settings = settings | {f"deck.{card}": 7 * copies for card, copies in cards}
    par = totem_sim.par(colour="green", settings=settings).par
    played = totem_sim.simulate(
        players="expert", games=40_000, settings=settings | {"colours": "green"}
    )
    assert played.turns.value == pytest.approx(par, rel=0.01)


def test_there_is_no_par_where_the_totem_cannot_finish():
    only_diagonals = {
        f"deck.{card}": 0 for card in ("straight1", "straight2", "straight_any", "ell")
    }
    assert totem_sim.par(settings=only_diagonals).to_dict()["par"] is None


def test_symmetric_colours_share_a_solution_which_is_stored_and_checked(tmp_path, monkeypatch):
    totem_sim.par(rules="young")  # compiles into the usual cache
    monkeypatch.setenv("TOTEM_SIM_CACHE", str(tmp_path))
    solves, solved = [], solitaire._solved
    monkeypatch.setattr(solitaire, "_solved", lambda *given: solves.append(1) or solved(*given))

    def par(colour):
        solitaire._solution.cache_clear()
        return totem_sim.par(colour=colour, rules="young").par

    first = par("red")
    assert [par("green"), par("yellow"), len(solves)] == [first, first, 1]
    (path,) = tmp_path.glob("solutions/*.zip")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    assert [par("red"), len(solves)] == [first, 2]


@pytest.mark.parametrize(
    "settings",
    [
        {"card.queen": "straight:any+diagonal:any", "pass_card": "forced", "pieces": 6},
        {
            "card.leap": "straight:2-3:jump",
            "card.ell": "ell:3x1",
            "finish": "overshoot",
            "pieces": 5,
        },
        {"direction": "towards", "pieces": 3},
    ],
    ids=str,
)
def test_par_is_what_solo_play_takes_on_the_twin_with_independent_draws(settings):
    heads, feet = settings["pieces"] // 2 - 1, (settings["pieces"] - 1) // 2
    fixed = {"heads.red": ["e1", "i7"][:heads], "feet.red": ["h2", "d7"][:feet]}
    found = totem_sim.par(settings=settings | fixed)
    layout, rules = found.setup.layout, found.setup.rules
    solution, frame = solitaire.solve(layout, layout.seats[0], False)
    kept_index = {kept: n for n, kept in enumerate(hands_of(2, len(rules.cards)))}
    opening = {"totem": "a1", "heads": ["b2", *fixed["heads.red"]], "feet": fixed["feet.red"]}
    game = twin.Game(*twin_of(found), {"red": opening | {"hand": []}})
    pieces = dict(game.loose["red"])

    def turned(names):
        return [frame[parse_square("", name)] for name in names]

    @cache
    def best(totem, left, hand):
        """By the solver's values, among the actions that the twin allows."""
        game.totems["red"], game.hands["red"] = totem, [rules.cards[card] for card in hand]
        game.loose["red"] = {square: pieces[square] for square in left}
        game.heights["red"] = rules.pieces - len(left)
        game.tops["red"] = "foot" if game.heights["red"] % 2 else "head"
        kinds = (turned(s for s in left if pieces[s] == kind) for kind in ("head", "foot"))
        values, options = solution.values[solution.states[solution.game.left(*kinds)]], []
        for card, to in game.legal_actions("red"):
            kept, (end,) = list(hand), turned([to or totem])
            kept.remove(rules.cards.index(card))
            value = values[kept_index[tuple(kept)], solution.squares.index(end)]
            options.append((value, to or totem, kept))
        return min(options)[1:]

    dice, lengths = random.Random(1), []
    centre, kinds = set(map(square_name, layout.board.centre)), range(len(rules.deck))
    for _ in range(6000):
        totem, left, kept, turns = "a1", frozenset(pieces), dice.choices(kinds, rules.deck, k=2), 0
        while totem not in centre:
            totem, kept = best(totem, left, tuple(sorted(kept + dice.choices(kinds, rules.deck))))
            left, turns = left - {totem}, turns + 1
        lengths.append(turns)
    error = statistics.stdev(lengths) / math.sqrt(len(lengths))
    assert statistics.mean(lengths) == pytest.approx(found.par, abs=3.5 * error)
