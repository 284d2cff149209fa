import pytest

import totem_sim
from tests.helpers import near


def rate(a, b, games, **settings):
    return totem_sim.tournament(players=[a, b], games=games, settings=settings).rate(0, 1)


@pytest.mark.parametrize(
    ("stronger", "weaker", "games", "at_least"),
    [
        ("child", "random", 1000, 0.98),
        ("child:mistakes=0.1", "child:mistakes=0.3", 4000, 0.6),
        ("planner", "greedy", 40_000, 0.84),
        ("blocker", "planner", 30_000, 0.5),
        ("expert", "greedy", 200_000, 0.88),
        ("search", "expert", 4000, 0.5),
    ],
)
def test_the_ladder(stronger, weaker, games, at_least):
    assert rate(stronger, weaker, games).low > at_least


def test_a_child_without_mistakes_is_as_good_as_greedy():
    assert near(rate("child:mistakes=0", "greedy", 40_000), 0.5)


def test_search_falls_back_on_the_planner_where_the_expert_cannot_solve():
    assert rate("search:budget=300", "greedy", 300, placement="anywhere").low > 0.7


def test_the_expert_makes_use_of_extra_cards():
    def turns(extra):
        return totem_sim.simulate(
            players="expert", games=80_000, settings={"extra_cards": extra}
        ).turns

    none, one, three = map(turns, (0, 1, 3))
    assert three.high < one.low < one.high < none.low


@pytest.mark.parametrize("settings", [{"placement": "anywhere"}, {"hand_size": 8}])
def test_the_expert_refuses_what_is_too_large_and_names_a_player_that_works(settings):
    with pytest.raises(totem_sim.InputError, match=r"limit.*planner"):
        totem_sim.simulate(players="expert,greedy", settings=settings)


@pytest.mark.parametrize(("count", "at_least"), [(2, 0.565), (3, 0.37), (4, 0.31)])
def test_master_is_strong_at_every_table(count, at_least):
    run = totem_sim.simulate(players=["master"] + ["planner"] * (count - 1), games=160_000 // count)
    assert run.by_player.low[0] > at_least


def test_search_can_look_ahead_on_masters_values():
    def turns(values):
        return totem_sim.replay(2, players=[f"search:budget=1:values={values}"] * 4).turns

    assert turns("master") != turns("expert") != turns("planner")


@pytest.mark.parametrize(
    "settings",
    [
        {"card.queen": "straight:any+diagonal:any"},
        {"card.leap": "ell:3x1:jump+straight:3:jump", "deck.leap": 8},
        {"pieces": 6},
    ],
    ids=str,
)
def test_the_ladder_stands_under_new_rules(settings):
    assert rate("planner", "greedy", 6000, **settings).low > 0.77
    assert rate("expert", "planner", 20_000, **settings).low > 0.51


def test_the_planner_uses_a_large_hand_of_twelve_kinds():
    cards = {f"card.{name}": f"ell:3x{1 + n % 2}:jump" for n, name in enumerate("abcd")}
    assert rate("planner:hand_size=5", "planner", 2000, **cards).low > 0.65


def test_mistakes_are_the_childs_for_any_player():
    turns = [totem_sim.replay(players=[p] * 2).turns for p in ("child", "greedy:mistakes=0.25")]
    assert turns[0] == turns[1]
    assert 0.2 < rate("planner:mistakes=0.1", "planner", 2000).value < 0.4
    assert near(rate("expert:mistakes=1", "random", 300), 0.5)


@pytest.mark.parametrize("effect", ["again", "bump"])
def test_heeding_effects_pays(effect):
    rules = {"effect.ell": effect, "pieces": 4}  # in short games, a turn counts for more
    assert rate("planner", "planner:lacks=effects", 100_000, **rules).low > 0.5


@pytest.mark.parametrize("player", ["planner", "blocker", "expert", "master", "search:budget=50"])
def test_a_player_bumps_the_rival_who_matters(player, tmp_path):
    """Red can hit either rival. One is about to win, and the other far from it."""
    board = totem_sim.Game(players="human,human,human", settings={"colours": "red,green,blue"}).deal
    for leader, other, square in (("green", "blue", "d5"), ("blue", "green", "e4")):
        lines = [
            'to_move = "red"',
            'hand = "ell,ell,ell"',
            'green.totem = "d5"',
            'blue.totem = "e4"',
        ]
        lines.append('red.totem = "c3"')
        for colour in ("red", other):
            lines += [f"{colour}.{kind} = {board[colour][kind]}" for kind in ("heads", "feet")]
        (tmp_path / "p.toml").write_text("\n".join(lines))
        game = totem_sim.Game(
            position=tmp_path / "p.toml",
            players=[player, "human", "human"],
            settings={"effect.ell": "bump"},
        )
        assert (game.turns[0]["to"], game.turns[0]["effect"]["colour"]) == (square, leader)
