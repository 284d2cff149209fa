"""What `tune` came to."""

from totem_sim.output.exhibits import MOST_ROWS, Exhibit, Table
from totem_sim.output.names import line_up
from totem_sim.output.numbers import counted, listed
from totem_sim.questions.design.frame import marks_moved
from totem_sim.questions.simulate import Simulation
from totem_sim.questions.sweep import Settings
from totem_sim.questions.tune.found import SearchResult
from totem_sim.runner.setup import Changes, changes_text
from totem_sim.runner.variants import shown_value
from totem_sim.shell import command_line
from totem_sim.study.baseline import Baseline
from totem_sim.study.edits import commented, real_changes
from totem_sim.study.goals import STATUS_WORDS
from totem_sim.study.scores import changes_table, score_table
from totem_sim.study.vary import MARKS

_MOST_NAMED = 3  # keys, in the answer


class Tuning(SearchResult):
    """The smallest change of rules or marks that meets the goals, or else the nearest."""

    baseline: Baseline
    moves_marks: bool

    def settings_of(self, changes: Changes) -> Settings:
        """A board is the number of its marks that were moved."""
        settings = {}
        for key, value in changes.items():
            if key == "board" and self.moves_marks:
                settings[MARKS] = marks_moved(self.setup.board, value)  # type: ignore[arg-type]
            else:
                settings[key] = shown_value(key, value)
        return settings

    def change(self) -> str:
        return self._words(self.changes)

    def close_call(self) -> str | None:
        """A change of fewer keys than the best, which more games might show to be enough."""
        keys = int(min(self.candidates, key=lambda candidate: candidate.rank).size)
        smaller = [c for c in self.candidates if c.outcome == "undecided" and int(c.size) < keys]
        nearest = min(smaller, key=lambda candidate: candidate.rank, default=None)
        return self._words(nearest.changes) if nearest else None

    def verdict(self) -> str:
        change, table = self._words(self.changes, _MOST_NAMED), self.table_words
        if self.judgement.status == "missed":
            return f"No change meets the goals {table}. The nearest is {change}."
        if self.judgement.status == "undecided":
            return f"Nothing clearly meets the goals {table}. The best is {change}."
        if "players" in self.changes:
            return f"The goals are met with {change}, but only for {line_up(self._labels)}."
        if not self._is_change:
            return f"The goals are met {table}, with no change."
        return f"The smallest change that meets the goals {table} is {change}."

    def headline(self) -> str:
        if not self.met:
            return f"{self.verdict()} {self.judgement.cause}"
        smaller = "A smaller change is too close to call." if self.close_call() else ""
        return " ".join(filter(None, (self.verdict(), self.cost, smaller)))

    def exhibits(self) -> list[Exhibit]:
        shown = range(2) if self._is_change else [1]
        designs = [self.confirmation.judgement(index) for index in shown]
        names = {"Design": [("As it is", "Best")[index] for index in shown]}
        note = f"Best: {self.change()}."
        if close_call := self.close_call():
            note += f" More games might show that {close_call} is enough."
        tables = [score_table("The goals, on fresh games", designs, self.aimed, names, True, note)]
        if self._is_change:
            changes = {"Best": self.confirmation.consequences()}
            tables.append(changes_table("What it changes", changes))
        return [*tables]

    def details(self) -> list[Exhibit]:
        ranked = sorted(self.candidates, key=lambda candidate: candidate.rank)[:MOST_ROWS]
        rows = [
            [self._words(c.changes), STATUS_WORDS.get(c.outcome, c.outcome), f"{c.games:,}"]
            for c in ranked
        ]
        title = f"The best of {counted(len(self.candidates), 'candidate')}"
        return [
            self.full_scorecard(["As it is", "Best"]),
            Table(title, ["Change", "In the search", "Games"], rows, labels=2),
        ]

    def rules_toml(self) -> str:
        """The best rules, as a file that `--rules` reads."""
        verdict = str(self.doubt or self.verdict())
        return repeatable_rules(self.best.result, verdict, self.best.settings)

    @property
    def _labels(self) -> list[str]:
        return self.best.result.setup.labels

    @property
    def _is_change(self) -> bool:
        return bool(real_changes(self.baseline, self.changes))

    def _words(self, changes: Changes, most: int = 0) -> str:
        settings = self.settings_of(real_changes(self.baseline, changes))
        moved = settings.pop(MARKS, 0)
        parts = [changes_text({key: value}) for key, value in settings.items()]
        if moved:
            parts.append(f"up to {counted(moved, 'mark')} of a colour moved")
        return listed(parts, most=most) or "no change"


def repeatable_rules(run: Simulation, verdict: str, varied: Settings) -> str:
    """A run's rules under a verdict, and the options with which they give its figures again."""
    words, board, own = ["--players", ",".join(run.setup.labels)], run.setup.board, ""
    if board.is_named or "board" in varied:
        words += ["--board", str(varied.get("board", board.name))]
    else:
        own = f" on the board {board.name},"
    words += ["--seed", str(run.setup.seed), "--games", str(run.games)]
    again = f"The figures come from these rules{own} with: {command_line(words)}"
    return commented([verdict, again, run.notice]) + run.setup.to_toml(varied)
