"""The named measures that `sweep` shows and `tune` aims at."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.placement import placement_gap
from totem_sim.game import values
from totem_sim.runner.pool import Pool
from totem_sim.stats.estimate import Estimate, scaled

PLACEMENT_GAP = "placement_gap"


@dataclass(frozen=True)
class Measure:
    meaning: str
    of: Callable[[Simulation], Estimate] | None  # None if it needs games of its own
    scale: float  # a change that a designer would notice, for weighing one goal against another


def _gap(by: str, between: str) -> Measure:
    meaning = f"Largest distance from a fair share {between} (points)"
    return Measure(meaning, lambda run: scaled(run.gap(by), 100), 1)


def _rate(by: str, who: str) -> Measure:
    return Measure(f"Win rate of {who} (%)", lambda run: scaled(run.tally.rates(by)[0], 100), 1)


MEASURES = {
    "turns": Measure("Mean length (turns)", lambda run: scaled(run.turns, 1), 2),
    "p95": Measure("95th percentile of length (turns)", lambda run: run.length_at(95), 2),
    "unfinished": Measure("Unfinished games (fraction)", lambda run: run.unfinished_rate, 0.01),
    "first_player": _rate("order", "whoever starts"),
    "player1": _rate("player", "the first listed player"),
    "order_gap": _gap("order", "by turn order"),
    "colour_gap": _gap("colour", "by colour"),
    "player_gap": _gap("player", "by player"),
    PLACEMENT_GAP: Measure("Best minus worst arrangement (points)", None, 2),
}


def read_measure(name: object) -> str:
    return values.choice("measure", name, list(MEASURES))


def measured(pool: Pool, run: Simulation, wanted: Collection[str]) -> dict[str, Estimate]:
    """Every measure that a run gives, and those that need more games if they are wanted."""
    found = {name: measure.of(run) for name, measure in MEASURES.items() if measure.of}
    if PLACEMENT_GAP in wanted:
        found[PLACEMENT_GAP] = scaled(placement_gap(pool, run.setup, Effort(run.games)), 100)
    return found
