"""The candidates that `tune` proposes: values of some keys, and boards with a few marks moved."""

from collections.abc import Sequence
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import Board
from totem_sim.questions.design.frame import Frame, marks_moved
from totem_sim.questions.design.mover import MarkMover, check_marks_matter
from totem_sim.questions.sweep import FREE
from totem_sim.questions.tune.guessing import Choice, Guesser
from totem_sim.questions.tune.tuning import Tuning
from totem_sim.runner.setup import Setup
from totem_sim.runner.variants import Variant
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.edits import step_of
from totem_sim.study.goals import Goal, fair_seats, read_goals
from totem_sim.study.measures.arrangements import placement_gap
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.measures.measure import Measure
from totem_sim.study.race import CONFIRMING, Candidate, Confirmation, Race, search_games, tightened
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import first_setup
from totem_sim.study.vary import MARKS, Axes, Vary, count_points, read_axes

MAX_TRIALS = 10_000
MOST_MOVED = 5  # marks of one colour
_WALKS, _KEPT = 12, 3  # for each number of marks moved


@question()
def tune(
    sampler: Sampler,
    vary: Vary,
    *,
    goals: str | Sequence[str] = (),
    trials: int = defaults.TRIALS,
    for_players: PlayerCounts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
) -> Tuning:
    """Search the values in `vary` for the smallest change that meets goals such as "order_gap<=1".

    At most `trials` candidates are tried. Each plays up to twice `games`, and most play far fewer.
    """
    baseline = Baseline.read(sampler.options, for_players)
    setup = first_setup(baseline.designs({}).values())
    sampler.effort = baseline.effort(sampler.options, "tune")
    axes = read_axes(baseline, vary)
    tables = [baseline.designs({"players": line_up}) for line_up in axes.get("players", [])]
    varied = [len(d.setup.players) for designs in tables for d in designs.values() if d.setup]
    usual = fair_seats(defaults.TUNE_MARGIN, "colour_gap")
    aims = read_goals(goals, usual, varied or baseline.counts)
    trials = values.integer("trials", trials, 1, MAX_TRIALS)
    measures = read_measures([goal.measure for goal in aims], seconds_per_turn)
    if moves_marks := MARKS in axes:
        if "board" in axes:
            raise InputError("vary marks or board, not both")
        check_marks_matter(setup)
    games = search_games(sampler, baseline)
    if moves_marks:
        with sampler.stage("moving the marks", 0.2):
            aims += [] if goals else _halved_placement_gap(sampler, setup, games)
            boards = _moved_boards(sampler, baseline, aims, measures, games)
        axes = {"board" if key == MARKS else key: listed or boards for key, listed in axes.items()}
    race = Race(sampler, baseline, aims, (games / 48, CONFIRMING * games), measures)
    with sampler.stage("", 0.6):
        _try_candidates(sampler, race, baseline, axes, trials)
    changes, measures = race.best.changes, [*read_measures(FREE, seconds_per_turn), *measures]
    confirmation = Confirmation.of(baseline, [Variant("best", changes)], aims, measures)
    with sampler.stage("confirming the best", 1):
        confirmation.played(sampler, CONFIRMING * games)
    return Tuning(
        setup=setup,
        baseline=baseline,
        moves_marks=moves_marks,
        changes=changes,
        confirmation=confirmation,
        candidates=race.candidates,
    )


def _try_candidates(
    sampler: Sampler, race: Race, baseline: Baseline, axes: Axes, trials: int
) -> None:
    def step(key: str, value: Any) -> float:
        if isinstance(value, Board):
            return marks_moved(baseline.setup.board, value)
        return step_of(baseline, key, value)

    steps = [[step(key, value) for value in listed] for key, listed in axes.items()]
    is_number = [all(type(value) in (int, float) for value in listed) for listed in axes.values()]
    guesser, most = Guesser(steps, is_number, baseline.setup.seed), min(trials, count_points(axes))
    tried: dict[Choice, Candidate] = {}
    for choice in guesser.choices(tried, trials):
        changes = {key: axes[key][place] for key, place in zip(axes, choice, strict=True)}
        tried[choice] = race.enter(changes, guesser.size(choice))
        with sampler.stage(f"candidate {len(tried)} of {most}", 1 / most):
            race.run([tried[choice]])


def _moved_boards(
    sampler: Sampler,
    baseline: Baseline,
    goals: Sequence[Goal],
    measures: Sequence[Measure],
    games: int,
) -> list[Board]:
    """The board itself, and the most promising few for each number of marks moved."""
    setup = first_setup(baseline.designs({}).values())
    start, frame = setup.board, Frame.of(setup.board)
    names = f"{start.name[:70]}-tuned", f"{start.label}, with marks moved."
    race = Race(sampler, baseline, goals, (0, games), measures, tightened(goals))
    tried: dict[Board, Candidate] = {}

    def leaders(new: Sequence[Board]) -> list[Board]:
        tried.update({board: race.enter({"board": board}) for board in new})
        race.measure([tried[board] for board in new], max(games // 16, race.looks[0]))
        return sorted(new, key=lambda board: tried[board].rank)[:_KEPT]

    boards = leading = leaders([start])
    mover = MarkMover(setup, frame, goals, tried[start].columns)
    for most in sampler.each(range(1, MOST_MOVED + 1)):
        new = []
        for walk in range(_WALKS):  # every other one moves one more mark of the last leader's
            parent, limit = (leading[0], 1) if walk % 2 else (start, most)
            if marks := mover.moved(parent, tried[parent].columns, limit, 1 + walk // 2):
                new.append(frame.board(marks, *names))
        if new:
            leading = leaders(new)
            boards = [*boards, *leading]
    return boards


def _halved_placement_gap(sampler: Sampler, setup: Setup, games: int) -> list[Goal]:
    gap = placement_gap(sampler.pool, setup, games).value
    return [Goal("placement_gap", high=max(round(100 * gap / 2, 1), 1))] if gap else []
