import json

import numpy as np
import pytest
from hypothesis import assume, given, settings

import totem_sim
from tests.helpers import GREEDY, holds, near, setups
from totem_sim import Game, InputError
from totem_sim.questions.advise import advice_on
from totem_sim.runner.progress import Meter
from totem_sim.study.sampler import Sampler

# With one kind of card there is no luck: red wins by stepping to d5, and by no other move.
RACE = """\
to_move = "red"
hand = ["straight1", "straight1", "straight1"]
[red]
totem = "c5"
[blue]
totem = "h6"
"""
ONE_CARD = {f"deck.{card.name.lower()}": 0 for card in totem_sim.Card} | {"deck.straight1": 20}


@pytest.fixture
def file(tmp_path):
    def saved(text):
        (tmp_path / "p.toml").write_text(text)
        return tmp_path / "p.toml"

    return saved


def ranking(advice):
    return [(str(choice), choice.win, choice.loss) for choice in advice.actions]


def first_action(view):
    json.dumps(None)  # so that it is not compiled
    return view.actions[0]


def test_the_only_winning_move_is_found(file):
    advice = totem_sim.advise(file(RACE), settings=ONE_CARD, games=2000)
    found = [(c.card, c.to, c.win.value, c.loss.value) for c in advice.actions]
    assert found[0] == ("straight1", "d5", 1, 0) and len(found) == 4
    assert {entry[2:] for entry in found[1:]} == {(0, 1)}
    assert advice.answer.startswith("Red's best move is straight 1 to d5") and not advice.too_close


def test_a_win_at_once_is_exact_unless_the_round_is_played_out(file):
    path = file(RACE.replace("c5", "d5").replace("h6", "g6").replace("[red]", "turn = 8\n[red]"))
    advice = totem_sim.advise(path, settings=ONE_CARD, games=2000)
    assert advice.answer == "Red wins at once, with straight 1 to e5."
    assert advice.actions[0].win.low == 1
    tied = totem_sim.advise(path, settings=ONE_CARD | {"equal_turns": True}, games=2000)
    assert near(tied.actions[0].win, 0.5)


def test_a_stalled_game_is_not_a_win(file):
    path = file(RACE.replace("h6", "j10").replace("[red]", "turn = 16\n[red]"))
    advice = totem_sim.advise(path, settings=ONE_CARD | {"max_rounds": 10}, games=2000)
    assert [choice.win.value for choice in advice.actions] == [1, 0, 0, 0]
    assert "count as won by nobody" in advice.warnings[0] and not advice.doubt
    assert advice.actions[0].hint == "Straight 1 to d5: wins over 99%"
    assert advice.exhibits()[0].rows[1][2] == "under 1%"
    stalled = totem_sim.advise(turn=1, settings={"max_rounds": 18}, players=GREEDY, games=2000)
    assert stalled.doubt.kind == "games do not finish"


def test_rivals_hands_and_the_pile_make_no_difference(file):
    path = file(Game(5).position_toml())
    games = [Game(number, position=path) for number in range(3)]
    assert len({game.position for game in games}) == 3
    found = [ranking(totem_sim.advise(game, games=3000)) for game in (path, *games)]
    assert found[1:] == found[:1] * 3


def test_a_turn_of_a_game_is_the_position_before_it(file, tmp_path):
    options = {"players": GREEDY, "seed": 7}
    turn = totem_sim.replay(2, **options).turns[11]
    advice = totem_sim.advise(game=2, turn=12, games=3000, jobs=1, **options)
    assert advice.to_move == turn["colour"] and advice.position.turn == 11
    assert (turn["card"], turn["to"]) in [(choice.card, choice.to) for choice in advice.actions]
    totem_sim.simulate(out=tmp_path / "run", games=3, **options)
    stored = totem_sim.advise(game=2, turn=12, stored=tmp_path / "run", games=3000, jobs=3)
    typed = totem_sim.advise(file(advice.to_dict()["position"]), games=3000, **options)
    assert ranking(advice) == ranking(stored) == ranking(typed)


def test_the_games_go_to_the_contenders_and_the_intervals_hold(file):
    path = file(totem_sim.advise(game=13, turn=23, games=1).to_dict()["position"])
    whole = totem_sim.advise(path, players=GREEDY, games=200_000)
    played = [choice.games for choice in whole.actions]
    assert whole.games == 200_000 and played[0] > 4 * played[-1]
    truth = {str(choice): choice.win.value for choice in whole.actions}
    held, close = [], 0
    for seed in range(2, 22):
        advice = totem_sim.advise(path, players=GREEDY, games=2500, seed=seed)
        wins = [choice.win.value for choice in advice.actions]
        assert wins == sorted(wins, reverse=True) and advice.games == 2500
        assert [c.loss.value for c in advice.actions] == pytest.approx([wins[0] - w for w in wins])
        assert advice.too_close == ("too close to call" in advice.answer)
        close += advice.too_close
        best = max(truth.values())
        held.append(
            [
                (holds(c.win, truth[str(c)]), holds(c.loss, best - truth[str(c)]))
                for c in advice.actions
            ]
        )
    assert close > 0 and np.mean(held, axis=(0, 1)).min() > 0.93
    assert np.mean(held, axis=0)[0].min() > 0.9


def test_by_default_two_actions_two_points_apart_are_told_apart():
    *_, worse, worst = totem_sim.advise(game=0, turn=3, players=GREEDY).actions
    # Even unpaired, at an even chance, 2 points is then over the 1.28 errors that 90% takes.
    assert 0.02 / np.sqrt(0.5 / min(worse.games, worst.games)) > 1.28


@settings(max_examples=3)
@given(setup=setups(["greedy", "child"]))
def test_every_legal_action_is_listed_under_any_rules(setup):
    assume(len(setup.players) > 1)
    *_, (position, actions, _) = Game.of(setup, 0).history()
    with Sampler({"jobs": 1, "games": 300}) as sampler:
        advice = advice_on(sampler, setup, position)
    assert len({(choice.card, choice.to) for choice in advice.actions}) == len(actions)
    assert all(c.win.low <= c.win.value <= c.win.high for c in advice.actions)
    assert all(0 <= c.loss.low <= c.loss.value <= c.loss.high for c in advice.actions)


def test_the_answer_says_what_the_position_overruled(file):
    text = RACE.replace("[blue]", 'heads = ["j10"]\n[blue]')
    options = {"players": "expert,greedy", "first": "blue", "settings": {"colours": "red,green"}}
    first, colours, player = totem_sim.advise(file(text), games=600, **options).warnings
    assert "first=blue is not used" in first and "colours=red,green is not used" in colours
    assert "so planner plays red" in player


def test_an_own_player_plays_the_games_out_here_and_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"players": [first_action, "greedy"], "turn": 2, "games": 100}
    here = totem_sim.advise(**options)
    local = {"processes": False, "n_workers": 1, "dashboard_address": None}
    with distributed.Client(**local) as client:
        assert ranking(totem_sim.advise(cluster=client, **options)) == ranking(here)
    is_own = here.position.seats[here.position.to_move].player == 0
    assert (here.actions[0].win.value < 0.5) == is_own


def test_ctrl_c_keeps_a_ranking_once_every_action_has_games():
    def stop(done, total):
        if meter.share > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(totem_sim.Interrupted) as cut:
        totem_sim.advise(turn=3, players=GREEDY, games="200k", progress=(meter := Meter(stop)))
    assert cut.value.result.partial and 0 < cut.value.result.games < 200_000


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "needs a position file, or a turn"),
        ({"turn": 0}, "turn, in game 0, must be a whole number from 1 to 35"),
        ({"turn": 36}, "from 1 to 35"),
        ({"turn": 1, "games": 0}, "games must be"),
        ({"turn": 1, "players": 1}, "at least two players"),
        ({"turn": 1, "precision": 1}, "unknown option 'precision'"),
        ({"position": "p.toml", "turn": 1}, "not both"),
    ],
)
def test_what_cannot_be_advised_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        totem_sim.advise(**asked)


def test_a_game_brings_its_own_options_and_must_not_be_over():
    with pytest.raises(InputError, match="has its own seed"):
        totem_sim.advise(Game(), seed=3)
    with pytest.raises(InputError, match="the game is over"):
        totem_sim.advise(Game(players=GREEDY))
