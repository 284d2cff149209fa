"""Setting up a game: seats, first player, pieces and cards."""

from totem_sim.engine import vectors
from totem_sim.engine.hands import draw, one
from totem_sim.engine.jit import as_int, inlined, outlined, unsigned
from totem_sim.engine.position import next_seat, settle
from totem_sim.engine.records import Array
from totem_sim.engine.state import DRAWN, LOOSE, NOWHERE, GameState, LineUp, Secrets, Tables
from totem_sim.engine.streams import FIRST, PLACEMENT, SEATING, STREAMS, below, opened
from totem_sim.game.cards import MAX_KINDS


@outlined
def deal(tables: Tables, line_up: LineUp, number: int, game: GameState) -> None:
    position = game.position
    open_streams(line_up, number, game.secrets)
    position.turn = position.round = position.arrived = position.skipped = 0
    position.last_turn, game.outcome.complete_hit = tables.max_turns, False
    _seat_players(as_int(tables.seats), line_up, game)
    _place_pieces(tables, line_up, game)
    _deal_cards(tables, game)


@inlined
def open_streams(line_up: LineUp, number: int, secrets: Secrets) -> None:
    for slot in range(STREAMS):
        secrets.streams[slot] = opened(line_up.keys[slot], number & line_up.cycles[slot])


@inlined
def _seat_players(seats: int, line_up: LineUp, game: GameState) -> None:
    position, outcome, streams = game.position, game.outcome, game.secrets.streams
    seating = outcome.seating
    for seat in range(seats):
        seating[seat] = line_up.seating[seat]
    if line_up.shuffled:
        for seat in range(1, seats):
            other = below(streams, SEATING, seat + 1)
            seating[seat], seating[other] = seating[other], seating[seat]
    drawn = below(streams, FIRST, seats)
    outcome.first = drawn if line_up.first_seat == DRAWN else line_up.first_seat
    for seat in range(seats):
        player = position.seating[seat] = seating[seat]
        position.young[seat] = outcome.young[seat] = line_up.young[player]
        position.complete_at[seat] = outcome.complete_at[seat] = line_up.complete_at[player]
        position.hit_limit[seat] = outcome.hit_limit[seat] = line_up.hit_limit[player]
        position.left[seat], position.hits[seat] = line_up.slots[player], 0
        position.hand_size[seat] = line_up.hand_size[player]
        if player == line_up.first_player:
            outcome.first = seat
    position.to_move = position.round_starter = outcome.first


@inlined
def _place_pieces(tables: Tables, line_up: LineUp, game: GameState) -> None:
    position, secrets, seating = game.position, game.secrets, game.outcome.seating
    seat, free = as_int(tables.placed_first), 0
    for done in range(tables.seats):
        if done == 0 or not tables.shared_spots:
            free = as_int(tables.spot_count[seat])
            _copy(secrets.spots, tables.spots[seat], free)
        player, neighbour = seating[seat], next_seat(tables, seat)
        is_spited = line_up.is_spited[seat, player, seating[neighbour]]
        fixed = line_up.worst[seat, player] if is_spited else tables.fixed[seat]
        for slot in range(LOOSE):
            square = as_int(fixed[slot])
            if square == NOWHERE and (position.left[seat] >> slot) & 1:
                pick = unsigned(below(secrets.streams, PLACEMENT + seat, free))
                free -= 1
                square = as_int(secrets.spots[pick])
                secrets.spots[pick] = secrets.spots[unsigned(free)]
            position.pieces[seat, slot] = square
        for slot in range(1, LOOSE):
            game.outcome.placed[seat, slot - 1] = position.pieces[seat, slot]
        position.totem[seat], position.last_pickup[seat] = tables.start[seat], 0
        seat = neighbour
    settle(tables, position)


@inlined
def _deal_cards(tables: Tables, game: GameState) -> None:
    position, secrets = game.position, game.secrets
    _copy(secrets.pile, tables.cards, tables.deck_size)
    for card in range(MAX_KINDS):
        position.discards[card] = 0
    secrets.pile_size, secrets.discard_count = tables.deck_size, 0
    seat = position.to_move & 3
    for place in range(tables.seats):
        hand, secrets.surplus[seat] = 0, tables.extra_cards[place]
        for _ in range(position.hand_size[seat] + tables.extra_cards[place]):
            hand += one(draw(position, secrets))
        secrets.hand[seat] = game.outcome.hands[seat] = hand
        seat = next_seat(tables, seat)


@inlined
def _copy(to: Array, source: Array, count: int) -> None:
    for start in range(0, count, 64):
        vectors.store(to[start:], vectors.load(source[start:], 64))
