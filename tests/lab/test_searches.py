"""The lab's searches give what the questions give, as designs that a project can hold."""

import base64

import pytest

import totem_sim
from totem_sim.game.board import load_board
from totem_sim.lab import balance, searches, uploads
from totem_sim.lab.design import Blueprint, Sketch
from totem_sim.questions.calibrate.replays import Sitting
from totem_sim.runner.setup import Setup
from totem_sim.sheets.playtests import read_playtests

SHORT = {"pieces": "2"}


def test_the_help_is_that_of_handicap_and_its_trial_is_the_scorecard(api, design):
    design |= {"settings": {"pieces": "4"}, "people": ["Zoé", "Ann"]}
    design["players"][0]["name"] = "child"
    (offer,) = api.ask("search", {"design": design, "kind": "even"})["offers"]
    even = totem_sim.handicap(even=True, settings={"pieces": 4}, games=1000, seed=searches._SEED)
    helped = Blueprint(**offer["design"]).table(2)
    assert helped.labels == even.setup.changed(even.settings).labels != ["child", "planner"]
    assert offer["design"]["players"][2:] == design["players"][2:]
    assert all("Zoé" in change or "Ann" in change for change in offer["changes"])

    trial = api.ask("scorecard", {"design": offer["design"], "baseline": design, "is_offer": True})
    (column,) = api.ask("scorecard", {"design": offer["design"]})["columns"]
    assert trial["progress"] == "fairer"
    assert trial["columns"][0]["seats"]["player"]["rates"] == column["seats"]["player"]["rates"]


@pytest.mark.parametrize(
    ("before", "after", "progress"),
    [
        ({}, {"equal_turns@2": "true"}, "fairer"),
        ({}, {"max_rounds": "999"}, "same"),
        ({"equal_turns@2": "true"}, {"equal_turns@4": "true"}, "worse"),
        ({}, {"equal_turns": "true", "first": "green"}, "worse"),  # two can no longer play
        ({"max_rounds": "2"}, {}, "fairer"),
    ],
)
def test_an_offer_is_fairer_only_if_no_table_loses(
    before, after, progress, api, design, monkeypatch
):
    monkeypatch.setattr(balance, "LOOKS", (2000,))
    sides = {"baseline": before, "design": after}
    asked = {side: design | {"settings": SHORT | keys} for side, keys in sides.items()}
    assert api.ask("scorecard", asked)["progress"] == progress


def test_an_offer_that_costs_a_smaller_gap_is_called_mixed(api, design, monkeypatch):
    monkeypatch.setattr(balance, "LOOKS", (2000,))
    lopsided = api.ask("board", {"name": "random:1:lopsided"})
    before = design | {"board": lopsided, "settings": {"pieces": "3", "equal_turns": "true"}}
    after = design | {"settings": {"pieces": "3"}}
    four = {"people": list("ABCD")}
    card = api.ask("scorecard", {"baseline": before | four, "design": after | four})
    assert card["progress"] == "mixed"


def test_unclear_verdicts_lead_to_more_games_and_then_to_none(api, design):
    design["settings"] = {"pieces": "4", "equal_turns": "true", "colours@3": "red"}
    card = api.ask("scorecard", {"design": design})
    assert (card["steps"], card["more"]) == (["more"], balance.LAST_LOOK)
    assert card["columns"][1]["doubt"]["kind"] == "Cannot be played"
    assert "more" not in api.ask("scorecard", {"design": design, "games": card["more"]})["steps"]


def test_rules_are_sought_between_planners_and_leave_the_help_alone(api, design):
    design |= {"settings": SHORT, "people": ["Ann", "Zoé"]}
    design["players"][1] = {"name": "child", "options": {"young": "true"}}
    found = api.ask("search", {"design": design, "kind": "rules"})
    (offer,) = found["offers"]
    assert offer["design"] | {"settings": SHORT} == design
    assert [line[:15] for line in offer["changes"]] == ["With 2 players,"]
    assert "between planners" in found["warnings"][0]


def test_a_log_is_fitted_to_the_version_that_was_played(tmp_path):
    (tmp_path / "easter.toml").write_text("hand_size = 4")
    rows = ["players,turns,rules_file", '"Ann,Bo",30,', '"Ann,Bo",30,easter.toml', "2,30,young"]
    small = Sketch.of(load_board("small"))
    version = Blueprint.from_set_keys(small, {"pieces@2": 3, "player1.pieces": 2}, ["Bo", "Ann"])
    log = searches._as_played(read_playtests("\n".join(rows), folder=tmp_path), version)
    now = Setup().edited({"equal_turns": True, "pieces@2": 6})
    levels = {"Ann": 0.0, "Bo": 0.0, "": 0.0}
    played = [Sitting.of(game, log, by_name=True).setup(now, log, levels) for game in log.games]
    assert [setup.rules.differences() for setup in played] == [
        {"pieces": 3} | more for more in ({}, {"hand_size": 4}, {"alternate": False})
    ]
    assert {setup.board.name for setup in played} == {"small"}
    assert [handicap.pieces for handicap in played[0].handicaps] == [3, 2]


def test_a_search_that_cannot_be_made_says_why(api, design, monkeypatch):
    def from_log(content):
        log = {"name": "ours.csv", "content": base64.b64encode(content).decode(), "played": design}
        return api.ask("search", {"design": design, "kind": "even", "log": log})["refusal"]

    assert "ours.csv: " in from_log(b"\xff")
    assert "no such file" in from_log(b"players,turns,rules_file\n2,30,../beyond.toml")
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 3)
    assert "handicap --log" in from_log(b"players")
    anywhere = design | {"settings": {"placement": "anywhere"}}
    assert "marks cannot" in api.ask("search", {"design": anywhere, "kind": "board"})["refusal"]
    endless = design | {"settings": {"max_rounds": 1}, "people": ["Ann", "Bo"]}
    endless["players"] = [{"name": "child"}, {}, {}, {}]
    for kind in ("rules", "even"):
        found = api.ask("search", {"design": endless, "kind": kind})
        assert not found["offers"] and "finish" in found["lines"][0]
