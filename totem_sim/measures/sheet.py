"""Some measures of some designs, on the same game numbers. Each source is played once."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from totem_sim.errors import InputError
from totem_sim.measures.arrangements import placement_gap
from totem_sim.measures.games import Games, played
from totem_sim.measures.measure import OWN, Measure, Source
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import Side, Task
from totem_sim.stats.estimate import ALPHA, Estimate, exactly, not_applicable, reason_of, scaled
from totem_sim.stats.moments import Moments, Ratio
from totem_sim.stats.rates import difference, gap

Design = Setup | str  # or the reason why it cannot be played
_BASE = "baseline."  # leads the names of the first design's columns, beside another's


def fitted(design: Design, change: Callable[[Setup], Setup]) -> Design:
    try:
        return design if isinstance(design, str) else change(design)
    except InputError as error:
        return str(error)


@dataclass(frozen=True)
class _Counts:
    tally: Tally
    moments: Moments  # of a design's columns, and of the first design's

    def __add__(self, other: "_Counts") -> "_Counts":
        return _Counts(self.tally + other.tally, self.moments + other.moments)


class Sheet:
    """The first design is the baseline. With `lean`, the others play only their own games."""

    def __init__(
        self, designs: Sequence[Design], measures: Sequence[Measure], lean: bool = False
    ) -> None:
        self.designs, self.measures, self.games = designs, measures, 0
        self._tables = {
            source: {
                side: fitted(design, source.table)
                for side, design in enumerate(designs[:1] if lean and source != OWN else designs)
                if isinstance(design, Setup)
                and (source == OWN or not all(m.known(design) for m in self._of(source)))
            }
            for source in dict.fromkeys([OWN, *(measure.source for measure in measures)])
        }
        self._counts: dict[Source, dict[int, _Counts]] = {source: {} for source in self._tables}
        self._ranges: dict[int, Estimate] = {}
        self._tasks: dict[Source, Task[dict[int, _Counts]]] = {}

    def play_own(self, pool: Pool, games: int) -> None:
        self._extend(pool, OWN, games)
        self.games = games

    def play_others(self, pool: Pool) -> None:
        for source, tables in list(self._tables.items())[1:]:
            games = max(int(self.games * source.share), 1)
            with pool.stage(source.name, self.share(source)):
                if not source.by_arrangement:
                    self._extend(pool, source, games)
                    continue
                for side, table in tables.items():
                    with pool.stage("", 1 / len(tables)):
                        assert isinstance(table, Setup)
                        self._ranges[side] = placement_gap(pool, table, games)

    def share(self, source: Source) -> float:
        """Its part of the work."""
        work = {known: known.share * len(tables) for known, tables in self._tables.items()}
        return work[source] / (sum(work.values()) or 1)

    def tally(self, side: int) -> Tally | None:
        counts = self._counts[OWN].get(side)
        return counts.tally if counts else None

    def rates(self) -> list[Estimate]:
        return [rate for counts in self._counts[OWN].values() for rate in counts.tally.all_rates()]

    def values(self, side: int) -> dict[str, Estimate]:
        return {measure.key: self.value(side, measure) for measure in self.measures}

    def value(self, side: int, measure: Measure) -> Estimate:
        """In the measure's unit."""
        design, tally = self.designs[side], self.tally(side)
        table = self._tables[measure.source].get(side, design)
        if isinstance(design, Setup) and (known := measure.known(design)):
            return known if known.value is None or (tally and tally.finished) else Estimate()
        if isinstance(table, str):
            return not_applicable(table)
        if measure.source.by_arrangement:
            return scaled(self._ranges.get(side, Estimate()), measure.scale)
        if not (counts := self._counts[measure.source].get(side)):
            return Estimate()
        if measure.gap:
            found = gap(counts.tally.wins(measure.gap))
        elif measure.estimate:
            found = measure.estimate(counts.tally)
        else:
            found = ratio_of(measure, counts.moments)
        return scaled(found, measure.scale, -self._fair(side, measure))

    def difference(self, side: int, measure: Measure, tests: int = 1) -> Estimate:
        """A design's figure minus the baseline's. Its interval holds for `tests` at once."""
        old, new = self.value(0, measure), self.value(side, measure)
        design, baseline = self.designs[side], self.designs[0]
        if old.value is None or new.value is None or isinstance(design, str):
            return Estimate()
        if isinstance(baseline, Setup) and design.plays_like(baseline):
            return exactly(0.0, "it is the baseline itself")
        if reason_of(old) and reason_of(new):
            return exactly(new.value - old.value, reason_of(new))
        counts = self._counts[measure.source]
        if not (measure.count or measure.gap) or side not in counts or 0 not in counts:
            return difference(new, old, tests=tests)
        moments = counts[side].moments
        if measure.gap:
            places = (len(counts[n].tally.players) for n in (side, 0))
            ours, theirs = (
                [ratio(measure, name, place) for place in range(count)]
                for name, count in zip(("", _BASE), places, strict=True)
            )
            found = moments.gap_difference(ours, theirs, tests)
        else:
            pair = ratio(measure), ratio(measure, _BASE)
            spread = None if measure.is_rate else max(map(moments.spread, pair))
            found = moments.paired_difference(*pair, ALPHA / tests, spread)
        return scaled(found, measure.scale, self._fair(0, measure) - self._fair(side, measure))

    def narrowing(self, side: int, measure: Measure) -> float | None:
        """How many times wider a difference's interval would be without pairing."""
        counts = self._counts[measure.source]
        if side not in counts or 0 not in counts:
            return None
        return counts[side].moments.narrowing(ratio(measure), ratio(measure, _BASE))

    def _fair(self, side: int, measure: Measure) -> float:
        design = self.designs[side]
        return 100 / len(design.players) if measure.above_fair and isinstance(design, Setup) else 0

    def _of(self, source: Source) -> list[Measure]:
        return [measure for measure in self.measures if measure.source == source]

    def _extend(self, pool: Pool, source: Source, games: int) -> None:
        tables = {n: t for n, t in self._tables[source].items() if isinstance(t, Setup)}
        if not tables:
            return
        # Alone, a measure that a tally gives needs no columns.
        counted = [m for m in self._of(source) if len(tables) > 1 or not (m.gap or m.estimate)]
        count, sides = partial(_count, list(tables), counted), list(map(Side, tables.values()))
        task = self._tasks.setdefault(source, Task(sides, count, any(m.reviewed for m in counted)))
        done = min((counts.tally.games for counts in self._counts[source].values()), default=0)
        with closing(pool.chunks(task, range(done, games))) as chunks:
            for _, found in chunks:
                known = self._counts[source]
                self._counts[source] = {n: known[n] + found[n] for n in known} or found


def ratio(measure: Measure, side: str = "", place: int = 0) -> Ratio:
    """The names of a measure's two columns. A gap has a pair for each place."""
    return f"{side}{measure.key}.{place}", f"{side}{measure.key if measure.over else 'finished'}"


def columns_of(games: Games, measures: Sequence[Measure]) -> dict[str, object]:
    found: dict[str, object] = {}
    for measure in measures:
        places = range(len(games.setup.players)) if measure.gap else []
        counts = [games.won(measure.gap, place) for place in places]
        for place, count in enumerate([measure.count(games)] if measure.count else counts):
            top, bottom = ratio(measure, place=place)
            found |= {top: count, bottom: measure.over(games) if measure.over else games.finished}
    return found


def ratio_of(measure: Measure, moments: Moments) -> Estimate:
    """A measure's ratio, as a fraction if it is a rate."""
    columns = ratio(measure)
    return moments.rate(columns) if measure.is_rate else moments.estimate({columns: 1})


def _count(
    sides: list[int], measures: list[Measure], matches: Sequence[Match], numbers: range
) -> dict[int, _Counts]:
    found = {}
    baseline: dict[str, object] = {}
    for side, match in zip(sides, matches, strict=True):
        games = played(match, numbers, any(measure.reviewed for measure in measures))
        own = {"each": games.each} | columns_of(games, measures)
        found[side] = _Counts(games.tally(), Moments.of(own | baseline))
        if side == 0:
            baseline = {_BASE + name: column for name, column in own.items()}
    return found
