from concurrent.futures import ThreadPoolExecutor

import totem_sim
from totem_sim.runner.setup import Setup
from totem_sim.solver import stages
from totem_sim.solver.atlas import atlas_for


def test_atlases_are_built_once_and_share_their_bare_solutions(monkeypatch):
    solves, settle = [], stages._settle
    monkeypatch.setattr(
        stages, "_settle", lambda *arguments: solves.append(1) or settle(*arguments)
    )
    two = Setup().changed({"deck.ell": 57})  # a deck that no other test has
    alike = [two, two.changed({"effect.ell": "bump"}), two.changed({"turn_order": "rotating"})]
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(atlas_for, [setup.layout for setup in alike])
    assert all(atlas is first for atlas in others)
    assert len(solves) == 1 + 14 + 14  # the centre, and each mark on a bare and a full board
    atlas_for(two.changed({"players": 3}).layout)
    assert len(solves) == 29 + 7 + 21


def test_the_expert_tells_apart_the_states_of_very_many_squares():
    rules = {"pieces": 3, "placement": "anywhere", "hand_size": 2, "board": "small"}
    expert, greedy = (
        totem_sim.simulate(players=[player], settings=rules, games=3000).turns
        for player in ("expert", "greedy")
    )
    assert expert.high < greedy.low
