"""Search for the smallest change of rules that meets a designer's goals."""

import itertools
import warnings
from collections.abc import Sequence
from typing import Any, Unpack

from totem_sim.analysis.common.options import Options, open_pool
from totem_sim.analysis.common.result import on_interrupt, timed
from totem_sim.analysis.simulate import run_simulation
from totem_sim.analysis.tune.candidates import Candidate, Race, Search, share_of
from totem_sim.analysis.tune.marks import Frame, MarkMover
from totem_sim.analysis.tune.tuning import Tuning, confirmed
from totem_sim.errors import InputError, missing_extra
from totem_sim.findings.goals import Goal, fair_seats, read_goals
from totem_sim.game import values
from totem_sim.game.board import Board
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.measures.arrangements import placement_gap
from totem_sim.study.scorecard import first_setup
from totem_sim.study.vary import MARKS, Axes, Vary, count_points, read_axes

MAX_TRIALS = 10_000
MOST_MOVED = 5  # marks of one colour
_WALKS, _KEPT = 12, 3  # for each number of marks moved
_SEARCHING = 0.6  # about this share of the time; the rest confirms the best


def tune(
    vary: Vary,
    *,
    goals: str | Sequence[str] = (),
    trials: int = defaults.TRIALS,
    for_players: PlayerCounts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    **options: Unpack[Options],
) -> Tuning:
    """Search the values in `vary` for the smallest change that meets goals such as "order_gap<=1".

    At most `trials` candidates are tried. Each plays up to twice `games`, and most play far fewer.
    """
    try:
        import optuna
    except ImportError:
        raise missing_extra("tune", "tune", "optuna") from None
    baseline = Baseline.read(options, for_players)
    setup, effort = first_setup(baseline.designs({}).values()), baseline.effort(options, "tune")
    axes = read_axes(baseline.largest, vary)
    counts = () if "players" in axes else baseline.counts
    aims = read_goals(goals, fair_seats(defaults.TUNE_MARGIN, "colour_gap"), counts)
    trials = values.integer("trials", trials, 1, MAX_TRIALS)
    seconds = values.number("seconds-per-turn", seconds_per_turn, 0.1, 3600)
    baseline.check_line_up_stays(axes)
    if MARKS in axes and "board" in axes:
        raise InputError("vary marks or board, not both")
    with open_pool(options) as pool, on_interrupt(pool, lambda: None):
        with pool.stage("preparing the search", 0):
            games = run_simulation(pool, setup, effort).games if effort.precision else effort.games
            if MARKS in axes:
                aims += [] if goals else _halved_placement_gap(pool, setup, games)
                race = Race(pool, baseline, aims, seconds)
                axes[MARKS] = _moved_boards(race, setup, aims, share_of(games, 1 / 16))
        search = Search(pool, baseline, aims, games, seconds)
        with pool.stage("", _SEARCHING):
            _try_candidates(optuna, search, axes, trials)
        return timed(confirmed(search), pool)


def _try_candidates(optuna: Any, search: Search, axes: Axes, trials: int) -> None:
    """Try the smallest changes first, and let Optuna choose where they are too many to list."""
    verbosity, most = optuna.logging.get_verbosity(), min(trials, count_points(axes))
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # These two options changed their defaults in Optuna 5. Before it, they are experimental.
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        sampler = optuna.samplers.TPESampler(
            seed=search.start.seed % 2**32, multivariate=True, constant_liar=True
        )
    study = optuna.create_study(sampler=sampler, study_name="tune")
    optuna.logging.set_verbosity(verbosity)

    def settings(choice: Sequence[int]) -> dict[str, Any]:
        return {key: axes[key][index] for key, index in zip(axes, choice, strict=True)}

    for choice in _smallest_changes(search, axes, trials):
        study.enqueue_trial(dict(zip(axes, choice, strict=True)))
    tried: dict[tuple[int, ...], Candidate] = {}
    for _ in range(3 * trials):  # Optuna may suggest a candidate again, which costs no games
        trial = study.ask()
        choice = tuple(_suggested(trial, key, listed) for key, listed in axes.items())
        if choice not in tried:
            with search.pool.stage(f"candidate {len(tried) + 1} of {most}", 1 / most):
                tried[choice] = search.attempt(settings(choice))
        candidate = tried[choice]
        study.tell(
            trial,
            candidate.change + (len(axes) + 1) * (candidate.miss + (candidate.outcome != "met")),
        )
        if len(tried) >= most:
            break


def _smallest_changes(search: Search, axes: Axes, trials: int) -> list[tuple[int, ...]]:
    sizes = [[search.change_of({key: value}) for value in listed] for key, listed in axes.items()]
    if count_points(axes) <= trials:
        choices = list(itertools.product(*(range(len(listed)) for listed in axes.values())))
    else:
        home = [row.index(min(row)) for row in sizes]
        single = [
            (*home[:n], index, *home[n + 1 :])
            for n, row in enumerate(sizes)
            for index in range(len(row))
        ]
        choices, trials = list(dict.fromkeys(single)), max(trials // 2, 1)
    choices.sort(
        key=lambda choice: (
            sum(row[i] > 0 for row, i in zip(sizes, choice, strict=True)),
            sum(row[i] for row, i in zip(sizes, choice, strict=True)),
        )
    )
    return choices[:trials]


def _suggested(trial: Any, key: str, listed: list[Any]) -> int:
    if all(type(value) in (int, float) for value in listed):
        return int(trial.suggest_int(key, 0, len(listed) - 1))
    return int(trial.suggest_categorical(key, range(len(listed))))


def _moved_boards(race: Race, setup: Setup, goals: Sequence[Goal], games: int) -> list[Board]:
    """The board itself, and the most promising few for each number of marks moved."""
    start, frame = setup.board, Frame.of(setup.board)
    mover = MarkMover(setup, frame, goals)
    names = f"{start.name[:70]}-tuned", f"{start.label}, with marks moved."
    boards, leaders = {start.grid: start}, race.run([start], games)
    for most in range(1, MOST_MOVED + 1):
        leader, columns, _ = leaders[0]
        mover.learn({leader: columns})
        moved = {}
        for walk in range(_WALKS):  # every other one moves one more mark of the last leader's
            parent, limit = (leader, 1) if walk % 2 else (start, most)
            board = frame.board(mover.moved(parent, limit, 1 + walk // 2), *names)
            moved[board.grid] = board
        if new := [board for grid, board in moved.items() if grid not in boards]:
            leaders = race.run(new, games)[:_KEPT]
            boards |= {runner.board.grid: runner.board for runner in leaders}
    return list(boards.values())


def _halved_placement_gap(pool: Pool, setup: Setup, games: int) -> list[Goal]:
    gap = placement_gap(pool, setup, games).value
    return [Goal("placement_gap", high=max(round(100 * gap / 2, 1), 1))] if gap else []
