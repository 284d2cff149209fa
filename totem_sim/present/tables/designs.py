"""The tables that set designs beside each other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from totem_sim.analysis.compare import MOST_DESCRIBED, Comparison
from totem_sim.analysis.handicap import Handicapping
from totem_sim.analysis.sweep import Sweep
from totem_sim.analysis.tune.tuning import Tuning
from totem_sim.findings.designs import direction
from totem_sim.findings.evidence import Unfinished, obstacle
from totem_sim.findings.goals import GAMES_FINISH, Goal, GoalsFinding
from totem_sim.findings.seats import skill_hides_seats
from totem_sim.game.values import as_text
from totem_sim.output.exhibits import Table
from totem_sim.output.names import line_up, one_among
from totem_sim.output.numbers import capital, counted
from totem_sim.present.tables.cells import MOST_ROWS, TOO_FEW, cell, ends, tables_of
from totem_sim.runner.setup import changes_text
from totem_sim.stats.estimate import reason_of, scaled
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import Column, Scorecard
from totem_sim.wording.designs import STATUSES, edit_words, goal_words, place_words

_MOST_ACROSS = 4  # designs; more go down the page
_MOST_REASONS = 3
_LENGTHS = ("turns", "minutes", "p95")
_SEAT_GAPS = ("order_gap", "colour_gap", "seating_gap")


def figure_of(column: Column, key: str) -> str:
    """One figure of a scorecard, unless its games cannot give it."""
    blocked, estimate = obstacle(column), column.value(key)
    if _is_only_skill(column, key):
        return "only skill"
    if key == "unfinished" or not blocked or column.unplayable:
        return cell(estimate)
    if isinstance(blocked, Unfinished):
        return f"at least {cell(estimate)}" if key in _LENGTHS else "unfinished"
    return TOO_FEW


def scorecard(card: Scorecard, columns: Sequence[Column], keys: Sequence[str]) -> Table:
    """Some designs at one player count."""
    measures = [card.measures[key] for key in keys]
    grid = [["", *(measure.label for measure in measures)]]
    for column in columns:
        grid.append([column.name, *(_marked(card, column, key) for key in keys)])
    if len(columns) == 2 and not any(map(obstacle, columns)):
        changes = {key: cell(columns[1].change(key), signed=True) for key in keys}
        is_shown = {key: not any(_is_only_skill(c, key) for c in columns) for key in keys}
        grid.append(["change", *(changes[key] * is_shown[key] for key in keys)])
    if len(columns) <= _MOST_ACROSS:
        grid = list(map(list, zip(*grid, strict=True)))
    notes = ["* clearly differs from the baseline, allowing for all that was compared."]
    notes = notes * any(column.baseline for column in columns) + _explanations(columns, measures)
    setup = next(column.setup for column in columns if column.setup)
    return Table(f"Scorecard, {line_up(setup.labels)}", grid[0], grid[1:], " ".join(notes))


def _marked(card: Scorecard, column: Column, key: str) -> str:
    is_clear = direction(card, column, key) and not _is_only_skill(column, key)
    return "* " * bool(is_clear) + figure_of(column, key)


def _is_only_skill(column: Column, key: str) -> bool:
    return key in _SEAT_GAPS and bool(column.setup and skill_hides_seats(column.setup))


def _explanations(columns: Sequence[Column], measures: Iterable[Measure]) -> list[str]:
    """Who plays for a measure that has a line-up of its own, and why any figure is missing."""
    notes = [
        f"n/a for {column.name}: {column.unplayable}." for column in columns if column.unplayable
    ]
    for measure in measures:
        if line_up := columns[0].played_by(measure.key):
            notes.append(f"The {measure.title} is that of {one_among(line_up)}.")
        for estimate in (column.value(measure.key) for column in columns if column.setup):
            if estimate.value is None and reason_of(estimate):
                notes.append(f"n/a for the {measure.title}: {reason_of(estimate)}.")
    return list(dict.fromkeys(notes))[:MOST_DESCRIBED]


@tables_of.register
def _comparison(result: Comparison) -> list[Table]:
    card = result.card
    played = [columns for columns in card.by_count.values() if any(c.games for c in columns)]
    cards = [scorecard(card, columns, result.keys) for columns in played]
    if not result.is_study:
        return [*[_ranking(result)] * (len(card.by_design) > 2), *cards]
    return [_ranking(result), *(replace(table) for table in cards)]


def _ranking(result: Comparison) -> Table:
    places, goals = result.ranked.places, [goal for goal in result.goals if goal != GAMES_FINISH]
    shown = [
        p for n, p in enumerate(places) if n < MOST_DESCRIBED or not p.index or not result.is_study
    ]
    rows, is_widened = [], False
    for place in shown:
        outcome = result.latest(place.index)[1]
        is_widened |= outcome.is_widened
        figures = ["" if place.obstacle else _at_worst(outcome, goal) for goal in goals]
        rows.append(
            [
                str(place.rank),
                place.name + " +" * (place.index in result.confirmed),
                "last" if place.obstacle else STATUSES[outcome.status],
                *figures,
            ]
        )
    note = "Designs that cannot be told apart share a rank."
    if len(result.card.by_count) > 1:
        note += " Each figure is at the count where it is worst."
    if result.confirmed:
        note += " + marks figures from fresh games, as are the answer's changes from the baseline."
    if is_widened:
        note += " To meet the goals takes wider intervals, which allow for the other designs."
    last = [place for place in places if place.obstacle]
    note += "".join(f" {place.name}: {place_words(place)}" for place in last[:_MOST_REASONS])
    hint = ""
    if rest := len(places) - len(shown):
        note += f" {counted(rest, 'more design')} rank no higher."
        hint = "--details, --csv and --json have the first games of them all."
    headers = ["Rank", "Design", "Goals", *(capital(goal_words(goal)) for goal in goals)]
    return Table(f"Ranking, {result.played_by()}", headers, rows, note, 3, hint)


def _at_worst(outcome: GoalsFinding, goal: Goal) -> str:
    at_counts = [finding for finding in outcome.goals if finding.goal == goal]
    if not at_counts:
        return ""
    way = -1 if goal.high == float("inf") else 1
    worst = max(at_counts, key=lambda f: (f.miss[0], way * (f.estimate.value or 0)))
    return cell(worst.estimate) + f" with {worst.players}" * (len(at_counts) > 1)


@tables_of.register
def _sweep(result: Sweep) -> list[Table]:
    played = [(settings, column) for settings, column in result.combinations if column.games]

    def table(title: str, keys: Sequence[str]) -> Table:
        rows = [
            [*map(as_text, settings.values()), *(figure_of(column, key) for key in keys)]
            for settings, column in played
        ]
        measures = [result.card.measures[key] for key in keys]
        note = " ".join(_explanations([column for _, column in played], measures))
        headers = [*result.axes, *(measure.label for measure in measures)]
        return Table(title, headers, rows, note, labels=len(result.axes))

    asked = table("Sweep", result.keys)
    rows, hint = ends(list(map(list, asked.rows)))
    others = [
        key for key in ("turns", "order_gap", "colour_gap", "unfinished") if key not in result.keys
    ]
    note = asked.note + f" Skipped: {len(result.skipped):,}." * bool(result.skipped)
    tables = [
        replace(asked, rows=rows, note=note.strip(), hint=f"{hint} --details shows more.".strip()),
        replace(table("Every point", [*result.keys, *others])),
    ]
    if skipped := [[changes_text(settings), reason] for settings, reason in result.skipped]:
        tables.append(Table("Skipped", ["Settings", "Reason"], skipped, labels=2))
    return tables


@tables_of.register
def _tuning(result: Tuning) -> list[Table]:
    by_count = {new.players: (old, new) for old, new in result.comparison.card.by_count.values()}
    goals = [
        [str(finding.goal), str(finding.players), STATUSES[finding.status]]
        + [figure_of(column, finding.goal.measure) for column in by_count[finding.players]]
        for finding in result.outcome.goals
        if finding.goal != GAMES_FINISH or finding.status != "met"
    ]
    aimed = list(dict.fromkeys(g.measure for g in result.comparison.goals if g != GAMES_FINISH))
    played = sorted((c for c in result.candidates if c.games), key=lambda c: c.rank)
    tried = [
        [edit_words(result.edit_of(c.settings)), str(count), c.outcome, f"{c.games:,}"]
        + [cell(estimates[key]) for key in aimed]
        for c in played
        for count, estimates in c.values.items()
    ][:MOST_ROWS]
    note = (
        f"{len(played)} of {counted(len(result.candidates), 'candidate')} needed games, "
        f"{sum(c.games * len(c.values) for c in played):,} in all. These figures flatter the best."
    )
    title = f"Confirmed on {result.best.result.games:,} games that the search never saw"
    hint = "--details adds the whole scorecard, and the search's best candidates."
    headers = ["Candidate", "Players", "Outcome", "Games", *aimed]
    details = [*_comparison(result.comparison), Table("The search's best", headers, tried, note, 3)]
    return [
        Table(title, ["Goal", "Players", "Outcome", "Before", "After"], goals, labels=3, hint=hint),
        *(replace(table) for table in details),
    ]


@tables_of.register
def _handicapping(result: Handicapping) -> list[Table]:
    goal = Goal("player1", result.target - result.within, result.target + result.within)
    rows = []
    for option in result.shortlist():
        near = {"met": "near", "undecided": "borderline", "missed": ""}[
            goal.status(scaled(option.rate, 100))
        ]
        mark = "recommended" if option == result.best and result.met else near
        rows.append([capital(option.name), mark, cell(option.rate, True)])
    title = f"How often {one_among(result.setup.labels)} wins"
    hint = f"--csv and --json list all {len(result.options)}."
    return [
        Table(title, ["Help", "", "Wins"], rows, "Of the mixes, these are the nearest.", 2, hint)
    ]
