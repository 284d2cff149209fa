import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import totem_sim
from totem_sim import InputError
from totem_sim.game.rules import NAMED_RULES
from totem_sim.runner.config import Config
from totem_sim.runner.setup import Setup
from totem_sim.runner.variants import read_variant

FOR_THREE = """
turn_order = "rotating"
for_players.3.colours = ["red", "green", "yellow"]
for_players.3.first = "yellow"
[for_players.4]
pieces = 6
deck.pass = 4
"""
VALUES = {
    "pieces": [4, 6, 8],
    "deck.pass": [0, 3],
    "card.leap": ["ell:3x1", "straight:3"],
    "extra_cards": [[], [0, 1]],
    "first": ["red", "player2"],
    "seats": ["fixed", "shuffled"],
    "player1.young": [True, False],
}
PAIRS = [
    (key + count, value)
    for key, listed in VALUES.items()
    for count in ("", "@2", "@3", "@4")
    for value in listed
]
SOURCES = st.lists(st.lists(st.sampled_from(PAIRS), max_size=6).map(dict), max_size=3)


def at(setup, count):
    return setup.changed({"players": ["greedy"] * count})


def as_played(setup):
    return setup.to_dict() | {"for_players": None}, setup.fingerprint()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text(FOR_THREE)
    return path


@settings(max_examples=60)
@given(SOURCES, st.integers(2, 4))
def test_each_count_has_its_rules_and_no_file_or_config_loses_any(sources, played):
    design = Setup()
    for source in sources:
        design = design.edited(source)
    design = at(design, played)
    stored = Config(**json.loads(json.dumps(design.to_dict()))).setup()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "r.toml").write_text(design.to_toml())
        written = Setup().edited({"rules": Path(folder, "r.toml")})
    for count in (2, 3, 4):
        keys = {}
        for source in sources:
            keys |= {key: value for key, value in source.items() if "@" not in key}
            keys |= {key[:-2]: value for key, value in source.items() if key[-2:] == f"@{count}"}
        plain = at(Setup().edited(keys), count)
        assert as_played(at(design, count)) == as_played(plain) == as_played(at(written, count))
        assert at(stored, count).differences() == plain.differences()
        assert stored.table_of(count).labels == plain.table_of(count).labels


def test_a_table_of_another_size_gets_that_counts_rules(file):
    two = Setup().changed({"rules": file})
    three = two.table_of(4).table_of(3)
    assert (three.layout.colours, three.first) == (("red", "green", "yellow"), "yellow")
    assert (two.table_of(4).rules.pieces, three.rules.pieces, two.first) == (6, 8, "random")
    assert three.table_of(2).plays_like(two)


def test_a_later_key_outranks_every_count_and_standard_clears_them(file):
    assert Setup().with_options({"rules": file, "first": "red", "players": 3}).first == "red"
    assert Setup().changed({"rules": file, "pieces": 7}).table_of(4).rules.pieces == 7
    assert Setup().changed({"rules": [file, "standard"]}) == Setup()
    young = Setup().edited({"player1.young@2": True})
    assert young.changed({"players": "child:young=false,child"}).labels[0] == "child:young=false"


def test_the_config_has_the_settings_as_played_and_each_counts_rules():
    config = Setup().changed({"pieces@4": "6"}).to_dict()
    assert (config["settings"]["pieces"], config["for_players"]) == (8, {"4": {"pieces": 6}})
    config = Setup().changed({"for_players": {2: {"pieces": 6}}}).to_dict()
    assert config["settings"]["pieces"] == 6
    assert [rules["pieces"] for rules in config["for_players"].values()] == [8, 6, 8, 8]


def test_bundled_rules_may_hold_for_one_count(monkeypatch):
    monkeypatch.setitem(NAMED_RULES, "cosy", {"pieces": 7, "pieces@4": 5, "first@3": "green"})
    setup = Setup().changed(read_variant("cosy").changes)
    assert [setup.table_of(n).rules.pieces for n in (2, 3, 4)] == [7, 7, 5]
    assert setup.table_of(3).first == "green"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("for_players.5.pieces = 6", "1 to 4 players"),
        ("for_players.4.pieces = 60", "pieces must be a whole number"),
        ("for_players.4.peices = 6", "did you mean pieces"),
        ('for_players.4.first = "purple"', "unknown first player"),
        ('for_players.4.board = "small"', "unknown setting 'board'"),
        ("for_players.3.player4.young = true", "player1 to player3"),
        ("for_players.3.player1.yuong = true", "did you mean young"),
        ('for_players.4.pieces = 6\n"pieces@4" = 5', "given twice"),
        ("pieces@4 = 6", "written for_players.4.pieces"),
    ],
)
def test_a_fault_in_a_files_rules_for_another_count_is_found(file, text, message):
    file.write_text(text)
    with pytest.raises(InputError, match=message):
        Setup().changed({"rules": file})


def test_a_typed_count_must_be_played(tmp_path):
    few = {"games": 20, "players": "greedy,greedy"}
    four = {"pieces@4": 6}
    for ask in (
        lambda: totem_sim.simulate(settings=four, **few),
        lambda: totem_sim.compare(settings=four, for_players="2,3", **few),
        lambda: totem_sim.compare(["pieces@4=6"], for_players="2,3", **few),
        lambda: totem_sim.sweep("pieces@4=5,6", **few),
        lambda: totem_sim.seats(settings=four, **few),
        lambda: totem_sim.tournament(settings=four, games=20, players="greedy,child,child,random"),
    ):
        with pytest.raises(InputError, match="pieces@4 holds only where 4 play"):
            ask()
    with pytest.raises(InputError, match="only a key of a rules file"):
        totem_sim.simulate(settings={"board@2": "small"}, **few)


def test_variants_and_sweeps_change_one_count_only():
    few = {"games": 50, "players": "greedy", "for_players": "2,3", "measure": "turns"}
    table = totem_sim.compare(["pieces@3=4"], **few).table
    turns = table.pivot(index="variant", columns="players", values="value")
    assert turns.loc["pieces@3=4", 2] == turns.loc["baseline", 2]
    assert turns.loc["pieces@3=4", 3] < 0.7 * turns.loc["baseline", 3]
    points = totem_sim.sweep("colours@2=red,green/red,blue", **few).points
    assert [p.result.to_dict()["config"]["settings"]["colours"] for p in points] == [
        ["red", "green"],
        ["red", "blue"],
        [],
        [],
    ]
