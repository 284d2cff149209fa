"""Is a seat favoured, and is a table of unequal players even?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from totem_sim.game.board import COLOURS
from totem_sim.output.numbers import ORDINALS, listed, spoken
from totem_sim.runner.seatings import Seating
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, largest, scaled
from totem_sim.stats.rates import gap
from totem_sim.study.defaults import EVEN_WITHIN
from totem_sim.study.evidence import finishes
from totem_sim.study.scorecard import Column

Verdict = Literal["fair", "unfair", "undecided"]
SEAT_KINDS = ("order", "colour")
VERDICT_WORDS = {"fair": "fair", "unfair": "unfair", "undecided": "too close to call"}


@dataclass(frozen=True)
class SeatVerdict:
    """Turn order or colour, in one seating."""

    by: str
    verdict: Verdict
    seating: Seating
    tally: Tally

    @property
    def rates(self) -> dict[str, Estimate]:
        """By place in the order ("first"), or by colour."""
        names = names_of(self.seating.setup, self.by)
        return dict(zip(names, self.tally.rates(self.by), strict=True))

    @property
    def gap(self) -> Estimate:
        """The largest distance from a fair share, as a fraction."""
        return gap(self.tally.wins(self.by))

    @property
    def best(self) -> tuple[str, Estimate]:
        return max(self.rates.items(), key=lambda seat: seat[1].value or 0)

    @property
    def worst(self) -> tuple[str, Estimate]:
        return min(self.rates.items(), key=lambda seat: seat[1].value or 0)

    @property
    def where(self) -> str:
        """Where the players sit, to follow "2 players"; nothing if there is only one way."""
        colours = self.seating.colours
        if self.by == "order" or len(colours) == len(COLOURS):
            return ""
        if not self.seating.goes_by_chair:
            return f"as {listed(colours)}"
        if len(colours) == 3:
            return ""
        return "side by side" if self._chairs else "sitting opposite"

    @property
    def table(self) -> str:
        """As in "2 players side by side"."""
        return f"{len(self.rates)} players {self.where}".strip()

    def name_of(self, seat: str) -> str:
        """As in "the first", "whoever faces the empty chair" or "red"."""
        return f"the {seat}" if self.by == "order" else self._chairs.get(seat, seat)

    def __str__(self) -> str:
        subject = "Turn order" if self.by == "order" else "Where you sit"
        if self.verdict == "fair":
            return f"{subject} makes no real difference."
        if self.verdict == "undecided":
            return f"{subject} is too close to call."
        (best, most), (worst, least) = self.best, self.worst
        leader = f"{self.table}, {self.name_of(best)} wins {spoken(most)}"
        if len(self.rates) == 2:
            return f"{subject} matters: with {leader} of games."
        return f"{subject} matters: with {leader}, and {self.name_of(worst)} {spoken(least)}."

    @property
    def _chairs(self) -> dict[str, str]:
        """Each colour by where it sits among the empty chairs; none, where that would not tell."""
        colours = self.seating.colours
        first = [c for c in colours if COLOURS[COLOURS.index(c) - 1] not in colours]
        if len(first) != 1 or not self.seating.goes_by_chair:
            return {}
        in_turn = (COLOURS * 2)[COLOURS.index(first[0]) :][: len(colours)]
        if len(colours) == 2:
            places = ["follows the empty chairs", "plays before the empty chairs"]
        else:
            places = [f"{does} the empty chair" for does in ("follows", "faces", "plays before")]
        return {colour: f"whoever {place}" for colour, place in zip(in_turn, places, strict=False)}


def telling(seats: Iterable[SeatVerdict], by: str) -> SeatVerdict:
    """The case that speaks for turn order, or for colour: the least fair."""
    alike = [seat for seat in seats if seat.by == by]
    verdict = overall(seat.verdict for seat in alike)
    return max((s for s in alike if s.verdict == verdict), key=lambda seat: seat.gap.value or 0)


def names_of(setup: Setup, by: str) -> Sequence[str]:
    """Those among whom wins are shared, by "order", "colour" or "player"."""
    if by == "order":
        return ORDINALS[: len(setup.players)]
    return setup.layout.colours if by == "colour" else setup.labels


def skill_hides_seats(setup: Setup) -> bool:
    """Unequal players keep their places, so a gap between seats is only one of skill."""
    return not setup.equal_players and (setup.seats == "fixed" or setup.first.startswith("player"))


def verdicts(
    tally: Tally, kinds: Sequence[str], margin: float, tests: int = 1
) -> dict[str, Verdict]:
    """Whether each kind's shares are all within `margin` points of equal.

    The chance that any verdict is wrong, in any of `tests` like these, is at most ALPHA.
    """
    judged: dict[str, Verdict] = dict.fromkeys(kinds, "undecided")
    if not finishes(tally):
        return judged
    for by in kinds:
        ends = bounds(gap(tally.wins(by), ALPHA / (tests * len(kinds))))
        if ends and 100 * ends[2] <= margin:
            judged[by] = "fair"
        elif ends and 100 * ends[1] > margin:
            judged[by] = "unfair"
    return judged


def evenness(tally: Tally) -> Verdict:
    """Of a table of unequal players."""
    return verdicts(tally, ["player"], EVEN_WITHIN)["player"]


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


def seat_verdicts(
    column: Column, margin: float, looks: int = 1, kinds: Sequence[str] = SEAT_KINDS
) -> list[SeatVerdict]:
    """Turn order, and then colour in each different seating. None, if they cannot be judged."""
    setup, tally = column.setup, column.tally
    if not setup or not tally or column.players == 1:
        return []
    if skill_hides_seats(setup) or not finishes(tally):
        return []
    judged = seating_verdicts(column, margin, looks, kinds)
    usual, _, verdict = judged[0]
    return [
        SeatVerdict("order", verdict["order"], usual, tally),
        *(SeatVerdict("colour", of["colour"], seating, games) for seating, games, of in judged),
    ]


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """Fair only if all are, and unfair if any is."""
    found = set(verdicts)
    if "unfair" in found:
        return "unfair"
    return "fair" if found == {"fair"} else "undecided"


def worst_seat(columns: Sequence[Column], tests: float = 1) -> Estimate:
    """In points: the largest gap by order or colour, in the usual seating, over some counts."""
    tallies = [column.tally for column in columns if column.tally and column.players > 1]
    alpha = ALPHA / (tests * len(SEAT_KINDS) * len(tallies))
    return scaled(largest(gap(t.wins(by), alpha) for t in tallies for by in SEAT_KINDS), 100)
