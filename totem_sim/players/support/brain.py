"""A player made ready for the engine."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from totem_sim.engine.jit import EntryPoint
from totem_sim.engine.state import address
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player


@dataclass(frozen=True)
class Brain:
    choose: int  # the address of a PLAYER function
    own: Any = None  # the array whose address that function is given
    keep: object = None  # whatever else must outlive those addresses
    # Says why the player failed, given the tables, position and turn at which it did.
    explain: Callable[[Any, Any, Any], str] = lambda *_: "chose an illegal action"

    @classmethod
    def of(cls, choose: EntryPoint, own: Any = None, keep: object = None) -> "Brain":
        return cls(choose.load().address, own, keep)

    @property
    def own_address(self) -> int:
        return 0 if self.own is None else address(self.own)


def prepare(layout: Layout, player: Player) -> Brain:
    """Compile a player and build its tables. Only now is its file imported."""
    module = importlib.import_module(
        f"totem_sim.players.{'own.player' if player.is_own else player.name}"
    )
    brain: Brain = module.prepare(layout, player)
    return brain


def is_young(layout: Layout, player: Player) -> bool:
    return bool(player.options["young"]) or not layout.rules.alternate
