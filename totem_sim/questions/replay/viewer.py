"""What viewer.js shows of some games. Every word and every position is made here."""

import re
from collections.abc import Mapping
from typing import Any

from totem_sim.game.cards import HITS
from totem_sim.output import teller
from totem_sim.output.numbers import spoken
from totem_sim.output.web.data import cards_data, hit_data, move_data
from totem_sim.questions.replay.record import Replay
from totem_sim.questions.replay.review import Review
from totem_sim.questions.replay.turns import PlayedTurn
from totem_sim.runner.setup import Setup
from totem_sim.runner.transcript import Scene
from totem_sim.study.measures.rollouts import NamedAction
from totem_sim.study.result import plain

Json = dict[str, Any]


def viewer_data(
    replays: Mapping[str, Replay],
    commands: Mapping[str, str] | None = None,
    most: int | None = None,
) -> Json:
    """What `mountViewer` takes: games of one set-up by title, each cut after `most` turns."""
    setup = next(iter(replays.values())).setup
    return {
        "grid": setup.board.grid,
        "cards": cards_data(setup.rules),
        "goal": teller.game_words(setup),
        "games": [
            _game(replay, most) | {"title": title, "command": (commands or {}).get(title, "")}
            for title, replay in replays.items()
        ],
    }


def _game(replay: Replay, most: int | None) -> Json:
    """Step 0 is the deal. Each later one holds only the seats that its turn changed."""
    review, opening = None if replay.doubt else replay.review, next(replay.scenes())
    steps = [{"seats": _seats(replay, opening), "moves": []}]
    steps += [_step(replay, turn, review) for turn in replay.played_turns[:most]]
    if review:
        for number, step in enumerate(steps):
            chances = review.chances_after(number)
            step["chances"] = {c: plain(e) | {"text": spoken(e)} for c, e in chances.items()}
    summary = [(replay.answer, None)] if replay.doubt else replay.summary()
    return {
        "rules": teller.rules_words(replay.setup, replay.colours_by_place),
        "loose": opening.loose,
        "steps": steps,
        "length": len(replay.turns),
        "ending": replay.ending,
        "turning_point": review and review.turning_point and review.turning_point.turn.number,
        "summary": [{"text": text, "turns": [turn] if turn else []} for text, turn in summary],
    }


def _seats(replay: Replay, scene: Scene) -> dict[str, Json]:
    is_shielded = replay.setup.rules.has_hits
    return {
        colour: {
            "player": re.sub(r":\w+=.*", "", replay.deal[colour]["player"]),  # without its options
            "square": square,
            "height": scene.heights[colour],
            "complete_at": replay.complete_at[colour],
            "hand": scene.hands[colour],
            "state": _state(colour, scene, replay.winner),
            "safe": is_shielded and colour in scene.safe and colour not in scene.arrived,
        }
        for colour, square in scene.totems.items()
    }


def _state(colour: str, scene: Scene, winner: str | None) -> str:
    if colour not in scene.arrived:
        if colour in scene.skipped:
            return "will miss a turn"
        return "misses a turn" if colour in scene.missed else ""
    if scene.to_move:
        return "arrived"
    if scene.arrived[1:]:
        return f"tied, and {'wins' if colour == winner else 'loses'} the lots"
    return "wins"


def _step(replay: Replay, turn: PlayedTurn, review: Review | None) -> Json:
    earlier, seats = _seats(replay, turn.before), _seats(replay, turn.after)
    did = "plays" if turn.move.to else "passes" if turn.move.card == "pass" else "discards"
    step: Json = {
        "told": turn.told(),
        "played": {"colour": turn.colour, "card": turn.move.card, "did": did},
        "seats": {colour: seat for colour, seat in seats.items() if seat != earlier[colour]},
        "collected": turn.collects and turn.move.to,
        "moves": turn_arrows(replay.setup, turn),
    }
    if review:
        mistake = review.mistakes.get(turn.number)
        step["remark"] = review.remark(turn.number)
        step["is_mistake"] = mistake is not None
        if mistake:
            step["moves"] += _arrows(replay.setup, turn, mistake.better.move, "better")
    return step


def turn_arrows(setup: Setup, turn: PlayedTurn) -> list[Json]:
    """The `moves` of `drawBoard`: the mover's, and that of a totem that it hit."""
    arrows = _arrows(setup, turn, turn.move, "")
    if turn.rival and turn.effect in HITS:
        squares = turn.before.totems[turn.rival], turn.after.totems[turn.rival]
        arrows.append(hit_data(turn.rival, *squares))
    return arrows


def _arrows(setup: Setup, turn: PlayedTurn, move: NamedAction, kind: str) -> list[Json]:
    if not move.to:
        return []
    totems = turn.before.totems
    occupied = {*turn.before.loose, *totems.values()}
    arrow = move_data(setup.board, setup.rules, move.card, totems[turn.colour], move.to, occupied)
    return [arrow | {"kind": kind}]
