"""Which cure to advise for unfair seats, and what the advice mends, leaves and costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from totem_sim.findings.designs import Change, Changes
from totem_sim.findings.evidence import Finding, TooFewGames, finishes
from totem_sim.findings.seats import SEAT_KINDS, SeatSummary
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import ALPHA, Estimate, half_width, largest, scaled, sign
from totem_sim.stats.rates import difference, gap
from totem_sim.study.scorecard import Column

_NEAR_ENOUGH = 1.5  # margins: a gap that no rule with a cost is worth closing


@dataclass(frozen=True)
class Option:
    """Some settings for one player count, and the worst seat's gap under them, in points."""

    settings: Mapping[str, object]
    gap: Estimate


@dataclass(frozen=True)
class Cure(Finding):
    """What to do with one number of players. The gaps are the worst seat's, on fresh games."""

    players: int
    settings: Mapping[str, object]
    by_chair: bool
    before: Estimate
    after: Estimate


@dataclass(frozen=True)
class NothingAdvised(Finding):
    is_needed: bool


@dataclass(frozen=True)
class Consequences(Finding):
    """Of following all the advice."""

    changes: Changes
    seats_left: tuple[SeatSummary, ...]  # those that are not then shown to be fair
    placement_left: tuple[tuple[int, Estimate], ...]  # by count, where the range still matters
    games: int

    @property
    def mended(self) -> list[Change]:
        aims = (c for c in self.changes.changes if c.measure.key.endswith("_gap"))
        return [change for change in aims if change.merit > 0]

    @property
    def side_effects(self) -> list[Change]:
        """The costs first."""
        others = (change for change in self.changes.changes if change not in self.mended)
        return sorted(others, key=lambda change: change.merit)


def gap_as_played(column: Column) -> Estimate:
    """The worst seat's, by turn order or by colour in any seating, in points."""
    tallies = [tally for _, tally in column.seatings()]
    if not tallies or not all(map(finishes, tallies)):
        return Estimate()
    return _worst([tallies[0].wins("order"), *(tally.wins("colour") for tally in tallies)])


def best_use(column: Column, rules: Mapping[str, object], margin: float) -> Option:
    """These rules with the best choice of where to sit and who starts, if that does any good."""
    played = [(seating, tally) for seating, tally in column.seatings() if finishes(tally)]
    best = Option(rules, gap_as_played(column))
    seated, started = [], []
    for seating, tally in played:
        sit = {"colours": list(seating.colours)} if len(seating.colours) < 4 else {}
        seated.append(Option({**rules, **sit}, _worst([tally.wins(by) for by in SEAT_KINDS])))
        if seating.setup.first == "random":
            for colour, wins in zip(seating.colours, _wins_by_starter(tally), strict=True):
                started.append(Option({**rules, **sit, "first": colour}, _worst([wins])))
    for options in (seated, started):
        if options and not is_fair(best, margin):
            rival = min(options, key=_size)
            best = rival if _gains(rival, best, 0, len(options)) else best
    return best


def is_fair(option: Option, margin: float) -> bool:
    return _size(option) <= margin


def is_near_enough(option: Option, margin: float) -> bool:
    return _size(option) <= _NEAR_ENOUGH * margin


def is_promising(option: Option, best: Option, margin: float) -> bool:
    return _size(option) < _size(best) - margin


def cheapest(
    today: Option, free: Sequence[Option], costly: Sequence[Option], margin: float
) -> Option:
    """Each list runs from the cheapest cure. One that costs something must gain a whole margin."""
    best = today
    for option in free:
        is_better = _gains(option, today, 0, len(free)) and _size(option) < _size(best)
        best = option if is_better and not is_fair(best, margin) else best
    for option in costly:
        is_better = _gains(option, best, margin, len(costly))
        best = option if is_better and not is_near_enough(best, margin) else best
    return best


def keeps_seats_fair(addition: Option, cure: Option, margin: float) -> bool:
    """Less luck is not worth a seat that is less fair."""
    return is_near_enough(addition, margin) or _size(addition) <= _size(cure)


def backfires(before: Column, after: Column | None = None) -> bool:
    """Whether, on fresh games, advice fails to finish or makes the worst seat worse."""
    if after is None:
        return False
    old, new = gap_as_played(before), gap_as_played(after)
    is_for_seats = after.setup and after.setup.differences().keys() - {"placement"}
    is_worse = (
        (new.value or 0) > (old.value or 0) if is_for_seats else sign(difference(new, old)) > 0
    )
    return new.value is None or is_worse


def why_no_advice(gaps: Sequence[Estimate], games: int, margin: float) -> Finding:
    """Given the worst seat's gap at each count, where no cure was found."""
    arm = min(max(map(half_width, gaps)), 50)
    if arm > margin and not all(sign(gap, margin) < 0 for gap in gaps):
        return TooFewGames(int(games * (1.2 * arm / margin) ** 2))
    return NothingAdvised(any(sign(gap, margin) > 0 for gap in gaps))


def _size(option: Option) -> float:
    return 100 if option.gap.value is None else option.gap.value


def _gains(option: Option, over: Option, points: float, tests: int) -> bool:
    return sign(difference(over.gap, option.gap, tests=tests), points) > 0


def _wins_by_starter(tally: Tally) -> list[list[int]]:
    return [list(map(int, wins)) for wins in tally.seats.sum(axis=0)]


def _worst(groups: Sequence[Sequence[int]]) -> Estimate:
    return scaled(largest(gap(wins, ALPHA / len(groups)) for wins in groups), 100)
