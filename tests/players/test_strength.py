import pytest

import totem_sim
from tests.helpers import near
from tests.reference.figures import ARRANGEMENTS
from totem_sim.game.cards import CARDS, STANDARD_DECK
from totem_sim.solver import solitaire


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
            players="expert", games=200_000, settings={"extra_cards": extra}
        ).turns

    assert turns(3).high < turns(1).low < turns(1).high < turns(0).low


@pytest.mark.parametrize("settings", [{"placement": "anywhere"}, {"hand_size": 8}])
def test_the_expert_refuses_what_is_too_large_and_names_a_player_that_works(settings):
    with pytest.raises(totem_sim.InputError, match=r"limit.*planner"):
        totem_sim.simulate(players="expert,greedy", settings=settings)


def test_par_matches_the_separate_implementation():
    found = totem_sim.par()
    assert found.par == pytest.approx(21.034, abs=0.002)
    assert dict(zip(found.table.heads, found.table.par, strict=True)) == {
        heads: pytest.approx(float(row["par"]), abs=0.002) for heads, row in ARRANGEMENTS.items()
    }
    assert list(totem_sim.par(rules="young").table.par) == pytest.approx([18.518] * 20, abs=0.002)


@pytest.mark.parametrize(
    "settings",
    [
        {"finish": "overshoot", "ell_path": "long-first", "pass_card": "forced"},
        {"hand_size": 2, "discard": "free", "first_pickup": "nearest", "feet.green": "a2,c8,j5"},
        {"hand_size": 1, "alternate": False},
    ],
)
def test_par_is_what_the_expert_takes_when_the_deck_is_so_large_that_draws_are_independent(
    settings,
):
    cards = zip(CARDS, STANDARD_DECK, strict=True)
    settings = settings | {f"deck.{card}": 7 * copies for card, copies in cards}
    par = totem_sim.par(colour="green", settings=settings).par
    played = totem_sim.simulate(
        players="expert", games=40_000, settings=settings | {"colours": "green"}
    )
    assert played.turns.value == pytest.approx(par, rel=0.01)


def test_there_is_no_par_where_the_totem_cannot_finish():
    only_diagonals = {
        f"deck.{card}": 0 for card in ("straight1", "straight2", "straight_any", "ell")
    }
    assert totem_sim.par(settings=only_diagonals).to_dict()["par"] is None


def test_symmetric_colours_share_a_solution_which_is_stored_and_checked(tmp_path, monkeypatch):
    totem_sim.par(rules="young")  # compiles into the usual cache
    monkeypatch.setenv("TOTEM_SIM_CACHE", str(tmp_path))
    solves, solved = [], solitaire._solved
    monkeypatch.setattr(solitaire, "_solved", lambda *given: solves.append(1) or solved(*given))

    def par(colour):
        solitaire._solution.cache_clear()
        return totem_sim.par(colour=colour, rules="young").par

    first = par("red")
    assert [par("green"), par("yellow"), len(solves)] == [first, first, 1]
    (path,) = tmp_path.glob("solutions/*.zip")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    assert [par("red"), len(solves)] == [first, 2]
