"""The scorecard: designs × player counts × measures, all on the same game numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.errors import InputError
from totem_sim.runner.pool import Pool
from totem_sim.runner.seatings import Seating, seatings
from totem_sim.runner.setup import Changes, Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import RefusedError
from totem_sim.stats.estimate import (
    ALPHA,
    Estimate,
    exactly,
    largest,
    not_applicable,
    reason_of,
    scaled,
    simultaneous,
)
from totem_sim.stats.moments import Groups, Moments, Ratio
from totem_sim.stats.rates import difference, gap
from totem_sim.study.counting import (
    BASELINE_PREFIX,
    Counts,
    FiledSetup,
    Need,
    PlacementRange,
    count_missing,
    key_of,
    ratios_of,
)
from totem_sim.study.measures.arrangements import placement_gap
from totem_sim.study.measures.measure import OWN, GameSource, Measure

BASELINE = "baseline"
_BATCH = 24  # designs that are held ready at once; the baseline plays again beside each batch


@dataclass(frozen=True)
class Design:
    """A set-up for one number of players, or the reason why there is none."""

    setup: Setup | None = None
    unplayable: str = ""

    def then(self, change: Callable[[Setup], Setup]) -> "Design":
        try:
            return Design(change(self.setup)) if self.setup else self
        except InputError as error:
            return Design(unplayable=str(error))

    def changed(self, changes: Changes) -> "Design":
        return self.then(lambda setup: setup.changed(changes))


Designs = Mapping[int, Sequence[tuple[str, Design]]]  # by player count, each with its name


def first_setup(designs: Iterable["Design | Column"]) -> Setup:
    """The first that can be played. If none can, the last one's reason is the error."""
    for design in designs:
        if design.setup:
            return design.setup
    raise InputError(design.unplayable)


def setups_in(designs: Designs) -> list[Setup]:
    return [design.setup for named in designs.values() for _, design in named if design.setup]


class Scorecard:
    """For each player count, a column for each design. The first is the baseline, if `paired`."""

    def __init__(
        self,
        designs: Designs,
        measures: Iterable[Measure],
        counts: Counts | None = None,
        paired: bool = True,
    ) -> None:
        """`counts` may hold games that were played before. All of them are used."""
        self.measures = {measure.key: measure for measure in measures}
        self.counts: Counts = {} if counts is None else counts
        self.by_count: dict[int, list[Column]] = {}
        for count, named in designs.items():
            columns = self.by_count[count] = []
            for name, design in named:
                baseline = columns[0] if columns and paired else None
                columns.append(Column(self, name, count, design, baseline))

    @property
    def columns(self) -> list["Column"]:
        return [column for columns in self.by_count.values() for column in columns]

    @property
    def by_design(self) -> list[tuple["Column", ...]]:
        """Each design's columns, one for each count."""
        return list(zip(*self.by_count.values(), strict=True))

    @cached_property
    def pairs(self) -> int:
        """How many columns are set beside a baseline."""
        return max(sum(bool(column.baseline) for column in self.columns), 1)

    @property
    def is_complete(self) -> bool:
        """Whether at each count every design has been counted in full, for equally many games."""
        for columns in self.by_count.values():
            games = max(column.games for column in columns)
            for need in [*_needs(columns), *filter(None, (c.placement_need for c in columns))]:
                if getattr(self.counts.get(need.key), "games", 0) != need.games_of(games):
                    return False
        return True

    def play(self, pool: Pool, count: int, games: int) -> None:
        """Play what is missing of so many games at one count, but for placement's."""
        columns = self.by_count[count]
        for start in range(0, len(columns), _BATCH):
            batch = columns[start : start + _BATCH]
            with pool.stage("", len(batch) / len(columns)):
                try:
                    count_missing(pool, _needs(batch), self.counts, games)
                except RefusedError:  # those tables are now left out of the needs
                    count_missing(pool, _needs(batch), self.counts, games)

    def play_placement(self, pool: Pool, count: int, games: int) -> None:
        """Its games are chosen as it goes, so a larger number of them starts afresh."""
        columns = self.by_count[count]
        for column in columns:
            need = column.placement_need
            so_far: Any = need and self.counts.get(need.key)
            if need and column.setup and (not so_far or so_far.games < need.games_of(games)):
                with pool.stage("playing the arrangements", 1 / len(columns)):
                    estimate = placement_gap(pool, column.setup, need.games_of(games))
                self.counts.update({need.key: PlacementRange(need.games_of(games), estimate)})


class Column:
    """One design at one player count. Its figures are in the catalogue's units.

    Where a figure takes `tests`, its interval holds for so many like it at once.
    """

    def __init__(
        self, card: Scorecard, name: str, count: int, design: Design, baseline: "Column | None"
    ) -> None:
        self.name, self.baseline = name, baseline
        self.players = len(design.setup.players) if design.setup else count
        self.card, self.design = card, design
        self._measures, self._counts = card.measures, card.counts
        self._own = self._filed(design.setup) if design.setup else None
        self._tables: dict[GameSource, list[FiledSetup] | str] = {}
        self._is_baseline: dict[GameSource, bool] = {}

    @property
    def unplayable(self) -> str:
        """The reason, if the settings do not fit this count or a player refuses them."""
        refusal = self._counts.get(self._own.key) if self._own else self.design.unplayable
        return refusal if isinstance(refusal, str) else ""

    @property
    def setup(self) -> Setup | None:
        return None if self.unplayable else self.design.setup

    @property
    def tally(self) -> Tally | None:
        """Of the design's own games, once some have been played."""
        tally = self._counts.get(key_of(self._own.key, OWN.share)) if self._own else None
        return tally if isinstance(tally, Tally) else None

    @property
    def games(self) -> int:
        return self.tally.games if self.tally else 0

    def tallies(self, source: GameSource) -> list[Tally]:
        """One for each of a source's tables, or none."""
        tables = self._tables_of(source)
        keys = [] if isinstance(tables, str) else [key_of(t.key, source.share) for t in tables]
        tallies: list[Any] = [self._counts.get(key) for key in keys]
        return tallies if all(tallies) else []

    def played_by(self, key: str) -> list[str]:
        """The line-up that a measure is taken from, where that is not the design's own."""
        tables = self._tables_of(self._measures[key].source)
        if isinstance(tables, str) or not self.setup or tables[0].setup.labels == self.setup.labels:
            return []
        return tables[0].setup.labels

    def seatings(self) -> list[tuple[Seating, Tally]]:
        """Each different seating with its games; the usual one alone, if no measure needs more."""
        if not self.setup or not self.tally:
            return []
        measure = self._measures.get("seating_gap")
        if measure and (tallies := self.tallies(measure.source)):
            return list(zip(seatings(self.setup), tallies, strict=True))
        return [(Seating(self.setup, [self.setup.layout.colours]), self.tally)]

    def values(self) -> dict[str, Estimate]:
        return {key: self.value(key) for key in self._measures}

    def value(self, key: str, tests: float = 1) -> Estimate:
        measure, tally = self._measures[key], self.tally
        if self.setup and (known := measure.known(self.setup)):
            return known if known.value is None or (tally and tally.finished) else Estimate()
        tables = self.unplayable or self._tables_of(measure.source)
        if isinstance(tables, str):
            return not_applicable(tables)
        return scaled(self._unscaled(measure, tests), measure.scale, -self._fair_share(measure))

    def change(self, key: str, tests: float = 1) -> Estimate:
        """This design's figure minus the baseline's."""
        measure, baseline = self._measures[key], self.baseline or self
        old, new = baseline.value(key, tests), self.value(key, tests)
        if old.value is None or new.value is None:
            return Estimate()
        if self._plays_as_baseline(measure.source):
            return exactly(0.0, "it is the baseline itself")
        if reason_of(old) and reason_of(new):
            return exactly(new.value - old.value, reason_of(new))
        moments, own, theirs = self._counted(measure)
        if not moments or not theirs:
            return difference(new, old)
        if measure.gap:
            change = moments.gap_difference(own, theirs, tests)
        elif measure.is_contrast:
            terms = {own[1][0]: 1, own[0][0]: -1, theirs[1][0]: -1, theirs[0][0]: 1}
            change = simultaneous(moments.estimate(terms), tests)
        else:
            change = _paired(moments, measure, own[0][0], theirs[0][0], tests)
        shift = baseline._fair_share(measure) - self._fair_share(measure)
        return scaled(change, measure.scale, shift)

    def narrowing(self, key: str) -> float | None:
        """How many times wider a change's interval would be without pairing."""
        moments, own, theirs = self._counted(self._measures[key])
        return moments.narrowing(own[0][0], theirs[0][0]) if moments and theirs else None

    @property
    def needs(self) -> list[Need]:
        """All that must be counted, but for placement."""
        measures = list(filter(self._takes_games, self._measures.values()))
        needs = list(filter(None, map(self._need, measures)))
        for source in sorted({OWN, *(m.source for m in measures)}, key=lambda s: (s.name, s.share)):
            if isinstance(tables := self._tables_of(source), list):
                needs += [Need([table], source.share) for table in tables]
        return needs

    @property
    def placement_need(self) -> Need | None:
        measure, tables = self._measures.get("placement_gap"), self._tables_of(OWN)
        if measure is None or isinstance(tables, str):
            return None
        return Need(tables, measure.source.share, measure)

    def _plays_as_baseline(self, source: GameSource) -> bool:
        """Whether a source has the very games that it has for the baseline."""
        own, theirs = self._tables_of(source), (self.baseline or self)._tables_of(source)
        if isinstance(own, str) or isinstance(theirs, str):
            return own == theirs
        if source not in self._is_baseline:
            pairs = map(Setup.plays_like, (t.setup for t in own), (t.setup for t in theirs))
            self._is_baseline[source] = len(own) == len(theirs) and all(pairs)
        return self._is_baseline[source]

    def _takes_games(self, measure: Measure) -> bool:
        """Other measures are exact here, or make no sense. Placement chooses its own games."""
        setup = self.design.setup
        return bool(setup and measure.key != "placement_gap" and not measure.known(setup))

    def _need(self, measure: Measure) -> Need | None:
        """The columns that a measure's estimate or its pairing takes, if tallies will not do."""
        if not self._takes_games(measure) or not (measure.count or measure.gap):
            return None
        if isinstance(tables := self._tables_of(measure.source), str):
            return None
        rival = self._rival_tables(measure)
        if not rival and (measure.gap or measure.estimate):
            return None
        return Need(tables, measure.source.share, measure, rival)

    def _rival_tables(self, measure: Measure) -> list[FiledSetup]:
        """The baseline's, if this design is paired with them."""
        baseline = self.baseline
        if (
            not baseline
            or not baseline._takes_games(measure)
            or self._plays_as_baseline(measure.source)
        ):
            return []
        tables = baseline._tables_of(measure.source)
        return [] if isinstance(tables, str) else tables

    def _tables_of(self, source: GameSource) -> list[FiledSetup] | str:
        """A source's tables for this design, or why they cannot be played."""
        if not (own := self._own):
            return self.design.unplayable
        if source not in self._tables:
            try:
                self._tables[source] = [
                    own if setup is own.setup else self._filed(setup)
                    for setup in source.tables(own.setup)
                ]
            except InputError as error:
                self._tables[source] = str(error)
        tables = self._tables[source]
        for table in [] if isinstance(tables, str) else tables:
            if isinstance(refusal := self._counts.get(table.key), str):
                return refusal
        return tables

    def _filed(self, setup: Setup) -> FiledSetup:
        # Two own players can differ in ways that their versions miss, so they share no counts.
        has_own = any(player.is_own for player in setup.players)
        return FiledSetup(setup.fingerprint(self.name if has_own else ""), setup)

    def _counted(self, measure: Measure) -> tuple[Moments | None, Groups, Groups]:
        """A measure's columns, with their names for this design and for any baseline beside it."""
        need = self._need(measure)
        moments = self._counts.get(need.key) if need else None
        if not need or not isinstance(moments, Moments):
            return None, [], []
        own = ratios_of(measure, [table.setup for table in need.tables])
        theirs = ratios_of(measure, [table.setup for table in need.baseline], BASELINE_PREFIX)
        return moments, own, theirs

    def _unscaled(self, measure: Measure, tests: float) -> Estimate:
        alpha = ALPHA / tests
        if measure.key == "placement_gap":
            need = self.placement_need
            measured = self._counts.get(need.key) if need else None
            if not isinstance(measured, PlacementRange):
                return Estimate()
            return simultaneous(measured.estimate, tests)
        if measure.gap or measure.estimate:
            if not (tallies := self.tallies(measure.source)):
                return Estimate()
            if measure.estimate:
                return measure.estimate(tallies[0], alpha)
            return largest(gap(tally.wins(measure.gap), alpha / len(tallies)) for tally in tallies)
        moments, own, _ = self._counted(measure)
        if not moments:
            return Estimate()
        if measure.is_contrast:
            return _paired(moments, measure, own[1][0], own[0][0], tests)
        return ratio_of(measure, moments, own[0][0], tests)

    def _fair_share(self, measure: Measure) -> float:
        """What is taken off a measure that counts from a fair share."""
        return 100 / self.players if measure.above_fair else 0


def _needs(columns: Iterable[Column]) -> list[Need]:
    return [need for column in columns for need in column.needs]


def win_rates(columns: Iterable[Column]) -> Iterator[Estimate]:
    """All that a precision is about."""
    for column in columns:
        if column.tally:
            yield from column.tally.all_rates()


def ratio_of(measure: Measure, moments: Moments, ratio: Ratio, tests: float = 1) -> Estimate:
    """A measure's ratio, as a fraction if it is a rate."""
    if measure.is_rate:
        return moments.rate(ratio, ALPHA / tests)
    return simultaneous(moments.estimate({ratio: 1}), tests)


def _paired(moments: Moments, measure: Measure, a: Ratio, b: Ratio, tests: float) -> Estimate:
    spread = None if measure.is_rate else max(moments.spread(a), moments.spread(b))
    return moments.paired_difference(a, b, ALPHA / tests, spread)
