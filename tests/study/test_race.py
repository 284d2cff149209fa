import totem_sim
from totem_sim.runner.setup import Setup
from totem_sim.runner.variants import Variant
from totem_sim.study.baseline import Baseline
from totem_sim.study.goals import GAMES_FINISH, Goal
from totem_sim.study.race import Confirmation, Race, tightened
from totem_sim.study.sampler import Sampler

BASELINE = Baseline(Setup().changed({"players": "greedy,greedy"}))


def raced(goals, *entries, **options):
    with Sampler() as sampler:
        race = Race(sampler, BASELINE, [*goals, GAMES_FINISH], (500, 4500), **options)
        for changes, size in entries:
            race.run([race.enter(changes, size)])
    return race


def test_games_go_to_the_close_calls():
    mean = totem_sim.simulate(players="greedy,greedy", games=4500).turns.value
    entries = [({}, 0), ({"hand_size": 1}, 1), ({"pieces": 4}, 2), ({"pieces": 3}, 3)]
    race = raced([Goal("turns", high=mean)], *entries, ({"colours": "red"}, 1))
    assert [(c.outcome, c.games) for c in race.candidates] == [
        ("undecided", 4500),
        ("dropped", 500),
        ("met", 500),
        ("not needed", 0),
        ("impossible", 0),
    ]
    assert race.best.changes == {"pieces": 4}


def test_wishes_choose_among_those_that_meet_the_goals():
    entries = [({"pieces": pieces}, 0) for pieces in (5, 3, 8)]
    race = raced([Goal("turns", 10, 99)], *entries, wishes=[Goal("turns", high=5)], is_bold=True)
    assert race.best.changes == {"pieces": 3} and race.candidates[2].outcome == "dropped"


def test_a_tightened_goal_lies_inside_its_own():
    goals = [Goal("turns", 30, 31), Goal("order_gap", high=0.5), Goal("skill", low=30)]
    for goal, wish in zip(goals, tightened([*goals, GAMES_FINISH]), strict=True):
        assert goal.low <= wish.low < wish.high <= goal.high and wish != goal


def test_a_confirmation_plays_other_games_and_checks_the_costs():
    fresh = Confirmation.of(BASELINE, [Variant("short", {"pieces": 3})], [Goal("turns", high=30)])
    with Sampler() as sampler:
        fresh.played(sampler, 2000)
    assert {column.setup.seed for column in fresh.card.columns} == {2}
    assert [fresh.judgement(index).status for index in (0, 1)] == ["missed", "met"]
    assert "skill" in [cost.measure.key for cost in fresh.consequences().costs]
