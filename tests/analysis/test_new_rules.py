"""Every analysis takes a designer's cards, heights and handicaps."""

import pytest

import totem_sim
from tests.analysis.test_every_command import COMMANDS, NEEDS, NONSENSE

RULES = [
    "--players greedy,greedy --set card.queen=straight:any+diagonal:any --set deck.queen=2",
    "--players greedy,greedy --set pieces=2 --set direction=towards",
    "--players greedy:pieces=5,greedy:hand_size=4 --set pieces=7",
]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("name", sorted(set(COMMANDS) - {"placement", "robustness", "calibrate"}))
def test_a_command_answers(name, rules, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    games = 3000 if name == "advise" else 600  # its games are shared among the actions
    status, out, err = run(name, *NEEDS.get(name, "").split(), *rules.split(), "--games", games)
    assert status == 0, err
    assert not NONSENSE.search(out.replace("None is", "")) and not out.startswith("Too few")


def test_a_new_card_and_its_copies_vary_together():
    vary = ["deck.x=0,8", "card.x=straight:3,straight:any + diagonal:any"]
    options = {"players": "greedy,greedy", "games": 300}
    lengths = [point.result.turns.value for point in totem_sim.sweep(vary, **options).points]
    assert lengths[0] == lengths[1] > lengths[3] + 5
    found = totem_sim.tune(vary, goals=f"turns<={lengths[3] + 3}", **options)
    assert found.met and found.best.settings["deck.x"] == 8


EFFECTS = {"effect.pass": "skip", "effect.ell": "bump", "turn_order": "rotating"}


def test_flow_and_habits_speak_of_effects_only_where_a_card_has_one():
    plain, skipping = (totem_sim.flow(games=300, settings=s) for s in ({}, EFFECTS))
    assert "interaction" not in plain.measures and "hits a rival" not in plain.answer
    assert skipping.measures["interaction"].low > skipping.measures["blocked"].high + 0.1
    assert "hits a rival" in skipping.answer
    plain, skipping = (totem_sim.habits(games=1500, settings=s) for s in ({}, EFFECTS))
    assert "effects" not in plain.worths and skipping.worths["effects"].value > 0
    # A pass that hurts a rival is not what a useless card is like.
    assert any(card.verdict for card in plain.cards)
    assert not any(card.verdict for card in skipping.cards)


def test_par_says_that_it_ignores_effects():
    plain, extra = (
        totem_sim.par(settings={"pieces": 3} | s) for s in ({}, {"effect.ell": "again"})
    )
    assert plain.par == extra.par and not plain.warnings
    assert "ignores their effects" in extra.warnings[0]


def test_luck_knows_that_spite_leaves_no_arrangement_to_chance():
    luck = totem_sim.luck(players="greedy,greedy", settings={"spite": True}, games=300)
    assert "cannot change by that: a neighbour chooses" in luck.answer
