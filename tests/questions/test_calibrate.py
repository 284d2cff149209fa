"""Logs are simulated with known mistakes. `child` stands in for planners, being far quicker."""

import json

import numpy as np
import pytest

import totem_sim
from tests.helpers import ROOT
from totem_sim.engine.streams import Draws
from totem_sim.questions.calibrate.checks import checks_of, games_to_confirm
from totem_sim.questions.calibrate.logged import LoggedGames
from totem_sim.questions.calibrate.replays import Replayer, sittings_of
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.sheets.entries import GUEST, Playtest, Playtests
from totem_sim.stats.matching import matching_level
from totem_sim.stats.rates import wilson

QUICK = {"players": "child", "games": 600, "jobs": 1}


def games_of(mistakes, count, games, board="standard"):
    """Rows of players, turns, minutes and winner, at 12 seconds a turn give or take 2."""
    setup = Setup(seed=77).changed(
        {"players": [f"child:mistakes={mistakes}"] * count, "board": board}
    )
    played = Match(setup, Draws()).play(range(games))
    minutes = played["turns"] * np.random.default_rng(count).normal(12, 2, games) / 60
    places = (played["winner"] - played["first"]) % count + 1
    return [
        [count, *row]
        for row in zip(played["turns"].tolist(), minutes.round(1), places, strict=True)
    ]


def written(tmp_path, rows, header="players,turns,minutes,winner"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "log.csv").write_text("\n".join(lines))
    return tmp_path / "log.csv"


def fitted(tmp_path, rows, **options):
    return totem_sim.calibrate(written(tmp_path, rows), **QUICK | options)


def replays_at(mistakes, games=8000):
    log = Playtests([Playtest(count, 50, None, 1) for count in (2, 3)])
    setup = Setup().changed({"players": "child"})
    with Pool(1) as pool:
        return Replayer(pool, setup, log).replay(sittings_of(log, False), {GUEST: mistakes}, games)


def logs_of(size, logs, mistakes=0.25):
    rows = [games_of(mistakes, count, size // 2 * logs) for count in (2, 3)]
    for n in range(logs):
        yield LoggedGames([Playtest(*row) for some in rows for row in some[n::logs]])


@pytest.mark.parametrize("size", [6, 40])
def test_the_intervals_hold_the_truth_about_95_times_in_100(size):
    levels = {level: replays_at(level, 3000).logs((2, 3)) for level in (0, 0.1, 0.2, 0.3, 0.4, 0.5)}
    skill = pace = 0
    for log in logs_of(size, 60):
        level = matching_level(log.logs, levels)
        skill += level.low <= 0.25 <= level.high
        pace += log.seconds_per_turn.low <= 12 <= log.seconds_per_turn.high
    assert skill >= 53 and pace >= 53


def test_a_log_that_fits_passes_and_one_with_double_the_spread_is_flagged():
    replays, passed, flagged = replays_at(0.25), 0, 0
    means = {n: replays.turns(n).value for n in (2, 3)}
    for log in logs_of(30, 200):
        passed += all(check.passed for check in checks_of(log, replays))
        wide = [
            Playtest(g.players, max(round(2 * g.turns - means[g.players]), 1), None, None)
            for g in log.games
        ]
        flagged += not checks_of(LoggedGames(wide), replays)[0].passed
    assert passed >= 186 and flagged >= 196


@pytest.mark.parametrize("mistakes", [0.05, 0.4, 0.85])
def test_known_mistakes_and_pace_are_found_again(tmp_path, mistakes):
    found = fitted(tmp_path, games_of(mistakes, 2, 150) + games_of(mistakes, 3, 50))
    assert found.mistakes.value == pytest.approx(mistakes, abs=0.035)
    assert found.mistakes.high < found.mistakes.low + 0.07
    assert found.seconds_per_turn.low < 12 < found.seconds_per_turn.high and found.fits
    again = totem_sim.simulate(players=found.players, games=3000).turns.value
    assert again == pytest.approx(found.table.turns[0], rel=0.06)


def test_each_way_of_not_fitting_is_named(tmp_path):
    rows = games_of(0.2, 2, 60)
    mean = np.mean([row[1] for row in rows])
    for name, faulty in {
        "spread": [[2, round(2 * turns - mean), "", ""] for _, turns, _, _ in rows],
        "player_counts": rows + games_of(0.45, 3, 30),
        "first_player": [[*row[:3], 2] for row in rows],
    }.items():
        found = fitted(tmp_path, faulty)
        assert {"check": name, "passed": False} in found.to_dict()["checks"]
        assert not found.fits and "do not look like" in found.answer


@pytest.mark.parametrize(("turns", "side"), [(25, "faster"), (4000, "slower")])
def test_games_outside_the_range_are_never_clamped(tmp_path, turns, side):
    found = fitted(tmp_path, [[2, turns + n, 10, 1] for n in range(8)], games=200)
    told = found.to_dict()
    assert (told["mistakes"], told["players"], told["fits"]) == (None, None, False)
    assert told["outside"] == side and "No skill fits" in found.answer
    totem_sim.save_plot(found, tmp_path / "outside.svg")


def test_two_games_counted_in_rounds_are_outside_the_range(tmp_path):
    result = fitted(tmp_path, [[2, 20], [4, 22]])
    assert result.outside == "faster" and "not rounds" in result.answer


def test_few_games_at_each_level_still_reach_the_whole_range(tmp_path):
    mistakes = fitted(tmp_path, games_of(0.8, 2, 60), games=40).mistakes
    assert 0.7 < mistakes.low < 0.8 < mistakes.high


def test_a_timer_left_on_does_not_bend_the_pace(tmp_path):
    result = fitted(tmp_path, [[2, 50, 10], [2, 60, 12], [2, 55, 900]], games=200)
    assert result.seconds_per_turn.value == 12 and "row 4: its time" in result.warnings[0]
    assert [entry["row"] for entry in result.to_dict()["left_out"]] == [4]


def test_fits_claims_no_more_than_was_checked(tmp_path):
    assert fitted(tmp_path, [[2, 60]], games=200).fits is None
    result = fitted(tmp_path, games_of(0.2, 2, 20), games=200)
    assert result.fits and result.to_dict()["assumes_equal_players"]


def test_what_a_log_lacks_is_not_estimated(tmp_path):
    rows = games_of(0.2, 2, 20)
    turns = fitted(tmp_path, [[2, row[1]] for row in rows]).to_dict()
    assert turns["mistakes"] and turns["seconds_per_turn"] is None
    minutes = fitted(tmp_path, [[2, "", row[2]] for row in rows])
    assert (minutes.to_dict()["mistakes"], minutes.to_dict()["seconds_per_turn"]) == (None, None)
    careful, _, careless = minutes.paces.values()
    assert careless.high < 12 < careful.high and careless.value < careful.low
    totem_sim.save_plot(minutes, tmp_path / "minutes.svg")
    one = fitted(tmp_path, rows[:1])
    assert one.mistakes.high - one.mistakes.low > 0.3 and one.seconds_per_turn.low is None


def test_it_says_how_many_games_would_confirm_a_seat_advantage(tmp_path):
    found = fitted(tmp_path, games_of(0.1, 2, 20), games=5000)
    assert games_to_confirm(wilson(55_000, 100_000), 2) == 783
    # So many games should show the simulated edge four times in five.
    games, rate = found.games_to_confirm, found.table.simulated_first_player[0]
    wins = np.random.default_rng(1).binomial(games, rate, 5000)
    assert np.mean(wins > games / 2 + 0.98 * games**0.5) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("options", [{"games": 2}, {"settings": {"max_rounds": 2}}])
def test_without_simulated_games_nothing_is_fitted(tmp_path, options):
    found = fitted(tmp_path, games_of(0.2, 2, 20), **options)
    assert found.answer.startswith(("Too few games", "No game finished"))
    assert found.to_dict()["mistakes"] is None and not found.fits
    totem_sim.save_plot(found, tmp_path / "nothing.svg")


def test_each_game_is_set_beside_its_own_board(tmp_path):
    rows = [[2, row[1], "small"] for row in games_of(0.3, 2, 150, board="small")]
    rows += [[2, row[1], ""] for row in games_of(0.3, 2, 50)]
    found = totem_sim.calibrate(written(tmp_path, rows, "players,turns,board"), **QUICK)
    assert found.mistakes.low < 0.3 < found.mistakes.high and found.fits
    assert {setup.board.name for setup in found.setups()} == {"small", "standard"}
    assert not (fitted(tmp_path, [row[:2] for row in rows]).mistakes.high or 0) > 0.3


def test_a_rules_file_holds_for_its_number_of_players(tmp_path):
    (tmp_path / "r.toml").write_text("for_players.3.pieces = 4")
    rows = [[count, 50, "r.toml"] for count in (2, 3)]
    log = written(tmp_path, rows, "players,turns,rules_file")
    two, three = totem_sim.calibrate(log, **QUICK).by_count()
    assert three["simulated_turns"].value < two["simulated_turns"].value


def test_the_log_is_never_overwritten(run, tmp_path):
    log = written(tmp_path, [[2, 50]])
    assert run("calibrate", log, "--csv", log)[0] == 2 and log.read_text().endswith("2,50")


def test_the_example_gives_options_that_work(run, tmp_path):
    example = ROOT / "examples" / "simulated-playtests.csv"
    assert example.read_text().startswith("SIMULATED")
    files = ("--csv", tmp_path / "fit.csv", "--plot", tmp_path / "fit.svg")
    status, out, _ = run("calibrate", example, "--games", 500, "--json", *files)
    told = json.loads(out)
    assert status == 0 and told["fits"] and told["mistakes"]["low"] < 0.2 < told["mistakes"]["high"]
    assert told["players"].startswith("planner:mistakes=0.")
    assert run("simulate", "--players", told["players"], "--games", 40)[0] == 0
    assert "Your games" in (tmp_path / "fit.svg").read_text()
