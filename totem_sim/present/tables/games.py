"""The tables about one design's games."""

from collections.abc import Sequence

from totem_sim.analysis import flow
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.analysis.luck import Luck
from totem_sim.analysis.par import Par
from totem_sim.analysis.placement import Placement
from totem_sim.analysis.robustness import Robustness
from totem_sim.analysis.seats import Seats
from totem_sim.findings.evidence import finishes
from totem_sim.findings.robustness import Sensitivity, measured
from totem_sim.findings.seats import SEAT_KINDS, SeatFinding
from totem_sim.game.board import COLOURS
from totem_sim.game.squares import square_name
from totem_sim.output.exhibits import Table
from totem_sim.output.names import card_title
from totem_sim.output.numbers import ORDINALS, capital, counted, percent
from totem_sim.present.tables.cells import cell, ends, par_cell, squares, tables_of
from totem_sim.runner.tally import GROUPINGS
from totem_sim.stats.estimate import reason_of, scaled
from totem_sim.stats.rates import wilson
from totem_sim.wording import robustness
from totem_sim.wording.play import REDRAWS
from totem_sim.wording.seats import SEAT_NOUNS, VERDICTS, table_words

_SOURCES = {
    "seat": "The seat (turn order and colour)",
    "placement": "The placement of the pieces",
    "cards": "The order of the cards",
    "skill": "The gap in skill",
    "rest": "The rest (how those combine, and the players' choices)",
}
_PAR = "Par is the expected turns alone, with perfect play."


def _wins(result: Simulation, by: str) -> Table:
    rows = [
        [ORDINALS[name - 1] if isinstance(name, int) else name, f"{wins:,}", cell(rate, True)]
        for name, wins, rate in result.entries(by)
    ]
    return Table(f"Wins by {SEAT_NOUNS[by]}", [capital(by), "Wins", "Rate"], rows)


def lengths(runs: Sequence[Simulation]) -> Table:
    rows = []
    for run in runs:
        at_least = (
            "at least " if run.tally.finished and not run.doubt and not finishes(run.tally) else ""
        )
        figures = (at_least + cell(e) for e in (run.turns, run.length_at(50), run.length_at(95)))
        unfinished = f"{run.unfinished:,}" + f", {percent(run.unfinished_rate)}" * bool(
            run.unfinished
        )
        rows.append([str(len(run.setup.players)), *figures, unfinished])
    headers = ["Players", "Mean", "Half end within", "19 in 20 end within", "Unfinished games"]
    note = (
        "Rates and lengths leave unfinished games out." if any(r.unfinished for r in runs) else ""
    )
    return Table("The length of a game, in turns", headers, rows, note)


@tables_of.register
def _simulation(result: Simulation) -> list[Table]:
    kinds = SEAT_KINDS if result.setup.equal_players else GROUPINGS[::-1]
    return [*(_wins(result, by) for by in kinds), lengths([result])]


def seat_rates(findings: Sequence[SeatFinding], by: str) -> Table:
    """A row for each player count, and for each different seating."""
    shown = [finding for finding in findings if finding.by == by]
    every = range(1, len(ORDINALS) + 1) if by == "order" else COLOURS
    by_seat = [{seat.seat: cell(seat.rate, True) for seat in finding.rates} for finding in shown]
    seats = [seat for seat in every if any(seat in rates for rates in by_seat)]
    rows = [
        [table_words(finding), VERDICTS[finding.verdict], *(rates.get(seat, "") for seat in seats)]
        for finding, rates in zip(shown, by_seat, strict=True)
    ]
    headers = [capital(ORDINALS[seat - 1] if isinstance(seat, int) else seat) for seat in seats]
    note = "Verdicts use wider intervals, which all hold at once."
    if by == "colour" and any(finding.by_chair for finding in shown):
        note += " Turned round the table, a seating gives the same figures to the same chairs."
    return Table(f"Wins by {SEAT_NOUNS[by]}", ["Table", "Verdict", *headers], rows, note, labels=2)


@tables_of.register
def _seats(result: Seats) -> list[Table]:
    if not result.seat_findings:
        return _simulation(result)
    rows = [
        [first, *(cell(wilson(won, sum(wins)), True) for won in wins), cell(scaled(gap, 100))]
        for first, wins, gap in result.starts()
    ]
    starts = Table(
        "Wins by colour in the usual seating, for each colour that starts",
        ["Starts", *map(capital, result.setup.layout.colours), "Largest gap, points"],
        rows,
        "A gap is a distance from a fair share.",
    )
    players = [] if result.setup.equal_players else [_wins(result, "player")]
    return [*players, *(seat_rates(result.seat_findings, by) for by in SEAT_KINDS), starts]


@tables_of.register
def _placement(result: Placement) -> list[Table]:
    rows, hint = ends(
        [
            [*map(squares, e.placed), f"{e.games:,}", cell(e.rate, True), par_cell(e.par)]
            for e in result.ranked
        ]
    )
    note = result.merging
    if result.standing.arrangements.why_equal and rows[1:]:
        return []  # their rates differ by chance alone
    if rows[1:]:
        note += "Those that might be the best or the worst played the most games. "
    note += _PAR + " It ignores the cards' effects." * bool(result.setup.rules.effects)
    headers = ["Other heads", "Feet", "Games", "Wins", "Par"]
    title = f"{capital(result.colour)}'s arrangements"
    return [Table(title, headers, rows, note, labels=2, hint=hint)]


@tables_of.register
def _par(result: Par) -> list[Table]:
    rows, hint = ends([[*map(squares, placed), par_cell(par)] for placed, par in result.ranked()])
    note = f"The first head is on {square_name(result.setup.layout.seats[0].first_head)}."
    return [Table("Par by arrangement", ["Other heads", "Feet", "Par"], rows, note, 2, hint)]


@tables_of.register
def _luck(result: Luck) -> list[Table]:
    changes = [[capital(REDRAWS[name]), cell(e, True)] for name, e in result.winner_changes.items()]
    shares = [
        [_SOURCES[name], f"none, as {reason_of(share)}" if reason_of(share) else cell(share, True)]
        for name, share in result.shares.items()
    ]
    note = (
        "Shares add up to 100%, and one near 0 can fall below it by chance. The rest is not skill."
    )
    between = f"between {result.played_by()}"
    return [
        Table(f"One thing drawn again, {between}", ["", "The winner changes"], changes),
        Table(
            f"What each source explains alone, {between}",
            ["Source", "Share of the variance"],
            shares,
            note,
        ),
    ]


@tables_of.register
def _flow(result: flow.Flow) -> list[Table]:
    estimates = result.measures
    measures = [
        [measure.label, cell(scaled(estimates[measure.key], measure.scale))]
        for measure in flow.measures_of(result.setup)
    ]
    cards = [
        [
            card_title(card["card"]),
            cell(card["opening_worth"], True, True),
            cell(card["turns_held"]),
        ]
        for card in result.cards()
    ]
    headers = ["Card", "Worth when dealt, points", "Own turns held for each play"]
    note = "Worth is the win rate of opening hands with the card, minus that of hands without it."
    return [Table("How games go", ["", "Measured"], measures), Table("Cards", headers, cards, note)]


@tables_of.register
def _robustness(result: Robustness) -> list[Table]:
    sensitivities = measured(result.sensitivities)
    return (
        [_over_boards(sensitivities)] if result.chair else list(map(_by_assumption, sensitivities))
    )


def _by_assumption(sensitivity: Sensitivity) -> Table:
    respects = ["Size"] if sensitivity.margin is None else ["Direction", "Size"]
    rows = [
        [
            capital(robustness.assumption_words(case.assumption)),
            *(case.direction, case.size)[-len(respects) :],
            cell(case.estimate),
        ]
        for case in sensitivity.cases
    ]
    headers = ["With", *respects, capital(robustness.unit(sensitivity))]
    note = robustness.WHAT_HOLDS if sensitivity.name == "first_player" else ""
    return Table(
        capital(robustness.title(sensitivity)), headers, rows, note, labels=len(headers) - 1
    )


def _over_boards(sensitivities: Sequence[Sensitivity]) -> Table:
    rows = []
    for sensitivity in sensitivities:
        for spread in sensitivity.spreads:
            scatter, boards = spread.scatter, spread.directions.total()
            figures = (scatter.lowest, scatter.median, scatter.highest, scatter.noise)
            rows.append(
                [
                    f"{capital(robustness.title(sensitivity))}, {robustness.unit(sensitivity)}",
                    counted(boards, f"{spread.kind} board"),
                    "" if sensitivity.margin is None else str(spread.directions["holds"]),
                    str(spread.sizes["holds"]),
                    *(f"{figure:z.1f}" for figure in figures),
                ]
            )
    headers = ["Finding", "Of", "Direction holds on", "Size holds on"]
    note = (
        f"{robustness.WHAT_HOLDS} One board is measured to within Noise either way, at 95%. The "
        "lowest and the highest are drawn in by what noise adds."
    )
    headers += ["Lowest", "Median", "Highest", "Noise"]
    hint = "--csv and --json give every board."
    return Table("Over the generated boards", headers, rows, note, labels=2, hint=hint)
