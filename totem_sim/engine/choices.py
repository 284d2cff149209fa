"""The two choices that the rules define exactly: any legal action, and the nearest one."""

from typing import Any

from totem_sim.engine import vectors
from totem_sim.engine.jit import Record, inlined
from totem_sim.engine.lanes import DIAGONAL, LANES, NEAR, STRAIGHT
from totem_sim.engine.legal import halves, nearness
from totem_sim.engine.machine import count_bits, either, nth_bit
from totem_sim.engine.streams import below


@inlined
def any_action(masks: Any, streams: Any, slot: int) -> int:
    """One of the actions in four masks, each as likely as the next."""
    low, high = halves(masks)
    in_low: int = count_bits(low)
    pick = below(streams, slot, in_low + count_bits(high))
    beyond = pick >= in_low
    return nth_bit(either(beyond, high, low), pick - in_low * beyond) + 2 * LANES * beyond


@inlined
def nearest_actions(tables: Record, position: Record, seat: int, legal: Any) -> Any:
    """The masks of the legal actions that end nearest to a target."""
    near = vectors.only(nearness(tables, position, seat, NEAR), legal[NEAR])
    if not legal[1] | legal[2] | legal[3]:
        return vectors.equal(near, vectors.least(near)), 0, 0, 0
    straight = vectors.only(nearness(tables, position, seat, STRAIGHT), legal[STRAIGHT])
    diagonal = vectors.only(nearness(tables, position, seat, DIAGONAL), legal[DIAGONAL])
    # An overshoot ends in the centre, and nothing is nearer than that.
    best = (
        0 if legal[3] else vectors.least(vectors.minimum(near, vectors.minimum(straight, diagonal)))
    )
    return (
        vectors.equal(near, best),
        vectors.equal(straight, best),
        vectors.equal(diagonal, best),
        legal[3],
    )
