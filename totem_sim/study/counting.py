"""Playing the games that a scorecard still lacks, and counting them.

Every count is of games 0 to n of some tables, and is filed under a key that is made from those
tables alone. So equal designs share their counts, and a stored study is just these counts on disk.
"""

import hashlib
from collections.abc import MutableMapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import RefusedError, Scenario, Task
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.moments import Moments, Ratio
from totem_sim.study.measures.games import Games, played
from totem_sim.study.measures.measure import Measure

BASELINE_PREFIX = "baseline."  # leads the names of the baseline's columns, beside a variant's


@dataclass(frozen=True)
class PlacementRange:
    games: int
    estimate: Estimate


# A text is the reason why a player refuses a table.
Counts = MutableMapping[str, Tally | Moments | PlacementRange | str]


@dataclass(frozen=True)
class FiledSetup:
    """A set-up to play, with the key of all that decides its games."""

    key: str
    setup: Setup


@dataclass(frozen=True, eq=False)
class Need:
    """Something to count: a table's tally, or a measure's columns beside the baseline's."""

    tables: Sequence[FiledSetup]
    share: float  # of the games asked for
    measure: Measure | None = None
    baseline: Sequence[FiledSetup] = ()

    @cached_property
    def key(self) -> str:
        own, theirs = ("+".join(t.key for t in tables) for tables in (self.tables, self.baseline))
        measure = (self.measure.counted_as or self.measure.key) if self.measure else ""
        return key_of(own, self.share, theirs, measure)

    def games_of(self, games: int) -> int:
        return max(int(games * self.share), 1)


@lru_cache(maxsize=16_384)
def key_of(tables: str, share: float, baseline: str = "", measure: str = "") -> str:
    """Stored studies are filed under this, so it must never change."""
    return hashlib.sha256(f"{[tables, baseline]} {share:g} {measure}".encode()).hexdigest()[:20]


def count_missing(pool: Pool, needs: Sequence[Need], counts: Counts, games: int) -> None:
    """Bring these counts up to their share of so many games. They share any baseline.

    If a player refuses some tables, the reasons are filed and nothing is played.
    """
    missing = {}
    for need in {need.key: need for need in needs}.values():
        so_far: Any = counts.get(need.key)
        numbers = range(so_far.games if so_far else 0, need.games_of(games))
        if numbers:
            missing[need] = numbers
    if not missing:
        return
    tables = {table.key: table for need in missing for table in (*need.tables, *need.baseline)}
    scenarios = [Scenario(table.setup) for table in tables.values()]
    reviews = any(need.measure and need.measure.reviewed for need in missing)
    task = Task(scenarios, partial(_count, list(tables), missing), reviews)
    try:
        pool.ready(task)
    except RefusedError as error:
        counts.update({list(tables)[index]: reason for index, reason in error.reasons.items()})
        raise
    numbers = range(min(n.start for n in missing.values()), max(n.stop for n in missing.values()))
    with closing(pool.chunks(task, numbers)) as chunks:
        for _, chunk in chunks:
            counts.update({k: counts[k] + new if k in counts else new for k, new in chunk.items()})


def ratios_of(measure: Measure, setups: Sequence[Setup], prefix: str = "") -> list[list[Ratio]]:
    """For each table, the names of a measure's two columns; for a gap, a pair for each place."""
    return [
        [
            (f"{prefix}{table}.{place}", f"{prefix}{table}.over")
            for place in range(len(setup.players) if measure.gap else 1)
        ]
        for table, setup in enumerate(setups)
    ]


def columns_of(measure: Measure, tables: Sequence[Games], prefix: str = "") -> dict[str, Any]:
    columns: dict[str, Any] = {}
    names = ratios_of(measure, [games.setup for games in tables], prefix)
    for games, ratios in zip(tables, names, strict=True):
        over = measure.over(games) if measure.over else games.finished
        for place, (top, bottom) in enumerate(ratios):
            count = measure.count(games) if measure.count else games.won(measure.gap, place)
            columns |= {top: count, bottom: over}
    return columns


def _count(
    keys: list[str], missing: dict[Need, range], matches: Sequence[Match], chunk: range
) -> dict[str, Any]:
    due = {
        need: range(max(numbers.start, chunk.start), min(numbers.stop, chunk.stop))
        for need, numbers in missing.items()
    }
    with_stories = {
        (table.key, numbers)
        for need, numbers in due.items()
        if need.measure and need.measure.reviewed
        for table in (*need.tables, *need.baseline)
    }

    @cache
    def games_at(key: str, numbers: range) -> Games:
        return played(matches[keys.index(key)], numbers, (key, numbers) in with_stories)

    @cache  # every variant is set beside the same columns
    def of_baseline(measure: Measure, tables: tuple[str, ...], numbers: range) -> dict[str, Any]:
        return columns_of(measure, [games_at(key, numbers) for key in tables], BASELINE_PREFIX)

    counts: dict[str, Any] = {}
    for need, numbers in due.items():
        if not numbers:
            continue
        own = [games_at(table.key, numbers) for table in need.tables]
        if need.measure:
            theirs = of_baseline(need.measure, tuple(t.key for t in need.baseline), numbers)
            counts[need.key] = Moments.of(columns_of(need.measure, own) | theirs)
        else:
            counts[need.key] = own[0].tally()
    return counts
