"""Search for the smallest change of rules that meets a designer's goals."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import Result, finished
from totem_sim.analysis.common.vary import MARKS, Axes, Vary, count_points, read_axes
from totem_sim.analysis.measures import PLACEMENT_GAP, measured
from totem_sim.analysis.placement import placement_gap
from totem_sim.analysis.simulate import run_simulation
from totem_sim.analysis.sweep import Point, tidy_row
from totem_sim.analysis.tune.candidates import Candidate, Judge, changes_nothing, overall
from totem_sim.analysis.tune.goals import Goal, read_goals
from totem_sim.analysis.tune.marks import MarkMover, marks_moved, moved_colours
from totem_sim.errors import InputError, missing_extra
from totem_sim.game import values
from totem_sim.game.rules import SETTINGS
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_SEED, Setup, changes_text

MAX_TRIALS = 10_000
_CONFIRMING = 2  # times `games`


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Tuning(Result):
    """The best candidate, measured beside the starting rules on games that the search never saw."""

    goals: list[Goal]
    best: Point
    start: Point
    candidates: list[Candidate]

    @property
    def met(self) -> bool:
        """Whether every goal holds over the whole of its confirmed interval."""
        return overall(self.goals, self.best.measures) == "met"

    def rules_toml(self) -> str:
        """The best rules, as a file that `--rules` reads."""
        others = {
            k: v for k, v in self.best.settings.items() if k not in (*SETTINGS, "rules", MARKS)
        }
        notes = [self.verdict(), *[f"Play them with: {changes_text(others)}"] * bool(others)]
        header = "".join(
            f"# {' '.join(note.split())}\n" for note in filter(None, [*notes, self.notice])
        )
        return f"{header}\n{self.best.result.setup.rules.to_toml()}"

    def board_toml(self) -> str:
        """The best board, as a file that `--board` reads."""
        return self.best.result.setup.board.to_toml()

    def setups(self) -> list[Setup]:
        return [self.setup, self.best.result.setup]

    def change(self, settings: dict[str, Any] | None = None) -> str:
        """In words, how some settings (by default the best) differ from the starting ones."""
        changed = []
        for key, value in (settings or self.best.settings).items():
            if key == MARKS:
                changed += [
                    f"{wording.counted(value, 'mark')} of {moved_colours(self.setup)} moved"
                ] * bool(value)
            elif not changes_nothing(self.setup, key, value):
                changed.append(changes_text({key: value}))
        return wording.listed(changed) or "no change"

    def verdict(self) -> str:
        return {
            "met": f"The goals are met with {self.change()}.",
            "undecided": (
                f"No candidate clearly met the goals. The best, {self.change()}, is too "
                "close to call; more games would tell."
            ),
            "missed": f"No candidate met the goals. The nearest was {self.change()}.",
        }[overall(self.goals, self.best.measures)]

    def sentences(self) -> list[str]:
        figures = [
            f"{goal.measure} is {wording.figure(self.best.measures[goal.measure])}"
            for goal in self.goals
            if goal.measure != "unfinished" or self.best.result.unfinished
        ]
        fresh = f"On {self.best.result.games:,} games that the search never saw"
        said = [self.verdict(), f"{fresh}, {wording.listed(figures) or 'all finished'}."]
        if smaller := self.close_call():
            said.append(f"A smaller change, {smaller}, was too close to call.")
        return said

    def close_call(self) -> str | None:
        """A change of fewer keys than the best, which more games might show to be enough."""
        chosen = min(self.candidates, key=lambda candidate: candidate.rank)
        open_ = [
            c
            for c in self.candidates
            if c.outcome == "undecided" and int(c.change) < int(chosen.change)
        ]
        if not open_:
            return None
        return self.change(self.shown(min(open_, key=lambda c: (c.miss, c.change)).settings))

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for candidate in sorted(self.candidates, key=lambda candidate: candidate.rank):
            aimed = {
                g.measure: candidate.measures[g.measure] for g in self.goals if candidate.measures
            }
            fate = {"outcome": candidate.outcome, "games": candidate.games}
            row = tidy_row(self.shown(candidate.settings), fate, aimed)
            rows.append(row | {"reason": candidate.reason or None})
        return rows

    def shown(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Settings with a board replaced by the number of its marks that were moved."""
        return {
            k: marks_moved(self.setup.board, v) if k == MARKS else v for k, v in settings.items()
        }

    def figures(self) -> dict[str, Any]:
        found = self.best.measures
        return {
            "met": self.met,
            "goals": [
                {"goal": str(g), "status": g.status(found), "value": found[g.measure]}
                for g in self.goals
            ],
            "best": self.best.figures(),
            "start": self.start.figures(),
            "candidates": [
                {"settings": self.shown(c.settings), "outcome": c.outcome, "games": c.games}
                for c in self.candidates
            ],
        }


def tune(
    vary: Vary,
    *,
    goals: str | Sequence[str] = (),
    trials: int = defaults.TRIALS,
    **options: Unpack[Options],
) -> Tuning:
    """Search the values in `vary` for the smallest change that meets goals such as "order_gap<=1".

    At most `trials` candidates are tried. Each plays up to twice `games`, and most play far fewer.
    """
    try:
        import optuna
    except ImportError:
        raise missing_extra("tune", "tune", "optuna") from None
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["tune"])
    axes, aims = read_axes(setup, vary), read_goals(goals)
    trials = values.integer("trials", trials, 1, MAX_TRIALS)
    if MARKS in axes and "board" in axes:
        raise InputError("vary marks or board, not both")
    with open_pool(options) as pool:
        games = run_simulation(pool, setup, effort).games if effort.precision else effort.games
        if MARKS in axes:
            aims += [] if goals else _halved_placement_gap(pool, setup, games)
            evenly = any(goal.measure == PLACEMENT_GAP for goal in aims)
            axes[MARKS] = [setup.board, *MarkMover(setup).boards(evenly)]
        judge = Judge(pool, setup, aims, games)
        _search(optuna, judge, axes, trials, setup.seed)
        if judge.best.setup is None:
            raise InputError(f"no candidate can be played: {judge.candidates[0].reason}")
        # Different seeds share no games.
        fresh = (setup.seed + 1) % (MAX_SEED + 1)
        start = _confirmed(pool, {}, replace(setup, seed=fresh), aims, games)
        best = _confirmed(
            pool, judge.best.settings, replace(judge.best.setup, seed=fresh), aims, games
        )
        result = Tuning(
            setup=setup, goals=aims, best=best, start=start, candidates=judge.candidates
        )
        return finished(
            replace(result, best=replace(best, settings=result.shown(best.settings))), pool
        )


def _search(optuna: Any, judge: Judge, axes: Axes, trials: int, seed: int) -> None:
    """Try the smallest changes first, and let Optuna choose where they are too many to list."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=seed % 2**32)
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
            tried[choice] = judge.judge(settings(choice))
        candidate = tried[choice]
        study.tell(
            trial,
            candidate.change + (len(axes) + 1) * (candidate.miss + (candidate.outcome != "met")),
        )
        if len(tried) >= min(trials, count_points(axes)):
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


def _confirmed(
    pool: Pool, settings: dict[str, Any], setup: Setup, goals: list[Goal], games: int
) -> Point:
    run = run_simulation(pool, setup, Effort(_CONFIRMING * games))
    return Point(settings, run, measured(pool, run, [goal.measure for goal in goals]))


def _halved_placement_gap(pool: Pool, setup: Setup, games: int) -> list[Goal]:
    gap = placement_gap(pool, setup, Effort(games)).value
    return [Goal(PLACEMENT_GAP, high=max(round(100 * gap / 2, 1), 1))] if gap else []
