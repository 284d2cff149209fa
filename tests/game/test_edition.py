"""The edition's goals, as far as a few games show them. experiments/edition.py decides them all."""

import totem_sim
from experiments.edition import EDITION, FAIRNESS, PLAY


def test_the_edition_meets_its_goals_for_play():
    assert totem_sim.check(PLAY, games=10_000, **EDITION).status == "met"


def test_the_edition_passes_a_look_at_fairness_that_the_standard_game_fails():
    assert totem_sim.check(FAIRNESS, games=8000, **EDITION).status != "missed"
    assert totem_sim.check(FAIRNESS, games=8000).status == "missed"
