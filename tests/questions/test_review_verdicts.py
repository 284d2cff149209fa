"""A review's verdicts on both sides of each threshold, from figures that are made up."""

from dataclasses import replace

import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim.questions.replay.review import Review, lead_of
from totem_sim.stats.estimate import Estimate
from totem_sim.study.measures.rollouts import NamedAction
from totem_sim.study.measures.turns import Alternative, Judged, Opening


@pytest.fixture(scope="module")
def played():
    """Red's turns, each of which draws a card."""
    turns = totem_sim.replay(players=GREEDY).played_turns[:20]
    return [replace(turn, colour="red") for turn in turns]


def made_up(played, chances, losses=(), lucks=(), in_good_play=None, arm=0.001):
    """Red's review. `losses`, `lucks` and `in_good_play` are by turn, and 0 elsewhere."""

    def alternative(loss):
        return Alternative(NamedAction("ell", "c3"), about(loss, arm))

    first, *rest = ([about(chance, arm), about(1 - chance, arm)] for chance in chances)
    losses, lucks, turns = dict(losses), dict(lucks), []
    for n, after in enumerate(rest, 1):
        luck = [about(side * lucks.get(n, 0), arm) for side in (1, -1)]
        both = (alternative(by_turn.get(n, 0)) for by_turn in (losses, in_good_play or losses))
        turns.append(Judged(0, after, luck, *both, 1, 0))
    return Review(("red", "blue"), Opening(first, first), turns, played[: len(turns)], 0, True)


def about(value, arm):
    return Estimate(value, value - arm, value + arm)


def test_noise_is_neither_a_mistake_nor_a_turning_point(played):
    # Alone, each of these would be clear; as the largest of 20, none is.
    noisy = made_up(played, [0.5] * 10 + [0.57] * 11, {20: 0.05}, arm=0.04)
    assert (noisy.mistakes, noisy.turning_point) == ({}, None)
    curve = [0.5] * 5 + [0.7] * 5 + [0.3] * 5 + [0.52] * 6
    real = made_up(played, curve, {1: 0.1, 2: 0.05, 3: 0.2}, arm=0.04)
    assert list(real.mistakes) == [3, 1]
    assert (real.turning_point.turn.number, real.turning_point.alike) == (15, (5,))


@pytest.mark.parametrize(("luck", "cause"), [(0.102, "draw"), (0.1, "both"), (0.098, "move")])
def test_the_turning_point_is_put_down_to_whatever_did_more(played, luck, cause):
    bump = replace(played[0], effect="bump", rival="blue")
    point = made_up([bump], [0.5, 0.7], lucks={1: luck}).turning_point
    assert point.cause == cause
    assert ("sends blue home" in point.told()) == (cause != "draw")
    assert ("draws" in point.told()) == (cause != "move")


@pytest.mark.parametrize(("loss", "is_told"), [(0.003, False), (0.019, False), (0.021, True)])
def test_a_slight_loss_is_counted_and_not_called_a_mistake(played, loss, is_told):
    review = made_up(played, [0.5, 0.5 - loss], {1: loss})
    assert list(review.clear_losses) == [1]
    assert bool(review.mistakes) == bool(review.remark(1)) == is_told


@pytest.mark.parametrize(
    ("luck", "lead"), [(0.262, "luck"), (0.258, None), (0.242, None), (0.238, "skill")]
)
def test_luck_or_skill(luck, lead):
    assert lead_of(about(luck, 0.01), about(0.5 - luck, 0.01)) == lead


@pytest.mark.parametrize(("loss", "is_muffled"), [(0, True), (0.095, True), (0.105, False)])
def test_a_mistake_in_good_play_is_told_unless_the_table_shows_half_of_it(played, loss, is_muffled):
    review = made_up(played, [0.5, 0.4], {1: loss}, in_good_play={1: 0.2})
    assert review.mistakes[1].needs_good_play == is_muffled


def test_mistakes_of_either_kind_are_ranked_together(played):
    review = made_up(played, [0.5] * 6, {1: 0.1, 2: 0.3, 3: 0.2}, in_good_play={4: 0.25, 5: 0.15})
    assert list(review.mistakes) == [2, 4, 3, 5, 1]


@pytest.mark.parametrize(
    ("luck", "arm", "is_told"), [(-0.021, 0.01, True), (0.019, 0.01, False), (0.03, 0.04, False)]
)
def test_only_a_clear_and_noticeable_draw_is_remarked_on(played, luck, arm, is_told):
    assert bool(made_up(played, [0.5, 0.5], lucks={1: luck}, arm=arm).remark(1)) == is_told
