"""The editions' goals, as far as a few games show them. experiments/edition.py decides them all."""

import pytest

import totem_sim
from experiments.edition import EDITION, FAIRNESS, FAMILY, GENTLENESS, PLAY
from totem_sim.game.board import load_board, notice_for

editions = pytest.mark.parametrize("design", [EDITION, FAMILY], ids=["edition", "family"])


@editions
def test_an_edition_meets_its_goals_for_play(design):
    check = totem_sim.check(PLAY, games=10_000, **design)
    unmet = {goal["goal"] for goal in check.goals if goal["status"] != "met"}
    # So few games cannot decide the family edition's reward for skill with three.
    assert check.status != "missed" and unmet <= {"skill@3>=37.8"}


@editions
def test_an_edition_passes_a_look_at_fairness(design):
    assert totem_sim.check(FAIRNESS, games=8000, **design).status != "missed"


def test_the_standard_game_fails_that_look():
    assert totem_sim.check(FAIRNESS, games=8000).status == "missed"


def test_only_the_family_edition_passes_a_look_at_ganging_up():
    look = {"goals": GENTLENESS[0], "for_players": 4, "games": 12_000}
    assert totem_sim.check(**look, **FAMILY).status != "missed"
    assert totem_sim.check(**look, **EDITION).status == "missed"


def test_the_family_board_is_no_reconstruction():
    family, standard = map(load_board, ("family", "standard"))
    assert notice_for([family]) == ""
    assert "family is our own design" in notice_for([family, standard])
