import pytest

import totem_sim
from totem_sim import InputError
from totem_sim.analysis.common.options import read_setup
from totem_sim.runner.setup import Setup, changes_text, read_variant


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


def test_a_variant_file_overrides_the_baseline(file):
    baseline = read_setup({"first": "red", "players": "child:young=false,greedy"})
    variant = baseline.changed(read_variant(str(file))[1])
    assert (variant.first, variant.labels[0]) == ("player2", "child:young=true")


def test_a_files_options_apply_after_the_first_player_is_copied(file):
    table = read_setup({"rules": file, "players": "greedy,child"}).table_of(3)
    assert (table.labels, table.first) == (["greedy:young=true", "greedy", "greedy"], "player2")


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
    again = read_variant(changes_text(changes))[1]
    assert Setup().changed(again).to_dict() == Setup().changed(changes).to_dict()
    with pytest.raises(InputError, match="hand_size is given twice"):
        read_variant("hand_size=2 hand_size=4")
