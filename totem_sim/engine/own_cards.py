"""The actions of cards that have a page of their own. Compiled only for a deck with such cards."""

from totem_sim.engine.hands import kinds
from totem_sim.engine.jit import as_int, callback, inlined, outlined, unsigned
from totem_sim.engine.lanes import (
    BENT,
    DIAGONAL,
    DISCARD_LANES,
    FRAME_OF,
    GROUPS,
    LANES,
    OWN_DISCARD_LANE,
    PAGE,
    REACH,
    STRAIGHT,
    Mask,
)
from totem_sim.engine.legal import (
    landings,
    may_discard,
    may_overshoot,
    must_pass,
    nearer,
    onto_rivals,
    slides,
    steps,
)
from totem_sim.engine.machine import lowest_bit
from totem_sim.engine.records import Array
from totem_sim.engine.state import BENT_CUT, BENT_END, PLAYER, Position, Tables, Turn
from totem_sim.game.squares import Square

_GROUPS = 3  # of an own page
_EVERY_LANE = (1 << LANES) - 1


@inlined
def _ways(tables: Tables, position: Position, seat: int, frame: int) -> tuple[Mask, Mask, Mask]:
    """The lanes with a clear route, those on which a move may end, and those for a hit."""
    occupied, square = position.occupied, as_int(position.totem[seat])
    if frame == BENT:
        clear = steps(tables.cut[BENT_CUT], occupied, square, REACH)[0]
        taken = ~steps(tables.cut[BENT_END], occupied, square, REACH)[0]
    else:
        clear, taken = slides(tables, occupied, square, frame)
    ends = landings(tables, position, seat, frame, taken)
    rivals = onto_rivals(tables, position, seat, frame) if tables.hitting_kinds else 0
    allowed = nearer(tables, position, seat, frame) if tables.towards else _EVERY_LANE
    return clear, ends & allowed, rivals & allowed


@inlined
def _is_first_obstacle(routes: Array, occupied: Array, origin: Square, square: Square) -> bool:
    for route in routes:
        for step in route:
            row, column = (origin >> 4) + step[0], (origin & 15) + step[1]
            if row == square >> 4 and column == square & 15:
                return True
            if (occupied[row + REACH] >> (column + REACH)) & 1 or not step[0] | step[1]:
                break
    return False


@outlined
def _cut_short(tables: Tables, position: Position, seat: int, kind: int, group: int) -> Mask:
    """The lanes on which the centre would stop one of a card's moves."""
    origin, page, found = as_int(position.totem[seat]), 1 + kind, 0
    centre = landings(tables, position, seat, as_int(FRAME_OF[page * GROUPS + group]), _EVERY_LANE)
    for lane in range(LANES):
        to = as_int(tables.destination[origin, page * PAGE + group * LANES + lane])
        if (centre >> lane) & 1:
            found |= _is_first_obstacle(tables.routes[kind], position.occupied, origin, to) << lane
    return found


@callback(PLAYER)
def add_actions(tables: Tables, position: Position, turn: Turn, _: int) -> int:
    """Add the own pages to a turn that has page 0."""
    seat, held = turn.seat & 3, kinds(turn.hand) & tables.own_kinds
    if not held or must_pass(tables, turn.hand):
        return 0
    ways = (
        _ways(tables, position, seat, BENT),
        _ways(tables, position, seat, STRAIGHT),
        _ways(tables, position, seat, DIAGONAL),
    )
    legal, square, turn.own_kinds = turn.legal, position.totem[seat], held
    found = (legal[0, 0] & ~DISCARD_LANES) | legal[0, 1] | legal[0, 2] | legal[0, 3]
    while held:
        kind = lowest_bit(held)
        held &= held - 1
        walks, jumps = tables.walks[square, unsigned(kind)], tables.jumps[square, unsigned(kind)]
        for group in range(_GROUPS):
            clear, ends, rivals = ways[group]
            if (tables.hitting_kinds >> kind) & 1:
                ends |= rivals
            lanes = ends & ((clear & walks[group]) | jumps[group])
            if may_overshoot(tables, position, seat):
                lanes |= _cut_short(tables, position, seat, kind, group)
            legal[unsigned(1 + kind), group] = lanes
            found |= lanes
        legal[unsigned(1 + kind), _GROUPS] = 0
    if may_discard(tables, found):
        for kind in range(tables.kinds):
            legal[1 + kind, 0] |= 1 << OWN_DISCARD_LANE
    else:
        legal[0, 0] &= ~DISCARD_LANES
    return 0
