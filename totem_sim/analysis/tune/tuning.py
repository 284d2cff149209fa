"""What a search found: its best candidate, measured again beside the starting rules."""

import shlex
from dataclasses import dataclass
from typing import Any

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.counts import changed, reseeded
from totem_sim.analysis.common.options import Effort, fill
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.scorecard import Column, effects
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.common.vary import MARKS
from totem_sim.analysis.compare import Comparison, compared, headlines, sheet_of
from totem_sim.analysis.sweep import FREE, Point, tidy_row
from totem_sim.analysis.tune.candidates import CONFIRMING, Candidate, Judge, changes_nothing
from totem_sim.analysis.tune.goals import Figures, Goal, overall
from totem_sim.analysis.tune.marks import marks_moved, moved_colours
from totem_sim.errors import InputError
from totem_sim.measures.catalogue import MEASURES, read_measures
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.stats.estimate import reason_of

_ASIDE = 1 / 4  # the share of those games for placement, where it is only a side effect


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Tuning(Result):
    """The best candidate, measured beside the starting rules on games that the search never saw.

    `best` and `start` describe the first count that they fit.
    """

    goals: list[Goal]
    settings: dict[str, Any]
    origin: Setup  # what the settings change: the start, at its largest count
    effects: Comparison
    candidates: list[Candidate]

    @property
    def best(self) -> Point:
        return next(filter(None, (best for _, best in self.points.values())))

    @property
    def start(self) -> Point:
        return next(filter(None, (start for start, _ in self.points.values())))

    @property
    def points(self) -> dict[int, tuple[Point | None, Point | None]]:
        """For each count, the start and the best. None does not fit that count."""

        def point(settings: dict[str, Any], column: Column) -> Point | None:
            return Point(settings, column.run, column.values) if column.run else None

        return {
            new.players: (point({}, old), point(self.shown(self.settings), new))
            for old, new in self.effects.cards.values()
        }

    @property
    def found(self) -> Figures:
        return {new.players: new.values for _, new in self.effects.cards.values()}

    @property
    def met(self) -> bool:
        """Whether every goal holds at every count, over the whole of its confirmed interval."""
        return overall(self.goals, self.found) == "met"

    @property
    def scorecard(self) -> list[dict[str, Any]]:
        return self.effects.scorecard

    def rules_toml(self) -> str:
        """The best rules, as a file that `--rules` reads."""
        return rules_file(self.best.result, self.said()[0], self.settings)

    def board_toml(self) -> str:
        """The best board, as a file that `--board` reads."""
        return self.best.result.setup.board.to_toml()

    def left_out(self) -> tuple[int, int]:
        return self.best.result.left_out()

    def setups(self) -> list[Setup]:
        return self.effects.setups()

    def played_by(self) -> str:
        return self.effects.played_by() if len(self.found) > 1 else self.best.result.played_by()

    def change(self, settings: dict[str, Any] | None = None) -> str:
        """In words, how some settings (by default the best) differ from the starting ones."""
        said = []
        for key, value in (settings or self.best.settings).items():
            if key == MARKS and value:
                said.append(
                    f"{wording.counted(value, 'mark')} of {moved_colours(self.origin)} moved"
                )
            elif key != MARKS and not changes_nothing(self.origin, key, value):
                said.append(changes_text({key: value}))
        return wording.listed(said) or "no change"

    def verdict(self) -> str:
        change, counts = self.change(), wording.listed(list(map(str, self.found)))
        if "players" in self.settings:
            change += f", but only for {wording.line_up(self.best.result.setup)}"
        at = f" for {counts} players" if len(self.found) > 1 else ""
        return {
            "met": f"The goals are met{at} with {change}.",
            "undecided": (
                f"No candidate clearly met the goals{at}. The best, {change}, is too close to "
                "call; more games would tell."
            ),
            "missed": f"No candidate met the goals{at}. The nearest was {change}.",
        }[overall(self.goals, self.found)]

    def sentences(self) -> list[str]:
        said = [self.verdict()]
        if "players" in self.settings:
            said.append(
                "The search chose that line-up, and others may miss the goals: --for-players 2,3,4 "
                "looks for rules that meet them at every count."
            )
        fresh = f"{self.best.result.games:,} games that the search never saw"
        if len(self.found) > 1:
            said.append(f"Each count was confirmed on {fresh}.")
        for _, new in self.effects.cards.values():
            lead = (
                f"With {wording.counted(new.players, 'player')}"
                if len(self.found) > 1
                else f"On {fresh}"
            )
            said.append(f"{lead}, {self._goals_at(new)}.")
        if self.change() != "no change":
            aside = [
                m for m in self.effects.measures if all(m.key != g.measure for g in self.goals)
            ]
            old, best = self.effects.designs
            said.append(
                f"Side effects. {' '.join(effects(old, best, aside)) or 'None could be measured.'}"
            )
        if smaller := self.close_call():
            said.append(f"A smaller change, {smaller}, was too close to call.")
        return said

    def close_call(self) -> str | None:
        """A change of fewer keys than the best, which more games might show to be enough."""
        keys = int(min(self.candidates, key=lambda candidate: candidate.rank).change)
        open_ = [c for c in self.candidates if c.outcome == "undecided" and int(c.change) < keys]
        if not open_:
            return None
        return self.change(self.shown(min(open_, key=lambda c: (c.miss, c.change)).settings))

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for candidate in sorted(self.candidates, key=lambda candidate: candidate.rank):
            for count, found in (candidate.figures or {0: {}}).items():
                fate = {"outcome": candidate.outcome, "games": candidate.games}
                at = {"players": count or None} if len(self.found) > 1 else {}
                row = tidy_row(self.shown(candidate.settings), at | fate, found)
                rows.append(row | {"reason": candidate.reason or None})
        return rows

    def shown(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Settings with a board replaced by the number of its marks that were moved."""
        board = self.origin.board
        return {k: marks_moved(board, v) if k == MARKS else v for k, v in settings.items()}

    def figures(self) -> dict[str, Any]:
        return {
            "met": self.met,
            "goals": [
                {"goal": str(goal), "players": count, "status": goal.status(found)}
                | {"value": found[goal.measure], "reason": reason_of(found[goal.measure]) or None}
                for count, found in self.found.items()
                for goal in self.goals
            ],
            "best": self.best.figures(),
            "start": self.start.figures(),
            "by_count": [
                {"players": count, "met": overall(self.goals, {count: self.found[count]}) == "met"}
                | {"start": start and start.figures(), "best": best and best.figures()}
                for count, (start, best) in self.points.items()
            ],
            "scorecard": self.scorecard,
            "candidates": [
                {"settings": self.shown(c.settings), "outcome": c.outcome, "games": c.games}
                for c in self.candidates
            ],
        }

    def _goals_at(self, column: Column) -> str:
        if not column.run:
            return f"the rules cannot be played: {column.unfit}"
        if column.run.doubt:
            return column.run.doubt.lower().rstrip(".")
        told = []
        for measure in (MEASURES[key] for key in dict.fromkeys(g.measure for g in self.goals)):
            found = column.values[measure.key]
            if found.value is None and reason_of(found):
                told.append(f"the {measure.title} is not applicable ({reason_of(found)})")
            elif measure.key != "unfinished" or column.run.unfinished:
                told.append(f"the {measure.title} is {wording.figure(found, measure.suffix)}")
        return wording.listed(told) or "all finished"


def rules_file(run: Simulation, verdict: str, varied: dict[str, Any]) -> str:
    """A run's rules under a verdict, and the options with which they give its figures again."""
    words, board, own = ["--players", ",".join(run.setup.labels)], run.setup.board, ""
    board_file = varied.get("board")
    if board.is_bundled or board_file:
        words += ["--board", str(board_file or board.name)]
    else:
        own = f" on the board {board.name},"
    words += ["--seed", str(run.setup.seed), "--games", str(run.games)]
    again = f"The figures come from these rules{own} with: {shlex.join(words)}"
    header = "".join(
        f"# {' '.join(note.split())}\n" for note in (verdict, again, run.notice) if note
    )
    return f"{header}\n{run.setup.to_toml(varied)}"


def confirmed(judge: Judge) -> Tuning:
    """Measure the judge's best under the next seed."""
    best, seed = judge.best, judge.fresh_seed
    if best.outcome == "impossible":
        raise InputError(f"no candidate can be played: {best.reason}")
    starts = {count: changed(table, {}) for count, table in judge.tables.items()}
    designs = {
        count: [reseeded(starts[count], seed), reseeded(design, seed)]
        for count, design in judge.designs_of(best.settings).items()
    }
    aimed = [goal.measure for goal in judge.goals if goal.measure != "unfinished"]
    keys = list(dict.fromkeys([*aimed, *headlines(designs), "placement_gap"]))
    measures = [
        m.cheaper(_ASIDE) if m.source.by_arrangement and m.key not in aimed else m
        for m in read_measures([*FREE, *keys], judge.seconds)
    ]
    sheets = {count: sheet_of(listed, measures) for count, listed in designs.items()}
    with judge.pool.stage("confirming the best", 1):
        fill(judge.pool, sheets, Effort(CONFIRMING * judge.games))
    found = compared(sheets, ["best"], keys, judge.seconds)
    assert found
    return Tuning(
        setup=next(start for start in starts.values() if isinstance(start, Setup)),
        origin=judge.start,
        goals=list(judge.goals),
        settings=best.settings,
        effects=found,
        candidates=judge.candidates,
    )
