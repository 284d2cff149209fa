"""A report's first page: the whole story, in at most 250 words and two small tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from totem_sim.output.exhibits import Exhibit, Table
from totem_sim.output.numbers import capital
from totem_sim.questions.compare.result import Comparison
from totem_sim.questions.luck import SOURCES, Luck
from totem_sim.questions.placement import Placement
from totem_sim.questions.seats import Seats
from totem_sim.questions.young import THE_RULE, Young, is_it_enough
from totem_sim.report.runs import Runs
from totem_sim.report.sections import CHILD, Section, judged_seats, other_table, plural, skill_words
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.study.scores import with_arm
from totem_sim.study.seats import overall, telling

_HEADLINES = {
    "fair": "Every seat has a fair chance.",
    "unfair": "As it stands, the game favours some seats.",
    "undecided": "No seat is clearly favoured.",
}
_DECIDERS = {"cards": "the cards", "placement": "placement", "seat": "the seat"}
_NO_VERDICT = "no verdict"


@dataclass(frozen=True)
class Summary:
    headline: str
    advice: str
    answers: Sequence[tuple[str, str, str]]  # each with its section's key, and a label
    tables: Sequence[Exhibit]


def summary(runs: Runs, sections: Sequence[Section]) -> Summary:
    answers = {section.key: section.answer for section in sections}
    headline = "These games give no verdict."
    if "finishing" in answers:
        headline = answers["finishing"]
    elif judged := judged_seats(runs):
        headline = _HEADLINES[overall(seat.verdict for seat in judged)]
    advice = runs.results["advice"]
    tables = [*advice.shown()[:1], _figures(runs)]
    words = "" if "finishing" in answers else advice.answer
    return Summary(headline, words, list(_answers(runs, answers)), tables)


def _answers(runs: Runs, answers: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    if "table" in answers:
        yield "table", "Your table", f"{answers['table']} The rest is for equals, without help."
    yield "seats", "Seats", answers["seats"]
    yield "placement", "Where the pieces lie", answers["placement"]
    young = runs.verdict("young", Young)
    enough = is_it_enough(young.grid) if young else answers["young"]
    yield "young", "Help for children", f"{THE_RULE} {enough}"
    luck = runs.verdict("luck", Luck)
    yield "luck", "What decides a game", _account(runs, luck) if luck else answers["luck"]
    if "bullies" in answers:
        yield "bullies", "Bullies", answers["bullies"]
    if run := runs.verdict("compare-1", Comparison):
        fair = sum(place.is_met for place in run.ranked if place.index)
        told = f"Of {len(runs.variants):,} tried, {fair or 'none'} clearly had fair seats."
        yield "variants", "Variants", f"{told} Do not mix one with the house rules."


def _account(runs: Runs, luck: Luck) -> str:
    equals = plural(runs.setup.labels[0])
    decider = f"Between {equals}, no one thing clearly decides most."
    if luck.decider:
        decider = f"Between {equals}, what decides most is {SOURCES[luck.decider]}."
    return f"{decider} {skill_words(runs)}".strip()


def _figures(runs: Runs) -> Table:
    tables = {"": runs.setup, "-beside": other_table(runs)}
    own, count = runs.setup.labels[0], len(runs.setup.players)
    if own == CHILD:
        tables = dict(reversed(tables.items()))
    columns = [_column(runs, suffix) for suffix in tables]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    names = [capital(plural(table.labels[0])) for table in tables.values()]
    note = (
        "The rest is their mix, and players' choices. Placement's extremes are rare, hence its "
        "small share. A round is a turn each."
    )
    return Table(f"Today, with {count} equal players", ["", *names], rows, note)


def _column(runs: Runs, suffix: str) -> dict[str, str]:
    seats = runs.verdict(f"seats{suffix or f'-{len(runs.setup.players)}'}", Seats)
    placement = runs.verdict(f"placement{suffix}", Placement)
    luck = runs.verdict(f"luck{suffix}", Luck)

    starter = seats.tally.rates("order")[0] if seats else None
    chair = telling(seats.judged, "colour").best[1] if seats else None
    spread = placement.best_minus_worst if placement else None
    figures = {
        "Turns in a game": with_arm(seats.turns) if seats else _NO_VERDICT,
        "The starter wins, %": _percent(starter),
        "The best chair, in any seating, wins, %": _percent(chair),
        "Placement's range, best minus worst": _percent(spread),
    }
    for source, words in _DECIDERS.items():
        figures[f"Decided by {words} alone, %"] = _percent(luck.shares[source] if luck else None)
    return figures


def _percent(rate: Estimate | None) -> str:
    """One that may be nothing is told by the most that it may be, as noise can make it negative."""
    if not rate:
        return _NO_VERDICT
    if rate.low is not None and rate.high is not None and rate.low < 0:
        return f"under {max(math.ceil(100 * rate.high), 1)}"
    return with_arm(scaled(rate, 100))
