"""What a planner overlooks when it lacks a habit about its cards."""

import itertools
import math
from collections.abc import Collection, Sequence

import numpy as np

from totem_sim.engine.records import Array
from totem_sim.game.cards import MAX_LEG, Card, reach
from totem_sim.game.rules import Rules
from totem_sim.solver.stages import Kept


def overlooked(rules: Rules, lacks: str) -> list[int]:
    """The kinds in the deck that it takes for an average card, when it keeps one."""
    kinds = [kind for kind, copies in enumerate(rules.deck) if copies]
    return {
        "keep_cards": kinds,
        "dump_passes": [kind for kind in kinds if kind == Card.PASS],
        "save_slides": [kind for kind in kinds if _is_long_slide(rules, kind)],
    }.get(lacks, [])


def averaging(hands: Sequence[Kept], deck: Sequence[int], kinds: Collection[int]) -> Array:
    """For each kept hand, a column: how often it is each hand, if these kinds are drawn anew."""
    index, total = {hand: place for place, hand in enumerate(hands)}, sum(deck)
    mix = np.zeros((len(hands), len(hands)), np.int64)
    for place, hand in enumerate(hands):
        stand_ins = [list(enumerate(deck)) if card in kinds else [(card, total)] for card in hand]
        for drawn in itertools.product(*stand_ins):
            other = index[tuple(sorted(card for card, _ in drawn))]
            mix[other, place] += math.prod(weight for _, weight in drawn)
    return mix


def _is_long_slide(rules: Rules, kind: int) -> bool:
    """Whether a card goes further than any ell, and has a choice of distances."""
    distances = {max(map(abs, offset)) for offset in reach(rules.card[kind], rules.ell_path)}
    return len(distances) > 1 and max(distances) > MAX_LEG
