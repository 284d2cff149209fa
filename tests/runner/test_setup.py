import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import totem_sim
from totem_sim import InputError
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.runner.variants import read_variant


def read_setup(options):
    return Setup().with_options(options).changed({})


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a=b c.toml"
    path.write_text('First = "Player2"\nseats = "fixed"\nhand_size = 4\n[player1]\nyoung = True')
    return path


def test_a_rules_file_yields_to_what_was_typed(file):
    setup = read_setup({"rules": file, "players": "child,greedy"})
    assert (setup.first, setup.seats) == ("player2", "fixed")
    assert setup.labels == ["child:young=true", "greedy"]
    typed = {"first": "random", "seats": "shuffled", "players": "child:young=false,greedy"}
    setup = read_setup({**typed, "rules": file})
    assert (setup.first, setup.seats, setup.labels[0]) == (
        "random",
        "shuffled",
        "child:young=false",
    )
    setup = read_setup({"rules": file, "settings": {"players": "greedy,child,child"}})
    assert setup.labels == ["greedy:young=true", "child", "child"]


def test_a_whole_line_up_fits_any_table_and_leaves_no_handicap(file):
    helped = read_setup({"rules": file})
    keys = {"player2.pieces": 5, "line_up": "greedy,child:hand_size=4,expert"}
    assert helped.changed(keys).labels == ["greedy", "child:hand_size=4:pieces=5"]
    for line_up, cause in [("greedy", "1 of the table's 2"), ("child,mine.py:f", "only built-in")]:
        with pytest.raises(InputError, match=cause):
            helped.changed({"line_up": line_up})


def test_a_variant_file_overrides_the_baseline(file):
    baseline = read_setup({"first": "red", "players": "child:young=false,greedy"})
    variant = baseline.changed(read_variant(str(file)).changes)
    assert (variant.first, variant.labels[0]) == ("player2", "child:young=true")


def test_a_files_options_apply_after_the_first_player_is_copied(file):
    found = totem_sim.compare(rules=file, players="greedy", for_players=3, games=1).to_dict()
    assert found["config"]["players"] == ["greedy:young=true", "greedy", "greedy"]
    assert found["config"]["first"] == "player2"


KEYS = {
    "hand_size": [2, 4],
    "alternate": [True, False],
    "deck.pass": [0, 3],
    "first": ["red", "player2"],
    "seats": ["fixed", "shuffled"],
    "player1.young": [True, False],
    "player2.pieces": [5, 6],
}
SOME_KEYS = st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in KEYS.items()})
NAMES = st.sampled_from([None, "child", "greedy"])


@settings(max_examples=150)
@given(st.lists(SOME_KEYS, min_size=5, max_size=5), NAMES, NAMES, st.booleans())
def test_whatever_was_given_is_in_the_config_unless_it_is_outranked(steps, set_, varied, as_file):
    first_file, second_file, typed, set_keys, variant = steps
    typed = {key: value for key, value in typed.items() if key.startswith(("first", "seats", "pl"))}
    line_up = [
        "planner" + "".join(f":{k[8:]}={v}" for k, v in typed.items() if k[:7] == f"player{n}")
        for n in (1, 2)
    ]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.toml") for n in range(3)]
        for path, keys in zip(files, (first_file, second_file, variant), strict=True):
            path.write_text("#\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))
        options = {"rules": files[:2], "players": line_up}
        options |= {key: typed.get(key) for key in ("first", "seats")}
        options["settings"] = set_keys | ({"player1": set_} if set_ else {})
        changes = {"rules": files[2]} if as_file else dict(variant)
        setup = read_setup(options).changed(changes | ({"player1": varied} if varied else {}))
    if set_ or varied:  # a player is replaced with the options in its name, and no others
        if typed.pop("player1.young", None) is not None:
            first_file.pop("player1.young", None), second_file.pop("player1.young", None)
        assert setup.players[0].name == (varied or set_)
    config = setup.to_dict()
    for key, value in (first_file | second_file | typed | set_keys | variant).items():
        if key.startswith("player"):
            assert f":{key[8:]}={str(value).lower()}" in config["players"][int(key[6]) - 1]
        else:
            assert (config | config["settings"])[key] == value


def test_a_sweep_over_players_keeps_the_options_of_their_place():
    given = {"games": 50, "players": "greedy,greedy", "measure": "player1"}
    swept = totem_sim.sweep({"player1": ["child"]}, settings={"player1.young": True}, **given)
    assert swept.points[0].result.to_dict()["config"]["players"] == ["child:young=true", "greedy"]


def test_standard_is_the_rulebooks_game(file):
    mine = read_setup({"rules": file, "board": "small", "settings": {"card.leap": "ell:3x1"}})
    for standard in (
        mine.changed(read_variant("Standard").changes),
        mine.changed({"rules": "standard"}),
    ):
        assert standard.rules == Setup().rules
        assert (standard.board, standard.labels) == (mine.board, mine.labels)
        assert (standard.first, standard.seats) == ("player2", "fixed")


def test_a_written_file_undoes_no_file_before_it(tmp_path):
    helped = Setup().changed({"player1.pieces": 6, "first": "player1"})
    (tmp_path / "family.toml").write_text(helped.to_toml(varied=["hand_size"]))
    (tmp_path / "mine.toml").write_text("hand_size = 5\ndeck.pass = 0")
    both = read_setup({"rules": ["young", tmp_path / "mine.toml", tmp_path / "family.toml"]})
    assert both.differences() == {"alternate": False, "deck.pass": 0, "first": "player1"}
    assert both.labels[0] == "planner:pieces=6"


def test_a_files_options_stay_with_their_player_in_a_tournament(file):
    file.write_text("player1.young = true")
    found = totem_sim.tournament(players="greedy,greedy", rules=file, games=2000).to_dict()
    assert found["pairs"][0]["rate"]["low"] > 0.6


def test_a_setup_survives_its_own_file(tmp_path):
    changes = {"players": "child:mistakes=0.1,greedy:young=true", "first": "blue", "seats": "fixed"}
    setup = Setup().changed(changes | {"extra_cards": "0,2"})
    (tmp_path / "r.toml").write_text(setup.to_toml())
    again = read_setup({"rules": tmp_path / "r.toml", "players": "child,greedy"})
    assert again.to_dict() == setup.to_dict()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('player1 = "mine.py:run"', "unknown setting 'player1'"),
        ('board = "other.toml"', "unknown setting 'board'"),
        ("player3.young = true", "player3.young: the line-up has player1 to player2"),
        ("player1.yuong = true", "did you mean young"),
        ('first = "purple"', "toml: unknown first player"),
    ],
)
def test_a_file_names_no_code_and_no_stranger(file, text, message):
    file.write_text(text)
    with pytest.raises(InputError, match=message):
        read_setup({"rules": file})


def test_changes_survive_their_own_text(file):
    changes = {
        "colours": [],
        "rules": ["young", str(file)],
        "extra_cards": [0, 1],
        "alternate": True,
    }
    again = read_variant(changes_text(changes)).changes
    assert Setup().changed(again).to_dict() == Setup().changed(changes).to_dict()
    with pytest.raises(InputError, match="hand_size is given twice"):
        read_variant("hand_size=2 hand_size=4")


def test_a_grudge_needs_its_victim_and_stays_out_of_other_line_ups():
    bullying = Setup().changed({"players": "planner:picks_on=3,planner,planner"})
    assert bullying.table_of(3).labels == ["planner"] * 3
    cut = Setup().changed({"line_up": "planner:picks_on=3,planner:picks_on=1,planner"})
    assert cut.labels == ["planner", "planner:picks_on=1"]
    for victim, cause in [(1, "cannot pick on itself"), (3, "picks on nobody")]:
        with pytest.raises(InputError, match=cause):
            Setup().changed({"player1.picks_on": victim})
