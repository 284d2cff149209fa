import numba
import pytest

from totem_sim.engine import hands
from totem_sim.game.cards import MAX_KINDS
from totem_sim.solver.solitaire import MAX_HAND
from totem_sim.solver.stages import hands_of


@pytest.mark.parametrize("size", range(MAX_HAND))
def test_no_two_kept_hands_share_a_key(size):
    every = hands_of(size, MAX_KINDS)
    assert len({hands.key_of(hands.hand_of(cards)) for cards in every}) == len(every)
    if size <= 2:
        assert len({hands.pair_key_of(hands.hand_of(cards)) for cards in every}) == len(every)


def test_every_set_of_kinds_is_read_from_a_hand():
    read = numba.njit(lambda hand: (hands.kinds(hand), hands.size(hand), hands.key(hand)))
    for mask in range(1, 1 << MAX_KINDS):
        cards = [card for card in range(MAX_KINDS) if (mask >> card) & 1]
        cards += cards[-1:] * (11 - len(cards))
        hand = hands.hand_of(cards)
        assert read(hand) == (mask, len(cards), hands.key_of(hand))
        assert hands.cards_in(hand) == cards
