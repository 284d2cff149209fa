import json
from dataclasses import replace
from itertools import pairwise

import pytest

import totem_sim
from tests.helpers import near
from totem_sim import Estimate, InputError

KEYS = {"route", "keep_cards", "dump_passes", "save_slides", "steer", "block"}


@pytest.fixture(scope="module")
def standard():
    return totem_sim.habits(games=6400)


def worths(result):
    return {habit.habit: habit.worth for habit in result.habits}


def turns_of(player, games=25):
    return [turn for n in range(games) for turn in totem_sim.replay(n, players=player).turns]


def test_each_habit_is_worth_points_against_a_named_alternative(standard):
    found = worths(standard)
    assert found.keys() == KEYS and list(found)[:3] == ["keep_cards", "dump_passes", "save_slides"]
    assert all(habit.is_clear for habit in standard.habits if habit.habit != "block")
    alone = totem_sim.simulate(players="planner:lacks=dump_passes,planner", games=20_000, seed=2)
    assert near(found["dump_passes"], 50 - 100 * alone.by_player.rate[0])


def test_a_habit_must_stand_out_among_those_tried(standard):
    values = {"block": 2, "route": 1.1, "steer": -2}
    made_up = {name: Estimate(value, value - 1, value + 1) for name, value in values.items()}
    assert [h.verdict for h in replace(standard, worths=made_up).habits] == ["pays", None, "harms"]
    assert not any(h.verdict for h in replace(standard, unfinished=100).habits)


def test_effects_are_a_habit_only_where_a_card_has_one(standard):
    skipping = totem_sim.habits(games=1500, settings={"effect.pass": "skip", "effect.ell": "bump"})
    assert "effects" not in standard.worths and skipping.worths["effects"].value > 0
    # A pass that hurts a rival is not what a useless card is like.
    assert not any(card.verdict for card in skipping.cards)


@pytest.mark.parametrize(
    ("habit", "cards", "more"),
    [("dump_passes", {"pass"}, False), ("save_slides", {"straight_any", "diagonal_any"}, True)],
)
def test_a_player_without_a_habit_plays_as_its_name_says(habit, cards, more):
    def promptness(player):
        """How often such a card is played on the turn after it is drawn."""
        turns = turns_of(player)
        pairs = [(a, b) for a, b in pairwise(turns) if a["drew"] in cards]
        return sum(b["card"] == a["drew"] for a, b in pairs) / len(pairs)

    assert (promptness(f"planner:lacks={habit}") > promptness("planner")) == more


def test_with_one_order_of_pickups_the_route_changes_no_game():
    options = {"settings": {"pieces": 3}, "games": 500}
    turns = [totem_sim.simulate(players=p, **options).turns for p in ("planner:lacks=route", 1)]
    assert turns[0] == turns[1]


@pytest.mark.parametrize(
    ("settings", "idle"),
    [
        ({"hand_size": 1}, {"keep_cards", "dump_passes", "save_slides"}),
        ({"deck.pass": 0}, {"dump_passes"}),
        ({"card.straight_any": "straight:1-3", "deck.diagonal_any": 0}, {"save_slides"}),
    ],
)
def test_a_habit_that_cannot_matter_is_exactly_nothing(settings, idle):
    result = totem_sim.habits(settings=settings | {"pieces": 4}, games=100)
    assert {habit for habit, worth in worths(result).items() if worth.high == 0} == idle
    deck = zip(result.setup.rules.cards, result.setup.rules.deck, strict=True)
    assert {card.card for card in result.cards} == {card for card, copies in deck if copies}


def test_the_cards_worths_are_against_an_average_card(standard):
    cards = {card.card: card for card in standard.cards}
    assert set(list(cards)[:2]) == {"straight_any", "diagonal_any"} and list(cards)[-1] == "pass"
    deck = zip(standard.setup.rules.cards, standard.setup.rules.deck, strict=True)
    assert sum(cards[card].worth.value * copies for card, copies in deck) == pytest.approx(0)
    assert cards["ell"].verdict == "ordinary" and cards["pass"].verdict is None


def test_a_useless_card_a_dominant_one_and_twins_are_found():
    new = {"card.far": "straight:12", "card.twin": "ell:2x1", "deck.twin": 1, "pieces": 4}
    new |= {"card.god": "straight:any:jump + diagonal:any:jump + ell:2x1:jump + ell:3x1 + ell:3x2"}
    result = totem_sim.habits(settings=new | {"deck.god": 1}, games=9600)
    cards = {card.card: card for card in result.cards}
    assert (cards["far"].verdict, cards["god"].verdict) == ("useless", "dominant")
    assert '"god"' in result.answer
    assert near(cards["twin"].worth, cards["ell"].worth.value)


def test_counting_cards_is_an_option_of_search():
    usual = turns_of("search", 2)
    assert turns_of("search:counts=true", 2) == usual != turns_of("search:counts=false", 2)


def test_the_command_keeps_the_count_and_the_handicaps(run, tmp_path):
    table = ("--players", "greedy:hand_size=4,child,greedy:pieces=3", "--set", "pieces=4")
    run("simulate", *table, "--games", 1, "--out", tmp_path / "run")
    status, out, err = run("habits", "--from", tmp_path / "run", "--games", 60, "--json")
    found = json.loads(out)
    assert status == 0 and "planners stood in" in err
    assert found["config"]["players"] == ["planner:hand_size=4", "planner", "planner:pieces=3"]
    counting = totem_sim.habits(count_cards=True, games=40, settings={"pieces": 3})
    assert worths(counting).keys() == KEYS | {"count_cards"}
    with pytest.raises(InputError, match="at least two players"):
        totem_sim.habits(players=1)
