import json

import pytest

import totem_sim
from tests.helpers import near
from totem_sim.players.registry import read_player, weaker_than
from totem_sim.runner.progress import Meter

PAIR = "child,greedy"


def test_the_simplest_help_near_the_target_is_confirmed_and_written(run, tmp_path):
    words = ("--players", PAIR, "--target", 50, "--games", "16k", "--out", tmp_path / "r.toml")
    found = json.loads(run("handicap", *words, "--json")[1])
    best, options = found["best"], found["options"]
    assert found["met"] and abs(best["rate"]["value"] - 0.5) <= 0.03
    assert len(options) > 11 and options[0]["settings"] == {}
    simpler = [o for o in options if len(o["settings"]) < len(best["settings"])]
    assert not any(o["rate"]["low"] > 0.47 and o["rate"]["high"] < 0.53 for o in simpler)
    result = best["result"]
    again = {"games": result["games"], "seed": result["config"]["seed"]}
    assert again["seed"] != found["config"]["seed"]
    assert totem_sim.simulate(players=PAIR, rules=tmp_path / "r.toml", **again).nested() == result
    assert result["by_player"][0]["rate"] == best["rate"]
    for option in options[::8]:
        plain = totem_sim.simulate(players=PAIR, settings=option["settings"], games=5000, seed=9)
        assert near(totem_sim.Estimate(**option["rate"]), plain.by_player.rate[0]), option


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"players": "greedy,greedy", "within": 10}, "No help is needed"),
        ({"players": "greedy,child"}, "Without help, greedy already wins"),
        ({"players": "random,greedy", "target": 99}, "No help brings random"),
    ],
)
def test_it_says_when_there_is_no_help_to_give(options, said):
    assert totem_sim.handicap(games=1000, settings={"pieces": 4}, **options).answer.startswith(said)


def test_help_that_is_given_already_or_cannot_be_is_left_out():
    options = {"rules": "young", "first": "player1", "settings": {"placement": "mirrored"}}
    found = totem_sim.handicap(players=PAIR, games=200, **options)
    assert [o.settings for o in found.options] == [
        {},
        *({"player1.hand_size": n} for n in (4, 5, 6)),
    ]
    assert "placement=mirrored cannot be used" in found.warnings[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"target": 0.33}, "in percent"), ({"players": "child"}, "and a rival")],
)
def test_a_faulty_request_is_refused(options, message):
    with pytest.raises(totem_sim.InputError, match=message):
        totem_sim.handicap(**options)


@pytest.mark.parametrize(
    "player", ["greedy:pieces=5", "greedy:mistakes=0.6", "planner:mistakes=0.3:hand_size=2"]
)
def test_a_weaker_player_has_the_same_handicap_and_loses(player):
    strong = read_player(player)
    weak = read_player(weaker_than(strong))
    found = totem_sim.simulate(players=[strong, weak], games=2000)
    assert len(set(found.setup.handicaps)) == 1 and found.by_player.low[0] > 0.55


def test_ctrl_c_gives_the_best_help_so_far():
    def note(done, total):
        if meter.doing.startswith("confirming"):
            raise KeyboardInterrupt

    for even in (False, True):
        meter = Meter(note)
        with pytest.raises(totem_sim.Interrupted) as cut:
            totem_sim.handicap(players=PAIR, even=even, games=600, progress=meter)
        result = cut.value.result
        assert result.partial and result.best.settings and not result.met
        assert result.to_dict()["best"]["result"]["config"]["seed"] == 1 and result.shown(True)
