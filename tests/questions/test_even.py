import json
import tomllib

import pytest

import totem_sim
from tests.questions.test_people import rows_of, written
from totem_sim.questions.handicap.helps import Help, Helps

FAMILY = "child:mistakes=0.35,greedy,child:mistakes=0.15"


def rates_of(**options):
    return list(totem_sim.simulate(**{"games": 8000, "seed": 9} | options).by_player.rate)


def test_every_player_gets_a_fair_share_and_a_step_each_way(run, tmp_path):
    words = ("--even", "--players", FAMILY, "--games", "12k", "--out", tmp_path / "help.toml")
    told = json.loads(run("handicap", *words, "--set", "deck.pass=2", "--json")[1])
    best, confirmed = told["best"], told["best"]["result"]
    assert told["met"] and told["within"] == 0.05
    assert not any(key.startswith("player2") for key in best["settings"])
    assert rates_of(players=FAMILY, rules=tmp_path / "help.toml") == pytest.approx(
        [1 / 3] * 3, abs=0.06
    )
    again = {"games": confirmed["games"], "seed": confirmed["config"]["seed"]}
    assert again["seed"] != told["config"]["seed"]
    assert rates_of(
        players=told["players"], rules=tmp_path / "help.toml", **again
    ) == pytest.approx([rate["value"] for rate in best["rates"]])
    steps = {(step["player"], step["keeps"]): step for step in told["ladder"]}
    assert set(steps) == {(player, keeps) for player in (1, 3) for keeps in ("losing", "winning")}
    for (player, keeps), step in steps.items():
        change = step["rates"][player - 1]["value"] - best["rates"][player - 1]["value"]
        assert (change if keeps == "losing" else -change) > 0.02


def test_no_simpler_help_is_even():
    options = {"players": "child:mistakes=0.3,greedy", "settings": {"pieces": 6}}
    result = totem_sim.handicap(even=True, games=16_000, **options)
    chosen, simpler = result.best.settings, 0
    for help in Help.every(result.setup.handicaps[0]):
        for starter in (None, 0):
            settings = Helps((help, Help()), starter).settings(result.setup)
            if len(settings) < len(chosen):
                simpler += 1
                rate = rates_of(players=options["players"], settings={"pieces": 6} | settings)[0]
                assert abs(rate - 0.5) > 0.035, settings
    assert result.met and simpler


def test_the_file_holds_the_help_alone_and_outranks_the_line_up_that_is_printed(tmp_path):
    result = totem_sim.handicap(even=True, players="child:pieces=7:mistakes=0.5,greedy", games=2000)
    assert result.players == "child:mistakes=0.5,greedy"
    keys = tomllib.loads(result.rules_toml())
    assert keys.keys() <= {"player1", "first"} and "mistakes" not in keys["player1"]
    (tmp_path / "help.toml").write_text(result.rules_toml())
    rules = ["young", tmp_path / "help.toml"]
    setup = totem_sim.simulate(players=result.players, rules=rules, games=1).setup
    assert not setup.rules.alternate and setup.handicaps[0].pieces < 7


def test_people_are_taken_from_a_log_and_their_help_follows_them_back_into_it(run, tmp_path):
    truths = {"Ann": 0.05, "Zoé\x1b": 0.35}
    rows = rows_of(truths, 40) + rows_of({"Ann": 0.05, "Cy": 0.1}, 2)
    log, out = written(tmp_path, rows), tmp_path / "help.toml"
    words = ("handicap", "--even", "--log", log, "--players", "child", "--games", 1500)
    status, text, _ = run(
        *words, "--people", "zoé\x1b, ANN", "--out", out, "--plot", tmp_path / "p.svg"
    )
    assert status == 0 and "first guess" in text and "Zoé\\x1b keeps losing" in text
    helps = tomllib.loads(out.read_text(encoding="utf-8"))["player1"]
    rows += rows_of(truths, 60, {f"player2.{k}": v for k, v in helps.items()}, "help.toml")
    child = totem_sim.calibrate(written(tmp_path, rows), players="child", games=300).table_of(
        truths.keys()
    )[1]
    assert child.mistakes.low < 0.35 < child.mistakes.high
    for people, cause in [("Ann,Di", "has no 'Di'"), ("Ann,Cy", "3 more games"), ("Ann", "2 to 4")]:
        status, _, err = run(*words[:-1], 100, "--people", people)
        assert status == 2 and cause in err


@pytest.mark.parametrize(
    ("options", "opening"),
    [
        ({"players": "greedy,greedy"}, "No help is needed"),
        ({"players": "random,greedy", "settings": {"pieces": 2}}, "No help was found"),
        ({"settings": {"max_rounds": 1}}, "No game finished"),
        ({"settings": {"max_rounds": 25}}, "Games do not finish"),
        ({"games": 2}, "Too few games"),
        ({"games": 60}, "Too few games"),
    ],
)
def test_it_says_when_it_has_no_help_to_give(options, opening):
    result = totem_sim.handicap(even=True, **{"players": "child,greedy", "games": 1500} | options)
    assert result.answer.startswith(opening) and result.met == (opening == "No help is needed")


@pytest.mark.parametrize(
    ("options", "message"), [({"target": 40}, "no target"), ({"people": "A,B"}, "needs --log")]
)
def test_a_faulty_request_is_refused(options, message):
    with pytest.raises(totem_sim.InputError, match=message):
        totem_sim.handicap(even=True, **options)


def test_the_ranges_from_a_log_hold_the_true_rates(tmp_path):
    truths, held = {"Ann": 0.05, "Zoe": 0.35}, []
    players = [f"child:mistakes={mistakes}" for mistakes in truths.values()]
    for seed in range(3):
        log = written(tmp_path, rows_of(truths, 20, seed=seed))
        found = totem_sim.handicap(log=log, people=list(truths), players="child", games=600)
        rate, fitted = found.best.rates[1], found.confirmed.tally.rates("player")[1]
        truth = rates_of(players=players, settings=found.best.settings, games=2000)[1]
        assert rate.value == fitted.value and 0.15 < rate.high - rate.low < 0.9
        held.append(rate.low <= truth <= rate.high)
    assert all(held)
