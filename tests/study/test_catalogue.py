"""Every measure, against the same games counted by the twin."""

import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import totem_sim
from tests.helpers import GREEDY, ROOT, referee_check
from tests.reference import twin
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.hostility import HOSTILITY
from totem_sim.study.measures.measure import Measure

GAMES = 40
TABLE = {"board": "small", "settings": {"equal_turns": True, "max_rounds": 34}}
LINE_UP = ("greedy", "greedy", "child", "greedy")


def followed(replay):
    """What the twin sees in one game."""
    seen, rounds, seats = Counter(), [], len(replay.deal)

    def count(game, turn, colour):
        played, targets = replay.turns[turn], set(game.targets(colour))
        actions, here = game.legal_actions(colour), game.totems[colour]

        def distance(square):
            return min(twin.squared_distance(square or here, target) for target in targets)

        collecting = sum(to in targets for _, to in actions)
        nearer = sum(distance(to) < distance(here) for _, to in actions)
        loose, totems = game.loose, game.totems
        game.loose = {c: {} for c in loose}
        game.totems = {c: s if c == colour else None for c, s in totems.items()}
        bare = targets & {to for _, to in game.legal_actions(colour)}
        game.loose, game.totems = loose, totems
        seen.update(real_choice=(collecting or nearer) > 1, no_move=played["to"] is None)
        seen.update(blocked=bool(bare and not collecting))
        seen.update([("visits", played["to"]), ("played", played["card"])])
        seen.update(("held", card) for card in game.hands[colour])
        if turn and turn % seats == 0:
            rounds.append(dict(game.heights))

    end = referee_check(replay, count)
    seen["all_turns"] = len(replay.turns)
    if not replay.winner:
        return seen + Counter(unfinished=1)
    if len(replay.turns) % seats == 0:
        rounds.append(end.heights)
    tallest = [[c for c in heights if heights[c] == max(heights.values())] for heights in rounds]
    leaders, half_way = [top for top in tallest if len(top) == 1], tallest[(len(rounds) - 1) // 2]
    runner_up = max(height for c, height in end.heights.items() if c != replay.winner)
    seen.update(
        finished=1,
        turns=len(replay.turns),
        ties=len(end.arrived) > 1,
        lead_changes=sum(a != b for a, b in pairwise(leaders)),
        uneven=len(half_way) < seats,
        comeback=replay.winner not in half_way,
        close_finish=runner_up == 8,
        margin=8 - runner_up,
    )
    order = [turn["colour"] for turn in replay.turns[:seats]].index(replay.winner)
    seen.update([("order", order), ("colour", replay.winner), ("length", len(replay.turns))])
    seen.update([("player", replay.deal[replay.winner]["player"])])
    for colour, dealt in replay.deal.items():
        for card in twin.DECK:
            seen["hands", card, card in dealt["hand"]] += 1
            seen["wins", card, card in dealt["hand"]] += colour == replay.winner
    return seen


@cache
def counted(players, games=GAMES):
    total = Counter()
    for game in range(games):
        total.update(followed(totem_sim.replay(game, players=list(players), **TABLE)))
    return total


def won(players, games):
    """The first listed player's win rate, where it is the only one of its kind."""
    seen = counted(players, games)
    return 100 * seen["player", players[0]] / seen["finished"]


@cache
def expected():
    seen = counted(LINE_UP)
    done = seen["finished"]
    assert 0 < seen["unfinished"] < done and seen["ties"] and seen["blocked"]
    lengths = sorted(key[1] for key in seen.elements() if key[0] == "length")

    def gap(wins):
        return max(abs(100 * count / done - 25) for count in wins)

    by_player = totem_sim.simulate(players=LINE_UP, games=GAMES, **TABLE).by_player.wins
    assert by_player[2] == seen["player", "child"]
    return {
        "turns": seen["turns"] / done,
        "minutes": seen["turns"] / done * 6 / 60,
        "p95": np.percentile(lengths, 95, method="inverted_cdf"),
        "unfinished": seen["unfinished"] / GAMES,
        "first_player": 100 * seen["order", 0] / done,
        **{f"player{n}": 100 * wins / done for n, wins in enumerate(by_player, 1)},
        "order_gap": gap(seen["order", place] for place in range(4)),
        "colour_gap": gap(seen["colour", colour] for colour in twin.COLOURS),
        "seating_gap": gap(seen["colour", colour] for colour in twin.COLOURS),
        "interaction": 100 * seen["blocked"] / seen["all_turns"],
        "player_gap": gap(by_player),
        "skill": won(("greedy", "child", "child", "child"), GAMES // 4) - 25,
        "child_rate": won(("child", "greedy", "greedy", "greedy"), GAMES // 2),
        **{key: 100 * seen[key] / done for key in ("ties", "close_finish")},
        **{key: seen[key] / done for key in ("lead_changes", "margin")},
        "comeback": 100 * seen["comeback"] / seen["uneven"],
        **{k: 100 * seen[k] / seen["all_turns"] for k in ("real_choice", "blocked", "no_move")},
    }


def test_every_measure_is_what_the_twin_counts():
    assert expected().keys() == MEASURES.keys() - {"placement_gap", *(m.key for m in HOSTILITY)}
    assert len({expected()[f"{by}_gap"] for by in ("order", "colour", "player")}) == 3
    asked = {"measure": list(expected()), "seconds_per_turn": 6, "players": LINE_UP, "games": GAMES}
    point = totem_sim.sweep("hand_size=3", **asked, **TABLE).points[0]
    assert {key: point.measures[key].value for key in expected()} == pytest.approx(expected())
    # Here the set-up is the variant, and its differences are checked as well.
    standard = TABLE | {"settings": TABLE["settings"] | {"hand_size": 4}}
    cells = totem_sim.compare("hand_size=3", **asked, **standard).scorecard
    for old, new in zip(cells[: len(expected())], cells[len(expected()) :], strict=True):
        value = expected()[new["measure"]]
        assert new["estimate"].value == pytest.approx(value), new
        if new["measure"] != "p95":  # so few games leave its interval open
            assert new["difference"].value == pytest.approx(value - old["estimate"].value), new


def test_placement_gap_is_the_range_that_placement_gives():
    point = totem_sim.sweep("hand_size=3", measure="placement_gap", players=GREEDY, games=2000)
    found = totem_sim.placement(players=GREEDY, games=2000).best_minus_worst
    assert point.points[0].measures["placement_gap"].value == pytest.approx(100 * found.value)


def test_every_figure_of_flow_is_what_the_twin_counts():
    seen, found = counted(LINE_UP), totem_sim.flow(players=LINE_UP, games=GAMES, **TABLE)
    assert len(found.measures) == 7 and len(found.cards) == 8
    for key, estimate in found.measures.items():
        assert estimate.value * MEASURES[key].scale == pytest.approx(expected()[key]), key
    for card in found.cards:
        name = card["card"]
        assert card["turns_held"].value == pytest.approx(seen["held", name] / seen["played", name])
        without, with_it = (seen["wins", name, has] / seen["hands", name, has] for has in (0, 1))
        assert card["opening_worth"].value == pytest.approx(with_it - without)
    for square, visits in found.to_dict()["squares"].items():
        assert visits["value"] == pytest.approx(seen["visits", square] / GAMES)


@pytest.mark.parametrize("rules", ["standard", "young"])
def test_every_finding_of_robustness_is_what_plain_runs_give(rules):
    def played(games=600, **options):
        table = {"players": GREEDY, "rules": rules, "board": "large"}
        return totem_sim.simulate(games=games, **table | options)

    tried = totem_sim.robustness(players=GREEDY, rules=rules, games=600).assumptions
    found = next(other.estimates for other in tried if other.name == "board=large")
    chairs = played(players=["greedy"] * 3).by_colour.rate
    placed = totem_sim.placement(players=GREEDY, rules=rules, board="large", games=600)
    assert {name: estimate.value for name, estimate in found.items()} == pytest.approx(
        {
            "first_player": 100 * played().by_order.rate[0] - 50,
            "chair": 100 * (chairs - 1 / 3).abs().max(),
            "placement": 100 * placed.best_minus_worst.value,
            "young": played(rules="young").turns.value - played(rules="standard").turns.value,
            "turns": played().turns.value,
            "skill": 100 * played(150, players="greedy,child").by_player.rate[0] - 50,
        }
    )


def test_one_entry_gives_every_command_a_new_measure(run, monkeypatch, tmp_path):
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    entry = manual.partition("## Adding a measure")[2].split("```")[1].removeprefix("text")
    (measure,) = eval(entry.strip(), {"Measure": Measure})
    monkeypatch.setitem(MEASURES, measure.key, measure)
    monkeypatch.chdir(tmp_path)
    lengths = [len(totem_sim.replay(game, players=GREEDY).turns) for game in range(40)]
    share = f"{100 * np.mean(np.array(lengths) <= 45):.0f}"
    quick = ("--players", "greedy,greedy", "--games", 40)
    for words in (
        ("compare", "--variant", "young", "--measure", "quick", "--plot", tmp_path / "c.svg"),
        ("sweep", "--vary", "hand_size=3", "--measure", "quick"),
        ("tune", "--vary", "hand_size=3", "--goal", "quick>=1", "--details"),
    ):
        status, out, _ = run(*words, *quick)
        assert status == 0 and "Share of quick games, %" in out
        assert f"{share} ±" in out or words[0] == "tune"
    assert "quick games" in (tmp_path / "c.svg").read_text(encoding="utf-8")
    assert "\nquick " in run("show", "measures")[1]


def test_listing_the_measures_loads_no_numba():
    code = "import sys, totem_sim.cli as c; c.run(['show', 'measures']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(MEASURES) <= set(words) and "numba" not in words
