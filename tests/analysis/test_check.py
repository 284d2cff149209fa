import json

import pytest

import totem_sim

FAIR = ("--set", "equal_turns=true", "--set", "colours=red,blue", "--for-players", 2)


@pytest.mark.parametrize(
    ("words", "status", "exit_status"),
    [
        (FAIR, "met", 0),
        ((*FAIR, "--games", 100), "undecided", 4),
        (("--games", 20_000), "missed", 3),
        ((*FAIR, "--for-players", "2,3", "--goal", "turns<=99"), "missed", 3),
        ((*FAIR, "--set", "max_rounds=20"), "missed", 3),
        (("--goal", "turns@2=50..55", "--goal", "turns@4>=90"), "met", 0),
    ],
)
def test_the_exit_status_says_how_it_went(run, words, status, exit_status):
    code, out, _ = run("check", "--players", "greedy", *words, "--json")
    assert (json.loads(out)["status"], code) == (status, exit_status)


def test_there_is_a_line_for_each_goal_at_each_count_and_it_stops_when_they_are_decided(run):
    result = totem_sim.check("turns<=60", players="greedy")
    assert [(goal["players"], goal["status"]) for goal in result.goals[::2]] == [
        (2, "met"), (3, "missed"), (4, "missed"),
    ]  # fmt: skip
    assert {entry["games"] for entry in result.to_dict()["by_count"]} == {10_000}
    lines = run("check", "--players", "greedy", "--goal", "turns<=60")[1].splitlines()
    assert sum(line.startswith(("Met with", "Missed with")) for line in lines) == 6


def test_unequal_players_are_checked_as_they_are():
    result = totem_sim.check("player1>=40", players="child,greedy")
    assert result.status == "missed" and {goal["players"] for goal in result.goals} == {2}


@pytest.mark.parametrize(
    "words", ["--goal turns", "--goal turns@3<=9 --for-players 2", "--precision 1"]
)
def test_bad_input_is_2(run, words):
    assert run("check", *words.split())[0] == 2
