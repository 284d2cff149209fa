"""Setting up a game: seats, first player, pieces and cards."""

from totem_sim.engine.hands import draw, one
from totem_sim.engine.jit import Record, as_int, inlined, outlined, unsigned
from totem_sim.engine.position import aim, occupy
from totem_sim.engine.state import ALL_SLOTS, CENTRE, DRAWN, LOOSE, NOWHERE, ROWS
from totem_sim.engine.streams import FIRST, PLACEMENT, SEATING, STREAMS, below, opened


@outlined
def deal(
    tables: Record, line_up: Record, game: int, position: Record, secrets: Record, outcome: Record
) -> None:
    for slot in range(STREAMS):
        secrets.streams[slot] = opened(line_up.keys[slot], game & line_up.cycles[slot])
    position.turn = position.discards = position.arrived = 0
    _seat_players(as_int(tables.seats), line_up, position, secrets, outcome)
    _place_pieces(tables, position, secrets, outcome)
    _deal_cards(tables, position, secrets, outcome)


@inlined
def _seat_players(
    seats: int, line_up: Record, position: Record, secrets: Record, outcome: Record
) -> None:
    seating = outcome.seating
    for seat in range(seats):
        seating[seat] = line_up.seating[seat]
    if line_up.shuffled:
        for seat in range(1, seats):
            other = below(secrets.streams, SEATING, seat + 1)
            seating[seat], seating[other] = seating[other], seating[seat]
    drawn = below(secrets.streams, FIRST, seats)
    outcome.first = drawn if line_up.first_seat == DRAWN else line_up.first_seat
    for seat in range(seats):
        position.young[seat] = line_up.young[seating[seat]]
        if seating[seat] == line_up.first_player:
            outcome.first = seat


@inlined
def _place_pieces(tables: Record, position: Record, secrets: Record, outcome: Record) -> None:
    for row in range(ROWS):
        position.occupied[row] = tables.walls[row]
    seat, free = as_int(tables.placed_first), 0
    for done in range(tables.seats):
        if done == 0 or not tables.shared_spots:
            free = as_int(tables.spot_count[seat])
            for index in range(free):
                secrets.spots[index] = tables.spots[seat, index]
        for slot in range(LOOSE):
            square = as_int(tables.fixed[seat, slot])
            if square == NOWHERE:
                pick = unsigned(below(secrets.streams, PLACEMENT + seat, free))
                free -= 1
                square = as_int(secrets.spots[pick])
                secrets.spots[pick] = secrets.spots[unsigned(free)]
            position.pieces[seat, slot] = square
            occupy(position.occupied, square)
        for slot in range(1, LOOSE):
            outcome.placed[seat, slot - 1] = position.pieces[seat, slot]
        position.pieces[seat, LOOSE], position.pieces[seat, LOOSE + 1] = CENTRE, NOWHERE
        position.totem[seat] = tables.start[seat]
        position.left[seat] = ALL_SLOTS
        position.last_pickup[seat] = 0
        occupy(position.occupied, tables.start[seat])
        aim(tables, position, seat)
        seat = next_seat(tables, seat)


@inlined
def _deal_cards(tables: Record, position: Record, secrets: Record, outcome: Record) -> None:
    for index in range(tables.deck_size):
        secrets.pile[index] = tables.cards[index]
    secrets.pile_size, secrets.discard_count = tables.deck_size, 0
    seat = as_int(outcome.first)
    for place in range(tables.seats):
        hand = 0
        for _ in range(tables.dealt[place]):
            hand += one(draw(position, secrets))
        secrets.hand[seat] = outcome.hands[seat] = hand
        secrets.surplus[seat] = tables.dealt[place] - tables.hand_size
        seat = next_seat(tables, seat)


@inlined
def next_seat(tables: Record, seat: int) -> int:
    # The mask changes nothing, but tells the compiler that the seat is a safe index.
    return 0 if seat + 1 == tables.seats else seat + 1 & 3
