"""One game, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.options import GameOptions, check_names, read_setup
from totem_sim.analysis.common.result import Result
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.game.squares import square_name
from totem_sim.runner.game import Game
from totem_sim.runner.setup import MAX_GAMES, Setup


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
    complete_at: dict[str, int]  # by colour: the height of its complete totem

    @classmethod
    def of(cls, game: Game) -> "Replay":
        setup, seats = game.setup, game.position.seats
        heights = [setup.handicaps[standing.player].pieces for standing in seats]
        return cls(
            setup=setup,
            game=game.game,
            deal=game.deal,
            turns=game.turns,
            winner=game.winner,
            complete_at=dict(zip(setup.layout.colours, heights, strict=True)),
        )

    def scenes(self) -> Iterator[Scene]:
        """The table after the deal and after each turn. It is one object, changed in place."""
        scene = Scene({}, {}, {}, {})
        for colour, dealt in self.deal.items():
            scene.totems[colour] = dealt["totem"]
            scene.heights[colour] = self.complete_at[colour] - len(dealt["heads"] + dealt["feet"])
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
                    height = f"{before.heights[colour] + 1} of {self.complete_at[colour]}"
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
    return Replay.of(Game.of(setup, game))
