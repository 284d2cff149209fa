"""The boards that `design` offers, each measured beside the board to compare with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.game.board import Board
from totem_sim.output.exhibits import Exhibit, Picture
from totem_sim.output.numbers import counted, listed, with_players
from totem_sim.questions.sweep import Settings
from totem_sim.questions.tune.found import SearchResult
from totem_sim.runner.setup import Changes
from totem_sim.stats.estimate import Estimate
from totem_sim.study import defaults
from totem_sim.study.goals import STATUS_WORDS, Judgement
from totem_sim.study.scores import changes_table, score_charts, score_table
from totem_sim.study.seats import usual_verdicts


@dataclass(frozen=True)
class NewBoard:
    """A board that is offered, and how it plays."""

    board: Board
    judgement: Judgement
    is_confirmed: bool

    @property
    def name(self) -> str:
        return self.board.name

    @property
    def toml(self) -> str:
        return self.board.to_toml()

    @property
    def met(self) -> bool:
        return self.is_confirmed and self.judgement.status == "met"

    @property
    def by_count(self) -> dict[int, dict[str, Estimate]]:
        return {c.players: c.values() for c in self.judgement.columns if c.setup}

    @property
    def measures(self) -> dict[str, Estimate]:
        """At the first count that it fits."""
        return next(iter(self.by_count.values()), {})

    @property
    def words(self) -> str:
        """How it stands with the goals, in a sentence."""
        titles = dict.fromkeys(f"the {goal.measure.title}" for goal in self.judgement.causes)
        if self.judgement.status == "missed":
            return f"This board misses its goal for {listed(titles)}."
        if self.judgement.status == "undecided":
            return f"This board is too close to call for {listed(titles)}."
        return "This board meets every goal."

    def document(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "toml": self.toml,
            "met": self.met,
            "measures": self.measures,
            "by_count": [{"players": n, "measures": at} for n, at in self.by_count.items()],
            "goals": [goal.entry() for goal in self.judgement.goals],
        }


class Designing(SearchResult):
    """Up to three unlike boards, the best first. A partial one has only the search's own games."""

    offered: Sequence[Board]

    @cached_property
    def boards(self) -> list[NewBoard]:
        return [
            NewBoard(board, self.confirmation.judgement(index), not self.partial)
            for index, board in enumerate(self.offered, 1)
        ]

    @property
    def order_left(self) -> list[int]:
        """The counts at which turn order is unfair, which is no fault of the board."""
        return [
            column.players
            for column in self.judgement.columns
            if usual_verdicts(column, defaults.MARGIN)["order"] == "unfair"
        ]

    def settings_of(self, changes: Changes) -> Settings:
        return {"board": changes["board"].name}  # type: ignore[attr-defined]

    def headline(self) -> str:
        name, table = self.offered[0].name, self.table_words
        if self.partial:
            return f"The best board so far is {name}. No fresh games have confirmed it."
        if self.met:
            said = [f"The board {name} meets the goals {table}.", self.cost]
        elif self.judgement.status == "missed":
            said = [f"No board was found that meets the goals. The nearest is {name}."]
        else:
            said = [f"No board clearly meets the goals. The best is {name}."]
        if not self.met:
            said.append(self.judgement.cause)
        if self.order_left:
            said.append(f"Turn order stays unfair {with_players(self.order_left)}.")
            said.append("Only a rule mends that.")
        return " ".join(filter(None, said))

    def exhibits(self) -> list[Exhibit]:
        best, start = self.offered[0].name, self.setup.board.name
        games = "the search's own games" if self.partial else "fresh games"
        exhibits: list[Exhibit] = [
            score_table(f"{best}, on {games}", [self.judgement], self.aimed, by_measure=True)
        ]
        if not self.partial:
            changes = {best: self.confirmation.consequences()}
            exhibits.append(changes_table(f"Beside the board {start}", changes))
        for offer in self.boards:
            status = "so far" if self.partial else STATUS_WORDS[offer.judgement.status]
            exhibits.append(Picture(f"{offer.name}: {status}", offer.board))
        designs = [self.confirmation.judgement(0), *(offer.judgement for offer in self.boards)]
        return [*exhibits, *score_charts(designs, self.aimed, self._names)]

    def details(self) -> list[Exhibit]:
        return [self.full_scorecard(self._names)]

    def played_on(self) -> str:
        return f"{counted(len(self.candidates), 'board')} tried"

    @property
    def notice(self) -> str:
        start = self.setup.board
        if not start.is_reconstruction:
            return ""
        subject = "These boards are reconstructions"
        if not self.offered[0].is_reconstruction:
            subject = f"The board {start.name}, which these are compared with, is a reconstruction"
        return f"{subject}: the published board is not known."

    def document(self) -> dict[str, Any]:
        return super().document() | {"boards": [offer.document() for offer in self.boards]}

    @property
    def _names(self) -> list[str]:
        return [board.name for board in (self.setup.board, *self.offered)]
