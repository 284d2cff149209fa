"""What a search came to: its best candidate, measured again beside the starting rules."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.analysis.check import goal_entry
from totem_sim.analysis.common.options import Effort, play_scorecard
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.analysis.compare import Comparison, scorecard_of, setups_in
from totem_sim.analysis.sweep import FREE, Point, Settings, tidy_row
from totem_sim.analysis.tune.candidates import CONFIRMING, Candidate, Search, changes_nothing
from totem_sim.analysis.tune.marks import marks_moved
from totem_sim.errors import InputError
from totem_sim.findings.designs import changes_of
from totem_sim.findings.evidence import Finding, Unfinished, obstacle
from totem_sim.findings.goals import GAMES_FINISH, Goal, GoalsFinding, judge_goals
from totem_sim.findings.search import CloseCall, Edit, SearchOutcome, SideEffects
from totem_sim.runner.setup import Setup
from totem_sim.runner.variants import Variant, shown_value
from totem_sim.shell import command_line
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import COSTS, default_measures, read_measures
from totem_sim.study.scorecard import first_setup
from totem_sim.study.vary import MARKS
from totem_sim.wording import sentence
from totem_sim.wording.designs import edit_words

_ASIDE = 1 / 4  # the share of the games for a costly measure that is only a side effect


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SearchResult(Result):
    """A search's best candidate, measured beside the start on games that the search never saw.

    `best` and `start` describe the first count that they fit.
    """

    settings: Settings
    comparison: Comparison  # of the start, the best, and any others that are offered
    candidates: list[Candidate]

    @abstractmethod
    def shown(self, settings: Settings) -> Settings:
        """A candidate's settings, for output."""

    @property
    def best(self) -> Point:
        return next(filter(None, (best for _, best in self.points.values())))

    @property
    def start(self) -> Point:
        return next(filter(None, (start for start, _ in self.points.values())))

    @cached_property
    def points(self) -> dict[int, tuple[Point | None, Point | None]]:
        """For each count, the start and the best. None does not fit that count."""
        return {
            new.players: (Point.of({}, old), Point.of(self.shown(self.settings), new))
            for old, new, *_ in self.comparison.card.by_count.values()
        }

    @cached_property
    def outcome(self) -> GoalsFinding:
        card = self.comparison.card
        return judge_goals(card, card.by_design[1], self.comparison.goals)

    @property
    def met(self) -> bool:
        """Whether every goal holds at every count, over the whole of its confirmed interval."""
        return self.outcome.status == "met"

    @property
    def scorecard(self) -> list[dict[str, Any]]:
        return self.comparison.scorecard

    def board_toml(self) -> str:
        """The best board, as a file that `--board` reads."""
        return self.best.result.setup.board.to_toml()

    def left_out(self) -> tuple[int, int]:
        return self.best.result.left_out()

    def setups(self) -> list[Setup]:
        return self.comparison.setups()

    def played_by(self) -> str:
        return (self.comparison if len(self.points) > 1 else self.best.result).played_by()

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for candidate in sorted(self.candidates, key=lambda candidate: candidate.rank):
            for count, estimates in (candidate.values or {0: {}}).items():
                fate = {"outcome": candidate.outcome, "games": candidate.games}
                at = {"players": count or None} if len(self.points) > 1 else {}
                row = tidy_row(self.shown(candidate.settings), at | fate, estimates)
                rows.append(row | {"reason": candidate.reason or None})
        return rows

    def json_keys(self) -> dict[str, Any]:
        return {
            "met": self.met,
            "goals": list(map(goal_entry, self.outcome.goals)),
            "best": self.best.json_keys(),
            "start": self.start.json_keys(),
            "by_count": [
                {"players": count, "met": self.outcome.at(count).status == "met"}
                | {"start": start and start.json_keys(), "best": best and best.json_keys()}
                for count, (start, best) in self.points.items()
            ],
            "scorecard": self.scorecard,
            "candidates": [
                {"settings": self.shown(c.settings), "outcome": c.outcome, "games": c.games}
                for c in self.candidates
            ],
        }


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Tuning(SearchResult):
    """The smallest change of rules or marks that meets the goals, or else the nearest."""

    origin: Setup  # what the settings change: the start, at its largest count

    def rules_toml(self) -> str:
        """The best rules, as a file that `--rules` reads."""
        return rules_file(self.best.result, self.verdict(), self.best.settings)

    def change(self) -> str:
        return edit_words(self.edit_of(self.settings))

    def verdict(self) -> str:
        return sentence(self._search_outcome())

    def close_call(self) -> str | None:
        """A change of fewer keys than the best, which more games might show to be enough."""
        return edit_words(finding.edit) if (finding := self._close_call()) else None

    def edit_of(self, settings: Settings) -> Edit:
        shown = self.shown(settings)
        keys = (
            k for k in settings if k != MARKS and not changes_nothing(self.origin, k, settings[k])
        )
        return Edit(tuple((key, shown[key]) for key in keys), shown.get(MARKS, 0))

    def shown(self, settings: Settings) -> Settings:
        """Settings for output: a board is the number of its marks that were moved."""
        return {
            key: marks_moved(self.origin.board, value) if key == MARKS else shown_value(key, value)
            for key, value in settings.items()
        }

    def conclude(self) -> Sequence[Finding]:
        card, goals = self.comparison.card, self.comparison.goals
        best = card.by_design[1]
        findings: list[Finding] = [o for c in best if isinstance(o := obstacle(c), Unfinished)]
        findings.append(self._search_outcome())
        findings += [goal for goal in self.outcome.goals if goal.status != "met"]
        if self.edit_of(self.settings):
            aside = [k for k in self.comparison.keys if all(k != goal.measure for goal in goals)]
            findings.append(SideEffects(changes_of(card, best, aside)))
        return [*findings, *filter(None, [self._close_call()])]

    def _search_outcome(self) -> SearchOutcome:
        run = self.best.result
        line_up = run.setup if "players" in self.settings else None
        return SearchOutcome(self.edit_of(self.settings), self.outcome, run.games, line_up)

    def _close_call(self) -> CloseCall | None:
        keys = int(min(self.candidates, key=lambda candidate: candidate.rank).change)
        smaller = [c for c in self.candidates if c.outcome == "undecided" and int(c.change) < keys]
        nearest = min(smaller, key=lambda c: (c.miss, c.change), default=None)
        return CloseCall(self.edit_of(nearest.settings)) if nearest else None


def rules_file(run: Simulation, verdict: str, varied: Settings) -> str:
    """A run's rules under a verdict, and the options with which they give its figures again."""
    words, board, own = ["--players", ",".join(run.setup.labels)], run.setup.board, ""
    if board.is_named or "board" in varied:
        words += ["--board", str(varied.get("board", board.name))]
    else:
        own = f" on the board {board.name},"
    words += ["--seed", str(run.setup.seed), "--games", str(run.games)]
    again = f"The figures come from these rules{own} with: {command_line(words)}"
    notes = (verdict, again, run.notice)
    header = "".join(f"# {' '.join(note.split())}\n" for note in notes if note)
    return f"{header}\n{run.setup.to_toml(varied)}"


def confirmation(
    baseline: Baseline,
    variants: Sequence[Variant],
    goals: Sequence[Goal],
    seconds_per_turn: float,
    counts: Counts,
    costs: Sequence[str] = COSTS,
) -> Comparison:
    """Variants beside the start under the next seed, with their side effects. It plays nothing."""
    named = baseline.on_next_seed.beside(variants)
    aimed = [goal.measure for goal in goals if goal != GAMES_FINISH]
    keys = list(dict.fromkeys([*aimed, *default_measures(setups_in(named)), *costs]))
    measures = [
        measure.cheaper(_ASIDE) if measure.key in costs and measure.key not in aimed else measure
        for measure in read_measures([*FREE, *keys], seconds_per_turn)
    ]
    card = scorecard_of(named, measures, counts)
    return Comparison(setup=setups_in(named)[0], card=card, keys=keys, goals=goals)


def confirmed(search: Search) -> Tuning:
    """Measure a search's best under the next seed."""
    best = search.best
    if best.outcome == "impossible":
        raise InputError(f"no candidate can be played: {best.reason}")
    variants = [Variant("best", best.changes)]
    comparison = confirmation(search.baseline, variants, search.goals, search.seconds_per_turn, {})
    with search.pool.stage("confirming the best", 1):
        play_scorecard(search.pool, comparison.card, Effort(CONFIRMING * search.games))
    return Tuning(
        setup=first_setup(search.baseline.designs({}).values()),
        origin=search.start,
        settings=best.settings,
        comparison=comparison,
        candidates=search.candidates,
    )
