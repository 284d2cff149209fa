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
from totem_sim.engine.machine import call, either, lowest_bit, record_at
from totem_sim.engine.position import is_safe, offset, ranks
from totem_sim.engine.records import Array
from totem_sim.engine.state import (
    BENT_CUT,
    BENT_END,
    DISTANCES,
    NEAR_CUT,
    NOWHERE,
    PLAYER,
    Public,
    Tables,
    Turn,
)
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.squares import Square

_GROUPS = 3  # of an own page
_EVERY_LANE = (1 << LANES) - 1


@inlined
def _in_line(tables: Tables, position: Public, seat: int) -> int:
    """A mask of the kinds that could hit a totem, were nothing in the way. Mostly there is none."""
    square, hitting = as_int(position.totem[seat]), 0
    for other in range(MAX_PLAYERS):
        if other < tables.seats:
            hitting |= tables.hitting_at[unsigned(offset(square, as_int(position.totem[other])))]
    return hitting


@inlined
def _onto_totems(tables: Tables, position: Public, seat: int, frame: int) -> Mask:
    """The lanes that end on a totem that is not safe. No move reaches those of the seat's own."""
    distances, square = record_at(tables.distances, DISTANCES), position.totem[seat]
    nearest = ranks(distances, frame, NOWHERE, square)
    for other in range(MAX_PLAYERS):
        if other < tables.seats and not is_safe(tables, position, other):
            nearest = vectors.minimum(
                nearest, ranks(distances, frame, position.totem[other], square)
            )
    lanes = vectors.equal(nearest, 0)
    return lanes & nearer(tables, position, seat, frame) if tables.towards else lanes


@inlined
def _add_shared_hits(tables: Tables, position: Public, turn: Turn, hitting: int) -> None:
    """Add to page 0 the moves of these kinds onto a rival."""
    seat, occupied = turn.seat & 3, position.occupied
    square, straight, diagonal = as_int(position.totem[seat]), 0, 0
    near = tables.lanes_of_kinds[NEAR, hitting] & _onto_totems(tables, position, seat, NEAR)
    if near:
        near &= steps(tables.cut[NEAR_CUT], occupied, square, NEAR_REACH)[0]
    if tables.lanes_of_kinds[STRAIGHT, hitting]:
        straight = _onto_totems(tables, position, seat, STRAIGHT)
    if straight:
        straight &= slides(tables, occupied, square, STRAIGHT)[0]
    if tables.lanes_of_kinds[DIAGONAL, hitting]:
        diagonal = _onto_totems(tables, position, seat, DIAGONAL)
    if diagonal:
        diagonal &= slides(tables, occupied, square, DIAGONAL)[0]
    turn.legal[0, NEAR] |= near
    turn.legal[0, STRAIGHT] |= straight
    turn.legal[0, DIAGONAL] |= diagonal
    turn.may_hit = near | straight | diagonal


@inlined
def _ways(tables: Tables, position: Public, seat: int, frame: int) -> tuple[Mask, Mask]:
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
def _cut_short(tables: Tables, position: Public, seat: int, kind: int, group: int) -> Mask:
    """The lanes on which the centre would stop one of a card's moves."""
    origin, page, stopped = as_int(position.totem[seat]), 1 + kind, 0
    centre = landings(tables, position, seat, as_int(FRAME_OF[page * GROUPS + group]), _EVERY_LANE)
    for lane in range(LANES):
        to = as_int(tables.destination[origin, page * PAGE + group * LANES + lane])
        if (centre >> lane) & 1:
            stopped |= (
                _is_first_obstacle(tables.routes[kind], position.occupied, origin, to) << lane
            )
    return stopped


@outlined
def _add_own_hits(tables: Tables, position: Public, turn: Turn, hitting: int) -> None:
    """Add to the pages of these kinds their moves onto a rival."""
    seat, square = turn.seat & 3, position.totem[turn.seat & 3]
    for group in range(_GROUPS):
        frame = as_int(FRAME_OF[GROUPS + group])
        totems = _onto_totems(tables, position, seat, frame)
        clear, left = _ways(tables, position, seat, frame)[0] if totems else 0, hitting
        while left:
            kind, left = unsigned(lowest_bit(left)), left & (left - 1)
            walks, jumps = tables.walks[square, kind, group], tables.jumps[square, kind, group]
            hits = totems & ((clear & walks) | jumps)
            turn.legal[1 + as_int(kind), group] |= hits
            turn.may_hit |= hits


@callback(PLAYER)
def add_pages(tables: Tables, position: Public, turn: Turn, _: int) -> int:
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
    moves = (legal[0, 0] & ~DISCARD_LANES) | legal[0, 1] | legal[0, 2] | legal[0, 3]
    while held:
        kind = lowest_bit(held)
        held &= held - 1
        walks, jumps = tables.walks[square, unsigned(kind)], tables.jumps[square, unsigned(kind)]
        for group in range(_GROUPS):
            lanes = ways[group][1] & ((ways[group][0] & walks[group]) | jumps[group])
            if may_overshoot(tables, position, seat):
                lanes |= _cut_short(tables, position, seat, kind, group)
            legal[unsigned(1 + kind), group] = lanes
            moves |= lanes
        legal[unsigned(1 + kind), _GROUPS] = 0
    if may_discard(tables, moves):
        for kind in range(tables.kinds):
            legal[1 + kind, 0] |= 1 << OWN_DISCARD_LANE
    else:
        legal[0, 0] &= ~DISCARD_LANES
    return 0


@callback(PLAYER)
def add_hits(tables: Tables, position: Public, turn: Turn, _: int) -> int:
    """Add any own pages, and then the moves onto a rival."""
    if tables.own_kinds:
        call(tables.own_pages, tables, position, turn, 0)
    hitting, turn.may_hit = kinds(turn.hand) & _in_line(tables, position, turn.seat & 3), 0
    if not hitting or must_pass(tables, turn.hand):
        return 0
    _add_shared_hits(tables, position, turn, hitting & tables.shared_kinds)
    if hitting & tables.own_kinds:
        _add_own_hits(tables, position, turn, hitting & tables.own_kinds)
    keeps_discards = may_discard(tables, turn.may_hit)
    turn.legal[0, 0] &= either(keeps_discards, -1, ~DISCARD_LANES)
    if turn.own_kinds and not keeps_discards:
        for kind in range(tables.kinds):
            turn.legal[1 + kind, 0] &= ~(1 << OWN_DISCARD_LANE)
    return 0
