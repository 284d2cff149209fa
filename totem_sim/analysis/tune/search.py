"""Search for the smallest change of rules that meets a designer's goals."""

import itertools
import warnings
from collections.abc import Sequence
from typing import Any, Unpack

from totem_sim.analysis.common import defaults
from totem_sim.analysis.common.counts import (
    Counts,
    changed,
    check_line_up_stays,
    first_setup,
    read_effort,
    read_tables,
)
from totem_sim.analysis.common.options import Options, open_pool
from totem_sim.analysis.common.result import finished, kept
from totem_sim.analysis.common.vary import MARKS, Axes, Vary, count_points, read_axes
from totem_sim.analysis.simulate import run_simulation
from totem_sim.analysis.tune.candidates import Candidate, Judge
from totem_sim.analysis.tune.goals import Goal, read_goals
from totem_sim.analysis.tune.marks import MarkMover
from totem_sim.analysis.tune.tuning import Tuning, confirmed
from totem_sim.errors import InputError, missing_extra
from totem_sim.game import values
from totem_sim.measures.arrangements import placement_gap
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup

MAX_TRIALS = 10_000
_SEARCHING = 0.6  # about this share of the time; the rest confirms the best


def tune(
    vary: Vary,
    *,
    goals: str | Sequence[str] = (),
    trials: int = defaults.TRIALS,
    for_players: Counts = None,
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
    tables, effort = read_tables(options, for_players), read_effort(options, "tune", for_players)
    setup = first_setup(changed(table, {}) for table in tables.values())
    axes, aims = read_axes(tables, vary), read_goals(goals)
    trials = values.integer("trials", trials, 1, MAX_TRIALS)
    seconds = values.number("seconds-per-turn", seconds_per_turn, 0.1, 3600)
    check_line_up_stays(axes, for_players)
    if MARKS in axes and "board" in axes:
        raise InputError("vary marks or board, not both")
    with open_pool(options) as pool, kept(pool, lambda: None):
        with pool.stage("preparing the search", 0):
            games = run_simulation(pool, setup, effort).games if effort.precision else effort.games
            if MARKS in axes:
                aims += [] if goals else _halved_placement_gap(pool, setup, games)
                evenly = any(goal.measure == "placement_gap" for goal in aims)
                axes[MARKS] = [setup.board, *MarkMover(setup).boards(evenly)]
        judge = Judge(pool, tables, aims, games, seconds)
        with pool.stage("", _SEARCHING):
            _search(optuna, judge, axes, trials)
        return finished(confirmed(judge), pool)


def _search(optuna: Any, judge: Judge, axes: Axes, trials: int) -> None:
    """Try the smallest changes first, and let Optuna choose where they are too many to list."""
    verbosity, most = optuna.logging.get_verbosity(), min(trials, count_points(axes))
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # These two options changed their defaults in Optuna 5. Before it, they are experimental.
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        sampler = optuna.samplers.TPESampler(
            seed=judge.start.seed % 2**32, multivariate=True, constant_liar=True
        )
    study = optuna.create_study(sampler=sampler, study_name="tune")
    optuna.logging.set_verbosity(verbosity)

    def settings(choice: Sequence[int]) -> dict[str, Any]:
        return {key: axes[key][index] for key, index in zip(axes, choice, strict=True)}

    for choice in _smallest_changes(judge, axes, trials):
        study.enqueue_trial(dict(zip(axes, choice, strict=True)))
    tried: dict[tuple[int, ...], Candidate] = {}
    for _ in range(3 * trials):  # Optuna may suggest a candidate again, which costs no games
        trial = study.ask()
        choice = tuple(_suggested(trial, key, listed) for key, listed in axes.items())
        if choice not in tried:
            with judge.pool.stage(f"candidate {len(tried) + 1} of {most}", 1 / most):
                tried[choice] = judge.judge(settings(choice))
        candidate = tried[choice]
        study.tell(
            trial,
            candidate.change + (len(axes) + 1) * (candidate.miss + (candidate.outcome != "met")),
        )
        if len(tried) >= most:
            break


def _smallest_changes(judge: Judge, axes: Axes, trials: int) -> list[tuple[int, ...]]:
    sizes = [[judge.change_of({key: value}) for value in listed] for key, listed in axes.items()]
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


def _halved_placement_gap(pool: Pool, setup: Setup, games: int) -> list[Goal]:
    gap = placement_gap(pool, setup, games).value
    return [Goal("placement_gap", high=max(round(100 * gap / 2, 1), 1))] if gap else []
