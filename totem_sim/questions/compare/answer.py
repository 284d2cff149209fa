"""What a comparison comes to, in a few sentences."""

from collections.abc import Mapping, Sequence

from totem_sim.output.numbers import capital, counted, led_by, with_players
from totem_sim.questions.simulate import Simulation, who_wins
from totem_sim.study.changes import Consequences
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import Goal, Judgement, Status
from totem_sim.study.ranking import Ranked
from totem_sim.study.scorecard import BASELINE

_SEATS = {"order_gap": "turn order", "seating_gap": "where you sit"}
_CURES = {"seating_gap": "evens out where you sit", "order_gap": "makes turn order fair"}
_LONGEST_NAME = 6  # words


def alone(design: Ranked, has_own_goals: bool) -> str:
    """The baseline, without variants."""
    judgement = design.judgement
    if not has_own_goals:
        return _doubt(judgement) or _seats(judgement)
    if design.is_met:
        return f"The design meets its goals {_counts(judgement)}."
    if judgement.status == "missed":
        return f"The design misses its goals. {judgement.cause}"
    return f"The design is not shown to meet its goals. {judgement.cause}"


def ranking(ranked: Sequence[Ranked], best: Ranked, has_own_goals: bool) -> str:
    judgement, name = best.judgement, capital(_named(best.name))
    baseline = next(place.judgement for place in ranked if not place.index)
    meets = "meets the goals" if has_own_goals else "has fair seats"
    met = sum(place.is_met for place in ranked)
    if best.is_met:
        return f"{name} {meets} {_counts(judgement)}. {_so_do(met - 1)}".strip()
    if best.obstacle and not has_own_goals:
        return f"No design can be judged at every table. {_doubt(judgement)}"
    if met:
        verdict = f"No leader clearly {meets} on fresh games."
    elif any(place.judgement.status == "undecided" for place in ranked):
        verdict = f"No design clearly {meets}."
    else:
        verdict = f"No design {meets}."
    if not best.beats_baseline:
        shortfall = baseline.cause if has_own_goals else _doubt(baseline) or _seats(baseline)
        shortfall = led_by("for the baseline", shortfall) if shortfall else ""
        return f"{verdict} No variant is clearly nearer than the baseline. {shortfall}".strip()
    rivals = [p.judgement for p in ranked if p.rank == best.rank and p is not best]
    nearest = f"{name} is among the nearest." if rivals else f"{name} comes nearest."
    if has_own_goals or _doubt(judgement):
        return f"{verdict} {nearest} {judgement.cause}"
    for key, cures in _CURES.items():
        if _is_fair(judgement, key) and not _is_fair(baseline, key):
            also = _so_do(sum(_is_fair(rival, key) for rival in rivals))
            nearest = f"{name} {cures} {_counts(judgement)}. {also}".strip()
    return f"{verdict} {nearest} {_seats_left(judgement)}"


def cost(found: Consequences, goals: Sequence[Goal], is_checked: bool) -> str:
    """Of taking the best variant: the worst of its side effects."""
    rest = found.beside([goal.measure for goal in goals])
    if found.costs:
        return f"Its cost: {found.costs[0].words}."
    if not is_checked:
        return "Its costs have not all been measured."
    if others := [change for change in rest.changes if not change.merit]:
        return f"Also, {others[0].words}."
    return "These games show no clear cost."


def without_goals(baseline: Simulation, variants: Mapping[str, Consequences]) -> str:
    """For unequal players, or one alone: how the baseline goes, and the largest change to it."""
    if baseline.doubt:
        return f"The baseline gives no verdict. {baseline.doubt}"
    opening = f"Played alone, a game lasts {counted(round(baseline.turns.value or 0), 'turn')}."
    if len(baseline.setup.players) > 1:
        opening = who_wins(baseline.setup, baseline.tally)
    if not variants:
        return opening
    changes = [(name, change) for name, found in variants.items() for change in found.changes]
    if not changes:
        return f"{opening} No variant clearly changes anything that was measured."
    # Who wins matters most, at a table of unequal players.
    name, most = max(changes, key=lambda pair: (pair[1].measure.key == "player1", pair[1].size))
    return f"{opening} With {_named(name)}, {most.words}."


def _seats(judgement: Judgement) -> str:
    sentences = []
    for key, subject in _SEATS.items():
        if missed := _counts_where(judgement, key, "missed"):
            sentences.append(f"{subject} matters {with_players(missed)}.")
        elif unsure := _counts_where(judgement, key, "undecided"):
            sentences.append(f"{subject} is too close to call {with_players(unsure)}.")
        else:
            sentences.append(f"{subject} makes no real difference.")
    return " ".join(map(capital, sentences))


def _seats_left(judgement: Judgement) -> str:
    """The worst that a design leaves unmended."""
    if all(_counts_where(judgement, key, "missed") for key in _SEATS):
        return "Turn order and where you sit both still matter."
    for key, subject in _SEATS.items():
        if missed := _counts_where(judgement, key, "missed"):
            return led_by(with_players(missed), f"{subject} still matters.")
    for key, subject in _SEATS.items():
        if unsure := _counts_where(judgement, key, "undecided"):
            return f"It leaves {subject} too close to call {with_players(unsure)}."
    return judgement.cause


def _counts_where(judgement: Judgement, key: str, status: Status) -> list[int]:
    return [g.players for g in judgement.goals if (g.measure.key, g.status) == (key, status)]


def _is_fair(judgement: Judgement, key: str) -> bool:
    return len(_counts_where(judgement, key, "met")) == len(judgement.columns)


def _so_do(others: int) -> str:
    if others > 1:
        return f"So do {others:,} others."
    return "So does one other." if others else ""


def _doubt(judgement: Judgement) -> str:
    """Why some count of a design gives no verdict, if so."""
    for column in judgement.columns:
        if doubt := obstacle(column):
            return led_by(with_players([column.players]), str(doubt))
    return ""


def _counts(judgement: Judgement) -> str:
    return with_players(column.players for column in judgement.columns)


def _named(name: str) -> str:
    if name == BASELINE:
        return "the baseline"
    words = name.split()
    return f'"{" ".join(words[:_LONGEST_NAME])}..."' if words[_LONGEST_NAME:] else f'"{name}"'
