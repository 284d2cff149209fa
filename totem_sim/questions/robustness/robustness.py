"""The headline figures again, with one assumption changed at a time."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS, RECONSTRUCTED
from totem_sim.game.generated import generated_name
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import capital, cell, counted, listed
from totem_sim.output.teller import changes_words
from totem_sim.questions.robustness.findings import (
    BEST_CHAIR,
    BOARD_KINDS,
    SUBJECTS,
    Assumption,
    Finding,
)
from totem_sim.questions.simulate import simulate
from totem_sim.runner.setup import MAX_SEED, Setup, changes_text
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import Estimate, bounds, normal_quantile, sign
from totem_sim.stats.scatter import Scatter
from totem_sim.study import defaults
from totem_sim.study.evidence import obstacle
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.measure import GameSource, Measure
from totem_sim.study.result import Measured, Row
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import Column, Design, Scorecard

SKILLS = ("child", "greedy", "planner", "expert", "master")
READINGS = {
    "placement": ("marked", "anywhere"),
    "colours": ("red,blue", "red,green"),
    "ell_path": ("either", "long-first", "short-first", "jump"),
    "discard": ("stuck", "free"),
    "pass_card": ("at-will", "forced"),
    "finish": ("exact", "overshoot"),
    "first_pickup": ("any", "nearest"),
    "direction": ("any", "towards"),
    "rules": ("up-to",),
}
_CHAIRS = COLOURS[:3]


def _lead(seat: int, tally: Tally, alpha: float) -> Estimate:
    """A chair's win rate minus that of the best other chair."""
    games = max(tally.finished, 1)
    rates = [wins / games for wins in tally.wins("colour")]
    own, reach = rates.pop(seat), normal_quantile(alpha / len(_CHAIRS))
    leads = [(own - r, reach * math.sqrt((own + r - (own - r) ** 2) / games)) for r in rates]
    return Estimate(*(min(lead + end * arm for lead, arm in leads) for end in (0, -1, 1)))


_BOTH_RULES = GameSource(
    "both rules", lambda s: [s.changed({"alternate": on}) for on in (True, False)]
)
# By the name of each headline figure, its measure between two copies of the first player.
_OF_TWO = {
    "first_player": replace(MEASURES["first_player"], above_fair=True),
    "placement": MEASURES["placement_gap"],
    "young": replace(
        MEASURES["turns"], key="young", estimate=None, source=_BOTH_RULES, is_contrast=True
    ),
    "turns": MEASURES["turns"],
    "skill": MEASURES["skill"],
}
_OF_THREE = {"chair": MEASURES["colour_gap"]} | {
    colour: Measure(colour, "lead", "points", 1, "", estimate=partial(_lead, seat))
    for seat, colour in enumerate(_CHAIRS)
}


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
        some = f"Of {len(self.tested)} findings, {verdicts['holds']} clearly held with all {tried}."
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


@question()
def robustness(sampler: Sampler, *, boards: int | None = None) -> Robustness:
    """Repeat the headline findings on each reconstruction, other reading and level of skill.

    With `boards`, so many generated ones take the place of the readings and the levels of skill.
    The findings are measured between copies of the first player of the line-up.
    """
    generated = 0 if boards is None else values.integer("boards", boards, 1, defaults.MAX_BOARDS)
    setup = sampler.unchecked([2, 3])
    start = setup.table_of(2)
    assumptions = [Assumption("as given", "as given", seed=setup.seed)]
    for other in _other_assumptions(setup.seed, generated):
        table = _design(setup, other, 2).setup
        if not table or not table.plays_like(start):
            assumptions.append(other)
    two, three = (
        Scorecard(
            {count: [(tried.name, _design(setup, tried, count)) for tried in assumptions]},
            measures.values(),
            paired=False,
        )
        for count, measures in ((2, _OF_TWO), (3, _OF_THREE))
    )
    result = partial(_result, start, assumptions, two, three, bool(generated))
    sampler.so_far = lambda: result() if two.columns[0].games else None
    games = sampler.effort.games
    if sampler.effort.precision:
        with sampler.stage("", 0):
            games = simulate.ask(sampler.at(start)).games
    for card, name, share in (two, "2 players", 0.7), (three, "3 players", 0.3):
        with sampler.stage(name, share):
            sampler.at(start, games).fill(card)
    return result()


def _other_assumptions(seed: int, boards: int) -> Iterator[Assumption]:
    for key, choices in ({"board": RECONSTRUCTED} | ({} if boards else READINGS)).items():
        for choice in choices:
            changes = {key: choice}
            yield Assumption(changes_text(changes), changes_words(changes), changes, seed)
    for skill in () if boards else SKILLS:
        yield Assumption(f"{skill} players", f"{skill} players", {"line_up": [skill] * 3}, seed)
    symmetric = boards - boards // 4
    for number in range(1, boards + 1):
        is_lopsided = number > symmetric
        board = generated_name(number - symmetric if is_lopsided else number, is_lopsided)
        # With seeds of their own, the boards share no luck, so their noise can be taken out.
        own_seed, kind = (seed + number) % (MAX_SEED + 1), BOARD_KINDS[is_lopsided]
        yield Assumption(f"board={board}", board, {"board": board}, own_seed, kind)


def _design(setup: Setup, assumption: Assumption, count: int) -> Design:
    if count == 3 and "colours" in assumption.changes:
        return Design(unplayable="two colours say nothing of three players")
    seeded = Design(replace(setup, seed=assumption.seed))
    return seeded.then(lambda given: given.table_of(count)).changed(assumption.changes)


def _result(
    start: Setup, tried: list[Assumption], two: Scorecard, three: Scorecard, has_boards: bool
) -> Robustness:
    given = two.columns[0]
    if given.unplayable:
        raise InputError(given.unplayable)
    chair, assumptions, left_out, judged = "", [], [], 0
    for assumption, of_two, of_three in zip(tried, two.columns, three.columns, strict=True):
        if of_two is not given and (of_two.games or of_two.unplayable):
            if doubt := obstacle(of_two):
                left_out.append(f"{assumption.words} ({doubt.kind})")
            else:
                judged += 1
        if not of_two.games:
            continue
        figures = _estimates(of_two, _OF_TWO) | _estimates(of_three, _OF_THREE)
        if has_boards:
            chair = chair or max(_CHAIRS, key=lambda colour: figures[colour].value or 0)
            figures[BEST_CHAIR] = figures[chair]
        estimates = {name: figures[name] for name in SUBJECTS if name in figures}
        best = next((colour for colour in _CHAIRS if sign(figures[colour]) > 0), None)
        assumptions.append(replace(assumption, estimates=estimates, best_chair=best))
    note = f"Left out: {listed(left_out, most=3)}."
    return Robustness(
        setup=start,
        notes=(note,) if left_out and not obstacle(given) else (),
        games=given.games,
        unfinished=given.games - (given.tally.finished if given.tally else 0),
        assumptions=assumptions,
        judged=judged,
    )


def _estimates(column: Column, measures: Mapping[str, Measure]) -> dict[str, Estimate]:
    if obstacle(column):
        return dict.fromkeys(measures, Estimate())
    return {name: column.value(measure.key) for name, measure in measures.items()}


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
