"""A player made ready for the engine."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from totem_sim.engine.jit import EntryPoint
from totem_sim.engine.records import Address, Record, address
from totem_sim.engine.state import CERTAIN, NO_MISTAKES, Public, Tables, Turn
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player


@dataclass(frozen=True)
class Chooser:
    choose: Address  # of a PLAYER function
    own: Record | None = None  # that function is given its address
    keep: object = None  # whatever else must outlive those addresses
    # Says why the player failed, given the turn at which it did.
    explain: Callable[[Tables, Public, Turn], str] = lambda *_: "failed"
    mistakes: int = NO_MISTAKES  # out of CERTAIN; the loop makes them

    @classmethod
    def of(cls, choose: EntryPoint, own: Record | None = None, keep: object = None) -> "Chooser":
        return cls(choose.load().address, own, keep)

    @property
    def own_address(self) -> Address:
        return 0 if self.own is None else address(self.own)

    def erring(self, player: Player) -> "Chooser":
        return replace(self, mistakes=round(player.options["mistakes"] * CERTAIN))


def prepare(layout: Layout, player: Player) -> Chooser:
    """Compile a player and build its tables. Only now is its file imported."""
    file = "own.player" if player.is_own else player.name
    module = importlib.import_module(f"totem_sim.players.{file}")
    chooser: Chooser = module.prepare(layout.with_handicap(player.handicap(layout.rules)), player)
    return chooser.erring(player) if player.options["mistakes"] else chooser
