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
