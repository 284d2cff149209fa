from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings

import totem_sim
from tests.helpers import referee_check, setups
from totem_sim import Game, InputError
from totem_sim.engine.streams import Draws
from totem_sim.game.cards import CARDS
from totem_sim.questions.replay.record import Replay
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.study.measures.games import played


@pytest.mark.parametrize(("count", "rounds"), [(2, "rb br rb"), (3, "rgb gbr brg")])
def test_the_start_passes_to_the_left(count, rounds):
    rules = {"turn_order": "rotating", "max_rounds": 3}
    game = Game(players=["greedy"] * count, first="red", settings=rules)
    assert "".join(turn["colour"][0] for turn in game.turns) == rounds.replace(" ", "")


@pytest.mark.parametrize("effect", ["again", "skip"])
@pytest.mark.parametrize("order", ["fixed", "rotating"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_deck_of_nothing_but_one_effect_ends(effect, order, count):
    rules = {f"effect.{card}": effect for card in CARDS} | {"turn_order": order, "max_rounds": 25}
    setup = Setup().changed(
        rules | {"players": ["random", "planner"][:count] + ["greedy"] * (count - 2)}
    )
    for equal_turns in (False, True):
        ends = Match(setup.changed({"equal_turns": equal_turns}), Draws()).play(range(100))
        assert ends["turns"].max() <= 25 * count
        assert (ends["turns"][ends["winner"] < 0] == 25 * count).all()
        assert ((ends["winner"] >= 0) == (ends["arrived"] > 0)).all()


@pytest.mark.parametrize(
    ("red", "blue", "heads", "lands"),
    [
        ("c8", "d10", "", "j10"),
        ("i8", "j10", "", "i8"),
        ("j10", "i8", "", "j10"),
        ("c8", "d10", "j10", "c8"),
    ],
)
def test_a_bumped_totem_goes_home_if_it_can(tmp_path, red, blue, heads, lands):
    path = tmp_path / "p.toml"
    keys = f'red.totem = "{red}"\nblue.totem = "{blue}"\nblue.heads = "{heads}"'
    path.write_text(f'to_move = "red"\nhand = "ell,ell,ell"\n{keys}')
    game = Game(position=path, settings={"effect.ell": "bump"})
    game.push(("ell", blue))
    assert game.turns[0]["effect"] == {"name": "bump", "colour": "blue", "to": lands}
    assert list(game.scenes())[-1].totems == {"red": blue, "blue": lands}


@settings(max_examples=40)
@given(setups(["greedy"]))
def test_the_second_pass_counts_interaction_and_goes_by_real_rounds(setup):
    replay, counts, lacking = Replay.of(Game.of(setup, 0)), Counter(), []

    def count(twin, number, colour):
        def may_collect():
            return any(to in targets for _, to in twin.legal_actions(colour))

        targets, loose, totems = set(twin.targets(colour)), twin.loose, twin.totems
        collects = may_collect()
        twin.loose = {other: pieces if other == colour else {} for other, pieces in loose.items()}
        twin.totems = {c: square if c == colour else None for c, square in totems.items()}
        twin.open_squares = lambda: twin.board.squares - twin.board.centre
        is_blocked = may_collect() and not collects
        twin.loose, twin.totems = loose, totems
        del twin.open_squares
        hits = (replay.turns[number]["effect"] or {}).get("colour")
        counts.update(blocked=int(is_blocked), interactions=int(is_blocked or bool(hits)))

    def note_round(twin):
        lacking.append({c: twin.full_heights[c] - twin.heights[c] for c in twin.colours})

    referee_check(replay, count, note_round)
    fronts = [[c for c in lacks if lacks[c] == min(lacks.values())] for lacks in lacking]
    counts["lead_changes"] = sum(a != b for a, b in pairwise(f for f in fronts if len(f) == 1))
    (story,) = played(Match(setup, Draws()), range(1), with_stories=True).stories
    assert {name: story[name] for name in counts} == counts
    if replay.winner and fronts:
        assert story["comeback"] == (replay.winner not in fronts[(len(fronts) - 1) // 2])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"effect.pass": "bump"}, "a pass card does not move"),
        ({"effect.elll": "bump"}, "effect.elll: there is no such card; did you mean effect.ell"),
        ({"effect.ell": "bumb"}, "did you mean bump"),
    ],
)
def test_an_effect_that_cannot_work_is_refused(rules, message):
    with pytest.raises(InputError, match=message):
        totem_sim.simulate(settings=rules)


def test_effects_are_written_shown_and_read_again(run, tmp_path):
    rules = {"effect.queen": "swap", "card.queen": "straight:any", "card.camel": "ell:3x1"}
    setup = Setup().changed(rules | {"turn_order": "rotating", "player2.spite": True})
    (tmp_path / "r.toml").write_text(setup.to_toml())
    assert Setup().changed({"rules": tmp_path / "r.toml"}).plays_like(setup)
    assert [key for key in setup.differences() if "effect" in key] == ["effect.queen"]
    assert run("show", "cards", tmp_path / "r.toml")[1].count("on a rival: swap") == 1
