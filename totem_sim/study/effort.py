"""How much to play: a number of games, or as many as a precision takes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_GAMES
from totem_sim.stats.estimate import Estimate, half_width
from totem_sim.stats.stopping import width_looks
from totem_sim.study.defaults import PRECISION_CAP

HOPELESS = 10_000  # so many games with nothing to estimate end a search for precision


@dataclass(frozen=True)
class Effort:
    games: int  # with a precision, the cap
    precision: float | None = None

    @classmethod
    def read(cls, options: Mapping[str, Any], default: int) -> "Effort":
        games, precision = options.get("games"), options.get("precision")
        if precision is None:
            return cls(default if games is None else values.integer("games", games, 1, MAX_GAMES))
        if games is not None:
            raise InputError("give games or precision, not both")
        return cls(PRECISION_CAP, values.number("precision", precision, 0.001, 50))

    @property
    def looks(self) -> list[int]:
        return [self.games] if self.precision is None else width_looks(self.games)

    def is_met(self, rates: Iterable[Estimate]) -> bool:
        return (
            self.precision is None or max(map(half_width, rates), default=0) * 100 <= self.precision
        )

    def steps(
        self, pool: Pool, rates: Callable[[], Iterable[Estimate]], done: int = 0
    ) -> Iterator[range]:
        """The games to play next, until the effort is spent. `rates` gives those so far."""
        pool.meter.expect(self.games)
        for look in self.looks:
            if look < done:
                continue
            yield range(done, look)
            if self.precision is None:
                return
            done, so_far = look, list(rates())
            if self.is_met(so_far) or (done >= HOPELESS and any(r.value is None for r in so_far)):
                return
            needed = done * (100 * max(map(half_width, so_far)) / self.precision) ** 2
            pool.meter.expect(int(min(needed, self.games)))

    def shortfall(self, rates: Iterable[Estimate]) -> tuple[str, ...]:
        """A note, if a run has ended without the precision that was asked for."""
        if self.is_met(rates):
            return ()
        return (
            f"The precision of {self.precision:g} points was not reached. A run stops at "
            f"{self.games:,} games, or at {HOPELESS:,} if none of them finishes.",
        )
