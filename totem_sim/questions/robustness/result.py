"""Which findings hold, in words and in tables."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from totem_sim.game.board import RECONSTRUCTED
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import capital, cell, counted, listed
from totem_sim.questions.robustness.findings import (
    BEST_CHAIR,
    WHAT_HOLDS,
    Assumption,
    Case,
    Finding,
)
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import bounds
from totem_sim.study.evidence import Doubt
from totem_sim.study.result import Result, Row
from totem_sim.study.scorecard import Column


class Robustness(Result):
    """Each headline figure under each assumption. The first assumption is the set-up as given."""

    given: Column  # of two players
    assumptions: Sequence[Assumption]
    obstacles: Mapping[str, Doubt]  # of the assumptions that could not be judged

    question = "Do the findings hold elsewhere?"
    main_column = "value"

    @property
    def games(self) -> int:
        return self.given.games

    @property
    def has_boards(self) -> bool:
        return BEST_CHAIR in self.assumptions[0].estimates

    @cached_property
    def findings(self) -> list[Finding]:
        given, *others = self.assumptions
        return [Finding(name, figure, tuple(others)) for name, figure in given.estimates.items()]

    @cached_property
    def tested(self) -> list[Finding]:
        """Those that there is something to say of. A best chair must be one as given."""
        has_best_chair = self.assumptions[0].best_chair is not None
        return [
            finding
            for finding in self.findings
            if bounds(finding.given) and finding.cases
            if finding.name != BEST_CHAIR or has_best_chair
        ]

    def played(self) -> tuple[int, int]:
        return self.games, self.games - (self.given.tally.finished if self.given.tally else 0)

    def setups(self) -> list[Setup]:
        return [self.setup, *(Setup().changed({"board": name}) for name in RECONSTRUCTED)]

    def played_on(self) -> str:
        return f"board {self.setup.board.name}, and others"

    def played_by(self) -> str:
        return f"{self.setup.labels[0]} players"

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.doubt or not self.obstacles:
            return super().warnings
        cases = (f"{words} ({doubt.kind})" for words, doubt in self.obstacles.items())
        return *super().warnings, f"Left out: {listed(cases, most=3)}."

    def headline(self) -> str:
        verdicts = Counter(finding.verdict for finding in self.tested)
        others = (
            len(self.assumptions) - 1 - sum(a.words in self.obstacles for a in self.assumptions)
        )
        tried = counted(others, "other board" if self.has_boards else "other assumption")
        if not self.tested:
            return "Nothing else could be measured to set the findings against."
        if verdicts["holds"] == len(self.tested):
            return f"All {len(self.tested)} findings hold with the {tried} tried."
        some = f"Of {len(self.tested)} findings, {verdicts['holds']} clearly hold with all {tried}."
        if not verdicts["changes"]:
            return f"{some} None clearly fails, but the rest take more games to tell."
        failing = (finding.title for finding in self.tested if finding.verdict == "changes")
        return f"{some} Do not count on {listed(failing, 'or', most=2)}."

    def exhibits(self) -> list[Exhibit]:
        rows = []
        for finding in self.tested:
            directions = Counter(case.direction for case in finding.cases)
            sizes = Counter(case.size for case in finding.cases)
            rows.append(
                [
                    capital(finding.subject.title),
                    cell(finding.given),
                    "{:z.1f} to {:z.1f}".format(*finding.extent),
                    *(str(directions[status]) for status in ("holds", "changes", "unclear")),
                    str(sizes["holds"]),
                ]
            )
        headers = ["Finding", "As given", "Elsewhere", "Holds", "Fails", "Unclear", "As large"]
        note = f"Games of two, but for the chairs; in points, or for lengths in turns. {WHAT_HOLDS}"
        return [Table("What holds", headers, rows, note), *map(_chart, self.tested)]

    def details(self) -> list[Exhibit]:
        if self.has_boards:
            return [self._over_boards()]
        return list(map(_by_assumption, self.tested))

    def rows(self) -> list[Row]:
        rows = []
        for name, case in self._cases():
            row = {"assumption": case.assumption.name, "finding": name, "value": case.estimate}
            row |= {"status": case.direction, "size": case.size}
            if board := case.assumption.changes.get("board"):
                row["played_on"] = f"{board} (reconstruction)"
            rows.append(row)
        return rows

    def document(self) -> dict[str, Any]:
        findings = [
            {"assumption": case.assumption.name, "finding": name, "estimate": case.estimate}
            | {"status": case.direction, "size": case.size}
            for name, case in self._cases()
            if not case.assumption.kind
        ]
        if not self.has_boards:
            return {"games": self.games, "findings": findings}
        family = [
            {"finding": finding.name, "kind": spread.kind, "boards": spread.directions.total()}
            | {"holds_on": spread.directions["holds"], "changes_on": spread.directions["changes"]}
            | {"size_holds_on": spread.sizes["holds"], "size_changes_on": spread.sizes["changes"]}
            | vars(spread.scatter)
            for finding in self.findings
            for spread in finding.spreads
        ]
        boards = [
            {"board": tried.changes["board"], "kind": tried.kind, "seed": tried.seed}
            | {"best_chair": tried.best_chair, "findings": tried.estimates}
            for tried in self.assumptions
            if tried.kind
        ]
        return {"games": self.games, "findings": findings, "family": family, "boards": boards}

    def _cases(self) -> Iterator[tuple[str, Case]]:
        for assumption in self.assumptions:
            for finding in self.findings:
                if assumption.kind or finding.name != BEST_CHAIR:
                    yield finding.name, finding.case(assumption)

    def _over_boards(self) -> Table:
        rows = []
        for finding in self.tested:
            for spread in finding.spreads:
                scatter = spread.scatter
                figures = scatter.lowest, scatter.median, scatter.highest, scatter.noise
                boards = counted(spread.directions.total(), f"{spread.kind} board")
                title = capital(finding.subject.title)
                rows.append([title, boards, *(f"{figure:z.1f}" for figure in figures)])
        headers = ["Finding", "Of", "Lowest", "Median", "Highest", "Noise"]
        note = "One board is measured to within Noise. The ends are drawn in by what noise adds."
        return Table(
            "Over the generated boards", headers, rows, note, 2, "--csv gives every board."
        )


def _by_assumption(finding: Finding) -> Table:
    rows = [
        [capital(case.assumption.words), case.direction, case.size, cell(case.estimate)]
        for case in finding.cases
    ]
    headers = ["With", "Direction", "Size", capital(finding.subject.unit)]
    return Table(capital(finding.subject.title), headers, rows, labels=3)


def _chart(finding: Finding) -> Chart:
    cases = sorted(finding.cases, key=lambda case: case.estimate.value or 0)
    bars = [
        Bar("As given", finding.given),
        Bar("Lowest elsewhere", cases[0].estimate, MUTED),
        Bar("Highest elsewhere", cases[-1].estimate, MUTED),
    ]
    return Chart(capital(f"{finding.subject.title}, {finding.subject.unit}"), bars, "")
