"""What viewer.js shows of some games."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from totem_sim.analysis.common.result import rounded
from totem_sim.analysis.replay import Replay
from totem_sim.present.web.data import cards_data, move_data
from totem_sim.runner.transcript import Scene
from totem_sim.wording.names import card_title, game_words, reworded, rules_words


def viewer_data(
    replays: Mapping[str, Replay],
    commands: Mapping[str, str] | None = None,
    most: int | None = None,
) -> dict[str, Any]:
    """What `mountViewer` takes: games of one set-up by title, each cut after `most` turns."""
    setup = next(iter(replays.values())).setup
    return {
        "grid": setup.board.grid,
        "cards": cards_data(setup.rules),
        "goal": game_words(setup),
        "rules": rules_words(setup),
        "games": [
            _game(replay, most) | {"title": title, "command": (commands or {}).get(title, "")}
            for title, replay in replays.items()
        ],
    }


def _game(replay: Replay, most: int | None) -> dict[str, Any]:
    setup, review = replay.setup, None if replay.doubt else replay.review
    titles = {name: card_title(name) for name in setup.rules.cards}

    def moved(scene: Scene, colour: str, action: Mapping[str, Any]) -> dict[str, Any] | None:
        if not action["to"]:
            return None
        occupied = {*scene.loose, *scene.totems.values()}
        origin = scene.totems[colour]
        return move_data(setup.board, setup.rules, action["card"], origin, action["to"], occupied)

    turns = []
    story = zip(replay.reviewed_turns(), replay.scenes(), replay.narration(), strict=False)
    for turn, before, told in islice(story, most):
        shown = turn | {"told": reworded(told, titles), "move": moved(before, turn["colour"], turn)}
        if review and (better := turn["better"]):
            shown["better"] = better | {"move": moved(before, turn["colour"], better)}
        turns.append(shown)
    return {
        "deal": replay.deal,
        "complete_at": replay.complete_at,
        "turns": turns,
        "length": len(replay.turns),
        "winner": replay.winner,
        "ending": replay.ending,
        "opening": review and rounded(review.json_keys()["opening"]),
        "summary": reworded(replay.answer.removeprefix(replay.ending).strip(), titles),
    }
