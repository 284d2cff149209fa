import json

import pandas as pd
import pytest
from hypothesis import assume, given, settings

import totem_sim
from tests.helpers import GREEDY, holds, near, setups
from totem_sim import Estimate, Game
from totem_sim.engine.streams import Draws
from totem_sim.questions.advise import advice_on
from totem_sim.questions.replay import record
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.stats.combining import summed
from totem_sim.study.measures.rollouts import NamedAction, winners
from totem_sim.study.measures.turns import well_played
from totem_sim.study.sampler import Sampler

WEIGHED = {"loss", "better", "loss_in_good_play", "better_in_good_play"}
PARTS = {"deal": "luck", "draws": "luck", "lots": "luck", "strength": "skill", "moves": "skill"}
SHORT = {"pieces": 4}


def reviewed(game, games):
    with Sampler({"games": games}) as sampler:
        return record.reviewed(sampler, game)


def played_by(choose, number):
    game = Game(number, players="human,greedy", seats="fixed", settings=SHORT)
    while not game.over:
        choice = choose(totem_sim.advise(game, games=8000).actions)
        game.push((choice.card, choice.to))
    return game


def test_a_player_who_takes_the_advice_loses_nothing():
    reviews = [reviewed(played_by(lambda found: found[0], n), 1500).review for n in range(3)]
    assert holds(summed(review.losses()["red"] for review in reviews), 0)
    assert not [n for r in reviews for n in r.mistakes if r.turns[n - 1].mover == 0]
    assert summed(review.losses()["blue"] for review in reviews).low > 0


def test_a_blunder_is_named_with_its_cost_and_the_better_move():
    game = Game(5, players="human,planner", seats="fixed", first="red", settings=SHORT)
    *_, worst = advised = totem_sim.advise(game, games=40_000).actions
    assert worst.loss.low > 0.1
    game.push((worst.card, worst.to))
    replay = reviewed(game, 20_000)
    turn = replay.to_dict()["turns"][0]
    (better,) = (c for c in advised if {"card": c.card, "to": c.to} == turn["better"])
    assert better.loss.value < 0.02 and near(Estimate(**turn["loss"]), worst.loss.value)
    assert "The worst mistake is red's at turn 1" in replay.answer
    assert f"was {100 * turn['loss']['value']:.0f} points better" in replay.answer
    assert turn["loss_in_good_play"] == turn["loss"]  # everybody here does play well


def test_the_blunders_of_a_player_who_never_wins_are_found():
    replay = totem_sim.replay(players="random,planner", review=True, games=3000, settings=SHORT)
    number = replay.to_dict()["review"]["mistakes_in_good_play"][0]
    turn, game = (
        replay.to_dict()["turns"][number - 1],
        Game(players="random,planner", settings=SHORT),
    )
    assert game.deal[turn["colour"]]["player"] == "random" and turn["loss"]["high"] < 0.06
    assert replay.review.mistakes[number].needs_good_play and "in good play" in replay.answer
    with Sampler({"games": 20_000}) as sampler:
        advice = advice_on(sampler, game.setup.changed({"players": 2}), game.before(number))
    wins = {choice.move: choice.win.value for choice in advice.actions}
    cost = wins[NamedAction(**turn["better_in_good_play"])] - wins[turn["card"], turn["to"]]
    assert cost > 0.1 and near(Estimate(**turn["loss_in_good_play"]), cost)
    assert replay.to_dict()["review"]["games"] <= 3000 * len(replay.turns)


def test_good_play_keeps_handicaps_and_strong_players():
    given = "child:young=true:mistakes=0.5,master:mistakes=0.1,planner:lacks=route:pieces=6,blocker"
    good = well_played(Setup().changed({"players": given}))
    assert good.labels == ["planner:young=true", "master", "planner:pieces=6", "blocker"]


def test_chances_and_luck_match_plain_rollouts_from_the_true_hands():
    game = Game(3, players=GREEDY, settings=SHORT)
    review, history = reviewed(game, 6000).review, list(game.history())
    match, numbers = Match(game.setup, Draws()), range(10_000)
    lucks = []
    for turn, (before, _, action), (after, _, _) in zip(review.turns, history, history[1:]):  # noqa: B905
        drawn = (winners(match, after, numbers) == turn.mover).mean()
        mean = (winners(match, before, numbers, action) == turn.mover).mean()
        assert near(turn.chances[turn.mover], drawn) and near(turn.luck[turn.mover], drawn - mean)
        lucks.append(drawn - mean)
    assert min(lucks) < -0.05 < 0.05 < max(lucks)


def test_the_account_adds_up_and_tells_luck_from_skill():
    even = totem_sim.replay(2, review=True, games=6000, settings=SHORT)
    uneven = totem_sim.replay(2, review=True, games=6000, settings=SHORT, players="planner,random")
    for replay in (even, uneven):
        account = {part: found.value for part, found in replay.review.account.items()}
        for kind in ("luck", "skill"):
            parts = [account[part] for part in PARTS if PARTS[part] == kind]
            assert sum(parts) == pytest.approx(account[kind])
        assert account["luck"] + account["skill"] == pytest.approx(0.5)
    assert "mostly by luck" in even.answer and near(even.review.account["skill"], 0)
    assert "mostly by skill" in uneven.answer and uneven.review.account["strength"].low > 0.45


def test_a_tie_is_decided_by_lots():
    options = {"settings": {"equal_turns": True}, "review": True, "games": 200}
    replay = totem_sim.replay(26, **options)
    assert "by drawing lots after a tie with blue" in replay.ending
    assert replay.review.account["lots"].value == 0.5 and "drawing lots" in replay.answer


@settings(max_examples=3)
@given(setup=setups(["greedy", "child"]))
def test_any_game_can_be_reviewed(setup):
    assume(len(setup.players) > 1)
    setup = setup.changed({"max_rounds": min(setup.rules.max_rounds, 8)})
    replay = reviewed(Game.of(setup, 0), 20)
    assert len(replay.headline().split()) <= 60 and replay.exhibits() and replay.details()
    for turn in replay.to_dict()["turns"]:
        assert sum(chance["value"] for chance in turn["chances"].values()) <= 1 + 1e-6
        assert turn["drew"] or turn["luck"]["value"] == 0


def test_the_command_and_its_files(run, tmp_path):
    table = ("--players", "greedy:pieces=3,child,greedy", "--set", "card.leap=straight:3:jump")
    table += ("--set", "pieces=4")
    run("simulate", *table, "--games", 5, "--out", tmp_path / "run")
    words = ("replay", "--game", 4, "--review", "--games", 400)
    files = ("--csv", tmp_path / "t.csv", "--plot", tmp_path / "p.svg")
    status, out, err = run(*words, *table, "--json", "--jobs", 1, *files)
    assert status == 0, err
    found, stored = json.loads(out), run(*words, "--from", tmp_path / "run", "--json")[1]
    assert found["turns"] == json.loads(stored)["turns"]
    plain = json.loads(run("replay", "--game", 4, *table, "--json")[1])["turns"]
    for turn, told in zip(found["turns"], plain, strict=True):
        assert turn.keys() - told.keys() == {"chances", "luck", *WEIGHED}
        assert told.items() <= turn.items()
    assert found["turns"][-1]["chances"][found["winner"]] == {"value": 1, "low": 1, "high": 1}
    assert list(pd.read_csv(tmp_path / "t.csv").luck) == [
        t["luck"]["value"] for t in found["turns"]
    ]
    assert "Chance to win" in (tmp_path / "p.svg").read_text()
    assert run(*words, *table, "--step")[1].count("Chances: red") == len(plain) + 1
    assert "needs --review" in run("replay", "--plot", tmp_path / "p.svg")[2]
