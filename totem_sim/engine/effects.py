"""What a card does besides moving its totem."""

from totem_sim.engine import vectors
from totem_sim.engine.jit import as_int, inlined, outlined
from totem_sim.engine.machine import lowest_bit
from totem_sim.engine.position import is_occupied, next_seat, note_nearness, occupy, vacate
from totem_sim.engine.state import NOBODY, Entry, Public, Tables
from totem_sim.game.cards import Card, Effect
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.squares import Square

NONE, AGAIN, SKIP, SWAP, BUMP = (effect.value for effect in Effect)
_PASS = Card.PASS.value


@inlined
def effect_of(
    tables: Tables, position: Public, seat: int, card: int, to: Square
) -> tuple[int, int, Square]:
    """The effect that a legal action would have, the rival whom it would hit, and where that
    rival's totem would then stand."""
    effect, origin = as_int(tables.effect[card]), as_int(position.totem[seat])
    rivals = ((1 << tables.seats) - 1) & ~(as_int(position.arrived) | (1 << seat))
    rivals &= vectors.equal(vectors.load(position.totem, MAX_PLAYERS), to)
    if rivals:
        rival = lowest_bit(rivals) & 3
        start = as_int(tables.start[rival])
        goes_home = effect == BUMP and not is_occupied(position.occupied, start)
        return effect, rival, start if goes_home else origin
    if tables.effect_kinds == tables.hitting_kinds or effect == NONE:
        return NONE, NOBODY, 0
    is_discard = to == origin and card != _PASS
    if is_discard or is_occupied(tables.walls, to):  # the only wall that it reaches is the centre
        return NONE, NOBODY, 0
    rival = next_seat(tables, seat)
    if (
        effect == SKIP
        and rival != seat
        and not ((position.arrived | position.skipped) >> rival) & 1
    ):
        return SKIP, rival, as_int(position.totem[rival])
    return AGAIN if effect == AGAIN else NONE, NOBODY, 0


@outlined
def take_effect(tables: Tables, position: Public, entry: Entry) -> None:
    """Do what a turn does to a rival. A totem that swaps or bumps then has no further to `move`."""
    seat, rival = entry.seat & 3, entry.rival & 3
    if entry.effect == SKIP:
        position.skipped |= 1 << rival
    elif entry.effect >= SWAP:
        vacate(position.occupied, position.totem[seat])
        occupy(position.occupied, entry.rival_to)
        position.totem[seat], position.totem[rival] = position.totem[rival], entry.rival_to
        position.hits[rival] += 1
        note_nearness(tables, position, rival)
