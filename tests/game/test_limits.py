"""Whatever a file holds, it is read or refused with one message, quickly."""

import tomllib

import numpy as np
import pytest

import totem_sim
from tests.damage import check_reader
from tests.helpers import bg_stats
from tests.release.games import SECOND
from totem_sim import InputError
from totem_sim.files import MAX_FILE_BYTES
from totem_sim.game.board import load_board
from totem_sim.runner.setup import Setup
from totem_sim.sheets.playtests import load_playtests

BOARD = load_board("small").to_toml() + 'first_head.red = "b2"\nreconstruction = true\n'
RULES = """hand_size = 4
extra_cards = [0, 1]
placement = "anywhere"
colours = ["red", "green"]
card.queen = "straight:any + diagonal:1-3:jump"
deck.queen = 2
heads.red = ["d1", "f2", "e3"]
first = "player1"
seats = "fixed"
player1.young = true
player2.mistakes = 0.1
"""
NAMED_LOG = """Date;Joueurs;Tours (total);Durée;Vainqueur;rules_file
3 mai;Zoé, Ann;52;11,5;zoé;young
4 mai;Ann, Bob, Zoé;80;n/a;2;
"""
FILES = {
    "a board": (BOARD, lambda path: Setup().changed({"board": path}).to_dict()),
    "a rules file": (RULES, lambda path: Setup().changed({"rules": path}).to_toml()),
    "a position": ((SECOND / "position.toml").read_text(), lambda p: totem_sim.Game(position=p)),
    "a log": ((SECOND / "playtests.csv").read_text(), load_playtests),
    "a log with names": (NAMED_LOG, load_playtests),
    "an export": (bg_stats([{"scores": "2*! 3 1", "durationMin": 9}] * 3), load_playtests),
}


@pytest.fixture
def opened(tmp_path):
    def opened(kind, content):
        path = tmp_path / ("file.csv" if kind == "a log" else "file.toml")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return FILES[kind][1](path)

    return opened


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_read_or_refused(opened, kind):
    check_reader(lambda content: opened(kind, content), FILES[kind][0].encode())


@pytest.mark.parametrize(
    ("kind", "opened_as"),
    [
        ("a board", "a rules file"),
        ("a board", "a position"),
        ("a rules file", "a board"),
        ("a position", "a board"),
        ("a position", "a rules file"),
    ],
)
def test_a_file_of_another_kind_is_called_by_its_name(opened, kind, opened_as):
    with pytest.raises(InputError, match=f"file.toml: this is {kind}.*, not {opened_as}$"):
        opened(opened_as, FILES[kind][0])


@pytest.mark.parametrize(
    "form", ["{} = 1", "[{}]", "a = {{b = 1, {} = 1}}", 'a = """x"""" # "\n{} = 1']
)
@pytest.mark.parametrize("part", ["a.", "a . ", '"=".', "',#'."])
def test_a_bottomless_key_is_refused_before_it_is_parsed(opened, monkeypatch, form, part):
    monkeypatch.setattr(tomllib, "loads", lambda _: pytest.fail("it was parsed"))
    with pytest.raises(InputError, match="nested deeper"):
        opened("a rules file", form.format(part * 16_000 + "a"))


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_all_that_fits_in_a_file_is_read(opened, quote):
    words = "a." * 100_000
    text = BOARD.replace("description =", f"description = {quote}{words}{quote} #{words[:999]}")
    assert opened("a board", text)["board"]["description"] == words
    long = f"extra_cards = {[0] * 17}\ncard.ell = {quote}{'ell:3x1+' * 9999}ell:3x1{quote}"
    assert 'card.ell = "ell:3x1"' in opened("a rules file", long)


@pytest.mark.parametrize("kind", ["a board", "a rules file", "a position"])
def test_a_file_past_the_limit_is_refused(opened, kind):
    with pytest.raises(InputError, match="larger than the limit of 256 KiB"):
        opened(kind, FILES[kind][0] + "\n" * MAX_FILE_BYTES)


@pytest.mark.parametrize("key", ["board", "rules"])
@pytest.mark.parametrize("name", ["a\0b", "a" * 300, "a/" * 3000])
def test_an_impossible_path_is_refused(key, name):
    with pytest.raises(InputError, match="not the name of a file"):
        Setup().changed({key: name})


def test_any_sequence_is_a_list_if_it_is_not_endless():
    assert Setup().changed({"extra_cards": np.arange(2)}).rules.extra_cards == (0, 1)
    with pytest.raises(InputError, match="more than"):
        Setup().changed({"extra_cards": range(10**30)})
