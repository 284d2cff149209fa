"""Bar charts and pictures of boards, each described once. A page or a figure then draws them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from itertools import groupby, pairwise
from typing import Any

from totem_sim.analysis.advise import Advice
from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.even.table import EvenTable
from totem_sim.analysis.flow import Flow
from totem_sim.analysis.habits import Habits
from totem_sim.analysis.handicap import Handicapping
from totem_sim.analysis.luck import Luck
from totem_sim.analysis.placement import Entry, Placement
from totem_sim.analysis.seats import Seats
from totem_sim.analysis.tournament import Tournament
from totem_sim.analysis.young import Young
from totem_sim.findings.family import Pair, helps_of
from totem_sim.findings.seats import SeatFinding, SeatRate, seat_rates
from totem_sim.game.board import COLOURS
from totem_sim.game.squares import square_name
from totem_sim.output.names import card_title, one_among
from totem_sim.output.numbers import ORDINALS, bare, capital, percent, rounded
from totem_sim.output.rules_words import help_words
from totem_sim.stats.estimate import Estimate, bounds, scaled
from totem_sim.wording.family import slip_words
from totem_sim.wording.play import REDRAWS
from totem_sim.wording.seats import SEAT_NOUNS, table_words
from totem_sim.wording.strategy import HABITS

MUTED = "muted"
_MOST_ARRANGEMENTS = _MOST_BARS = 20


@dataclass(frozen=True)
class Bar:
    label: str
    estimate: Estimate
    paint: str = ""  # a colour of the game, or MUTED
    text: str = ""  # in place of its value


@dataclass(frozen=True)
class Chart:
    title: str
    bars: Sequence[Bar]
    suffix: str = "%"
    line: tuple[float, str] | None = None  # a value to mark, and what it is
    origin: float = 0  # where the bars start
    span: tuple[float, ...] = ()  # values that the axis must reach too

    @property
    def limits(self) -> tuple[float, float]:
        ends = [end for bar in self.bars for end in bounds(bar.estimate) or ()]
        ends += [self.origin, *self.span, self.line[0] if self.line else self.origin]
        return min(ends), max(ends) if max(ends) > min(ends) else min(ends) + 1

    def text_of(self, bar: Bar) -> str:
        return bar.text or bare(bar.estimate, self.suffix, (other.estimate for other in self.bars))

    def place(self, value: float) -> str:
        """A value's distance from the left, in % of the axis."""
        low, high = self.limits
        return f"{100 * (value - low) / (high - low):.1f}"

    def placed(self) -> Iterator[tuple[Bar, list[str]]]:
        """Each bar, with the places of its two ends and of its interval's."""
        for bar in self.bars:
            known = bounds(bar.estimate)
            ends = [*sorted((self.origin, known[0])), *known[1:]] if known else []
            yield bar, list(map(self.place, ends))

    def only(self, bars: Iterable[Bar]) -> "Chart":
        return replace(self, bars=list(bars))


@dataclass(frozen=True)
class Picture:
    title: str
    key: str  # what its signs mean
    scene: dict[str, Any]  # as `drawBoard` in web/board.js takes it


Exhibit = Chart | Picture


@singledispatch
def exhibits(result: Result) -> list[Exhibit]:
    return []


def wins_chart(title: str, rates: Sequence[SeatRate], reach: float = 0) -> Chart:
    """With a `reach` in points, bars start at a fair share, and the axis goes so far each way."""
    fair = 100 / len(rates)
    bars = []
    for seat in rates:
        name = ORDINALS[seat.seat - 1] if isinstance(seat.seat, int) else seat.seat
        bars.append(Bar(name, scaled(seat.rate, 100), name if name in COLOURS else ""))
    chart = Chart(title, bars, line=(fair, "a fair share"))
    return replace(chart, origin=fair, span=(fair - reach, fair + reach)) if reach else chart


def seat_charts(findings: Sequence[SeatFinding]) -> list[Chart]:
    """All on one scale."""
    reach = 100 * max([0.02, *(finding.gap.high or 0 for finding in findings)])
    return [
        wins_chart(f"Wins by {SEAT_NOUNS[f.by]}, {table_words(f)}", f.rates, reach)
        for f in findings
    ]


@exhibits.register
def _seats(result: Seats) -> list[Exhibit]:
    players = wins_chart("Wins by player", seat_rates(result.setup, result.tally, "player"))
    return [*[players] * (not result.setup.equal_players), *seat_charts(result.seat_findings)]


def arrangement(result: Placement, title: str, entry: Entry) -> Picture:
    layout, colour = result.setup.layout, result.colour
    seat, (heads, feet) = layout.seats[layout.colours.index(colour)], entry.placed
    loose = {square_name(square): [colour, "head"] for square in (seat.first_head, *heads)}
    loose |= {square_name(square): [colour, "foot"] for square in feet}
    totems = [{"colour": colour, "square": square_name(seat.start), "height": 1}]
    scene = {"grid": layout.board.grid, "marks": False, "loose": loose, "totems": totems}
    return Picture(
        f"{title}: {percent(entry.rate)}", "Circles are heads, and triangles feet.", scene
    )


def position_scene(result: Advice) -> dict[str, Any]:
    setup, totems = result.setup, []
    loose: dict[str, list[str]] = {}
    for colour, seat in zip(setup.layout.colours, result.position.seats, strict=True):
        for kind, squares in (("head", seat.heads), ("foot", seat.feet)):
            loose |= {square_name(square): [colour, kind] for square in squares}
        if seat.totem is not None:
            height = setup.handicaps[seat.player].pieces - len(seat.heads + seat.feet)
            totems.append({"colour": colour, "square": square_name(seat.totem), "height": height})
    return {"grid": setup.board.grid, "marks": False, "loose": loose, "totems": totems}


def ranked_ends(result: Placement) -> list[tuple[str, Entry]]:
    """The best and the worst arrangements, each under its rank."""
    ranked = [
        (f"No. {rank}" + (f", par {entry.par:.1f}" if entry.par else ""), entry)
        for rank, entry in enumerate(result.ranked, 1)
    ]
    half = _MOST_ARRANGEMENTS // 2
    return ranked if len(ranked) <= _MOST_ARRANGEMENTS else ranked[:half] + ranked[-half:]


@exhibits.register
def _placement(result: Placement) -> list[Exhibit]:
    pictures = [arrangement(result, title, entry) for title, entry in result.ends().items()]
    if result.standing.arrangements.why_equal:
        return [*pictures]
    bars = [
        Bar(name, scaled(entry.rate, 100), result.colour) for name, entry in ranked_ends(result)
    ]
    count = len(result.ranked)
    which = "each arrangement" if len(bars) == count else f"the ends of {count} arrangements"
    fair = 100 / len(result.setup.players), "a fair share"
    return [*pictures, Chart(f"{capital(result.colour)}'s wins with {which}", bars, line=fair)]


@exhibits.register
def _luck(result: Luck) -> list[Exhibit]:
    bars = [Bar(capital(REDRAWS[n]), scaled(e, 100)) for n, e in result.winner_changes.items()]
    title = f"Games of 100 in which the winner changes, between {result.played_by()}"
    return [Chart(title, bars, "", (100 - 100 / len(result.setup.players), "pure chance"))]


@exhibits.register
def _flow(result: Flow) -> list[Exhibit]:
    visits = {square_name(square): e.value or 0 for square, e in result.squares().items()}
    most = max(visits.values()) or 1
    heat = {square: round(count / most, 2) for square, count in visits.items()}
    scene = {"grid": result.setup.board.grid, "marks": False, "heat": heat}
    key = f"The stronger the colour, the more moves end there: up to {most:.2g} a game."
    cards = result.cards()
    worth = [Bar(card_title(card["card"]), scaled(card["opening_worth"], 100)) for card in cards]
    held = [Bar(card_title(card["card"]), card["turns_held"]) for card in cards]
    return [
        Picture("Where moves end", key, scene),
        Chart("A card's worth when dealt, in wins of 100", worth, ""),
        Chart("Own turns in the hand, for each play", held, ""),
    ]


@exhibits.register
def _habits(result: Habits) -> list[Exhibit]:
    habits = [
        Bar(f"{capital(words.name)}, against {words.instead}", h.worth, "" if h.is_clear else MUTED)
        for h in result.in_order
        for words in [HABITS[h.habit]]
    ]
    cards = [Bar(card_title(card.card), card.worth) for card in result.cards]
    return [
        Chart("What each habit is worth, in wins of 100", habits, ""),
        Chart("What each card is worth beside an average one, in wins of 100", cards, ""),
    ]


@exhibits.register
def _handicapping(result: Handicapping) -> list[Exhibit]:
    bars = [
        Bar(capital(option.name), scaled(option.rate, 100), "" if option == result.best else MUTED)
        for option in result.shortlist()
    ]
    title = f"How often {one_among(result.setup.labels)} wins, by the help that it gets"
    return [Chart(title, bars, line=(result.target, f"the target, {result.target:.3g}%"))]


def young_chart(pairs: Sequence[Pair]) -> Chart:
    """One child against each adult."""
    bars = []
    for pair in pairs:
        rate = scaled(pair.young, 100)
        text = f"{rounded(rate, 0)}%, {pair.verdict}"
        paint = "" if pair.verdict == "enough" else MUTED
        bars.append(Bar(f"Adult slips {pair.adult.options['mistakes']:.0%}", rate, paint, text))
    title = f"Wins with the young rule, for a child who {slip_words(pairs[0].child)}"
    return Chart(title, bars, line=(50, "even"), span=(100,))


@exhibits.register
def _young(result: Young) -> list[Exhibit]:
    pairs = grid.pairs if (grid := result.grid_finding) else ()
    return [young_chart(list(row)) for _, row in groupby(pairs, lambda pair: pair.child)]


@exhibits.register
def _even(result: EvenTable) -> list[Exhibit]:
    bars = []
    for place, name in enumerate(result.names):
        helps = helps_of(result.settings, place).items()
        after = f"with {help_words(helps)}" if helps else "once the others are helped"
        bars.append(Bar(f"{name}, before", scaled(result.unhelped[place], 100), MUTED))
        bars.append(Bar(f"{name}, {after}", scaled(result.best.rates[place], 100)))
    fair = 100 / len(result.names), "a fair share"
    return [Chart("Wins", bars if result.settings else bars[::2], line=fair)]


@exhibits.register
def _calibration(result: Calibration) -> list[Exhibit]:
    fitted = [person for person in result.known if person.mistakes.value is not None]
    fitted = sorted(fitted, key=lambda person: -person.games)[:_MOST_BARS]
    slips = [Bar(person.name, scaled(person.mistakes, 100)) for person in fitted]
    slips.sort(key=lambda bar: bar.estimate.value or 0)
    chances = [
        Bar(
            f"{r.stronger} against {r.weaker}" + " (not yet sure)" * (not r.is_clear),
            scaled(r.chance, 100),
            MUTED * (not r.is_clear),
        )
        for r in result.rivals
    ]
    charts = [
        Chart("Turns on which each slips, and moves at random", slips),
        Chart("Wins, one against one and with no help", chances, line=(50, "even"), span=(100,)),
    ]
    return [chart for chart in charts if chart.bars]


@exhibits.register
def _tournament(result: Tournament) -> list[Exhibit]:
    labels, order = result.setup.labels, [place for place, _, _ in result.ladder]
    steps = [
        Bar(f"{labels[a]} against {labels[b]}", scaled(result.rate(a, b), 100))
        for a, b in pairwise(order)
    ]
    bound = {"lower": " (at least)", "upper": " (at most)", None: ""}
    ratings = [Bar(labels[place] + bound[kind], rating) for place, rating, kind in result.ladder]
    return [
        Chart("How often each player beats the next one down", steps, line=(50, "even")),
        Chart("Ratings: a lead of 400 means odds of ten to one", ratings, ""),
    ]
