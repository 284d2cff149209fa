"""One game, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.defaults import MAX_GAMES
from totem_sim.analysis.common.options import GameOptions, check_names, read_setup
from totem_sim.analysis.common.result import Result
from totem_sim.engine.lanes import CARD_OF
from totem_sim.engine.state import FULL_HEIGHT, NOBODY
from totem_sim.engine.streams import Draws
from totem_sim.engine.tables import unpacked
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.game.cards import CARDS
from totem_sim.game.layout import PLACED
from totem_sim.game.squares import square_name
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import interruptibly


class Scene(NamedTuple):
    """The table between two turns, by colour."""

    totems: dict[str, str]  # a totem that has reached the centre stays there
    heights: dict[str, int]
    hands: dict[str, list[str]]
    loose: dict[str, tuple[str, str]]  # by square: the colour, and "head" or "foot"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Replay(Result):
    """The record of one game. `deal` and `turns` are as `setup` and `turns` in the JSON."""

    game: int
    deal: dict[str, dict[str, Any]]
    turns: list[dict[str, str | None]]
    winner: str | None

    def scenes(self) -> Iterator[Scene]:
        """The table after the deal and after each turn. It is one object, changed in place."""
        scene = Scene({}, {}, {}, {})
        for colour, dealt in self.deal.items():
            scene.totems[colour], scene.heights[colour] = dealt["totem"], 1
            scene.hands[colour] = list(dealt["hand"])
            for key, kind in (("heads", "head"), ("feet", "foot")):
                scene.loose.update(dict.fromkeys(dealt[key], (colour, kind)))
        yield scene
        for turn in self.turns:
            colour = str(turn["colour"])
            scene.hands[colour].remove(str(turn["card"]))
            scene.hands[colour] += [turn["drew"]] if turn["drew"] else []
            if turn["to"]:
                scene.totems[colour] = turn["to"]
                scene.heights[colour] += scene.loose.pop(turn["to"], None) is not None
            yield scene

    def narration(self) -> Iterator[str]:
        """Each turn in words."""
        for turn, before in zip(self.turns, self.scenes(), strict=False):
            colour, card, to = str(turn["colour"]), turn["card"], turn["to"]
            if to is None:
                done = "passes" if card == "pass" else f"discards {card}"
            else:
                done = f"plays {card} from {before.totems[colour]} to {to}"
                if to in before.loose:
                    height = f"{before.heights[colour] + 1} of {FULL_HEIGHT}"
                    done += f", collects a {before.loose[to][1]} ({height})"
                elif to in map(square_name, self.setup.board.centre):
                    done += ", reaches the centre"
            yield f"{colour} {done}" + (f", draws {turn['drew']}" if turn["drew"] else "")

    def sentences(self) -> list[str]:
        game, turns = (
            f"game {self.game} of seed {self.setup.seed}",
            wording.counted(len(self.turns), "turn"),
        )
        if self.winner is None:
            return [f"Nobody wins {game}: it is unfinished after {turns}."]
        player = self.deal[self.winner]["player"]
        return [f"{self.winner.capitalize()} ({player}) wins {game} after {turns}."]

    def rows(self) -> list[dict[str, Any]]:
        return [{"turn": number, **turn} for number, turn in enumerate(self.turns, 1)]

    def figures(self) -> dict[str, Any]:
        return {"game": self.game, "setup": self.deal, "turns": self.turns, "winner": self.winner}

    def to_dict(self) -> dict[str, Any]:
        return self.nested()


def replay(
    game: int = 0, *, stored: StrPath | None = None, **options: Unpack[GameOptions]
) -> Replay:
    """Play game number `game` again, given the options of its run or the folder that stores it."""
    check_names(options, GameOptions)
    game = values.integer("game", game, 0, MAX_GAMES - 1)
    if stored is None:
        return run_replay(read_setup(options), game)
    from totem_sim.analysis.common.stored import playable_setup  # pyarrow is slow to import
    from totem_sim.runner.store import StoredRun

    run = StoredRun.open(Path(stored))
    if game >= run.manifest.stored:
        held = wording.counted(run.manifest.stored, "game")
        raise InputError(f"{stored} has no game {game}: it holds {held}, counted from 0")
    return run_replay(playable_setup(run, options), game)


def run_replay(setup: Setup, game: int) -> Replay:
    match = interruptibly(lambda: Match(setup, Draws()))
    try:
        played = interruptibly(lambda: match.record(range(game, game + 1)))
    finally:
        match.stop()
    outcome, log, colours = played.outcomes[0], played.log, setup.layout.colours
    deal = {}
    for index, seat in enumerate(setup.layout.seats):
        placed, hand = outcome["placed"][index], unpacked(outcome["hands"][index])
        deal[seat.name] = {
            "player": setup.labels[outcome["seating"][index]],
            "totem": square_name(seat.start),
            "heads": [square_name(s) for s in (seat.first_head, *sorted(placed[:PLACED]))],
            "feet": [square_name(s) for s in sorted(placed[PLACED:])],
            "hand": [card for card, count in zip(CARDS, hand, strict=True) for _ in range(count)],
        }
    ends = match.tables.record["destination"][log["origin"], log["action"]]
    turns = [
        {
            "colour": colours[entry["seat"]],
            "card": CARDS[CARD_OF[entry["action"]]],
            "to": None if to == entry["origin"] else square_name(to),
            "drew": None if entry["drew"] < 0 else CARDS[entry["drew"]],
        }
        for entry, to in zip(log, ends, strict=True)
    ]
    winner = None if outcome["winner"] == NOBODY else colours[outcome["winner"]]
    return Replay(setup=setup, game=game, deal=deal, turns=turns, winner=winner)
