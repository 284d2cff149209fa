from collections import Counter

import pytest

import totem_sim
from tests.helpers import GREEDY, near


def test_results_do_not_depend_on_the_number_of_jobs():
    runs = [
        totem_sim.simulate(players="greedy,planner,child", games=20_001, jobs=j) for j in (1, 2, 7)
    ]
    assert runs[0].nested() == runs[1].nested() == runs[2].nested()


def test_a_replay_is_the_game_that_was_counted():
    options = {
        "players": "greedy,planner,random",
        "seed": 2**64 - 1,
        "settings": {"max_rounds": 21},
    }
    run = totem_sim.simulate(games=60, **options)
    replays = [totem_sim.replay(game, **options) for game in range(60)]
    won = [replay for replay in replays if replay.winner]
    assert 0 < run.unfinished == 60 - len(won) < 60
    assert run.turns.value == pytest.approx(sum(len(replay.turns) for replay in won) / len(won))
    names = {"colour": run.setup.layout.colours, "player": run.setup.labels, "order": (1, 2, 3)}
    for by, winners in {
        "colour": Counter(replay.winner for replay in won),
        "player": Counter(replay.deal[replay.winner]["player"] for replay in won),
        "order": Counter((len(replay.turns) - 1) % 3 + 1 for replay in won),
    }.items():
        assert Counter(dict(zip(names[by], run.tally.wins(by), strict=True))) == winners


def test_neighbouring_seeds_share_no_games():
    games = [totem_sim.replay(g, players=GREEDY, seed=s) for s in (0, 1, 2) for g in range(60)]
    assert len({str(game.turns) for game in games}) == len(games)


@pytest.mark.parametrize("seats", ["shuffled", "fixed"])
def test_equal_players_win_equally_whichever_is_listed_first(seats):
    run = totem_sim.simulate(players=GREEDY, games=200_000, seats=seats)
    assert near(run.tally.rates("player")[0], 0.5)


def test_fixed_seats_follow_the_listed_colours_and_first_follows_the_player():
    options = {"players": "random,greedy", "settings": {"colours": "blue,red"}, "first": "player1"}
    assert totem_sim.replay(seats="fixed", **options).deal["blue"]["player"] == "random"
    for game in (totem_sim.replay(number, **options) for number in range(8)):
        assert game.deal[game.turns[0]["colour"]]["player"] == "random"
