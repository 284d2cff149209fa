"""What a user's own player sees, and what it answers. Loads no numba."""

from enum import IntEnum
from typing import Any, NamedTuple

from totem_sim.game.squares import squared_distance


class Cell(IntEnum):
    """What is on a square of `View.board`."""

    EMPTY = 0
    CENTRE = 1
    OUTSIDE = 2
    TOTEM = 3
    HEAD = 4
    FOOT = 5


class Action(NamedTuple):
    """A card, and where it takes the totem. A pass or a discard stays on the totem's square."""

    card: int
    to: int


class View(NamedTuple):
    """One player's view of a turn.

    A square is row * 16 + column on every board, so a1 is 0 and b2 is 17. Colours count from 0:
    red, green, blue, yellow. Cards are the values of `Card`; new kinds follow, alphabetically.
    """

    actions: list[Action]  # the legal ones; return one of these
    targets: list[int]  # the pieces that you may take now, or the centre squares at the end
    colour: int
    totem: int  # your totem's square
    turn: int  # turns played so far, by all players
    hand: tuple[int, ...]  # how many you hold of each card
    discards: tuple[int, ...]  # how many of each card lie face up
    deck: tuple[int, ...]  # how many of each card there are in all
    board: Any  # a read-only array: the Cell of each square
    owner: Any  # a read-only array: the colour of what is on each square, or -1
    heights: tuple[int, ...]  # pieces in each colour's totem, from 1; 0 if not in play
    effects: tuple[int, ...]  # the Effect of each card
    skipped: tuple[bool, ...]  # by colour: whether it is to miss its next turn
    round_starter: int  # the colour that started this round
    safe: tuple[bool, ...]  # by colour: whether its totem is safe from a swap or a bump
    stream: Any  # the state behind random(), not for other use

    def random(self) -> float:
        """The next number in [0, 1) from your own repeatable stream."""
        from totem_sim.engine.streams import next_fraction

        return float(next_fraction(self.stream))

    def distance(self, a: int, b: int) -> int:
        """The squared straight-line distance between two squares."""
        return squared_distance(a, b)
