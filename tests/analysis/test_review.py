import json

import pandas as pd
import pytest
from hypothesis import assume, given, settings

import totem_sim
from tests.helpers import GREEDY, holds, near, setups
from totem_sim import Estimate, Game
from totem_sim.analysis.common.review import PARTS, Review
from totem_sim.analysis.replay import run_review
from totem_sim.engine.streams import Draws
from totem_sim.measures.rollouts import Move, winners
from totem_sim.measures.turns import Judged, Opening
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.stats.combining import summed

SHORT = {"pieces": 4}


def reviewed(game, games):
    with Pool() as pool:
        return run_review(pool, game, games)


def played_by(choose, number):
    game = Game(number, players="human,greedy", seats="fixed", settings=SHORT)
    while not game.over:
        choice = choose(totem_sim.advise(game, games=12_000).actions)
        game.push((choice.card, choice.to))
    return game


def test_a_player_who_takes_the_advice_loses_nothing():
    reviews = [reviewed(played_by(lambda found: found[0], n), 1500).review for n in range(4)]
    assert holds(summed(review.losses["red"] for review in reviews), 0)
    assert not [n for r in reviews for n in r.mistakes if r.turns[n - 1].mover == 0]
    assert summed(review.losses["blue"] for review in reviews).low > 0


def test_a_blunder_is_named_with_its_cost_and_the_better_move():
    game = Game(5, players="human,planner", seats="fixed", first="red", settings=SHORT)
    *_, worst = advised = totem_sim.advise(game, games=40_000).actions
    assert worst.loss.low > 0.1
    game.push((worst.card, worst.to))
    replay = reviewed(game, 20_000)
    turn = replay.to_dict()["turns"][0]
    (better,) = (c for c in advised if {"card": c.card, "to": c.to} == turn["better"])
    assert better.loss.value < 0.02 and near(Estimate(**turn["loss"]), worst.loss.value)
    assert f"The worst mistake was red's at turn 1: {worst} gave away" in replay.answer


def test_chances_and_luck_match_plain_rollouts_from_the_true_hands():
    game = Game(3, players=GREEDY, settings=SHORT)
    review, history = reviewed(game, 12_000).review, list(game.history())
    match, numbers = Match(game.setup, Draws()), range(30_000)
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
            parts = [account[part] for part in PARTS if PARTS[part][0] == kind]
            assert sum(parts) == pytest.approx(account[kind])
        assert account["luck"] + account["skill"] == pytest.approx(0.5)
    assert "mostly luck" in even.answer and near(even.review.account["skill"], 0)
    assert "mostly skill" in uneven.answer and uneven.review.account["strength"].low > 0.45


def test_a_tie_is_decided_by_lots():
    options = {"settings": {"equal_turns": True}, "review": True, "games": 200}
    replay = totem_sim.replay(26, **options)
    assert "by drawing lots after a tie with blue" in replay.answer
    assert replay.review.account["lots"].value == 0.5


def made_up(chances, losses):
    """A review in which every figure is known to within 4 points."""

    def known(value):
        return Estimate(value, value - 0.04, value + 0.04)

    first, *rest = ([known(chance), known(1 - chance)] for chance in chances)
    move = Move("pass", None)
    turns = [
        Judged(0, after, [known(0)] * 2, move, known(loss), 1, 0)
        for after, loss in zip(rest, losses, strict=True)
    ]
    return Review(("red", "blue"), Opening(first, first), turns, [move] * len(turns), 0, True)


def test_noise_is_neither_a_mistake_nor_a_turning_point():
    # Alone, each of these would be clear; as the largest of 20, none is.
    noisy = made_up([0.5] * 10 + [0.57] * 11, [0] * 19 + [0.05])
    assert (noisy.mistakes, noisy.turning_point, noisy.better(20)) == ([], None, None)
    real = made_up([0.5] * 5 + [0.7] * 5 + [0.3] * 5 + [0.52] * 6, [0.1, 0.05, 0.2] + [0] * 17)
    assert (real.mistakes, real.turning_points) == ([3, 1], [15, 5])
    assert "turn 5 may have done as much" in " ".join(real.sentences())


@settings(max_examples=12)
@given(setup=setups(["greedy", "child"]))
def test_any_game_can_be_reviewed(setup):
    assume(len(setup.players) > 1)
    setup = setup.changed({"max_rounds": min(setup.rules.max_rounds, 8)})
    replay = reviewed(Game.of(setup, 0), 20)
    for turn in replay.to_dict()["turns"]:
        assert sum(chance["value"] for chance in turn["chances"].values()) <= 1 + 1e-6
        assert turn["drew"] or turn["luck"]["value"] == 0


def test_the_command_and_its_files(run, tmp_path):
    table = ("--players", "greedy:pieces=3,child,greedy", "--set", "card.leap=straight:3:jump")
    run("simulate", *table, "--games", 5, "--out", tmp_path / "run")
    words = ("replay", "--game", 4, "--review", "--games", 400)
    files = ("--csv", tmp_path / "t.csv", "--plot", tmp_path / "p.svg")
    status, out, err = run(*words, *table, "--json", "--jobs", 1, *files)
    assert status == 0, err
    found, stored = json.loads(out), run(*words, "--from", tmp_path / "run", "--json")[1]
    assert found["turns"] == json.loads(stored)["turns"]
    plain = json.loads(run("replay", "--game", 4, *table, "--json")[1])["turns"]
    for turn, told in zip(found["turns"], plain, strict=True):
        assert turn.keys() - told.keys() == {"chances", "loss", "luck", "better"}
        assert told.items() <= turn.items()
    assert found["turns"][-1]["chances"][found["winner"]] == {"value": 1, "low": 1, "high": 1}
    assert list(pd.read_csv(tmp_path / "t.csv").luck) == [
        t["luck"]["value"] for t in found["turns"]
    ]
    assert "Chance to win" in (tmp_path / "p.svg").read_text()
    assert run(*words, *table, "--step")[1].count("Chances: red") == len(plain) + 1
    assert "needs --review" in run("replay", "--plot", tmp_path / "p.svg")[2]
