"""Which actions are legal. Each function answers for a whole group of lanes with one mask."""

from totem_sim.engine import vectors
from totem_sim.engine.hands import copies, kinds
from totem_sim.engine.jit import as_int, inlined, outlined, unsigned
from totem_sim.engine.lanes import (
    DIAGONAL,
    DISCARD_LANES,
    LANES,
    NEAR,
    NEAR_REACH,
    OVERSHOOT,
    PAGE,
    PASS_LANE,
    REACH,
    STRAIGHT,
    Mask,
    Masks,
)
from totem_sim.engine.machine import call, either, leading_zeros, lowest_bit, record_at
from totem_sim.engine.position import measure
from totem_sim.engine.records import Array
from totem_sim.engine.state import (
    DISTANCES,
    LOOSE,
    NEAR_CUT,
    OVERSHOOT_CUT,
    Hand,
    Public,
    Tables,
    Turn,
)
from totem_sim.engine.vectors import Vector
from totem_sim.game.cards import Card
from totem_sim.game.squares import SIDE, Square

_LINE, _GROUP = (1 << SIDE) - 1, (1 << LANES) - 1
_PASSING = 1 << PASS_LANE
_PASS, _ROOK, _BISHOP = Card.PASS.value, Card.STRAIGHT_ANY.value, Card.DIAGONAL_ANY.value


@inlined
def nearness(tables: Tables, position: Public, seat: int, frame: int) -> Vector:
    """As `measure`, but NEAR's is known from the seat's latest move."""
    if frame == NEAR:
        return vectors.load(position.nearness[seat], LANES)
    return measure(tables, position, seat, frame)


@inlined
def nearer(tables: Tables, position: Public, seat: int, frame: int) -> Mask:
    """The lanes that end nearer to some target than they begin."""
    table, lanes = record_at(tables.distances, DISTANCES).nearer, 0
    for slot in range(LOOSE):
        lanes |= as_int(table[frame, position.targets[seat, slot], position.totem[seat]])
    return lanes


@inlined
def steps(cut: Array, occupied: Array, square: Square, reach: int) -> tuple[Mask, int]:
    """The lanes with a clear route within a window, and the window's occupied squares."""
    top, left = unsigned((square >> 4) + REACH - reach), (square & 15) + REACH - reach
    routes_cut, window, width = 0, 0, 2 * reach + 1
    for line in range(width):
        bits = (as_int(occupied[top + unsigned(line)]) >> left) & ((1 << width) - 1)
        routes_cut |= cut[line, bits]
        window |= bits << (width * line)
    return ~(routes_cut & (routes_cut >> LANES)) & _GROUP, window


@inlined
def _slide(line: Mask, own: int) -> Mask:
    """The lanes of a line from `own` up to the first blocked one each way, that one included."""
    above = line >> (own + 1)
    up = (above ^ (above - 1)) << (own + 1)
    before = (1 << own) - 1
    nearest_below = 63 - leading_zeros((line & before) | 1)
    return (up | (before >> nearest_below << nearest_below)) & _LINE


@inlined
def slides(tables: Tables, occupied: Array, square: Square, frame: int) -> tuple[Mask, Mask]:
    """The lanes of two lines whose way is clear, and those whose destination is not empty."""
    row, column, square = square >> 4, square & 15, unsigned(square)
    rows = vectors.load(occupied[REACH:], SIDE)
    if frame == STRAIGHT:
        first, own = (as_int(occupied[unsigned(row + REACH)]) >> REACH) & _LINE, column
        second = vectors.overlap(rows, vectors.load(tables.line_bits[square, 0], SIDE))
    else:
        first, own = vectors.overlap(rows, vectors.load(tables.line_bits[square, 1], SIDE)), row
        second = vectors.overlap(rows, vectors.load(tables.line_bits[square, 2], SIDE))
    return _slide(first, own) | (_slide(second, row) << SIDE), first | (second << SIDE)


@inlined
def landings(tables: Tables, position: Public, seat: int, frame: int, taken: Mask) -> Mask:
    """The lanes on which a move may end: the empty squares, and the targets."""
    return ~taken | vectors.equal(nearness(tables, position, seat, frame), 0)


@inlined
def must_pass(tables: Tables, hand: Hand) -> bool:
    return tables.forced_pass and copies(hand, _PASS) > 0


@inlined
def may_discard(tables: Tables, other_actions: Mask) -> bool:
    return tables.free_discard or not other_actions


@inlined
def may_overshoot(tables: Tables, position: Public, seat: int) -> bool:
    return tables.overshoot and not position.left[seat]


@outlined
def _cut_short(tables: Tables, position: Public, seat: int) -> Mask:
    """OVERSHOOT's lanes on which the centre would stop a move."""
    square = as_int(position.totem[seat])
    clear = steps(tables.cut[OVERSHOOT_CUT], position.occupied, square, NEAR_REACH)[0]
    return clear & landings(tables, position, seat, OVERSHOOT, _GROUP)


@inlined
def shared_actions(tables: Tables, position: Public, seat: int, hand: Hand) -> Masks:
    """Page 0: all the legal actions, but for those that special.py adds."""
    if must_pass(tables, hand):
        return _PASSING, 0, 0, 0
    held, occupied = kinds(hand) & tables.shared_kinds, position.occupied
    square, lanes = as_int(position.totem[seat]), as_int(tables.lanes_of_kinds[NEAR, held])
    clear, taken = steps(tables.cut[NEAR_CUT], occupied, square, NEAR_REACH)
    near = ((clear & landings(tables, position, seat, NEAR, taken)) | _PASSING) & lanes
    straight = diagonal = cut_short = 0
    if (held >> _ROOK) & 1:
        clear, taken = slides(tables, occupied, square, STRAIGHT)
        straight = clear & landings(tables, position, seat, STRAIGHT, taken)
    if (held >> _BISHOP) & 1:
        clear, taken = slides(tables, occupied, square, DIAGONAL)
        diagonal = clear & landings(tables, position, seat, DIAGONAL, taken)
    if may_overshoot(tables, position, seat):
        cut_short = _cut_short(tables, position, seat) & tables.lanes_of_kinds[OVERSHOOT, held]
    if tables.towards:
        near &= nearer(tables, position, seat, NEAR) | _PASSING
        straight &= nearer(tables, position, seat, STRAIGHT)
        diagonal &= nearer(tables, position, seat, DIAGONAL)
    if may_discard(tables, near | straight | diagonal | cut_short):
        near |= lanes & DISCARD_LANES
    return near, straight, diagonal, cut_short


@inlined
def offer(tables: Tables, position: Public, turn: Turn, shared: Masks) -> None:
    """Fill in a turn's legal actions, given those on page 0."""
    turn.legal[0, 0], turn.legal[0, 1], turn.legal[0, 2], turn.legal[0, 3] = shared
    turn.own_kinds = 0
    if tables.special_actions:
        call(tables.special_actions, tables, position, turn, 0)


@inlined
def find_actions(tables: Tables, position: Public, turn: Turn) -> None:
    """Fill in the legal actions of a turn's seat and hand."""
    offer(tables, position, turn, shared_actions(tables, position, turn.seat & 3, turn.hand))


@inlined
def pages(turn: Turn) -> int:
    """A mask of the pages that hold a turn's actions."""
    return (turn.own_kinds << 1) | 1


@inlined
def page_of(turn: Turn, page: int) -> Masks:
    masks = turn.legal[unsigned(page)]
    return masks[0], masks[1], masks[2], masks[3]


@inlined
def halves(masks: Masks) -> tuple[Mask, Mask]:
    """A page as two words, with one bit an action."""
    return masks[0] | (masks[1] << LANES), masks[2] | (masks[3] << LANES)


@inlined
def take_action(page: int, low: Mask, high: Mask) -> tuple[int, Mask, Mask]:
    """The first action in a page's two words, and the words without it."""
    lane = either(low != 0, lowest_bit(low), 2 * LANES + lowest_bit(high))
    return unsigned(page * PAGE + lane), low & (low - 1), high & (high - (low == 0))


@inlined
def list_page(turn: Turn, page: int, masks: Masks) -> None:
    """Add some actions of a page to the turn's list."""
    (low, high), count = halves(masks), unsigned(turn.count)
    while low | high:
        turn.actions[count], low, high = take_action(page, low, high)
        count += unsigned(1)
    turn.count = count


@inlined
def list_actions(turn: Turn) -> None:
    turn.count, left = 0, pages(turn)
    while left:
        list_page(turn, lowest_bit(left), page_of(turn, lowest_bit(left)))
        left &= left - 1
