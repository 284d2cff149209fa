"""What a design clearly changes from its baseline, and which of that is a cost.

Between designs that are the same game, a run makes any claim at most 5% of the time. Changes from
the baseline take 4 of those points. Fairest and rank take intervals that do not overlap, which is
so cautious that they stay within the fifth; experiments/claims.py shows it.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from totem_sim.output.numbers import bare, with_players
from totem_sim.stats.estimate import Estimate, half_width, reason_of, sign
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import is_only_skill
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import Column
from totem_sim.study.seats import SEAT_KINDS

_CAUTION = 5 / 4
_WORTH_NAMING = 1 / 2  # of a noticeable change


@dataclass(frozen=True)
class Change:
    """A clear difference from the baseline, at the count where it is largest."""

    measure: Measure
    players: int
    counts: Sequence[int]  # all those at which it goes this way
    old: Estimate
    new: Estimate
    merit: int  # 1 if it is for the better, -1 if for the worse, and otherwise 0

    @property
    def size(self) -> float:
        """In changes that a designer would notice."""
        return abs((self.new.value or 0) - (self.old.value or 0)) / self.measure.noticeable

    def entry(self) -> dict[str, object]:
        """For the JSON."""
        figures = {"players": self.players, "old": self.old, "new": self.new}
        return {"measure": self.measure.key, **figures, "is_cost": self.merit < 0}

    @property
    def words(self) -> str:
        """As "the mean length falls from 39 to 29 turns with 2 players"."""
        old, new = map(self.measure.shown, (self.old, self.new))
        ends = f"from {bare(old, beside=[new])} to {bare(new, self.measure.suffix, [old])}"
        verb = "rises" if (new.value or 0) > (old.value or 0) else "falls"
        return f"the {self.measure.title} {verb} {ends} {with_players([self.players])}"


@dataclass(frozen=True)
class Consequences:
    """Of taking a design in place of its baseline."""

    changes: Sequence[Change]  # the worst first, and the best last
    unsure: Sequence[Measure]  # no clear change, but these games could miss a noticeable one

    @property
    def costs(self) -> list[Change]:
        return [change for change in self.changes if change.merit < 0]

    def __add__(self, other: "Consequences") -> "Consequences":
        return Consequences(
            _worst_first([*self.changes, *other.changes]), [*self.unsure, *other.unsure]
        )

    def beside(self, keys: Collection[str]) -> "Consequences":
        """Without these measures, such as those of the goals."""
        changes = [change for change in self.changes if change.measure.key not in keys]
        return Consequences(changes, [m for m in self.unsure if m.key not in keys])


def direction(column: Column, key: str, claims: int = 1) -> int:
    """1 or -1 if a figure is clearly above or below the baseline's, and otherwise 0.

    That allows for every comparison in the scorecard, and for so many `claims` about each.
    """
    if not column.baseline:
        return 0
    if key != "unfinished" and (obstacle(column) or obstacle(column.baseline)):
        return 0
    comparisons = column.card.pairs * len(column.card.measures)
    return sign(column.change(key, _CAUTION * comparisons * claims))


def merit(column: Column, key: str) -> int | None:
    """1 for a clear change for the better, -1 for the worse, or else 0; None if it misleads."""
    measure = column.card.measures[key]
    if not _is_comparable(column, measure):
        return None
    setups = (each.setup for each in (column, column.baseline) if each and each.setup)
    if measure.gap in SEAT_KINDS and not all(setup.equal_players for setup in setups):
        return 0  # a table that one player always wins has fair seats
    worth = direction(column, key) * measure.better
    return min(worth, 0) if obstacle(column) else worth


def consequences(columns: Sequence[Column], keys: Iterable[str]) -> Consequences:
    """Each clear change that a designer might notice. For advice, `keys` are `cost_measures`."""
    changes: dict[object, Change] = {}
    unsure = []
    for key in keys:
        measure = columns[0].card.measures[key]
        ways = {c: direction(c, key) for c in columns if _is_comparable(c, measure)}
        moved = ([column for column in ways if ways[column] == way] for way in (1, -1))
        moves = list(filter(None, (_largest_move(group, measure) for group in moved)))
        for move in moves:
            # Where the usual seating is the worst, two measures tell of one change.
            changes.setdefault((measure.gap or key, move.old.value, move.new.value), move)
        if not moves and any(_could_miss(column, measure) for column in ways):
            unsure.append(measure)
    return Consequences(_worst_first(changes.values()), unsure)


def _is_comparable(column: Column, measure: Measure) -> bool:
    baseline = column.baseline
    if not baseline or not baseline.setup or not column.setup:
        return False
    if measure.depends_on_count and baseline.players != column.players:
        return False
    if measure.above_fair and baseline.setup.labels[0] != column.setup.labels[0]:
        return False  # one player's help is no reward for skill
    return not is_only_skill(column, measure) and not is_only_skill(baseline, measure)


def _worst_first(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (change.merit, -change.size))


def _largest_move(columns: Sequence[Column], measure: Measure) -> Change | None:
    key = measure.key
    sizes = {c: abs(c.change(key).value or 0) for c in columns}
    moved = [column for column, size in sizes.items() if size >= _WORTH_NAMING * measure.noticeable]
    most = max(moved, key=sizes.__getitem__, default=None)
    if not most or not most.baseline:
        return None
    counts = sorted(column.players for column in moved)
    old, new = most.baseline.value(key), most.value(key)
    return Change(measure, most.players, counts, old, new, merit(most, key) or 0)


def _could_miss(column: Column, measure: Measure) -> bool:
    if not column.baseline or obstacle(column) or obstacle(column.baseline):
        return False
    values = (column.value(measure.key), column.baseline.value(measure.key))
    if any(value.value is None and reason_of(value) for value in values):
        return False
    return half_width(column.change(measure.key)) > measure.noticeable
