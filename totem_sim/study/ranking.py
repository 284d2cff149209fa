"""Many designs, ranked by how near they come to some goals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from totem_sim.study.changes import direction
from totem_sim.study.evidence import Doubt, obstacle
from totem_sim.study.goals import Goal, Judgement, judge_among, judge_goal
from totem_sim.study.scorecard import Column, Scorecard
from totem_sim.study.seats import worst_seat

_TIERS = {"games do not finish": 1, "cannot be played": 2}  # these come last, in this order


@dataclass(frozen=True)
class Ranked:
    """One design in a ranking."""

    index: int  # among the designs as they were given; 0 is the baseline
    rank: int  # 1 plus the number of designs that are clearly better
    judgement: Judgement
    obstacle: tuple[int, Doubt] | None  # the count, and why it comes last
    beats_baseline: bool  # which sharing the first rank does not show
    is_confirmed: bool = False  # its judgement is from fresh games, and its rank from the first

    @property
    def name(self) -> str:
        return self.judgement.columns[0].name

    @property
    def is_met(self) -> bool:
        return self.judgement.status == "met" and not self.obstacle


def rank_designs(
    designs: Sequence[Sequence[Column]], goals: Sequence[Goal], sizes: Sequence[float]
) -> list[Ranked]:
    """By rank; then those that meet the goals, the smaller miss, and the smaller of `sizes`."""
    judgements = [judge_among(design, goals, len(designs)) for design in designs]
    obstacles = list(map(_worst_obstacle, judgements))
    tiers = [_TIERS[last[1].kind] if last else 0 for last in obstacles]
    beats = _clearly_better(designs, goals, tiers)
    ranks = 1 + beats.sum(axis=0)

    def standing(n: int) -> tuple[float, ...]:
        return ranks[n], tiers[n], judgements[n].status != "met", judgements[n].miss, sizes[n]

    return [
        Ranked(n, int(ranks[n]), judgements[n], obstacles[n], bool(beats[n, 0]))
        for n in sorted(range(len(designs)), key=standing)
    ]


def fairest(card: Scorecard) -> str | None:
    """The design whose worst seat is clearly the fairest, among those that can be judged."""
    played = [columns for columns in card.by_count.values() if any(c.setup for c in columns)]
    rivals = [design for design in zip(*played, strict=True) if _has_seats(design)]
    if len(rivals) < 2:
        return None
    gaps = [(worst_seat(design, len(rivals)), design[0].name) for design in rivals]
    (least, name), *others = sorted(gaps, key=lambda pair: pair[0].value or 0)
    return name if all((least.high or 0) < (gap.low or 0) for gap, _ in others) else None


def _has_seats(design: Sequence[Column]) -> bool:
    are_equal = all(c.setup and c.setup.equal_players and not obstacle(c) for c in design)
    return are_equal and any(column.players > 1 for column in design)


def _worst_obstacle(judgement: Judgement) -> tuple[int, Doubt] | None:
    if judgement.status == "met" and not any(c.unplayable for c in judgement.columns):
        return None  # a goal may allow more unfinished games than is usual
    doubts = [(column.players, obstacle(column)) for column in judgement.columns]
    last = [(count, doubt) for count, doubt in doubts if doubt and doubt.kind in _TIERS]
    return max(last, key=lambda pair: _TIERS[pair[1].kind], default=None)


def _clearly_better(
    designs: Sequence[Sequence[Column]], goals: Sequence[Goal], tiers: Sequence[int]
) -> np.ndarray:
    """For each pair of designs, whether the first clearly beats the second.

    It must miss by less in all, and either clearly so, or clearly at some goal with no goal
    clearly the other way. The intervals hold for every design, goal and count at once. Beside
    the baseline, a change that the scorecard calls clear counts too.
    """
    slots = [(count, goal) for count in range(len(designs[0])) for goal in goals]
    misses, tests = np.zeros((len(designs), len(slots), 3)), len(designs) * len(slots)
    for n, design in enumerate(designs):
        for slot, (count, goal) in enumerate(slots):
            if goal.applies_to(design[count].players):
                misses[n, slot] = judge_goal(design[count], goal, tests).miss
    value, least, most = misses.transpose(2, 0, 1)
    at_some_goal = np.asarray((most[:, None] < least).any(axis=2))
    for n, design in enumerate(designs[1:], 1):
        for slot, (count, goal) in enumerate(slots):
            better, worse = (n, 0) if value[n, slot] < value[0, slot] else (0, n)
            if least[worse, slot] and not at_some_goal[better, worse]:
                at_some_goal[better, worse] = bool(direction(design[count], goal.measure))
    in_all = most.sum(axis=1)[:, None] < least.sum(axis=1)
    by_less = value.sum(axis=1)[:, None] < value.sum(axis=1)
    tier = np.array(tiers)[:, None]
    are_alike = (tier == tier.T) & (tier != _TIERS["games do not finish"])
    is_better = in_all | (by_less & at_some_goal & ~at_some_goal.T)
    return np.asarray((tier < tier.T) | (are_alike & is_better))
