"""How one design stands at each of its tables, and whether it is fairer than its baseline."""

from collections.abc import Sequence
from typing import Literal

from totem_sim.stats.estimate import Estimate, largest, sign
from totem_sim.stats.rates import difference
from totem_sim.study import defaults
from totem_sim.study.changes import merit
from totem_sim.study.evidence import obstacle
from totem_sim.study.scorecard import Column
from totem_sim.study.seats import SEAT_KINDS, Verdict, evenness, overall, seat_verdicts, telling

GAPS = ("order_gap", "seating_gap", "player_gap")  # the measures that a scorecard needs for this
_FROM_WORST = ("unfair", "undecided", "fair")

# "mixed" is fairer for the worst placed, at the cost of a smaller gap or a verdict elsewhere.
Progress = Literal["fairer", "mixed", "same", "worse"]


def standing(column: Column) -> dict[str, Verdict]:
    """By "player" where the players are unequal, by "order" and by "colour", if it can be judged.

    Where skill decides who wins, seats look fair whatever the rules, so only a fault is given.
    """
    if not column.setup or not column.tally or obstacle(column):
        return {}
    seats = seat_verdicts(column, defaults.MARGIN)
    judged = {by: telling(seats, by).verdict for by in SEAT_KINDS if seats}
    if column.setup.equal_players:
        return judged
    if evenness(column.tally) == "unfair":
        judged = {by: verdict for by, verdict in judged.items() if verdict == "unfair"}
    return {"player": evenness(column.tally), **judged}


def progress(columns: Sequence[Column]) -> Progress:
    """A design is fairer only if some table gains by it, and no table loses."""
    pairs = [(column.baseline, column) for column in columns if column.baseline]
    gains = [_gain(old, new, len(pairs)) for old, new in pairs]
    if min(gains) < 0:
        return "worse"
    if max(gains) == 0:
        return "same"
    return "mixed" if any(_loses_anywhere(old, new) for old, new in pairs) else "fairer"


def _gain(old: Column, new: Column, tables: int) -> int:
    """1 if the worst placed at this table is clearly better off, and -1 if worse off."""
    before, after = standing(old), standing(new)
    if not before or not after:
        return bool(after) - bool(before)
    is_uneven = {before.get("player", "fair"), after.get("player", "fair")} != {"fair"}
    keys = ["player_gap"] if is_uneven else ["order_gap", "seating_gap"]
    signs = [
        _rise(overall(before.values()), overall(after.values())),
        sign(difference(_widest(old, keys), _widest(new, keys), tests=tables)),
    ]
    if min(signs) < 0:
        return -1
    return int(max(signs) > 0 or any(merit(new, key) == 1 for key in keys))


def _loses_anywhere(old: Column, new: Column) -> bool:
    before, after = standing(old), standing(new)
    gaps = [key for key, measure in new.card.measures.items() if measure.gap]
    falls = (_rise(before[by], after[by]) < 0 for by in before.keys() & after.keys())
    return any(falls) or any(merit(new, key) == -1 for key in gaps)


def _rise(before: Verdict, after: Verdict) -> int:
    return _FROM_WORST.index(after) - _FROM_WORST.index(before)


def _widest(column: Column, keys: Sequence[str]) -> Estimate:
    return largest(column.value(key) for key in keys)
