"""Findings in a few short lines, for a reader who has the figures in view."""

from collections.abc import Sequence

from totem_sim.findings.advice import Cure
from totem_sim.findings.boards import OrderLeft
from totem_sim.findings.evidence import About, Finding, Unplayable
from totem_sim.findings.goals import GoalsFinding, Ranking
from totem_sim.findings.seats import SeatsHidden, SeatSummary, WhoWins
from totem_sim.output.numbers import led_by, listed, with_players
from totem_sim.wording.base import sentence
from totem_sim.wording.designs import instructions
from totem_sim.wording.seats import seat_verdicts, winners_words

_MOST_NAMED = 5
_EVENNESS = {"unfair": "not even", "undecided": "too close to call", "fair": "even"}


def in_brief(standing: Sequence[Finding]) -> list[str]:
    """What differs only by the number of players is told once, by its first case."""
    by_kind: dict[type, list[Finding]] = {}
    for part in standing:
        kind = type(part.finding if isinstance(part, About) else part)
        by_kind.setdefault(kind, []).append(part)
    # That games do not finish comes first, and a count that cannot be played comes last.
    places = {WhoWins: 1, SeatSummary: 2, SeatsHidden: 2, Unplayable: 3}
    lines = []
    for kind in sorted(by_kind, key=lambda kind: places.get(kind, 0)):
        lines += _lines(by_kind[kind])
    return lines


def _lines(alike: Sequence[Finding]) -> list[str]:
    if tables := [part for part in alike if isinstance(part, WhoWins)]:
        clauses = [
            f"{words} {with_players(counts)}"
            for verdict, words in _EVENNESS.items()
            if (counts := [len(table.rates) for table in tables if table.verdict == verdict])
        ]
        # Help suits one table, and that is then the one at which these players sit.
        told = next((table for table in tables if table.verdict == "fair"), tables[0])
        return [f"{winners_words(told)}.", f"The table is {', and '.join(clauses)}."]
    if cases := [part for part in alike if isinstance(part, About)]:
        table = with_players(case.players for case in cases if case.players)
        return [led_by(table, sentence(cases[0].finding))]
    return [f"{seat_verdicts(p)}." if isinstance(p, SeatSummary) else sentence(p) for p in alike]


def goals_in_brief(outcome: GoalsFinding) -> list[str]:
    """The goals that a board misses, and those that are too close to call."""
    lines = []
    for status, lead in (
        ("missed", "misses its goal"),
        ("undecided", "may or may not meet its goal"),
    ):
        counts: dict[str, list[int]] = {}
        for finding in outcome.goals:
            if finding.status == status:
                counts.setdefault(finding.measure.title, []).append(finding.players)
        goals = [f"for the {title} {with_players(at)}" for title, at in counts.items()]
        lines += [f"This board {lead} {'; '.join(goals)}."] if goals else []
    return lines or ["This board meets every goal."]


def order_in_brief(finding: OrderLeft) -> str:
    return f"Turn order stays unfair {with_players(finding.counts)}. Only a house rule mends that."


def advice_in_brief(findings: Sequence[Finding]) -> list[str]:
    """A headline, and what to do at each table."""
    cures = [finding for finding in findings if isinstance(finding, Cure)]
    if not cures:
        return ["No house rule is advised", sentence(findings[0])]
    if not any(cure.settings for cure in cures):
        return ["No house rule is advised", "None of those that were tried held on fresh games."]
    steps = [(cure.players, instructions(cure.settings, cure.by_chair)) for cure in cures]
    lines = (f"{led_by(with_players([count]), words)}." for count, words in steps)
    return ["These house rules make the seats fairer", *lines]


def ranking_in_brief(ranking: Ranking) -> str:
    """Of versions of one design, by fair seats. None of them is a baseline."""
    met, leaders = ranking.with_status("met"), ranking.leaders
    names = listed((f"“{place.name}”" for place in met or leaders), most=_MOST_NAMED)
    if met:
        return f"Every seat is fair in {names}."
    lead = "No version is shown to be fair in every seat"
    if not leaders or len(leaders) == len(ranking.places):
        return f"{lead}, and none is clearly the nearest."
    return f"{lead}. The nearest {'are' if leaders[1:] else 'is'} {names}."
