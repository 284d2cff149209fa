"""The lab's searches give what the analyses give, as designs that a project can hold."""

import base64

import totem_sim
from totem_sim.analysis.recommend import Recommendation
from totem_sim.findings.advice import Cure
from totem_sim.lab import searches, uploads
from totem_sim.lab.design import Design
from totem_sim.stats.estimate import Estimate


def test_the_help_and_its_trial_are_those_of_handicap(api, design):
    design["settings"] = {"pieces": "4"}
    design["players"][0]["name"] = "child"
    outcome = api.ask("search", {"design": design, "kind": "even"})
    even = totem_sim.handicap(even=True, settings={"pieces": 4}, games=1000)
    (offer,) = outcome["offers"]
    assert even.settings
    assert Design(**offer["design"]).table(2).plays_like(even.setup.changed(even.settings))
    assert offer["design"]["players"][2:] == design["players"][2:]

    asked = {"design": offer["design"], "baseline": design, "counts": [2], "is_trial": True}
    trial = api.ask("scorecard", asked | {"people": ["Ann"]})
    for side, settings in ((trial["before"], {}), (trial, even.settings)):
        fresh = totem_sim.simulate(
            players="child,planner", settings={"pieces": 4} | settings, games=600, seed=2
        )
        ann = side["columns"][0]["seats"]["player"]["rates"][0]
        assert ann["value"] == 100 * fresh.tally.rates("player")[0].value
        assert side["verdict"][0].startswith("With 2 players, Ann wins")


def test_each_different_cure_is_an_offer(api, design, monkeypatch):
    by_count = {
        2: {"turn_order": "rotating", "colours": ["red", "blue"]},
        3: {"colours": ["red", "green", "blue"], "first": "green"},
        4: {"turn_order": "rotating"},
    }
    cures = [Cure(n, settings, True, Estimate(), Estimate()) for n, settings in by_count.items()]
    seated = []

    def recommend(run, tables, *_, **__):
        seated.extend(tables[2].labels)
        return Recommendation(by_count, {}, [], cures)

    monkeypatch.setattr(searches, "recommend", recommend)
    design["players"][1] = {"name": "child", "options": {"young": "true"}}
    outcome = api.ask("search", {"design": design, "kind": "rules"})
    assert {offer["title"]: offer["design"] for offer in outcome["offers"]} == {
        "For 2 and 4 players": design | {"settings": {"turn_order": "rotating"}},
        "For 3 players": design | {"first": "green"},
    }
    assert outcome["lines"][0].startswith("With 2 players, sit opposite each other and ")
    assert seated == ["planner"] * 2 and "between planners" in outcome["warnings"][0]


def test_a_search_that_cannot_be_made_says_why(api, design, monkeypatch):
    def from_log(content):
        log = {"name": "ours.csv", "content": base64.b64encode(content).decode()}
        return api.ask("search", {"design": design, "kind": "even", "log": log})["error"]

    assert from_log(b"\xff").startswith("ours.csv: not UTF-8")
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 3)
    assert "handicap --log" in from_log(b"players")
    anywhere = design | {"settings": {"placement": "anywhere"}}
    assert "marks cannot" in api.ask("search", {"design": anywhere, "kind": "board"})["error"]
    for kind in ("rules", "even"):
        outcome = api.ask(
            "search", {"design": design | {"settings": {"max_rounds": 1}}, "kind": kind}
        )
        assert not outcome["offers"] and "finish" in outcome["lines"][0]


def test_a_board_has_no_goal_at_a_table_that_cannot_be_played(api, design):
    design["settings"] = {"pieces": "3", "colours": "red,green"}
    offers = api.ask("search", {"design": design, "kind": "board"})["offers"]
    lines = " ".join(line for offer in offers for line in offer["lines"])
    assert "with 2 players" in lines and "4 players" not in lines
