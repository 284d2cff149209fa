import json

import pytest

import totem_sim

GREEDY = ("--players", "greedy,greedy")
FAIR = ("--set", "equal_turns=true", "--set", "colours=red,blue", "--for-players", 2)
STALLING = {"for_players": 2, "settings": {"max_rounds": 20}}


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
    code, out, _ = run("check", *GREEDY, *words, "--json")
    assert (json.loads(out)["status"], code) == (status, exit_status)
    assert len(json.loads(out)["answer"].split()) <= 60


def test_each_goal_is_judged_at_each_count_and_it_stops_when_they_are_decided():
    result = totem_sim.check("turns<=60", players="greedy,greedy")
    assert [(goal["players"], goal["status"]) for goal in result.goals[::2]] == [
        (2, "met"), (3, "missed"), (4, "missed"),
    ]  # fmt: skip
    assert {entry["games"] for entry in result.to_dict()["by_count"]} == {10_000}
    ((_, *cells),) = result.exhibits()[0].rows
    assert [cell[0] for cell in cells] == ["✓", "✗", "✗"]


@pytest.mark.parametrize(
    ("players", "counts"),
    [
        (None, {2, 3, 4}),
        ("greedy,greedy,greedy", {2, 3, 4}),
        (3, {3}),
        ("3", {3}),
        ("greedy", {1}),
        ("child,greedy", {2}),
    ],
)
def test_which_counts_are_checked(players, counts):
    goals = totem_sim.check("turns>=1", players=players, games=50).goals
    assert {goal["players"] for goal in goals} == counts


def test_one_player_alone_misses_a_goal_that_more_would_meet():
    result = totem_sim.check("turns>=30", players=1)
    assert result.status == "missed" and round(result.goals[0]["value"].value) == 22


def test_the_short_games_alone_meet_no_goal_and_more_of_them_are_not_played():
    result = totem_sim.check(["unfinished<=50%", "turns<=37"], **STALLING)
    assert [goal["status"] for goal in result.goals] == ["met", "undecided"]
    assert result.goals[0]["goal"] == "unfinished<=0.5" and "do not finish" in result.answer
    assert result.to_dict()["by_count"][0]["games"] == 10_000


def test_a_goal_on_bullies_is_checked_where_three_or_more_play():
    result = totem_sim.check("ganging_up<=6", board="edition", rules="edition", games=10_000)
    assert [(g["players"], g["status"]) for g in result.goals if "gang" in g["goal"]] == [
        (3, "missed"), (4, "missed"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "words",
    ["--goal turns", "--goal turns@3<=9 --for-players 2", "--precision 1", "--goal unfinished<=5"],
)
def test_bad_input_is_2(run, words):
    assert run("check", *words.split())[0] == 2
