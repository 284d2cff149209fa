"""A design's standing in a few short lines, for a reader who has its figures in view."""

from collections.abc import Sequence

from totem_sim.findings.evidence import About, Finding, Unplayable
from totem_sim.findings.seats import SeatSummary, WhoWins
from totem_sim.wording.base import sentence
from totem_sim.wording.numbers import led_by, with_players
from totem_sim.wording.seats import seat_verdicts, winners_words

_EVENNESS = {"unfair": "not even", "undecided": "too close to call", "fair": "even"}


def in_brief(standing: Sequence[Finding]) -> list[str]:
    """What differs only by the number of players is told once, by its first case."""
    by_kind: dict[type, list[Finding]] = {}
    for part in standing:
        kind = type(part.finding if isinstance(part, About) else part)
        by_kind.setdefault(kind, []).append(part)
    # That games do not finish comes first, and a count that cannot be played comes last.
    places = {WhoWins: 1, SeatSummary: 2, Unplayable: 3}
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
        return [f"{winners_words(tables[0])}.", f"The table is {', and '.join(clauses)}."]
    if cases := [part for part in alike if isinstance(part, About)]:
        table = with_players(case.players for case in cases if case.players)
        return [led_by(table, sentence(cases[0].finding))]
    return [f"{seat_verdicts(p)}." if isinstance(p, SeatSummary) else sentence(p) for p in alike]
