"""Is a seat favoured, and is a table of unequal players even?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from totem_sim.findings.evidence import Finding, finishes
from totem_sim.runner.seatings import Seating
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, largest, scaled, sign
from totem_sim.stats.rates import difference, gap
from totem_sim.study.scorecard import Column

Verdict = Literal["fair", "unfair", "undecided"]
SEAT_KINDS = ("order", "colour")
EVEN_TABLE = 5  # points from a fair share, within which unequal players have an even game


@dataclass(frozen=True)
class SeatRate:
    seat: int | str  # a place in the turn order from 1, a colour, or a player
    rate: Estimate  # a fraction


@dataclass(frozen=True)
class SeatFinding(Finding):
    """Turn order or colour, in one seating."""

    by: str
    verdict: Verdict
    margin: float
    rates: tuple[SeatRate, ...]
    gap: Estimate  # a fraction
    colours: tuple[str, ...]
    by_chair: bool  # the same holds wherever round the table these chairs are
    is_usual: bool

    @property
    def players(self) -> int:
        return len(self.rates)

    @property
    def best(self) -> SeatRate:
        return max(self.rates, key=lambda seat: seat.rate.value or 0)

    @property
    def worst(self) -> SeatRate:
        return min(self.rates, key=lambda seat: seat.rate.value or 0)

    @property
    def differs(self) -> bool:
        """Whether the seats clearly differ at all, though perhaps by less than the margin."""
        return sign(self.gap) > 0


@dataclass(frozen=True)
class SeatSummary(Finding):
    """Turn order or colour, over some player counts and seatings."""

    by: str
    findings: tuple[SeatFinding, ...]
    lead: int = 0  # the count to speak of first

    @property
    def verdict(self) -> Verdict:
        return _overall({finding.verdict for finding in self.findings})

    def counts_that_are(self, verdict: Verdict) -> list[int]:
        by_count: dict[int, set[Verdict]] = {}
        for finding in self.findings:
            by_count.setdefault(finding.players, set()).add(finding.verdict)
        return [count for count in sorted(by_count) if _overall(by_count[count]) == verdict]

    @property
    def telling(self) -> SeatFinding:
        """The case that shows the verdict best: at the leading count, or else the widest gap."""
        alike = [finding for finding in self.findings if finding.verdict == self.verdict]
        return max(alike, key=lambda f: (f.players == self.lead, f.gap.value or 0))

    @property
    def is_small(self) -> bool:
        """Whether every gap is clearly under twice the margin."""
        return all(100 * (f.gap.high or 1) <= 2 * f.margin for f in self.findings)


@dataclass(frozen=True)
class SeatsHidden(Finding):
    """Unequal players keep their places, so a gap between seats is only one of skill."""


@dataclass(frozen=True)
class WhoWins(Finding):
    """Unequal players, in the order of the line-up. The table is even if it is `fair`."""

    verdict: Verdict
    rates: tuple[SeatRate, ...]

    @property
    def leader(self) -> SeatRate:
        return max(self.rates, key=lambda player: player.rate.value or 0)


@dataclass(frozen=True)
class BestStarter(Finding):
    """The colour whose start makes the colours clearly fairer than another's does, if any."""

    colour: str | None
    gap: Estimate  # on the half of the games that did not choose the colour
    gap_in_all: Estimate
    setup: Setup


def skill_hides_seats(setup: Setup) -> bool:
    return not setup.equal_players and (setup.seats == "fixed" or setup.first.startswith("player"))


def verdicts(
    tally: Tally, kinds: Sequence[str], margin: float, tests: int = 1
) -> dict[str, Verdict]:
    """Whether each kind's shares are all within `margin` points of equal.

    The chance that any verdict is wrong, in any of `tests` like these, is at most ALPHA.
    """
    judged: dict[str, Verdict] = dict.fromkeys(kinds, "undecided")
    alpha = ALPHA / (tests * len(kinds))
    for by in kinds if finishes(tally) else ():
        if ends := bounds(gap(tally.wins(by), alpha)):
            if 100 * ends[2] <= margin:
                judged[by] = "fair"
            elif 100 * ends[1] > margin:
                judged[by] = "unfair"
    return judged


def usual_verdicts(column: Column, margin: float) -> dict[str, Verdict]:
    """For the usual seating. Where skill would be read as a seat's, there is none to give."""
    if not column.setup or not column.tally or skill_hides_seats(column.setup):
        return dict.fromkeys(SEAT_KINDS, "undecided")
    return verdicts(column.tally, SEAT_KINDS, margin)


def seating_verdicts(
    column: Column, margin: float, looks: int = 1, kinds: Sequence[str] = SEAT_KINDS
) -> list[tuple[Seating, Tally, dict[str, Verdict]]]:
    """The usual seating has its own allowance for chance, and the others share one."""
    played = column.seatings()
    return [
        (seating, tally, verdicts(tally, kinds, margin, looks * (len(played) - 1 if index else 1)))
        for index, (seating, tally) in enumerate(played)
    ]


def seat_findings(
    column: Column, margin: float, looks: int = 1, kinds: Sequence[str] = SEAT_KINDS
) -> list[SeatFinding]:
    """Turn order, and then colour in each different seating. None, if they cannot be judged."""
    if not column.setup or column.players == 1 or skill_hides_seats(column.setup):
        return []
    findings: list[SeatFinding] = []
    for seating, tally, judged in seating_verdicts(column, margin, looks, kinds):
        is_usual = not findings
        if is_usual and not finishes(tally):
            return []
        for by in SEAT_KINDS if is_usual else ["colour"]:
            rates = seat_rates(seating.setup, tally, by)
            where = seating.colours, seating.goes_by_chair, is_usual
            findings.append(SeatFinding(by, judged[by], margin, rates, gap(tally.wins(by)), *where))
    return findings


def summaries(findings: Sequence[SeatFinding], lead: int = 0) -> list[SeatSummary]:
    by_kind = {by: tuple(finding for finding in findings if finding.by == by) for by in SEAT_KINDS}
    return [SeatSummary(by, of_kind, lead) for by, of_kind in by_kind.items() if of_kind]


def seat_rates(setup: Setup, tally: Tally, by: str) -> tuple[SeatRate, ...]:
    seats: Sequence[int | str] = range(1, len(setup.players) + 1)
    if by != "order":
        seats = setup.layout.colours if by == "colour" else setup.labels
    return tuple(map(SeatRate, seats, tally.rates(by)))


def who_wins(setup: Setup, tally: Tally) -> list[WhoWins]:
    """One finding for unequal players, and none for equal ones."""
    if setup.equal_players or not finishes(tally):
        return []
    verdict = verdicts(tally, ["player"], EVEN_TABLE)["player"]
    return [WhoWins(verdict, seat_rates(setup, tally, "player"))]


def best_starter(setup: Setup, tally: Tally) -> BestStarter:
    """It is chosen on the even games and measured on the odd ones."""
    choosing, measuring = tally.seats.tolist()
    started = [seat for seat, wins in enumerate(choosing) if sum(wins)]
    if len(started) > 1 and finishes(tally):
        best, *_, worst = sorted(started, key=lambda seat: gap(choosing[seat]).value or 0)
        if sign(difference(gap(measuring[worst]), gap(measuring[best]))) > 0:
            in_all = gap(tally.seats.sum(axis=0)[best].tolist())
            return BestStarter(setup.layout.colours[best], gap(measuring[best]), in_all, setup)
    return BestStarter(None, Estimate(), Estimate(), setup)


def worst_seat(columns: Sequence[Column], tests: float = 1) -> Estimate:
    """In points: the largest gap by order or colour, in the usual seating, over some counts."""
    tallies = [column.tally for column in columns if column.tally and column.players > 1]
    alpha = ALPHA / (tests * len(SEAT_KINDS) * len(tallies))
    return scaled(largest(gap(t.wins(by), alpha) for t in tallies for by in SEAT_KINDS), 100)


def _overall(verdicts: Collection[Verdict]) -> Verdict:
    return "unfair" if "unfair" in verdicts else "undecided" if "undecided" in verdicts else "fair"
