import math

import pytest

import totem_sim
from tests.reference.figures import EFFECTS, GAMES, NEW_RULES

SIGMAS = 4


@pytest.mark.parametrize("row", GAMES, ids=lambda row: f"{row['players']} {row['change']}")
def test_a_separate_implementations_figures_are_reproduced(row):
    games = 5000 if "random" in row["players"] else 60_000
    settings = dict([row["change"].split("=")]) if row["change"] else {}
    run = totem_sim.simulate(players=row["players"], settings=settings, games=games)
    error = SIGMAS * math.sqrt(1 / games + 1 / int(row["games"]))
    assert run.turns.value == pytest.approx(float(row["turns"]), abs=error * float(row["sd"]))
    assert run.turns.sd == pytest.approx(float(row["sd"]), rel=0.06)
    for by in ("order", "colour", "player"):
        for rate, percent in zip(run.tally.rates(by), row[by].split(), strict=False):
            assert rate.value == pytest.approx(float(percent) / 100, abs=error / 2)
    expected = int(row["unfinished"]) * games / int(row["games"])
    assert run.unfinished <= expected + SIGMAS * math.sqrt(expected + 1)


@pytest.mark.parametrize("row", NEW_RULES, ids=lambda row: f"{row['players']} {row['settings']}")
def test_and_so_are_those_for_other_cards_heights_and_handicaps(row):
    settings, games = dict(word.split("=") for word in row["settings"].split()), int(row["games"])
    run = totem_sim.simulate(players=row["players"], settings=settings, games=4 * games)
    errors = 3 * math.sqrt(1 + 1 / 4)
    assert run.turns.value == pytest.approx(float(row["turns"]), abs=errors * float(row["error"]))
    expected = int(row["unfinished"])
    assert run.unfinished / 4 == pytest.approx(expected, abs=errors * math.sqrt(expected + 1))
    if row["player1"]:
        rate, error = 100 * run.by_player.rate[0], errors * float(row["player1_error"])
        assert rate == pytest.approx(float(row["player1"]), abs=error)


@pytest.mark.parametrize("row", EFFECTS, ids=lambda row: row["settings"])
def test_and_those_for_effects_and_a_rotating_start(row):
    settings = dict(word.split("=") for word in row["settings"].split())
    players = ["greedy"] * int(row["players"])
    run = totem_sim.simulate(players=players, settings=settings, games=80_000)
    errors, first = 3 * math.sqrt(1 + 1 / 4), 100 * run.tally.rates("order")[0].value
    assert run.turns.value == pytest.approx(float(row["turns"]), abs=errors * float(row["error"]))
    assert first == pytest.approx(float(row["first"]), abs=errors * float(row["first_error"]))
    assert run.unfinished == 0
