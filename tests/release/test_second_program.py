"""A program and files made for the second release. Never adapt them to a later one."""

import json
import shutil

import pandas as pd
import pytest

import totem_sim
from tests.release.games import SECOND
from tests.release.test_program import QUICK, checked, is_estimate

SHORT = QUICK | {"settings": {"pieces": 4}}


def test_a_released_run_resumes(tmp_path):
    folder = shutil.copytree(SECOND / "run", tmp_path / "run")
    run = totem_sim.simulate(out=folder, resume=True, games=90)
    assert [run.turns.value, *run.by_player.wins] == [20.822222222222223, 43, 28, 19]
    each_colour = [
        f"{colour}_{column}"
        for colour in ("red", "green", "blue")
        for column in ("player", "heads", "feet", "height")
    ]
    rows = pd.read_parquet(folder)
    assert len(rows) == 90 and {"game", "first", "winner", "turns", *each_colour} <= set(rows)


def test_stepping_a_game():
    game = totem_sim.Game(17, players="human,planner")
    twin = game.copy()
    assert game.view().actions == game.legal_actions() and not game.warnings
    game.push(game.legal_actions()[-1])
    game.undo()
    with pytest.raises(totem_sim.InputError):
        game.push(("ell", "p16"))
    for each in (game, twin):
        while not each.over:
            each.push(each.legal_actions()[0])
    assert game.turns == twin.turns and game.to_move is None
    assert (game.winner, len(game.turns), game.deal["red"]["hand"]) == (
        "red",
        38,
        ["straight1", "straight_any", "ell"],
    )


def test_a_released_position_opens(tmp_path):
    game = totem_sim.Game(3, position=SECOND / "position.toml")
    (tmp_path / "again.toml").write_text(game.position_toml())
    again = totem_sim.Game(3, position=tmp_path / "again.toml")
    assert game.to_move == "red" and game.view().turn == 13
    assert sorted(action.to for action in game.legal_actions()) == [53, 55, 71, 72, 86, 87, 102]
    assert again.legal_actions() == game.legal_actions()
    game.push(("diagonal1", "h4"))
    assert game.to_move == "blue"


def test_the_game_that_the_released_lab_keeps_is_still_that_game(tmp_path):
    storage = json.loads((SECOND / "lab-storage.json").read_text())  # the browser's localStorage
    saved = json.loads(storage["totem-lab-1"])["game"]
    grid = "\n".join(saved["design"]["board"]["grid"])
    (tmp_path / "board.toml").write_text(f'name = "lab"\ngrid = """\n{grid}"""')
    game = totem_sim.Game(
        saved["number"],
        players="human,child:hand_size=5",
        first="player1",
        board=tmp_path / "board.toml",
        settings=saved["design"]["settings"],
    )
    for card, to in saved["actions"]:
        game.push((card, to))
    assert [turn["to"] for turn in game.turns] == ["b1", "i9", "a2", "h7", "c4", "f8"]


def test_strategy():
    for advice in (
        totem_sim.advise(position=SECOND / "position.toml", **QUICK),
        totem_sim.advise(totem_sim.Game(position=SECOND / "position.toml"), games=300),
        totem_sim.advise(game=3, turn=2, stored=SECOND / "run", games=300),
    ):
        best = checked(advice, totem_sim.Advice).actions[0]
        assert advice.games > 0 and advice.to_move in ("red", "green", "blue")
        assert isinstance(advice.too_close, bool) and is_estimate(best.win, best.loss)
        assert isinstance(best.card, str) and isinstance(best.to, str | None)
    review = checked(totem_sim.replay(5, review=True, **SHORT), totem_sim.Replay)
    assert len(review.table) >= len(review.turns) and "review" in review.to_dict()
    habits = totem_sim.habits(count_cards=False, stored=None, **SHORT)
    habit, card = checked(habits, totem_sim.Habits).habits[0], habits.cards[0]
    assert habits.games == 300 and is_estimate(habit.worth, card.worth, card.over_pass)
    assert all(isinstance(text, str) for text in (habit.habit, habit.tip, card.card, card.verdict))
    assert isinstance(habit.is_clear, bool)


def test_designing():
    counts = {"for_players": [2, 3], "seconds_per_turn": 5}
    alone = totem_sim.compare(measure=["minutes", "ties"], margin=2, **counts, **SHORT)
    assert checked(alone, totem_sim.Comparison).games == 300
    assert alone.scorecard and len(alone.verdicts) == 2
    sweep = totem_sim.sweep({"hand_size": [2, 3]}, measure=["minutes"], **counts, **SHORT)
    assert len(sweep.points) == 4 and {"hand_size", "turns", "turns_low"} <= set(sweep.table)
    tuned = totem_sim.tune("hand_size=3..4", goals="minutes<=9", **counts, **SHORT)
    assert tuned.met and tuned.scorecard
    helped = totem_sim.handicap(target=50, within=10, **SHORT | {"players": "child,greedy"})
    assert isinstance(checked(helped, totem_sim.Handicapping).met, bool)
    for option in (helped.best, *helped.options):
        assert isinstance(option.name, str) and isinstance(option.settings, dict)
        assert is_estimate(option.rate)
    assert isinstance(helped.rules_toml(), str)


def test_the_real_game():
    luck = totem_sim.luck(**QUICK)
    assert is_estimate(luck.winner_changes["everything"], luck.total_effects["cards"])
    assert checked(totem_sim.robustness(boards=1, **SHORT), totem_sim.Robustness).games == 300
    fit = totem_sim.calibrate(log=SECOND / "playtests.csv", games=300)
    assert is_estimate(checked(fit, totem_sim.Calibration).mistakes, fit.seconds_per_turn)
    assert fit.mistakes.low < 0.2 < fit.mistakes.high  # the log was simulated at 0.2
    assert fit.seconds_per_turn.value == pytest.approx(11.95, abs=0.01)
    assert fit.players.startswith("planner:mistakes=") and fit.fits and fit.outside is None
    assert fit.games_to_confirm > 0
