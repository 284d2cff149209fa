"""The actions of cards that have a page of their own, and moves onto a rival's totem.

This is compiled only for a deck with such cards.
"""

from totem_sim.engine import vectors
from totem_sim.engine.hands import kinds
from totem_sim.engine.jit import as_int, callback, inlined, outlined, unsigned
from totem_sim.engine.lanes import (
    BENT,
    DIAGONAL,
    DISCARD_LANES,
    FRAME_OF,
    GROUPS,
    LANES,
    NEAR,
    NEAR_REACH,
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
    slides,
    steps,
)
from totem_sim.engine.machine import lowest_bit, record_at
from totem_sim.engine.position import ranks
from totem_sim.engine.records import Array
from totem_sim.engine.state import (
    BENT_CUT,
    BENT_END,
    DISTANCES,
    NEAR_CUT,
    PLAYER,
    Position,
    Tables,
    Turn,
)
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.squares import Square

_GROUPS = 3  # of an own page
_EVERY_LANE = (1 << LANES) - 1


@inlined
def _onto_totems(tables: Tables, position: Position, seat: int, frame: int) -> Mask:
    """The lanes that end on a totem. No move reaches those of the seat's own."""
    distances, square = record_at(tables.distances, DISTANCES), position.totem[seat]
    nearest = ranks(distances, frame, position.totem[0], square)
    for other in range(1, MAX_PLAYERS):
        if other < tables.seats:
            nearest = vectors.minimum(
                nearest, ranks(distances, frame, position.totem[other], square)
            )
    lanes = vectors.equal(nearest, 0)
    return lanes & nearer(tables, position, seat, frame) if tables.towards else lanes


@inlined
def _add_hits(tables: Tables, position: Position, turn: Turn, hitting: int) -> None:
    """Add to page 0 the moves of these kinds onto a rival."""
    seat, occupied = turn.seat & 3, position.occupied
    square, straight, diagonal = as_int(position.totem[seat]), 0, 0
    near = steps(tables.cut[NEAR_CUT], occupied, square, NEAR_REACH)[0]
    near &= tables.lanes_of_kinds[NEAR, hitting] & _onto_totems(tables, position, seat, NEAR)
    if tables.lanes_of_kinds[STRAIGHT, hitting]:
        straight = slides(tables, occupied, square, STRAIGHT)[0]
        straight &= _onto_totems(tables, position, seat, STRAIGHT)
    if tables.lanes_of_kinds[DIAGONAL, hitting]:
        diagonal = slides(tables, occupied, square, DIAGONAL)[0]
        diagonal &= _onto_totems(tables, position, seat, DIAGONAL)
    turn.legal[0, NEAR] |= near
    turn.legal[0, STRAIGHT] |= straight
    turn.legal[0, DIAGONAL] |= diagonal
    turn.hits = near | straight | diagonal


@inlined
def _ways(tables: Tables, position: Position, seat: int, frame: int) -> tuple[Mask, Mask]:
    """The lanes with a clear route, and those on which a move may end."""
    occupied, square = position.occupied, as_int(position.totem[seat])
    if frame == BENT:
        clear = steps(tables.cut[BENT_CUT], occupied, square, REACH)[0]
        taken = ~steps(tables.cut[BENT_END], occupied, square, REACH)[0]
    else:
        clear, taken = slides(tables, occupied, square, frame)
    ends = landings(tables, position, seat, frame, taken)
    if tables.towards:
        ends &= nearer(tables, position, seat, frame)
    return clear, ends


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


@inlined
def _add_pages(tables: Tables, position: Position, turn: Turn, held: int) -> Mask:
    """Fill in the pages of these kinds. The result is 0 if they have no move."""
    seat = turn.seat & 3
    ways = (
        _ways(tables, position, seat, BENT),
        _ways(tables, position, seat, STRAIGHT),
        _ways(tables, position, seat, DIAGONAL),
    )
    legal, square, turn.own_kinds = turn.legal, position.totem[seat], held
    moves = 0
    while held:
        kind = lowest_bit(held)
        held &= held - 1
        walks, jumps = tables.walks[square, unsigned(kind)], tables.jumps[square, unsigned(kind)]
        for group in range(_GROUPS):
            clear, ends = ways[group]
            lanes = (clear & walks[group]) | jumps[group]
            if (tables.hitting_kinds >> kind) & 1:
                hits = lanes & _onto_totems(tables, position, seat, FRAME_OF[GROUPS + group])
                turn.hits, ends = turn.hits | hits, ends | hits
            lanes &= ends
            if may_overshoot(tables, position, seat):
                lanes |= _cut_short(tables, position, seat, kind, group)
            legal[unsigned(1 + kind), group] = lanes
            moves |= lanes
        legal[unsigned(1 + kind), _GROUPS] = 0
    return moves


@callback(PLAYER)
def add_actions(tables: Tables, position: Position, turn: Turn, _: int) -> int:
    """Complete a turn that has `shared_actions` on page 0."""
    held, legal, turn.hits = kinds(turn.hand), turn.legal, 0
    if not held & (tables.own_kinds | tables.hitting_kinds) or must_pass(tables, turn.hand):
        return 0
    if tables.hitting_kinds & tables.shared_kinds:
        _add_hits(tables, position, turn, held & tables.hitting_kinds & tables.shared_kinds)
    moves = (legal[0, 0] & ~DISCARD_LANES) | legal[0, 1] | legal[0, 2] | legal[0, 3]
    if held & tables.own_kinds:
        moves |= _add_pages(tables, position, turn, held & tables.own_kinds)
    if may_discard(tables, moves):
        for kind in range(tables.kinds):
            legal[1 + kind, 0] |= 1 << OWN_DISCARD_LANE
    else:
        legal[0, 0] &= ~DISCARD_LANES
    return 0
