"""seats: does a seat have an advantage, wherever the players sit?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.output.exhibits import Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import capital, cell, counted, percent
from totem_sim.questions.simulate import Simulation, who_wins
from totem_sim.runner.tally import GROUPINGS
from totem_sim.stats.estimate import Estimate, scaled, sign
from totem_sim.stats.rates import difference, gap, wilson
from totem_sim.stats.stopping import verdict_looks
from totem_sim.study import defaults
from totem_sim.study import seats as judge
from totem_sim.study.effort import Effort
from totem_sim.study.evidence import finishes
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.result import Row
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import BASELINE, Column, Design, Scorecard
from totem_sim.study.seats import SEAT_KINDS, VERDICT_WORDS, SeatVerdict, Verdict, telling


class Seats(Simulation):
    """A simulation of the usual seating, with verdicts on the seats of every seating."""

    column: Column
    margin: float
    looks: int = 1

    keys = (*Simulation.keys, "verdict", "seatings", "margin", "looks")

    @property
    def verdict(self) -> dict[str, Verdict]:
        return judge.verdicts(self.tally, self._kinds, self.margin, self.looks)

    @cached_property
    def judged(self) -> list[SeatVerdict]:
        """Turn order, and then colour in each different seating."""
        return judge.seat_verdicts(self.column, self.margin, self.looks, self._kinds)

    @property
    def seatings(self) -> list[Row]:
        """Every seating, the usual one first. Those that are one game share their figures."""
        entries = []
        judged = judge.seating_verdicts(self.column, self.margin, self.looks, self._kinds)
        for seating, tally, verdict in judged:
            for image in seating.images:
                wins = dict(zip(image, tally.wins("colour"), strict=True))
                colours = sorted(image, key=COLOURS.index)
                by_colour = [
                    {"colour": c, "wins": wins[c], "rate": wilson(wins[c], tally.finished)}
                    for c in colours
                ]
                entries.append({"colours": colours, "verdict": verdict, "by_colour": by_colour})
        return entries

    @property
    def should_start(self) -> tuple[str | None, Estimate]:
        """The colour whose start is clearly fairer than another's, if any, with its gap.

        It is chosen on the even games and measured on the odd ones.
        """
        choosing, measuring = self.tally.seats.tolist()
        started = [seat for seat, wins in enumerate(choosing) if sum(wins)]
        if len(started) > 1 and finishes(self.tally):
            best, *_, worst = sorted(started, key=lambda seat: gap(choosing[seat]).value or 0)
            if sign(difference(gap(measuring[worst]), gap(measuring[best]))) > 0:
                return self.setup.layout.colours[best], gap(measuring[best])
        return None, Estimate()

    def headline(self) -> str:
        sentences = [str(telling(self.judged, by)) for by in SEAT_KINDS]
        if not self.setup.equal_players:
            sentences.insert(0, who_wins(self.setup, self.tally))
        return " ".join(sentences)

    def exhibits(self) -> list[Exhibit]:
        if self.doubt:
            return super().exhibits()
        order, colour = (seat_table(self.judged, by, self.margin) for by in SEAT_KINDS)
        starter, its_gap = self.should_start
        if starter:
            advice = (
                f"Between these players and colours, {starter} should start. The worst colour is "
                f"then {cell(scaled(its_gap, 100))} points from a fair share."
            )
            order = replace(order, note=f"{order.note} {advice}")
        return [order, colour, *seat_charts(self.judged)]

    def details(self) -> list[Exhibit]:
        return super().exhibits()

    def rows(self) -> list[Row]:
        named = [
            ("colour and order", f"{row['colour']} {row['order']}", row)
            for row in self._by_colour_and_order()
        ]
        for seating in self.seatings[1:]:
            among = " ".join(seating["colours"])
            named += [("seating", f"{c['colour']} of {among}", c) for c in seating["by_colour"]]
        return super().rows() + [
            {"by": by, "name": name, "wins": row["wins"], "rate": row["rate"]}
            for by, name, row in named
        ]

    def document(self) -> dict[str, Any]:
        colour, its_gap = self.should_start
        return super().document() | {
            "by_colour_and_order": self._by_colour_and_order(),
            "should_start": {"colour": colour, "gap": its_gap},
        }

    @property
    def _kinds(self) -> Sequence[str]:
        return SEAT_KINDS if self.setup.equal_players else GROUPINGS

    def _by_colour_and_order(self) -> list[Row]:
        colours = self.setup.layout.colours
        return [
            {
                "colour": colour,
                "order": (seat - colours.index(first)) % len(colours) + 1,
                "first": first,
                "games": sum(wins),
                "wins": wins[seat],
                "rate": wilson(wins[seat], sum(wins)),
            }
            for first, wins in zip(colours, self.tally.seats.sum(axis=0).tolist(), strict=True)
            if sum(wins)
            for seat, colour in enumerate(colours)
        ]


@question()
def seats(
    sampler: Sampler, *, margin: float = defaults.MARGIN, until_decided: bool = False
) -> Seats:
    """Judge whether every seat wins within `margin` percentage points of a fair share.

    `until_decided` stops as soon as there are verdicts; `games` is then the cap.
    """
    setup, margin = sampler.setup, values.number("margin", margin, 0.001, 50)
    count = len(setup.players)
    if until_decided and sampler.effort.precision is not None:
        raise InputError("give until-decided or precision, not both")
    if count == 1:
        raise InputError("seats needs at least two players: one alone wins every finished game")
    if judge.skill_hides_seats(setup):
        fixed = "seats=fixed" if setup.seats == "fixed" else f"first={setup.first}"
        raise InputError(
            f"with unequal players and {fixed}, a difference in skill would be read as a seat "
            "effect; leave that option out, or use simulate"
        )
    cap = Effort.read(sampler.options, defaults.DECISION_CAP).games
    looks = verdict_looks(cap) if until_decided else []
    designs = {count: [(BASELINE, Design(setup))]}
    card = Scorecard(designs, [MEASURES["seating_gap"]], sampler.counts)
    (column,) = card.columns

    def result(*notes: str) -> Seats:
        if not column.tally:
            raise InputError(column.unplayable)
        if setup.first in COLOURS or (setup.first != "random" and setup.seats == "fixed"):
            notes += ("One colour always starts, so turn order and colour cannot be told apart.",)
        return Seats(
            setup=setup,
            tally=column.tally,
            notes=notes,
            column=column,
            margin=margin,
            looks=len(looks) or 1,
        )

    sampler.so_far = lambda: result() if column.games else None
    if not until_decided:
        return result(*sampler.fill(card))
    for look in sampler.each(looks):
        card.play(sampler.pool, count, look)
        so_far = result()
        verdicts = [v for seating in so_far.seatings for v in seating["verdict"].values()]
        if so_far.doubt or "undecided" not in verdicts:
            return so_far
    note = f"Still undecided at the cap of {cap:,} games; --games raises it."
    return replace(so_far, notes=(*so_far.notes, note))


def seat_table(judged: Sequence[SeatVerdict], by: str, margin: float) -> Table:
    """A row for each player count, and for each different seating."""
    shown = [seat for seat in judged if seat.by == by]
    names = list(dict.fromkeys(name for seat in shown for name in seat.rates))
    if by == "colour":
        names.sort(key=COLOURS.index)
    rows = [
        [
            seat.table,
            VERDICT_WORDS[seat.verdict],
            *(percent(seat.rates[name]) if name in seat.rates else "" for name in names),
        ]
        for seat in shown
    ]
    title, note = "Wins by where you sit", ""
    if by == "order":
        title = "Wins by turn order"
        note = f"Fair is within {counted(margin, 'point')} of a fair share."
    elif any(seat.seating.goes_by_chair for seat in shown):
        note = "Turned round the table, a seating gives the same figures to the same chairs."
    return Table(title, ["Table", "Verdict", *map(capital, names)], rows, note, labels=2)


def seat_charts(judged: Sequence[SeatVerdict]) -> list[Chart]:
    """Bars from a fair share, all on one scale."""
    reach = 100 * max([0.02, *(seat.gap.high or 0 for seat in judged)])
    charts = []
    for seat in judged:
        fair = 100 / len(seat.rates)
        bars = [
            Bar(name, scaled(rate, 100), name if name in COLOURS else "")
            for name, rate in seat.rates.items()
        ]
        title = f"Wins by {'turn order' if seat.by == 'order' else 'colour'}, {seat.table}"
        span = fair - reach, fair + reach
        charts.append(Chart(title, bars, line=(fair, "a fair share"), origin=fair, span=span))
    return charts
