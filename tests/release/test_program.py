"""A program, a player and files made for the first release. Never adapt them to a later one."""

import json
import shutil

import pandas as pd
import pytest

import totem_sim
from tests.release.games import FIRST
from totem_sim import Action, Card, Cell, Estimate, View

QUICK = {"players": ["greedy", "greedy"], "games": 300, "seed": 3, "jobs": 1}
MEASURES = {"turns", "p95", "unfinished", "first_player", "player1", "order_gap", "colour_gap"}


def reader(view: View) -> Action:
    """A choice that depends on every field of the view."""
    actions, targets, colour, totem = view.actions, view.targets, view.colour, view.totem
    hand, discards, deck, turn = view.hand, view.discards, view.deck, view.turn
    board, owner, heights = view.board, view.owner, view.heights
    mix = colour + 3 * totem + 5 * turn + 7 * sum(heights) + 11 * heights[colour] + len(hand)
    mix += view.hand[Card.PASS.value] + (hand == (1, 1, 0, 1, 0, 0, 0, 0))
    for card in range(len(deck)):
        mix += (card + 1) * (hand[card] + 2 * discards[card] + 3 * deck[card])
    for square in range(256):
        cell = int(board[square])
        mix += int(square * (cell + 2.0 * owner[square] + (cell == Cell.HEAD.value)))
    if view.random() < 0.3:
        return actions[mix % len(actions)]
    best = actions[0]
    for action in actions:
        if view.distance(action.to, targets[0]) < view.distance(best.to, targets[0]):
            best = action
    return Action(best.card, best.to)


def plain_reader(view):
    json.dumps(None)  # numba cannot compile this
    return reader(view)


def is_estimate(*found):
    return all(isinstance(e, Estimate) and e.low <= e.value <= e.high for e in found)


def checked(result, kind):
    assert isinstance(result, kind) and isinstance(result, totem_sim.Result)
    assert result.answer in str(result) and result.notice
    assert all(isinstance(warning, str) for warning in result.warnings)
    assert isinstance(result.table, pd.DataFrame) and result.to_dict()["answer"] == result.answer
    assert result.partial is False and result.seconds >= 0
    return result


@pytest.mark.parametrize("player", [reader, plain_reader])
def test_an_own_player_sees_the_released_view(player):
    run = totem_sim.simulate(players=[player, "child", (player, {"young": True})], games=20)
    assert [run.turns.value, *run.by_player.wins] == [105.9, 5, 9, 6]
    assert [card.value for card in Card] == list(range(8)) and Card.DIAGONAL_ANY == 6
    assert [cell.name for cell in Cell] == ["EMPTY", "CENTRE", "OUTSIDE", "TOTEM", "HEAD", "FOOT"]


def test_released_files_give_the_released_games():
    files = {"board": FIRST / "board.toml", "rules": FIRST / "rules.toml"}
    assert totem_sim.simulate(**files, **QUICK).turns.value == 43.016666666666666


def test_a_released_run_resumes(tmp_path):
    folder = shutil.copytree(FIRST.parent / "run-format-1", tmp_path / "run")
    assert totem_sim.simulate(out=folder, resume=True, games=90).turns.value == 60.26315789473684
    assert pd.read_parquet(folder).shape == (90, 16)


def test_playing_storing_and_replaying(tmp_path):
    table = {"board": "small", "rules": "young", "settings": {"hand_size": 4}}
    table |= {"seats": "fixed", "first": "red", "players": "greedy,child", "seed": 5}
    calls = []
    run = totem_sim.simulate(
        out=tmp_path / "run", games="1k", cluster=None, progress=lambda *c: calls.append(c), **table
    )
    checked(run, totem_sim.Simulation)
    assert calls[-1] == (1000, 1000) and (run.games, run.unfinished) == (1000, 0)
    assert is_estimate(run.turns, run.unfinished_rate) and run.turns.sd > 0
    assert run.turns.median <= run.turns.p95
    for by in ("order", "colour", "player"):
        assert getattr(run, f"by_{by}").wins.sum() == 1000
    assert totem_sim.simulate(out=tmp_path / "run", resume=True, precision=2).games > 1000
    assert checked(totem_sim.load(tmp_path / "run"), totem_sim.Simulation).games > 1000
    game = checked(totem_sim.replay(7, stored=tmp_path / "run"), totem_sim.Replay)
    assert (game.game, game.turns) == (7, totem_sim.replay(game=7, **table).turns)
    assert game.winner in game.deal
    totem_sim.save_csv(result=run, path=tmp_path / "t.csv")
    totem_sim.save_plot(result=run, path=tmp_path / "p.png")
    assert len(pd.read_csv(tmp_path / "t.csv")) == len(run.table)
    assert (tmp_path / "p.png").stat().st_size


def test_the_questions():
    seats = checked(totem_sim.seats(margin=20, until_decided=True, **QUICK), totem_sim.Seats)
    assert seats.verdict == {"order": "fair", "colour": "fair"} and is_estimate(seats.turns)
    found = totem_sim.placement(colour="blue", **QUICK | {"games": 4000})
    assert checked(found, totem_sim.Placement).games == 4000
    assert is_estimate(found.best_minus_worst, found.choosing_gain, found.spite_cost)
    assert is_estimate(found.variance_share)
    for found, kind in [
        (totem_sim.compare(variants=["young", {"deck.pass": 0}], **QUICK), totem_sim.Comparison),
        (totem_sim.young(seconds_per_turn=5, weaker="child", **QUICK), totem_sim.Young),
    ]:
        variant = checked(found, kind).variants[0]
        assert (variant.name, variant.result.games, found.baseline.games) == ("young", 300, 300)
        assert is_estimate(variant.turns, variant.first_player, variant.unfinished)
        assert is_estimate(*variant.by_player)
    luck = checked(totem_sim.luck(**QUICK), totem_sim.Luck)
    assert luck.games == 300
    assert luck.shares.keys() >= {"seat", "placement", "cards", "skill", "rest"}
    flow = checked(totem_sim.flow(**QUICK), totem_sim.Flow)
    assert flow.games == 300 and is_estimate(flow.measures["no_move"])
    assert checked(totem_sim.robustness(**QUICK), totem_sim.Robustness).games == 300
    assert checked(totem_sim.tournament(**QUICK), totem_sim.Tournament).games == 300
    par = checked(totem_sim.par(colour="green"), totem_sim.Par)
    assert par.par == pytest.approx(21.034, abs=0.002)


def test_sweeping_tuning_and_reporting(tmp_path):
    sweep = totem_sim.sweep(vary={"hand_size": [2, 3]}, measure="p95", **QUICK)
    point = checked(sweep, totem_sim.Sweep).points[0]
    assert (point.settings, point.result.games) == ({"hand_size": 2}, 300)
    assert point.measures.keys() >= MEASURES
    tuned = totem_sim.tune(vary="hand_size=3..4", goals="turns<=48", trials=5, **QUICK)
    assert checked(tuned, totem_sim.Tuning).met and tuned.best.settings == {"hand_size": 4}
    assert tuned.start.measures["turns"].value > tuned.best.measures["turns"].value
    assert isinstance(tuned.change(), str) and isinstance(tuned.verdict(), str)
    assert tuned.close_call() is None
    assert "hand_size = 4" in tuned.rules_toml() and "grid" in tuned.board_toml()
    answers = totem_sim.write_report(
        out=tmp_path, effort="quick", variants=["young"], **QUICK | {"games": 60}
    )
    assert answers and all(isinstance(text, str) for pair in answers.items() for text in pair)
    numbers = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert all(numbers[key] for key in ("answers", "versions", "commands", "results"))
    assert numbers["config"] and numbers["recommendation"].keys() >= {"settings", "by_count"}
    assert {"index.html", "report.md", "board.toml"} <= {path.name for path in tmp_path.iterdir()}
    assert list(tmp_path.glob("*.csv")) and list(tmp_path.glob("*.svg"))


def test_the_errors():
    def stop(done, total):
        if done > 100:
            raise KeyboardInterrupt

    with pytest.raises(totem_sim.InputError) as bad:
        totem_sim.simulate(games=0)
    assert isinstance(bad.value, ValueError) and isinstance(bad.value, totem_sim.TotemError)
    with pytest.raises(totem_sim.PlayerError):
        totem_sim.simulate(players=[lambda view: json.dumps(0), "greedy"])
    with pytest.raises(totem_sim.Interrupted) as cut:
        totem_sim.simulate(**QUICK | {"games": "1M", "progress": stop})
    assert cut.value.result.partial and isinstance(cut.value, KeyboardInterrupt)
    assert totem_sim.__version__.count(".") == 2
