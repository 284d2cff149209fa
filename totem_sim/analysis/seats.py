"""Does a seat have an advantage, wherever the players sit?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common.options import (
    Effort,
    Options,
    open_pool,
    play_scorecard,
    read_setup,
    win_rates,
)
from totem_sim.analysis.common.result import columns, on_interrupt, timed
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.errors import InputError
from totem_sim.findings import seats as judge
from totem_sim.findings.evidence import Caveat, Finding, Note, finishes
from totem_sim.findings.seats import SEAT_KINDS, SeatFinding, Verdict
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import GROUPINGS
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import gap, wilson
from totem_sim.stats.stopping import verdict_looks
from totem_sim.study import defaults
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.scorecard import BASELINE, Column, Scorecard, first_setup


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Seats(Simulation):
    """A simulation of the usual seating, with verdicts on the seats of every seating."""

    column: Column
    margin: float
    looks: int = 1

    @property
    def verdict(self) -> dict[str, Verdict]:
        return judge.verdicts(self.tally, self._kinds, self.margin, self.looks)

    @property
    def seat_findings(self) -> list[SeatFinding]:
        return judge.seat_findings(self.column, self.margin, self.looks, self._kinds)

    @property
    def seatings(self) -> list[dict[str, Any]]:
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

    def starts(self) -> list[tuple[str, list[int], Estimate]]:
        """For each colour that started: each colour's wins, and their gap."""
        by_start = zip(
            self.setup.layout.colours, self.tally.seats.sum(axis=0).tolist(), strict=True
        )
        return [(colour, wins, gap(wins)) for colour, wins in by_start if sum(wins)]

    def by_colour_and_order(self) -> list[dict[str, Any]]:
        colours = self.setup.layout.colours
        return [
            {"colour": colour, "order": (seat - colours.index(first)) % len(colours) + 1}
            | {"first": first, "games": sum(wins), "wins": wins[seat]}
            | {"rate": wilson(wins[seat], sum(wins))}
            for first, wins, _ in self.starts()
            for seat, colour in enumerate(colours)
        ]

    def conclude(self) -> Sequence[Finding]:
        if not finishes(self.tally):
            return super().conclude()
        order, *by_seating = self.seat_findings
        findings: list[Finding] = [*judge.who_wins(self.setup, self.tally), order]
        findings += by_seating if len(by_seating) < 3 else judge.summaries(by_seating)
        if self.setup.first == "random":
            findings.append(judge.best_starter(self.setup, self.tally))
        return findings

    def rows(self) -> list[dict[str, Any]]:
        cells = [
            ("colour and order", f"{cell['colour']} {cell['order']}", cell)
            for cell in self.by_colour_and_order()
        ]
        for seating in self.seatings[1:]:
            among = " ".join(seating["colours"])
            cells += [("seating", f"{c['colour']} of {among}", c) for c in seating["by_colour"]]
        return super().rows() + [
            {"by": by, "name": name, "wins": cell["wins"]} | columns("rate", cell["rate"], "")
            for by, name, cell in cells
        ]

    def json_keys(self) -> dict[str, Any]:
        starter = judge.best_starter(self.setup, self.tally)
        return super().json_keys() | {
            "verdict": self.verdict,
            "seatings": self.seatings,
            "margin": self.margin,
            "looks": self.looks,
            "by_colour_and_order": self.by_colour_and_order(),
            "should_start": {"colour": starter.colour, "gap": starter.gap},
        }

    @property
    def _kinds(self) -> Sequence[str]:
        return SEAT_KINDS if self.setup.equal_players else GROUPINGS


def seats(
    *, margin: float = defaults.MARGIN, until_decided: bool = False, **options: Unpack[Options]
) -> Seats:
    """Judge whether every seat wins within `margin` percentage points of a fair share.

    `until_decided` stops as soon as there are verdicts; `games` is then the cap.
    """
    setup, margin = read_setup(options), values.number("margin", margin, 0.001, 50)
    usual = defaults.DECISION_CAP if until_decided else defaults.GAMES["seats"]
    effort = Effort.read(options, usual)
    if until_decided and effort.precision is not None:
        raise InputError("give until-decided or precision, not both")
    if len(setup.players) == 1:
        raise InputError("seats needs at least two players: one alone wins every finished game")
    if judge.skill_hides_seats(setup):
        fixed = "seats=fixed" if setup.seats == "fixed" else f"first={setup.first}"
        raise InputError(
            f"with unequal players and {fixed}, a difference in skill would be read as a seat "
            "effect; leave that option out, or use simulate"
        )
    with open_pool(options) as pool:
        return timed(run_seats(pool, setup, effort, {}, margin, until_decided), pool)


def run_seats(
    pool: Pool,
    setup: Setup,
    effort: Effort,
    counts: Counts,
    margin: float = defaults.MARGIN,
    until_decided: bool = False,
) -> Seats:
    count, looks = len(setup.players), verdict_looks(effort.games) if until_decided else []
    card = Scorecard({count: [(BASELINE, setup)]}, [MEASURES["seating_gap"]], counts)
    (column,) = card.columns
    has_one_starter = setup.first in COLOURS or (setup.first != "random" and setup.seats == "fixed")

    def result(*notes: Finding) -> Seats:
        first_setup([column.setup or column.unplayable])
        assert column.tally
        notes += (Note(Caveat.ONE_STARTER),) * has_one_starter
        return Seats(
            setup=setup,
            tally=column.tally,
            notes=notes,
            column=column,
            margin=margin,
            looks=len(looks) or 1,
        )

    with on_interrupt(pool, lambda: result() if column.games else None):
        if not until_decided:
            play_scorecard(pool, card, effort)
            return result(*effort.shortfall(win_rates([column])))
        for before, look in zip([0, *looks], looks, strict=False):
            with pool.stage("", (look - before) / effort.games):
                card.play(pool, count, look)
            so_far = result()
            verdicts = (v for entry in so_far.seatings for v in entry["verdict"].values())
            if not finishes(so_far.tally) or "undecided" not in verdicts:
                return so_far
    return replace(so_far, notes=(*so_far.notes, Note(Caveat.STILL_UNDECIDED, (effort.games,))))
