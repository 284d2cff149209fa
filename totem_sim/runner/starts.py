"""Positions as the engine's records, and back."""

import numpy as np

from totem_sim.engine import state
from totem_sim.engine.hands import cards_in, hand_of
from totem_sim.engine.records import new
from totem_sim.engine.resume import START, Start
from totem_sim.engine.state import LOOSE, NO_ACTION, NOWHERE
from totem_sim.engine.tables import limit_of, slots_of
from totem_sim.game.layout import PLACED
from totem_sim.game.position import Position, Standing
from totem_sim.game.squares import Square
from totem_sim.runner.setup import Setup


def start_at(setup: Setup, position: Position, action: int = NO_ACTION) -> Start:
    """A bare position. Hands that are unknown, or short, are filled up from the unseen cards."""
    layout, count = setup.layout, len(position.seats)
    start = new(START, action=action, is_bare=True)
    public, secrets, outcome = (start["game"][part] for part in ("position", "secrets", "outcome"))
    public["turn"], public["to_move"] = position.turn, position.to_move
    public["round_starter"] = position.round_starter
    public["last_pickup"], public["pieces"] = position.turn, NOWHERE
    public["last_turn"], outcome["first"] = setup.rules.max_rounds * count, position.first
    for index, (seat, standing) in enumerate(zip(layout.seats, position.seats, strict=True)):
        handicap = setup.handicaps[standing.player]
        public["hand_size"][index], public["hits"][index] = handicap.hand_size, standing.hits
        for part in (public, outcome):
            part["young"][index], part["complete_at"][index] = handicap.young, handicap.pieces
            part["seating"][index], part["hit_limit"][index] = standing.player, limit_of(handicap)
        # Slot 0 is the first head's, unless a typed position has four other heads.
        heads = sorted(standing.heads, key=lambda square: square != seat.first_head)
        skip = int(seat.first_head not in heads and len(heads) <= PLACED)
        public["pieces"][index, skip : skip + len(heads)] = heads
        public["pieces"][index, 1 + PLACED :][: len(standing.feet)] = standing.feet
        public["left"][index] = slots_of(skip + len(heads), len(standing.feet)) & ~skip
        if standing.totem is None:
            public["totem"][index] = layout.board.centre[0]
            public["arrived"] |= 1 << index
        else:
            public["totem"][index] = standing.totem
        public["skipped"] |= standing.misses_turn << index
        hand = standing.hand or ()
        secrets["hand"][index] = hand_of(hand)
        secrets["surplus"][index] = standing.extra_cards
        start["owed"][index] = standing.cards_held(handicap.hand_size) - len(hand)
    pile = np.repeat(np.arange(len(setup.rules.deck)), position.unseen(setup.rules.deck))
    secrets["pile"][: len(pile)], secrets["pile_size"] = pile, len(pile)
    discards = position.discards
    secrets["discarded"][: len(discards)], secrets["discard_count"] = discards, len(discards)
    np.add.at(public["discards"], list(discards), 1)
    return start


def position_of(game: state.GameState, seats: int) -> Position:
    """With every hand."""
    public = game["position"]

    def left(seat: int, slots: range) -> tuple[Square, ...]:
        squares, mask = public["pieces"][seat].tolist(), int(public["left"][seat])
        return tuple(sorted(squares[slot] for slot in slots if (mask >> slot) & 1))

    standings = tuple(
        Standing(
            int(game["outcome"]["seating"][seat]),
            None if (public["arrived"] >> seat) & 1 else int(public["totem"][seat]),
            left(seat, range(1 + PLACED)),
            left(seat, range(1 + PLACED, LOOSE)),
            tuple(cards_in(game["secrets"]["hand"][seat])),
            int(game["secrets"]["surplus"][seat]),
            bool((public["skipped"] >> seat) & 1),
            int(public["hits"][seat]),
        )
        for seat in range(seats)
    )
    discards = np.repeat(np.arange(len(public["discards"])), public["discards"]).tolist()
    starters = int(game["outcome"]["first"]), int(public["round_starter"])
    return Position(
        standings, int(public["to_move"]), int(public["turn"]), tuple(discards), *starters
    )
