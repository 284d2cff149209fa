"""What a scorecard says of its designs: what each changes, which is fairest, how far a sweep runs.

Between designs that are the same game, a run makes any claim at most 5% of the time. Changes from
the baseline take 4 of those points. Fairest and rank take intervals that do not overlap, which is
so cautious that they stay within the fifth; experiments/claims.py shows it.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from totem_sim.findings.evidence import (
    About,
    Caveat,
    Finding,
    Note,
    Unfinished,
    obstacle,
    unfinished_note,
    unmeasured,
)
from totem_sim.findings.seats import (
    SEAT_KINDS,
    SeatFinding,
    SeatsHidden,
    seat_findings,
    skill_hides_seats,
    summaries,
    who_wins,
    worst_seat,
)
from totem_sim.stats.estimate import Estimate, half_width, reason_of, sign
from totem_sim.stats.rates import difference
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import Column, Scorecard

_CAUTION = 5 / 4
_WORTH_NAMING = 1 / 2  # of a noticeable change


@dataclass(frozen=True)
class Change:
    """A clear difference from the baseline, at the count where it is largest."""

    measure: Measure
    players: int
    also: tuple[int, ...]  # the other counts at which it goes the same way, at least half as far
    less: tuple[int, ...]  # and those at which it goes less far, but is still worth naming
    played_by: tuple[str, ...]  # the line-up, where the measure has one of its own
    old: Estimate
    new: Estimate
    merit: int  # 1 if it is for the better, -1 if for the worse, and otherwise 0


@dataclass(frozen=True)
class Changes(Finding):
    changes: tuple[Change, ...]
    unsure: tuple[Measure, ...]  # no clear change, but these games could miss a noticeable one


@dataclass(frozen=True)
class SameGame(Finding):
    """A variant that changes nothing."""


@dataclass(frozen=True)
class DesignFinding(Finding):
    name: str
    is_baseline: bool
    parts: tuple[Finding, ...]


@dataclass(frozen=True)
class Fairest(Finding):
    name: str
    worst_seat: Estimate  # in points


@dataclass(frozen=True)
class SweptRange(Finding):
    """A measure's lowest and highest point, each with its name."""

    measure: Measure
    players: int
    low: tuple[str, Estimate]
    high: tuple[str, Estimate]
    differs: bool
    could_miss: bool  # a noticeable difference


@dataclass(frozen=True)
class NotApplicable(Finding):
    measure: Measure
    reason: str


@dataclass(frozen=True)
class Unmeasured(Finding):
    measure: Measure
    players: int
    doubt: Finding


@dataclass(frozen=True)
class Disagreement(Finding):
    """What a variant changes depends on who plays: each level's line-up, and its change."""

    name: str
    measure: Measure
    levels: tuple[tuple[tuple[str, ...], Estimate], ...]


def direction(card: Scorecard, column: Column, key: str, claims: int = 1) -> int:
    """1 or -1 if a figure is clearly above or below the baseline's, and otherwise 0.

    That allows for every comparison in the run, and for so many `claims` about each.
    """
    if not column.baseline:
        return 0
    if key != "unfinished" and (obstacle(column) or obstacle(column.baseline)):
        return 0
    return sign(column.change(key, _CAUTION * card.comparisons * claims))


def merit(card: Scorecard, column: Column, key: str) -> int | None:
    """1 for a clear change for the better, -1 for the worse, or else 0; None if it misleads."""
    measure, baseline = card.measures[key], column.baseline
    if not baseline or not baseline.setup or not column.setup:
        return None
    setups = (baseline.setup, column.setup)
    if measure.depends_on_count and baseline.players != column.players:
        return None
    if measure.above_fair and baseline.setup.labels[0] != column.setup.labels[0]:
        return None  # one player's help is no reward for skill
    if measure.gap in SEAT_KINDS and any(map(skill_hides_seats, setups)):
        return None
    if measure.gap in SEAT_KINDS and not all(setup.equal_players for setup in setups):
        return 0  # a table that one player always wins has fair seats
    if isinstance(obstacle(column), Unfinished):
        return min(direction(card, column, key) * measure.better, 0)
    return direction(card, column, key) * measure.better


def changes_of(card: Scorecard, columns: Sequence[Column], keys: Iterable[str]) -> Changes:
    """Each clear change that a designer might notice."""
    changes: list[Change] = []
    unsure = []
    for key in keys:
        comparable = [column for column in columns if merit(card, column, key) is not None]
        moves = list(filter(None, (_largest_move(card, comparable, key, way) for way in (1, -1))))
        # Where the usual seating is the worst, two measures tell of one change.
        named = [(change.measure.gap, change.old.value, change.new.value) for change in changes]
        changes += [
            m
            for m in moves
            if not m.measure.gap or (m.measure.gap, m.old.value, m.new.value) not in named
        ]
        if not moves and any(_could_miss(column, card.measures[key]) for column in comparable):
            unsure.append(card.measures[key])
    return Changes(tuple(changes), tuple(unsure))


def _largest_move(card: Scorecard, columns: Sequence[Column], key: str, way: int) -> Change | None:
    measure = card.measures[key]
    sizes = {
        column.players: size
        for column in columns
        if direction(card, column, key) == way
        and (size := abs(column.change(key).value or 0)) >= _WORTH_NAMING * measure.noticeable
    }
    most = max(columns, key=lambda column: sizes.get(column.players, 0), default=None)
    if not sizes or not most or not most.baseline:
        return None
    half = sizes.pop(most.players) / 2
    return Change(
        measure,
        most.players,
        also=tuple(sorted(count for count, size in sizes.items() if size >= half)),
        less=tuple(sorted(count for count, size in sizes.items() if size < half)),
        played_by=(*most.played_by(key),),
        old=most.baseline.value(key),
        new=most.value(key),
        merit=merit(card, most, key) or 0,
    )


def design_finding(
    card: Scorecard, columns: Sequence[Column], keys: Sequence[str], margin: float
) -> DesignFinding:
    """What keeps a design from being judged, who wins, its seats, and what it changes."""
    name, is_baseline = columns[0].name, not columns[0].baseline
    if not is_baseline and all(c.is_baseline_for(key) for c in columns for key in card.measures):
        return DesignFinding(name, False, (SameGame(),))
    parts = standing(columns, margin)
    if any(c.baseline and not obstacle(c) and not obstacle(c.baseline) for c in columns):
        parts.append(changes_of(card, columns, keys))
    return DesignFinding(name, is_baseline, tuple(parts))


def standing(columns: Sequence[Column], margin: float) -> list[Finding]:
    """One design by itself, with what a reader must know first in front."""
    obstacles = [(column.players, blocked) for column in columns if (blocked := obstacle(column))]
    stalling = [blocked for _, blocked in obstacles if isinstance(blocked, Unfinished)]
    judged = [(c.setup, c.tally) for c in columns if c.setup and c.tally and not obstacle(c)]
    tables = [finding for setup, tally in judged for finding in who_wins(setup, tally)]
    parts: list[Finding] = [*sorted(stalling, key=lambda f: f.share.value or 0)[-1:], *tables]
    for count, blocked in obstacles:
        if not isinstance(blocked, Unfinished):
            parts.append(About(blocked, count) if columns[1:] else blocked)
    if any(skill_hides_seats(setup) for setup, _ in judged):
        return [*parts, SeatsHidden()]
    # Where skill decides who wins, seats look fair whatever the rules, so only a fault is told.
    lopsided = {len(table.rates) for table in tables if table.verdict == "unfair"}
    seats: list[SeatFinding] = []
    for column in columns:
        for summary in summaries(seat_findings(column, margin)):
            if column.players not in lopsided or summary.verdict == "unfair":
                seats += summary.findings
    return [*parts, *summaries(seats)]


def fairest(card: Scorecard) -> Fairest | None:
    """The design whose worst seat is clearly the fairest, among those that can be judged."""
    counts = [
        n for n, columns in enumerate(card.by_count.values()) if any(c.setup for c in columns)
    ]
    designs = [[design[n] for n in counts] for design in card.by_design]
    rivals = [
        design
        for design in designs
        if all(c.setup and c.setup.equal_players and not obstacle(c) for c in design)
        and any(column.players > 1 for column in design)
    ]
    if len(rivals) < 2:
        return None
    gaps = [worst_seat(design, len(rivals)) for design in rivals]
    best, *others = sorted(range(len(rivals)), key=lambda index: gaps[index].value or 0)
    if all((gaps[best].high or 0) < (gaps[other].low or 0) for other in others):
        return Fairest(rivals[best][0].name, worst_seat(rivals[best]))
    return None


def swept_range(card: Scorecard, count: int, key: str) -> Finding:
    """How far a measure runs over the points that have one number of players."""
    measure, columns = card.measures[key], card.by_count[count]
    usable = [c for c in columns if c.setup and (not obstacle(c) or key == "unfinished")]
    known = [(column.name, column.value(key)) for column in usable]
    reasons = [reason_of(estimate) for _, estimate in known]
    known = sorted((p for p in known if p[1].value is not None), key=lambda p: p[1].value or 0)
    if not known and reasons and all(reasons):
        return NotApplicable(measure, reasons[0])
    if not known:
        blocked = next((o for c in columns if c.setup and (o := obstacle(c))), None)
        return blocked or Unmeasured(measure, count, unmeasured(max(c.games for c in columns)))
    low, high = known[0], known[-1]
    # The ends were picked from many points, so their difference must allow for every pair.
    pairs = 2 * len(card.measures) * sum(math.comb(len(c), 2) for c in card.by_count.values())
    differs = bool(sign(difference(low[1], high[1], tests=max(pairs, 1)))) or any(
        direction(card, column, key, claims=2) for column in usable
    )
    could_miss = max(half_width(low[1]), half_width(high[1])) > measure.noticeable
    return SweptRange(measure, count, low, high, differs, could_miss)


def disagreements(
    levels: Sequence[Scorecard], count: int, keys: Sequence[str]
) -> list[Disagreement]:
    """Where two levels of skill point different ways, by more than chance explains."""
    clashes = []
    variants = list(zip(*(card.by_count[count][1:] for card in levels), strict=True))
    for columns, key in itertools.product(variants, keys):
        ways = {direction(card, column, key) for card, column in zip(levels, columns, strict=True)}
        a, b = (column.change(key) for column in columns)
        if len(ways) > 1 and sign(difference(a, b, tests=len(variants) * len(keys))):
            by_level = tuple((tuple(c.setup.labels), c.change(key)) for c in columns if c.setup)
            clashes.append(Disagreement(columns[0].name, levels[0].measures[key], by_level))
    return clashes


def caveats(card: Scorecard, columns: Iterable[Column]) -> list[Finding]:
    """What makes some of a scorecard's figures unlike the others."""
    notes: list[Finding] = []
    for column in columns:
        if not (tally := column.tally):
            continue
        own = unfinished_note(tally.games, tally.games - tally.finished, Caveat.FINISHED_ONLY)
        if "unfinished" in card.measures and direction(card, column, "unfinished"):
            own.append(Note(Caveat.UNLIKE_FINISHING))
        if column.baseline and column.players != column.baseline.players:
            own.append(Note(Caveat.UNLIKE_COUNTS))
        notes += [About(note, column.players, column.name) for note in own]
    return notes


def _could_miss(column: Column, measure: Measure) -> bool:
    if not column.baseline or obstacle(column) or obstacle(column.baseline):
        return False
    values = (column.value(measure.key), column.baseline.value(measure.key))
    if any(value.value is None and reason_of(value) for value in values):
        return False
    return half_width(column.change(measure.key)) > measure.noticeable
