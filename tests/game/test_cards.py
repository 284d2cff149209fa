import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim import InputError
from totem_sim.engine.jit import EntryPoint
from totem_sim.game.picture import card_picture
from totem_sim.game.rules import Rules, load_rules
from totem_sim.runner.variants import read_variant

QUEEN = "straight:any+diagonal:any"


@pytest.mark.parametrize(
    "typed", [" Diagonal : ANY + STRAIGHT:1 - 15", "straight:any+diagonal:1–15+straight:any"]
)
def test_spelling_makes_no_difference_to_a_definition(typed):
    assert Rules().changed({"card.queen": typed}).value("card.queen") == QUEEN


def test_the_order_in_which_cards_are_typed_changes_no_game():
    keys = [("deck.queen", 2), ("card.queen", QUEEN), ("card.camel", "ell:1x3")]
    a, b = (totem_sim.replay(players=GREEDY, settings=dict(k)) for k in (keys, keys[::-1]))
    assert a.to_dict() == b.to_dict()
    assert (a.setup.rules.cards[8:], a.setup.rules.deck[8:]) == (("camel", "queen"), (4, 2))


def test_new_cards_survive_a_file_and_a_variant(tmp_path):
    rules = Rules().changed({"card.queen": QUEEN, "deck.queen": 2, "card.ell": "ell:3x2:jump"})
    (tmp_path / "r.toml").write_text(rules.to_toml())
    assert Rules().changed(load_rules(tmp_path / "r.toml")) == rules
    for queen in ('"straight:any + diagonal:any"', "straight:any + diagonal:any"):
        text = f"card.queen={queen} deck.queen=2 card.ell=ell:3x2:jump"
        assert Rules().changed(read_variant(text).changes) == rules


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--set card.x=rook:3", "card.x: 'rook:3' must start with"),
        ("--set card.x=straight:2+diagonal:16", "card.x: 'diagonal:16' needs a distance"),
        ("--set card.x=straight:3-2", "as in straight:3, straight:1-2"),
        ("--set card.x=straight", "needs a distance"),
        ("--set card.x=ell:2x2", "two unequal legs of 1 to 3, as in ell:3x1"),
        ("--set card.x=ell:4x1", "two unequal legs"),
        ("--set card.x=straight:2:hop", "only :jump"),
        ("--set card.x=straight:2+", "a move is missing"),
        ("--set card.x=", "a move is missing"),
        ("--set card.pass=straight:1", "cannot be redefined"),
        ("--set card.2x=straight:1", "must name a card"),
        (f"--set card.{'x' * 21}=straight:1", "must name a card"),
        ("--set deck.knight=4", "define it too, as in card.knight="),
        ("--set deck.pas=4", "did you mean deck.pass"),
        (" ".join(f"--set card.{n}=ell:3x1" for n in "abcde"), "e would be a 13th kind"),
        ("--set pieces=9", "from 2 to 8"),
        ("--set pieces=6 --set heads.red=e1,f3,h2", "heads.red needs two squares"),
        ("--set pieces=2 --set feet.red=e1", "feet.red needs no squares"),
        ("--players greedy:pieces=6,greedy --set placement=mirrored", "pieces differ"),
        ("--players greedy:pieces=6,greedy --set feet.red=e1,f3", "need --seats fixed"),
        ("--players greedy:pieces=6,greedy --seats fixed --set feet.blue=c3,d3", "three squares"),
        ("--players child:hand_size=9", "from 1 to 8"),
    ],
)
def test_faulty_rules_are_refused_before_anything_is_compiled(run, monkeypatch, words, message):
    monkeypatch.delattr(EntryPoint, "load")
    status, _, err = run("simulate", *words.split())
    assert (status, err.count("\n")) == (2, 1) and message in err


def test_a_definition_must_be_text():
    with pytest.raises(InputError, match=r"card\.x: 3 is not text"):
        Rules().changed({"card.x": 3})


def test_a_cards_picture():
    assert card_picture("straight:any+diagonal:2:jump", "either").splitlines()[:5] == [
        ". . . . + . . . .",
        ". . . . o . . . .",
        ". . * . o . * . .",
        ". . . . o . . . .",
        "+ o o o T o o o +",
    ]


def test_show_draws_every_card(run):
    status, out, _ = run("show", "cards", "--rules", "up-to", "--set", "card.camel=ell:3x1")
    assert status == 0 and "camel (4)" in out and "straight:1-2" in out and out.count("T ") == 10
