"""The one way to show a scorecard: as a table, as charts, and as what a design changes.

A design comes as its `Judgement`. Where there are no goals, that is `judge(columns, [])`.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from totem_sim.game.flaws import flaws
from totem_sim.output.exhibits import MUTED, Bar, Chart, Table
from totem_sim.output.names import one_among
from totem_sim.output.numbers import capital, counted, listed, percent, with_players
from totem_sim.stats.estimate import Estimate, half_width, reason_of
from totem_sim.stats.rates import wilson
from totem_sim.study.changes import Consequences, direction
from totem_sim.study.evidence import WORTH_A_NOTE, obstacle
from totem_sim.study.goals import GAMES_FINISH, JudgedGoal, Judgement, is_only_skill, worst_status
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import Column

SIGNS = {"met": "✓", "missed": "✗", "undecided": "?"}
_MERITS = {-1: "worse", 0: "", 1: "better"}
_MOST_NOTES = 4


def score_table(
    title: str,
    designs: Sequence[Judgement],
    keys: Sequence[str],
    labels: Mapping[str, Sequence[str]] | None = None,
    by_measure: bool = False,
    note: str = "",
) -> Table:
    """A row for each design, with a column for each measure and count.

    `labels` are the leading columns, by default the names. With `by_measure`, which suits one
    design or a few, the measures are the rows, and the last of `labels` heads the columns.
    """
    labels = labels or {"Design": [design.columns[0].name for design in designs]}
    measures = [designs[0].columns[0].card.measures[key] for key in keys]
    counts = [f"with {column.players}" for column in designs[0].columns]
    cells = [[[_cell(d, c, m) for c in d.columns] for m in measures] for d in designs]
    if by_measure:
        *_, names = labels.values()
        headers = ["", *(head for name in names for head in _heads(name, counts))]
        if len(designs) == 1:
            headers[1:] = [counted(column.players, "player") for column in designs[0].columns]
        rows = [
            [measure.label, *(cell for design in cells for cell in design[n])]
            for n, measure in enumerate(measures)
        ]
    else:
        names = [capital(m.short) if m.short and counts[1:] else m.label for m in measures]
        headers = [*labels, *(head for name in names for head in _heads(name, counts))]
        rows = [
            [*lead, *(cell for at_counts in design for cell in at_counts)]
            for *lead, design in zip(*labels.values(), cells, strict=True)
        ]
    notes = [*_legend(designs, keys, rows), *_reasons(designs, measures), note]
    return Table(title, headers, rows, " ".join(notes).strip(), 1 if by_measure else len(labels))


def keys_of(designs: Iterable[Judgement]) -> list[str]:
    """The measures of the goals. The usual one on unfinished games is shown only if it is unmet."""
    judged = (goal for design in designs for goal in design.goals)
    shown = (j.goal for j in judged if j.goal != GAMES_FINISH or j.status != "met")
    return list(dict.fromkeys(goal.measure for goal in shown))


def score_charts(
    designs: Sequence[Judgement], keys: Sequence[str], names: Sequence[str] = ()
) -> list[Chart]:
    """A chart for each measure: a bar for each design and count, and a line at its goal."""
    names, charts = names or [design.columns[0].name for design in designs], []
    for key in keys:
        measure, bars = designs[0].columns[0].card.measures[key], []
        for design, name in zip(designs, names, strict=True):
            for column in design.columns:
                label = f"{name}, with {column.players}" if design.columns[1:] else name
                if len(designs) == 1:
                    label = counted(column.players, "player")
                paint = MUTED if designs[1:] and not column.baseline else ""
                figure = _figure(design, column, measure)
                bars.append(Bar(label, figure, paint, _cell(design, column, measure)))
        charts.append(Chart(measure.label, bars, line=_limit(designs, measure)))
    return charts


def changes_table(
    title: str, designs: Mapping[str, Consequences], note: str = "", hint: str = ""
) -> Table:
    """What some designs change, by their names: a row for each clear change, the costs first."""
    rows = []
    for name, found in designs.items():
        for change in found.changes:
            counts = ", ".join(str(count) for count in change.counts if count != change.players)
            players = f"{change.players} (and {counts})" if counts else str(change.players)
            ends = (with_arm(change.measure.shown(end)) for end in (change.old, change.new))
            rows.append([name, change.measure.label, _MERITS[change.merit], players, *ends])
            name = ""
        if not found.changes:
            rows.append([name, "None clear", "", "", "", ""])
    unsure = dict.fromkeys(f"the {m.title}" for found in designs.values() for m in found.unsure)
    if unsure:
        note += f" These games could miss a change in {listed(unsure, 'or', most=3)}."
    headers = ["Design", "Changes", "", "Players", "From", "To"]
    return Table(title, headers, rows, note.strip(), labels=4, hint=hint)


def with_arm(estimate: Estimate) -> str:
    """As "3.6 ±0.3". The arm is the longer one, and is rounded up."""
    arm = half_width(estimate)
    if estimate.value is None:
        return "n/a" if reason_of(estimate) else "too few"
    if not arm:
        return f"{estimate.value:z,.4g}"
    if math.isinf(arm):
        return f"{estimate.value:z,.0f} ±?"
    decimals = 0 if arm >= 2 else 1 if arm >= 0.1 or abs(estimate.value) >= 10 else 2
    arm = math.ceil(arm * 10**decimals) / 10**decimals
    return f"{estimate.value:z,.{decimals}f} ±{arm:.{decimals}f}"


def entries(columns: Iterable[Column], keys: Sequence[str]) -> list[dict[str, Any]]:
    """The JSON's `scorecard`. A difference's interval holds for every design and count at once."""
    return [
        {
            "variant": column.name,
            "players": column.players,
            "measure": key,
            "estimate": (estimate := column.value(key)),
            "difference": column.change(key, column.card.pairs),
            "clear": bool(direction(column, key)),
            "reason": reason_of(estimate) or None,
        }
        for column in columns
        for key in keys
    ]


def caveats(columns: Iterable[Column]) -> tuple[str, ...]:
    """What makes some of a scorecard's figures unlike the others, for a result's `notes`."""
    notes: dict[str, str] = {}  # each is told once, of the first design that has it
    cut_short: list[tuple[Estimate, str]] = []
    # The baseline goes first, so that no variant is blamed for its flaws.
    for column in sorted(columns, key=lambda column: column.baseline is not None):
        lead = f"{column.name}, {with_players([column.players])}: "
        for flaw in flaws(column.setup.layout) if column.setup else ():
            notes.setdefault(str(flaw), lead if column.baseline else "")
        if not (tally := column.tally):
            continue
        if column.baseline and column.players != column.baseline.players:
            notes.setdefault("It has another number of players, and so another fair share.", lead)
        unfinished = tally.games - tally.finished
        if unfinished > WORTH_A_NOTE * tally.games:
            cut_short.append((wilson(unfinished, tally.games), lead))
    told = [lead + note for note, lead in notes.items()]
    if len(told) > _MOST_NOTES + 1:
        told[_MOST_NOTES:] = [f"There are {len(told) - _MOST_NOTES:,} more notes like these."]
    if cut_short:
        share, lead = max(cut_short, key=lambda pair: pair[0].value or 0)
        worst = f", the most of {len(cut_short):,} such cases" if cut_short[1:] else ""
        told.append(
            f"{lead}{percent(share)} did not finish{worst}. Figures cover finished games only."
        )
    return tuple(told)


def _heads(name: str, counts: Sequence[str]) -> list[str]:
    return [f"{name} {count}" for count in counts] if counts[1:] else [name]


def _judged(design: Judgement, column: Column, measure: Measure) -> list[JudgedGoal]:
    return [g for g in design.goals if (g.players, g.measure.key) == (column.players, measure.key)]


def _withheld(column: Column, measure: Measure) -> str:
    """What stands in the place of a figure that would mislead."""
    if is_only_skill(column, measure):
        return "only skill"
    doubt = obstacle(column)
    if not doubt or not column.setup or measure.key == "unfinished":
        return ""
    return "too few" if doubt.kind == "too few games" else "unfinished"


def _figure(design: Judgement, column: Column, measure: Measure) -> Estimate:
    """With the interval that its goal was judged by, if it has one."""
    judged = _judged(design, column, measure)
    if _withheld(column, measure) and not any(goal.status != "undecided" for goal in judged):
        return Estimate()
    return measure.shown(judged[0].estimate if judged else column.value(measure.key))


def _cell(design: Judgement, column: Column, measure: Measure) -> str:
    figure, withheld = _figure(design, column, measure), _withheld(column, measure)
    text = withheld if withheld and figure.value is None else with_arm(figure)
    if judged := _judged(design, column, measure):
        return f"{SIGNS[worst_status(goal.status for goal in judged)]} {text}"
    return f"* {text}" if not withheld and direction(column, measure.key) else text


def _limit(designs: Sequence[Judgement], measure: Measure) -> tuple[float, str] | None:
    """Where the measure's goals come to a single limit."""
    goals = {j.goal for design in designs for j in design.goals if j.measure.key == measure.key}
    limits = {end for goal in goals for end in (goal.low, goal.high) if math.isfinite(end)}
    if len(limits) != 1:
        return None
    return measure.shown(Estimate(limits.pop())).value or 0, "the goal"


def _legend(
    designs: Sequence[Judgement], keys: Sequence[str], rows: Sequence[Sequence[str]]
) -> list[str]:
    goals = dict.fromkeys(j.goal for d in designs for j in d.goals if j.goal.measure in keys)
    notes = []
    if goals:
        notes.append(f"Goals: {'; '.join(goal.words for goal in goals)}.")
        notes.append("✓ met, ✗ clearly missed, ? too close to call.")
    if any(design.is_widened and design.status != "met" for design in designs):
        notes.append("Meeting the goals takes wider intervals, which allow for the other designs.")
    if any(cell.startswith("* ") for row in rows for cell in row):
        notes.append("* clearly differs from the baseline.")
    return notes


def _reasons(designs: Sequence[Judgement], measures: Iterable[Measure]) -> list[str]:
    """Who plays for a measure that has a line-up of its own, and why any figure is missing."""
    columns = [column for design in designs for column in design.columns]
    notes = [
        f"n/a for {column.name} with {column.players}: {column.unplayable}."
        for column in columns
        if column.unplayable
    ]
    for measure in measures:
        if line_up := columns[0].played_by(measure.key):
            notes.append(f"The {measure.title} is that of {one_among(line_up)}.")
        for estimate in (column.value(measure.key) for column in columns if column.setup):
            if estimate.value is None and reason_of(estimate):
                notes.append(f"n/a for the {measure.title}: {reason_of(estimate)}.")
    return list(dict.fromkeys(notes))[:_MOST_NOTES]
