import math

import pytest

import totem_sim
from tests.reference.figures import GAMES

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
