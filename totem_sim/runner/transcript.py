"""What happened in one game, as the engine logged it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from totem_sim.engine.records import Array
from totem_sim.engine.state import NOBODY
from totem_sim.game.cards import EFFECTS, HITS
from totem_sim.game.position import Position
from totem_sim.game.squares import square_name
from totem_sim.runner.setup import Setup


class Scene(NamedTuple):
    """The table between two turns, by colour."""

    totems: dict[str, str]  # a totem that has reached the centre stays there
    heights: dict[str, int]
    hands: dict[str, list[str]]
    loose: dict[str, tuple[str, str]]  # by square: the colour, and "head" or "foot"
    to_move: str | None  # None once the game is over
    round: int  # from 1, at the deal or the typed position
    arrived: list[str]  # while somebody is to move, any arrival makes this the last round
    missed: list[str]  # those who have missed a turn since the latest one played
    skipped: list[str]  # those who are to miss their next
    safe: list[str]  # those on whose totems no move may end


@dataclass(frozen=True, eq=False)
class Transcript:
    setup: Setup
    opening: Position  # with every hand
    log: Array
    to_move: str | None  # after the last turn

    def turns(self) -> list[dict[str, Any]]:
        """As in the JSON of `replay`."""
        colours, cards = self.setup.layout.colours, self.setup.rules.cards
        return [
            {
                "colour": colours[entry["seat"]],
                "card": cards[entry["card"]],
                "to": None if entry["to"] == entry["origin"] else square_name(entry["to"]),
                "drew": None if entry["drew"] < 0 else cards[entry["drew"]],
                "effect": self._effect(entry),
            }
            for entry in self._entries()
        ]

    def scenes(self) -> Iterator[Scene]:
        """The table after the deal, and after each turn."""
        colours = self.setup.layout.colours
        movers = [*(colours[seat] for seat in self.log["seat"].tolist()), self.to_move]
        scene = self._opening_scene(movers[0])
        hits = [standing.hits for standing in self.opening.seats]
        yield scene._replace(safe=self._safe(scene.heights, hits))
        for entry, turn, mover in zip(self._entries(), self.turns(), movers[1:], strict=True):
            colour, square, effect = turn["colour"], square_name(entry["to"]), turn["effect"]
            hand, loose = list(scene.hands[colour]), dict(scene.loose)
            hand.remove(turn["card"])
            if entry["height"] > scene.heights[colour]:
                del loose[square]
            totems = scene.totems | {colour: square}
            if effect and effect["name"] in HITS:
                totems[effect["colour"]] = effect["to"]
                hits[entry["rival"]] += 1
            heights = scene.heights | {colour: entry["height"]}
            scene = Scene(
                totems,
                heights,
                scene.hands | {colour: [*hand, turn["drew"]] if turn["drew"] else hand},
                loose,
                mover,
                entry["round"] + 1 if mover else scene.round,
                self.colours_in(entry["arrived"]),
                self.colours_in(entry["missed"]) if mover else [],
                self.colours_in(entry["skipped"]) if mover else [],
                self._safe(heights, hits),
            )
            yield scene

    def colours_in(self, seats: int) -> list[str]:
        return [c for seat, c in enumerate(self.setup.layout.colours) if (seats >> seat) & 1]

    def _safe(self, heights: dict[str, int], hits: list[int]) -> list[str]:
        safe = []
        for seat, colour in enumerate(self.setup.layout.colours):
            handicap = self.setup.handicaps[self.opening.seats[seat].player]
            is_spared = not self.setup.rules.hit_complete and heights[colour] == handicap.pieces
            if is_spared or (handicap.hit_limit is not None and hits[seat] >= handicap.hit_limit):
                safe.append(colour)
        return safe

    def _entries(self) -> Iterator[dict[str, int]]:
        return (dict(zip(self.log.dtype.names, row, strict=True)) for row in self.log.tolist())

    def _effect(self, entry: dict[str, int]) -> dict[str, str | None] | None:
        name, rival = EFFECTS[entry["effect"]], entry["rival"]
        if name == "none":
            return None
        return {
            "name": name,
            "colour": None if rival == NOBODY else self.setup.layout.colours[rival],
            "to": square_name(entry["rival_to"]) if name in HITS else None,
        }

    def _opening_scene(self, mover: str | None) -> Scene:
        setup, scene = self.setup, Scene({}, {}, {}, {}, mover, 1, [], [], [], [])
        for colour, standing in zip(setup.layout.colours, self.opening.seats, strict=True):
            totem = setup.board.centre[0] if standing.totem is None else standing.totem
            left = len(standing.heads + standing.feet)
            scene.totems[colour] = square_name(totem)
            scene.heights[colour] = setup.handicaps[standing.player].pieces - left
            scene.hands[colour] = [setup.rules.cards[card] for card in standing.hand or ()]
            for squares, kind in ((standing.heads, "head"), (standing.feet, "foot")):
                scene.loose.update(dict.fromkeys(map(square_name, squares), (colour, kind)))
            if standing.totem is None:
                scene.arrived.append(colour)
            if standing.misses_turn:
                scene.skipped.append(colour)
        return scene
