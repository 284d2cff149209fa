"""New boards' scorecards, side by side."""

import math
import textwrap
from dataclasses import replace

from totem_sim.analysis.design.designing import Designing
from totem_sim.findings.evidence import obstacle
from totem_sim.findings.goals import GAMES_FINISH, Goal, GoalsFinding, judge_goals
from totem_sim.output.exhibits import Table
from totem_sim.output.numbers import rounded
from totem_sim.present.tables.cells import tables_of
from totem_sim.present.tables.designs import figure_of
from totem_sim.stats.estimate import half_width
from totem_sim.study.scorecard import Column

_ALWAYS = ("seating_gap", "placement_gap", "turns", "skill", "interaction")
_SIGNS = {"missed": "x ", "undecided": "? "}


def boards_table(result: Designing, width: int = 24) -> Table:
    """A row for each measure and count, and a column for each board.

    A measure's name is dealt out over its rows, in lines of about `width`.
    """
    card, goals = result.comparison.card, result.comparison.goals
    unmet = [f.goal for offer in result.boards for f in offer.outcome.goals if f.status != "met"]
    aimed = [goal for goal in goals if goal != GAMES_FINISH or goal in unmet]
    outcomes = [judge_goals(card, card.by_design[0], goals), *(o.outcome for o in result.boards)]
    rows = []
    for key in dict.fromkeys([*(goal.measure for goal in aimed), *_ALWAYS]):
        if not (measure := card.measures.get(key)):
            continue
        decimals = 1 if measure.noticeable > 0.1 else 3 if measure.unit == "fraction" else 2
        lines, last = textwrap.wrap(measure.label, width), len(card.by_count) - 1
        labels = [*(lines + [""] * last)[:last], " ".join(lines[last:])]
        for label, (count, columns) in zip(labels, card.by_count.items(), strict=True):
            own = [goal for goal in aimed if goal.measure == key and goal.players in (None, count)]
            signs = [_sign(outcome, key, count) for outcome in outcomes]
            figures = [_figure(column, key, decimals) for column in columns]
            arms = filter(math.isfinite, (half_width(column.value(key)) for column in columns))
            arm = math.ceil(max(arms, default=0) * 10**decimals) / 10**decimals
            rows.append(
                [label, str(count), " ".join(map(_limits, own))]
                + [sign + figure for sign, figure in zip(signs, figures, strict=True)]
                + [f"{arm:.{decimals}f}" * bool(arm)]
            )
    title = f"Confirmed on {result.best.result.games:,} games that the search never saw"
    names = [result.setup.board.name, *(offer.name for offer in result.boards)]
    return Table(
        "On the search's own games, which flatter the best" if result.partial else title,
        ["", "Players", "Goal", *names, "+/-"],
        rows,
        "x misses its goal, and ? is too close to call. +/- is the widest 95% interval in its row.",
        labels=3,
        hint="--details adds the whole scorecard." * (not result.partial),
    )


@tables_of.register
def _designing(result: Designing) -> list[Table]:
    details = [] if result.partial else tables_of(result.comparison)[-len(result.points) :]
    return [boards_table(result), *(replace(table) for table in details)]


def _figure(column: Column, key: str, decimals: int) -> str:
    estimate = column.value(key)
    is_plain = estimate.value is not None and (key == "unfinished" or not obstacle(column))
    return rounded(estimate, decimals) if is_plain else figure_of(column, key).partition(" (")[0]


def _sign(outcome: GoalsFinding, key: str, count: int) -> str:
    statuses = {f.status for f in outcome.at(count).goals if f.goal.measure == key}
    return next((sign for status, sign in _SIGNS.items() if status in statuses), "")


def _limits(goal: Goal) -> str:
    if math.isinf(goal.low) or math.isinf(goal.high):
        return f"<={goal.high:g}" if math.isinf(goal.low) else f">={goal.low:g}"
    return f"{goal.low:g}..{goal.high:g}"
