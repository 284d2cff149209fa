"""Which findings hold, in words and in tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from totem_sim.game.board import RECONSTRUCTED
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import capital, cell, counted, listed
from totem_sim.questions.robustness.findings import BEST_CHAIR, BOARD_KINDS, Assumption, Finding
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import bounds
from totem_sim.stats.scatter import Scatter
from totem_sim.study.result import Measured, Row


class Robustness(Measured):
    """Each headline figure under each assumption. The first assumption is the set-up as given."""

    assumptions: Sequence[Assumption]
    judged: int  # how many of the others

    main_column = "value"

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

    def setups(self) -> list[Setup]:
        return [self.setup, *(Setup().changed({"board": name}) for name in RECONSTRUCTED)]

    def played_on(self) -> str:
        return f"board {self.setup.board.name}, and others"

    def played_by(self) -> str:
        return f"{self.setup.labels[0]} players"

    def headline(self) -> str:
        verdicts = Counter(finding.verdict for finding in self.tested)
        tried = counted(self.judged, "other board" if self.has_boards else "other assumption")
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
        note = (
            "Games of two, but for the chairs; in points, or for lengths in turns. An effect holds "
            "if it stays on its side of what is too small to matter, and is as large if it clearly "
            "stays within a third of itself. Length holds within a fifth."
        )
        return [Table("What holds", headers, rows, note), *map(_chart, self.tested)]

    def details(self) -> list[Exhibit]:
        rows = [
            [capital(finding.title), case.assumption.words, case.direction, cell(case.estimate)]
            for finding in self.tested
            for case in finding.cases
            if case.direction != "holds"
        ]
        headers, hint = ["Finding", "With", "", "Measured"], "--csv gives every case."
        return [Table("Where it may not hold", headers, rows, labels=3, hint=hint)] if rows else []

    def rows(self) -> list[Row]:
        rows = []
        for assumption in self.assumptions:
            board = assumption.changes.get("board")
            played_on = {"played_on": f"{board} (reconstruction)"} if board else {}
            rows += [row | played_on for row in self._rows(assumption, "value")]
        return rows

    def document(self) -> dict[str, Any]:
        named = [assumption for assumption in self.assumptions if not assumption.kind]
        findings = [row for assumption in named for row in self._rows(assumption, "estimate")]
        if not self.has_boards:
            return {"games": self.games, "findings": findings}
        family = [row for finding in self.findings for row in _over_boards(finding)]
        boards = [
            {"board": tried.changes["board"], "kind": tried.kind, "seed": tried.seed}
            | {"best_chair": tried.best_chair, "findings": tried.estimates}
            for tried in self.assumptions
            if tried.kind
        ]
        return {"games": self.games, "findings": findings, "family": family, "boards": boards}

    def _rows(self, assumption: Assumption, figure: str) -> Iterator[Row]:
        for finding in self.findings:
            if assumption.kind or finding.name != BEST_CHAIR:
                case = finding.case(assumption)
                row = {"assumption": assumption.name, "finding": finding.name}
                yield row | {figure: case.estimate, "status": case.direction, "size": case.size}


def _over_boards(finding: Finding) -> Iterator[Row]:
    for kind in BOARD_KINDS:
        cases = finding.on_boards(kind)
        if scatter := Scatter.of(case.estimate for case in cases):
            row: Row = {"finding": finding.name, "kind": kind, "boards": len(cases)}
            for status in ("holds", "changes"):
                row[f"{status}_on"] = sum(case.direction == status for case in cases)
                row[f"size_{status}_on"] = sum(case.size == status for case in cases)
            yield row | vars(scatter)


def _chart(finding: Finding) -> Chart:
    cases = sorted(finding.cases, key=lambda case: case.estimate.value or 0)
    bars = [
        Bar("As given", finding.given),
        Bar("Lowest elsewhere", cases[0].estimate, MUTED),
        Bar("Highest elsewhere", cases[-1].estimate, MUTED),
    ]
    return Chart(capital(f"{finding.subject.title}, {finding.subject.unit}"), bars, "")
