"""What viewer.js shows of some games. Every word and every position is made here."""

from collections.abc import Mapping
from typing import Any

from totem_sim.analysis.common.result import rounded
from totem_sim.analysis.replay import Replay
from totem_sim.findings.evidence import Finding
from totem_sim.findings.replay import TurnPlayed
from totem_sim.findings.review import Mistake, MistakeInGoodPlay, Review, TurningPoint
from totem_sim.game.cards import HITS
from totem_sim.output.numbers import percent
from totem_sim.output.rules_words import game_words, rules_words
from totem_sim.output.web.data import cards_data, hit_data, move_data
from totem_sim.runner.transcript import Scene
from totem_sim.study.measures.rollouts import Move
from totem_sim.wording import sentence
from totem_sim.wording.review import remark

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
        "goal": game_words(setup),
        "games": [
            _game(replay, most) | {"title": title, "command": (commands or {}).get(title, "")}
            for title, replay in replays.items()
        ],
    }


def _game(replay: Replay, most: int | None) -> Json:
    """Step 0 is the deal. Each later one holds only the seats that its turn changed."""
    review, opening = None if replay.doubt else replay.review, next(replay.scenes())
    steps = [{"seats": _seats(replay, opening), "moves": []}]
    steps += [_step(replay, turn, review) for turn in replay.played[:most]]
    if review:
        for number, step in enumerate(steps):
            chances = review.chances_after(number)
            step["chances"] = {c: rounded(e) | {"text": percent(e)} for c, e in chances.items()}
    findings = [finding for finding in replay.findings if finding != replay.outcome]
    return {
        "rules": rules_words(replay.setup, replay.colours_by_place),
        "loose": opening.loose,
        "steps": steps,
        "length": len(replay.turns),
        "ending": replay.ending,
        "turning_point": review and review.turning_point and review.turning_point.turn.number,
        "summary": [{"text": sentence(f), "turns": _turns_named(f)} for f in findings],
    }


def _seats(replay: Replay, scene: Scene) -> dict[str, Json]:
    return {
        colour: {
            "player": replay.deal[colour]["player"],
            "square": square,
            "height": scene.heights[colour],
            "complete_at": replay.complete_at[colour],
            "hand": scene.hands[colour],
            "state": _state(colour, scene, replay.winner),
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


def _step(replay: Replay, turn: TurnPlayed, review: Review | None) -> Json:
    setup, before = replay.setup, turn.before

    def arrows(move: Move, kind: str) -> list[Json]:
        if not move.to:
            return []
        origin, occupied = before.totems[turn.colour], {*before.loose, *before.totems.values()}
        arrow = move_data(setup.board, setup.rules, move.card, origin, move.to, occupied)
        return [arrow | {"kind": kind}]

    earlier, seats = _seats(replay, before), _seats(replay, turn.after)
    did = "plays" if turn.move.to else "passes" if turn.move.card == "pass" else "discards"
    step: Json = {
        "told": sentence(turn),
        "played": {"colour": turn.colour, "card": turn.move.card, "did": did},
        "seats": {colour: seat for colour, seat in seats.items() if seat != earlier[colour]},
        "collected": turn.collects and turn.move.to,
        "moves": arrows(turn.move, ""),
    }
    if turn.rival and turn.effect in HITS:
        squares = before.totems[turn.rival], turn.after.totems[turn.rival]
        step["moves"].append(hit_data(turn.rival, *squares))
    if review:
        step["remark"] = remark(review, turn.number)
        mistake = review.muffled_mistakes.get(turn.number) or review.mistakes.get(turn.number)
        step["is_mistake"] = mistake is not None
        step["moves"] += arrows(mistake.better.move, "better") if mistake else []
    return step


def _turns_named(finding: Finding) -> list[int]:
    if isinstance(finding, TurningPoint):
        return [finding.turn.number, *finding.alike]
    return [finding.turn.number] if isinstance(finding, Mistake | MistakeInGoodPlay) else []
