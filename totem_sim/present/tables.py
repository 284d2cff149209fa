"""Each result's tables as text cells, shared by the terminal, the HTML report and the Markdown."""

from collections.abc import Sequence
from functools import singledispatch

from totem_sim.analysis import flow, luck, young
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.common.wording import ORDINALS, counted, figure, percent
from totem_sim.analysis.compare import Comparison
from totem_sim.analysis.par import Par
from totem_sim.analysis.placement import Placement
from totem_sim.analysis.robustness import FINDINGS, Robustness
from totem_sim.analysis.seats import Seats
from totem_sim.analysis.sweep import Sweep
from totem_sim.analysis.tournament import Tournament
from totem_sim.analysis.tune.search import Tuning
from totem_sim.game.squares import square_name
from totem_sim.game.values import as_text
from totem_sim.present.terminal.console import Table
from totem_sim.runner.setup import changes_text
from totem_sim.runner.tally import GROUPINGS
from totem_sim.stats.estimate import Estimate, scaled

_MOST_ROWS = 24
_NOTHING = "-"


@singledispatch
def tables(result: Result) -> list[Table]:
    return []


def _cell(estimate: Estimate, is_fraction: bool = False, signed: bool = False) -> str:
    if estimate.value is None:
        return _NOTHING
    if is_fraction and not signed:
        return percent(estimate)
    return figure(scaled(estimate, 100) if is_fraction else estimate, signed=signed)


def _squares(squares: Sequence[int]) -> str:
    return " ".join(map(square_name, squares))


def _ends(rows: list[list[str]]) -> tuple[list[list[str]], str]:
    """A long ranking cut down to its two ends, and a note that says so."""
    if len(rows) <= _MOST_ROWS:
        return rows, ""
    half = _MOST_ROWS // 2
    gap = ["..."] + [""] * (len(rows[0]) - 1)
    return [*rows[:half], gap, *rows[-half:]], f"--csv and --json list all {len(rows)}. "


@tables.register
def _simulation(result: Simulation) -> list[Table]:
    found = []
    for by in GROUPINGS:
        rows = [
            [ORDINALS[name - 1] if by == "order" else name, f"{wins:,}", _cell(rate, True)]
            for name, wins, rate in result.entries(by)
        ]
        title = f"Wins by {'turn order' if by == 'order' else by}"
        found.append(Table(title, [by.capitalize(), "Wins", "Rate"], rows))
    lengths = [
        ["Mean", _cell(result.turns)],
        ["Median", _cell(result.length_at(50))],
        ["95th percentile", _cell(result.length_at(95))],
    ]
    unfinished = f"Unfinished: {result.unfinished:,} of {counted(result.games, 'game')}"
    if result.unfinished:
        unfinished += f", {percent(result.unfinished_rate)}, left out of the figures above"
    return [*found, Table("Length of a game", ["", "Turns"], lengths, f"{unfinished}.")]


@tables.register
def _seats(result: Seats) -> list[Table]:
    *wins, lengths = _simulation(result)
    rows = [
        [first, *(_cell(rate, True) for rate in rates), _cell(scaled(gap, 100))]
        for first, _, rates, gap in result.starts()
    ]
    both = Table(
        "Wins by colour, for each colour that starts",
        ["Starts", *result.setup.layout.colours, "Largest gap, points"],
        rows,
        "A gap is a distance from a fair share. Verdicts use wider intervals that all "
        "hold at once.",
    )
    return [*wins[: len(result.verdict)], both, lengths]


@tables.register
def _placement(result: Placement) -> list[Table]:
    rows = [
        [*map(_squares, placed), f"{games:,}", _cell(rate, True), _par(result.pars.get(placed))]
        for placed, games, rate in result.ranked()
    ]
    rows, cut = _ends(rows)
    note = (
        f"{cut}These rates use all the games. The best and the worst were chosen on one half and "
        "measured on the other. Par is the expected turns alone, with perfect play."
    )
    headers = ["Other heads", "Feet", "Games", "Wins", "Par"]
    return [Table(f"{result.colour.capitalize()}'s arrangements", headers, rows, note, labels=2)]


def _par(par: float | None) -> str:
    return _NOTHING if par is None else f"{par:.2f}"


@tables.register
def _pars(result: Par) -> list[Table]:
    rows, cut = _ends([[*map(_squares, placed), _par(par)] for placed, par in result.ranked()])
    note = f"{cut}The first head is on {square_name(result.setup.layout.seats[0].first_head)}."
    return [Table("Par by arrangement", ["Other heads", "Feet", "Par"], rows, note, labels=2)]


@tables.register
def _comparison(result: Comparison) -> list[Table]:
    found = []
    for variant in result.variants:
        names = {"turns": "Turns", "first_player": "First player wins", "unfinished": "Unfinished"}
        for n, label in enumerate(variant.result.setup.labels, 1):
            names[f"player{n}"] = f"Player {n} ({label}) wins"
        rows = [
            [
                names[name],
                *(_cell(e, name != "turns") for e in (old, new)),
                _cell(change, name != "turns", True),
            ]
            for name, old, new, change in variant.measures()
        ]
        narrowed = [
            f"{times:.1f} times narrower for {what}"
            for what, times in zip(
                ("length", "the first player"), variant.narrowing.values(), strict=True
            )
            if times
        ]
        note = "Differences in rates are in points."
        note += f" Pairing made the interval {', and '.join(narrowed)}." if narrowed else ""
        if len(result.variants) > 1:
            note += f" The differences' intervals allow for {len(result.variants)} variants."
        found.append(Table(variant.name, ["", "Baseline", "Variant", "Difference"], rows, note))
    return found


@tables.register
def _young(result: young.Young) -> list[Table]:
    stronger = result.setup.labels[0]
    note = (
        f"Differences in rates are in points. The weaker player is {result.weaker}; it, or the "
        f"child, takes one seat among {stronger} players. A turn takes "
        f"{result.seconds_per_turn:g} s."
    )
    found = [] if result.setup.equal_players else _comparison(result)
    for count, changes in result.by_count.items():
        rows = []
        for name, change in changes.items():
            title, is_fraction = young.MEASURES[name]
            both = [_cell(estimate, is_fraction) for estimate in (change.standard, change.young)]
            if name.endswith("_gap"):
                title, both = f"{title}, points", [cell.replace("%", "") for cell in both]
            rows.append([title, *both, _cell(change.difference, is_fraction, True)])
        headers = ["", "Standard", "Young", "Difference"]
        is_last = count == max(result.by_count)
        found.append(Table(counted(count, f"{stronger} player"), headers, rows, note * is_last))
    return found


@tables.register
def _luck(result: luck.Luck) -> list[Table]:
    rows = [
        [luck.MEANINGS[n].capitalize(), _cell(share, True)] for n, share in result.shares.items()
    ]
    note = "Shares add up to 100%. One near 0 can come out below it by chance."
    return [Table("What decides who wins", ["Source", "Share of the variance"], rows, note)]


@tables.register
def _flow(result: flow.Flow) -> list[Table]:
    measures = [
        [flow.MEASURES[n][0], _cell(e, flow.MEASURES[n][2])] for n, e in result.measures.items()
    ]
    cards = [
        [card["card"], _cell(card["opening_worth"], True, True), _cell(card["turns_held"])]
        for card in result.cards()
    ]
    note = "Worth is the win rate of opening hands with the card, minus that of hands without it."
    return [
        Table("How games go", ["", "Measured"], measures),
        Table("Cards", ["Card", "Worth when dealt, points", "Own turns held"], cards, note),
    ]


@tables.register
def _tournament(result: Tournament) -> list[Table]:
    order, labels = [place for place, _, _ in result.ladder], result.setup.labels
    matrix = [
        [labels[a], *(_cell(result.rate(a, b), True) if a != b else "" for b in order)]
        for a in order
    ]
    words = {"lower": "at least", "upper": "at most"}
    ladder = [
        [labels[n], f"{words[bound]} {rating.value:+.0f}" if bound else _cell(rating, signed=True)]
        for n, rating, bound in result.ladder
    ]
    unfinished, _ = result.left_out()
    played = f"{counted(result.games, 'game')} for each pair; {unfinished:,} unfinished in all."
    scale = "Bradley-Terry ratings, centred on 0: a lead of 400 means odds of ten to one."
    return [
        Table(
            "How often the row beats the column", ["", *(labels[n] for n in order)], matrix, played
        ),
        Table("Ratings", ["Player", "Rating"], ladder, scale),
    ]


@tables.register
def _sweep(result: Sweep) -> list[Table]:
    shown = list(dict.fromkeys([result.measure, "turns", "order_gap", "colour_gap"]))
    rows = [
        [
            *map(as_text, point.settings.values()),
            *(_cell(point.measures[name]) for name in shown),
            f"{point.result.unfinished:,}",
        ]
        for point in result.points
    ]
    note = "Gaps are in points. Every point plays the same game numbers."
    headers = [*result.axes, *shown, "Unfinished games"]
    found = [Table("Sweep", headers, rows, note, labels=len(result.axes))]
    skipped = [[changes_text(settings), reason] for settings, reason in result.skipped]
    return found + [Table("Skipped", ["Settings", "Reason"], skipped, labels=2)] * bool(skipped)


@tables.register
def _tuning(result: Tuning) -> list[Table]:
    start, best = result.start.measures, result.best.measures
    goals = [
        [str(goal), goal.status(best), _cell(start[goal.measure]), _cell(best[goal.measure])]
        for goal in result.goals
    ]
    if all(goal.measure != "turns" for goal in result.goals):
        goals.append(["turns", "no goal", _cell(start["turns"]), _cell(best["turns"])])
    aimed = list(dict.fromkeys(g.measure for g in result.goals if g.measure != "unfinished"))
    played = sorted((c for c in result.candidates if c.games), key=lambda c: c.rank)
    tried = [
        [
            result.change(result.shown(c.settings)),
            c.outcome,
            f"{c.games:,}",
            *(_cell(c.measures[m]) for m in aimed),
        ]
        for c in played[: _MOST_ROWS // 2]
    ]
    note = (
        f"{len(played)} of {counted(len(result.candidates), 'candidate')} needed games, "
        f"{sum(c.games for c in played):,} in all. These figures flatter the best."
    )
    return [
        Table("Confirmed on fresh games", ["Goal", "Outcome", "Before", "After"], goals, labels=2),
        Table(
            "The search's best", ["Candidate", "Outcome", "Games", *aimed], tried, note, labels=2
        ),
    ]


@tables.register
def _robustness(result: Robustness) -> list[Table]:
    return [
        Table(
            finding.title.capitalize(),
            ["Assumption", "Finding", finding.unit.capitalize()],
            [
                [assumption, status * (index > 0), _cell(estimate)]
                for index, (assumption, _, estimate, status) in enumerate(
                    cell for cell in result.cells() if cell[1] == name
                )
                if estimate.value is not None
            ],
            labels=2,
        )
        for name, finding in FINDINGS.items()
    ]
