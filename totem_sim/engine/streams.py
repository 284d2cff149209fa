"""Counter-based random streams: each is a function of (seed, purpose, game) and nothing else.

A stream is SplitMix64, and its state is one slot in an array of uint64.
"""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numba

from totem_sim.engine.jit import as_int, inlined, kernel, unsigned
from totem_sim.engine.records import Array
from totem_sim.game.board import COLOURS

PURPOSES = (
    "seating",
    "first",
    "deck",
    "lots",
    *(f"placement.{colour}" for colour in COLOURS),
    *(f"choices.{colour}" for colour in COLOURS),
)
# A game's streams lie in this order, with one slot a seat from PLACEMENT and from CHOICES on.
SEATING, FIRST, DECK, LOTS, PLACEMENT = range(5)
CHOICES = PLACEMENT + len(COLOURS)
STREAMS = len(PURPOSES)

_STEP = unsigned(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Draws:
    """Departures from a seed's usual streams, for analyses that hold some and change others."""

    redrawn: frozenset[str] = frozenset()  # these purposes get unrelated streams
    # This colour is placed first, so that its stream alone decides its pieces.
    studied: str | None = None
    cycle: int = 0  # a power of two: the studied colour's placement repeats after so many games

    def key(self, seed: int, purpose: str) -> int:
        text = f"{seed} {purpose} {'again' if purpose in self.redrawn else ''}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little")


def key_for_game(key: int, game: int) -> int:
    """The key under which game 0 has the stream that this game has under `key`."""
    return (key + game * int(_STEP)) % 2**64


def all_but(held: Collection[str]) -> frozenset[str]:
    """The purposes other than these; "placement" stands for every colour's."""
    return frozenset(p for p in PURPOSES if p not in held and p.partition(".")[0] not in held)


@inlined
def _mix(z: Any) -> Any:
    z = (z ^ (z >> unsigned(30))) * unsigned(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> unsigned(27))) * unsigned(0x94D049BB133111EB)
    return z ^ (z >> unsigned(31))


@inlined
def opened(key: Any, game: int) -> Any:
    return _mix(key + unsigned(game) * _STEP)


@inlined
def random_bits(streams: Array, slot: int) -> Any:
    streams[slot] += _STEP
    return _mix(streams[slot])


@inlined
def below(streams: Array, slot: int, n: int) -> int:
    """A number from 0 to n - 1. No outcome's chance is off by more than 2**-32."""
    return as_int((random_bits(streams, slot) >> unsigned(32)) * unsigned(n) >> unsigned(32))


@inlined
def fraction(stream: Array) -> float:
    """A number in [0, 1), from an array of one stream."""
    return float(random_bits(stream, 0) >> unsigned(11)) / 2.0**53


@kernel((numba.uint64[::1],))
def next_fraction(stream: Array) -> float:
    return fraction(stream)
