"""Logs with names, simulated with known mistakes. experiments/people.py measures the coverage."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest

import totem_sim
from tests.helpers import bg_stats
from totem_sim.engine.streams import Draws
from totem_sim.output.numbers import percent
from totem_sim.questions.calibrate.people import persons_in, plausible_levels
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.sheets.entries import Playtest, Playtests

QUICK = {"players": "child", "games": 400, "jobs": 1}
HEADER = "players;turns;winner;rules_file"


def rows_of(truths, games, settings=None, rules_file="", with_turns=True, seed=5):
    names, count = list(truths), len(truths)
    players = [f"child:mistakes={mistakes}" for mistakes in truths.values()]
    setup = Setup(seed=seed).changed({"players": players} | (settings or {}))
    rows = []
    for game in Match(setup, Draws()).play(range(games)):
        order = [names[game["seating"][(game["first"] + n) % count]] for n in range(count)]
        winner, turns = names[game["seating"][game["winner"]]], game["turns"] if with_turns else ""
        rows.append(f"{', '.join(order)};{turns};{winner};{rules_file}")
    return rows


def written(tmp_path, rows):
    (tmp_path / "log.csv").write_text("\n".join([HEADER, *rows]), encoding="utf-8")
    return tmp_path / "log.csv"


def people_of(tmp_path, rows, **options):
    result = totem_sim.calibrate(written(tmp_path, rows), **QUICK | options)
    return result, {person.name: person for person in result.people}


def test_people_who_mix_freely_are_each_found_again(tmp_path):
    truths = {"Ann": 0, "Bob": 0.15, "Cy": 0.3, "Di": 0.45}
    tables = [t for size in (2, 3, 4) for t in itertools.combinations(truths.items(), size)]
    rows = [row for n, table in enumerate(tables) for row in rows_of(dict(table), 60, seed=n)]
    result, people = people_of(tmp_path, rows)
    for name, truth in truths.items():
        mistakes = people[name].mistakes
        assert mistakes.low <= truth <= mistakes.high < mistakes.low + 0.12, name
    assert result.fits and not result.to_dict()["assumes_equal_players"]
    assert all(pair.clear for pair in result.rivals) and len(result.rivals) == 6


def test_a_crowded_table_does_not_bias_the_strongest(tmp_path):
    """Slow rivals leave their pieces in the way, which the race alone takes for mistakes."""
    truths = {"Ann": 0.1, "Bob": 0.8, "Cy": 0.8, "Di": 0.8}
    mistakes = people_of(tmp_path, rows_of(truths, 1500))[1]["Ann"].mistakes
    assert mistakes.low < 0.1 < mistakes.high < 0.13


def test_a_child_who_never_wins_is_bounded_from_below(tmp_path):
    result, people = people_of(tmp_path, rows_of({"Ann": 0, "Bo": 0.8}, 20))
    assert not people["Bo"].wins and 0.2 < people["Bo"].mistakes.low < people["Bo"].mistakes.value
    assert people["Bo"].mistakes.high == 1 and "Bo may be weaker" in result.warnings[0]
    draws = plausible_levels(result.fit, [people["Bo"], people["Ann"]], 4000, seed=1)
    assert np.quantile(draws[:, 0], 0.025) == pytest.approx(people["Bo"].mistakes.low, abs=0.03)
    assert np.quantile(draws[:, 1], 0.975) == pytest.approx(people["Ann"].mistakes.high, abs=0.01)


def test_games_with_a_handicap_count_for_what_they_are(tmp_path):
    (tmp_path / "help.toml").write_text('people = ["Ann", "Bo"]\nplayer2.pieces = 4')
    rows = rows_of({"Ann": 0.1, "Bo": 0.5}, 150, {"player2.pieces": 4}, "help.toml")
    result, people = people_of(tmp_path, rows)
    assert people["Bo"].wins > 50 and result.fits
    for name, truth in (("Ann", 0.1), ("Bo", 0.5)):
        assert people[name].mistakes.low < truth < people[name].mistakes.high


def test_winners_alone_give_chances_and_no_skill(tmp_path):
    rows = rows_of({"Ann": 0, "Bob": 0.2}, 300, with_turns=False)
    rows += rows_of({"Cy": 0, "Di": 0}, 10, with_turns=False)
    result, people = people_of(tmp_path, rows, games=2000)
    assert all(person["mistakes"] is None for person in result.to_dict()["people"])
    pair, _ = result.rivals
    assert (pair.name, pair.against, pair.clear) == ("Ann", "Bob", True)
    logged = people["Ann"].wins / 300
    assert pair.rate.value == pytest.approx(logged, abs=0.025)
    arm = 1.96 * np.sqrt(logged * (1 - logged) / 300)
    assert pair.rate.high - pair.rate.low == pytest.approx(2 * arm, rel=0.25)
    with pytest.raises(totem_sim.InputError, match="no game links 'Ann' with 'Cy'"):
        result.table_of(["ann", "cy"])


def test_too_few_games_leave_a_person_unknown(tmp_path):
    rows = rows_of({"Ann": 0.1, "Bob": 0.2}, 8) + rows_of({"Ann": 0.1, "Cy": 0.2}, 2)
    result, people = people_of(tmp_path, rows)
    told = {"name": "Cy", "games": 2, "mistakes": None, "player": None, "more_games": 3}
    assert told.items() <= result.to_dict()["people"][2].items()
    with pytest.raises(totem_sim.InputError, match="3 more games for Cy"):
        result.table_of(["Ann", "Cy"])
    assert set(result.players.split(",")) == {people["Ann"].player, people["Bob"].player}


@pytest.mark.parametrize(
    ("with_turns", "without", "between_others", "shows_skill", "more"),
    [
        (4, 0, 5, False, 1),
        (5, 0, 0, True, 0),
        (0, 9, 5, False, 1),
        (0, 10, 5, True, 0),
        (0, 10, 4, False, 0),
        (0, 1, 0, False, 9),
    ],
)
def test_what_a_persons_games_can_show(with_turns, without, between_others, shows_skill, more):
    games = [
        Playtest(2, turns, None, 1, ("Ann", "Bo")) for turns in [50] * with_turns + [None] * without
    ]
    games += [Playtest(2, 50, None, 1, ("Bo", "Cy"))] * between_others
    ann = persons_in(Playtests(games))[0]
    assert (ann.shows_skill, ann.more_games) == (shows_skill, more)


def test_equals_are_not_told_apart(tmp_path):
    result, _ = people_of(tmp_path, rows_of({"Ann": 0.2, "Bo": 0.2}, 20))
    assert [pair.clear for pair in result.rivals] == [False]


def test_names_stay_text(run, tmp_path):
    names = ["=1+1", "[red]$x^$<b>\x1b[2J"]
    log = written(tmp_path, rows_of(dict.fromkeys(names, 0.2), 6))
    files = ("--csv", tmp_path / "t.csv", "--plot", tmp_path / "p.svg")
    status, out, _ = run("calibrate", log, "--players", "child", "--games", 60, *files)
    assert status == 0 and "[red]$x^$<b>\\x1b[2J" in out and "\x1b" not in out
    assert "'=1+1" in set(pd.read_csv(tmp_path / "t.csv").name)
    assert "$x^$&lt;b&gt;" in (tmp_path / "p.svg").read_text()


def test_an_export_with_guests_is_fitted(run, tmp_path):
    plays = [{"scores": scores} for scores in ["2*! 3", "2* 3 1", "2* 3 1 1", "2 3 1*"] * 5]
    (tmp_path / "plays.json").write_text(bg_stats(plays, "Le Totem"))
    words = (tmp_path / "plays.json", "--title", "le totem", "--players", "child", "--games", 100)
    told = json.loads(run("calibrate", *words, "--json", "--plot", tmp_path / "p.svg")[1])
    assert [(person["name"], person["wins"]) for person in told["people"]] == [
        ("Ann", 15),
        ("Bob", 0),
    ]
    assert told["chances"][0]["name"] == "Ann" and told["chances"][0]["clear"]


def test_while_nobody_is_known_the_first_table_has_the_fit_of_equal_players(tmp_path):
    result, _ = people_of(tmp_path, rows_of({"Ann": 0.2, "Bo": 0.2}, 3), games=100)
    fit, people, *_ = result.exhibits()
    assert fit.rows[0][1] == percent(result.mistakes) and "names" not in fit.note
    assert [row[-1] for row in people.rows] == ["needs 2 more games"] * 2
