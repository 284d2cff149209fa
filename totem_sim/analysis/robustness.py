"""Does it hold? The headline figures again, with one assumption changed at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Unpack

from totem_sim.analysis.common.options import Effort, Options, open_pool, play_scorecard, read_setup
from totem_sim.analysis.common.result import Result, columns, on_interrupt, timed
from totem_sim.analysis.compare import first_few
from totem_sim.analysis.simulate import run_simulation
from totem_sim.findings.evidence import About, Finding, obstacle, unmeasured
from totem_sim.findings.robustness import (
    BEST_CHAIR,
    BOARD_KINDS,
    MARGINS,
    Assumption,
    Case,
    OnOtherBoards,
    Sensitivity,
    best_chair,
    measured,
)
from totem_sim.game import values
from totem_sim.game.board import COLOURS, RECONSTRUCTED
from totem_sim.game.generated import generated_name
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_SEED, Changes, Setup, changes_text
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import Estimate, normal_quantile
from totem_sim.study import defaults
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.measure import Measure, Source
from totem_sim.study.scorecard import Column, Design, Scorecard, first_setup, fitted
from totem_sim.wording.robustness import assumption_words

AS_GIVEN = "as given"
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


_BOTH_RULES = Source("both rules", lambda s: [s.changed({"alternate": on}) for on in (True, False)])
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


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Robustness(Result):
    """Each headline figure under each assumption. The first assumption is the set-up as given."""

    given: Column  # of two players
    assumptions: Sequence[Assumption]
    chair: str = ""  # where boards are tried: the colour that leads as given, with three

    @property
    def games(self) -> int:
        return self.given.games

    @cached_property
    def sensitivities(self) -> list[Sensitivity]:
        given, *others = self.assumptions
        names = [name for name in MARGINS if name != BEST_CHAIR or self.chair]
        return [
            Sensitivity(name, given.estimates[name], tuple(others), self.chair) for name in names
        ]

    def left_out(self) -> tuple[int, int]:
        return self.games - (self.given.tally.finished if self.given.tally else 0), self.games

    def setups(self) -> list[Setup]:
        return [self.setup, *(Setup().changed({"board": name}) for name in RECONSTRUCTED)]

    def board_text(self) -> str:
        return f"board {self.setup.board.name}, and others"

    def conclude(self) -> Sequence[Finding]:
        if not (sensitivities := measured(self.sensitivities)):
            return [obstacle(self.given) or unmeasured(self.games)]
        return (
            [OnOtherBoards(tuple(sensitivities)), *sensitivities] if self.chair else sensitivities
        )

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for name, case in self._cases(self.assumptions):
            row: dict[str, Any] = {"assumption": case.assumption.name, "finding": name}
            row |= columns("value", case.estimate, "") | {
                "status": case.direction,
                "size": case.size,
            }
            board = case.assumption.changes.get("board")
            rows.append(row | ({"played_on": f"{board} (reconstruction)"} if board else {}))
        return rows

    def json_keys(self) -> dict[str, Any]:
        findings = [
            {"assumption": case.assumption.name, "finding": name, "estimate": case.estimate}
            | {"status": case.direction, "size": case.size}
            for name, case in self._cases([a for a in self.assumptions if not a.kind])
        ]
        keys = {"games": self.games, "findings": findings}
        if not self.chair:
            return keys
        family = [
            {"finding": sensitivity.name, "kind": spread.kind, "boards": spread.directions.total()}
            | {"holds_on": spread.directions["holds"], "changes_on": spread.directions["changes"]}
            | {"size_holds_on": spread.sizes["holds"], "size_changes_on": spread.sizes["changes"]}
            | vars(spread.scatter)
            for sensitivity in self.sensitivities
            for spread in sensitivity.spreads
        ]
        boards = [
            {"board": board.changes["board"], "kind": board.kind, "seed": board.seed}
            | {"best_chair": board.best_chair, "findings": board.estimates}
            for board in self.assumptions
            if board.kind
        ]
        return keys | {"family": family, "boards": boards}

    def _cases(self, assumptions: Sequence[Assumption]) -> Iterator[tuple[str, Case]]:
        for assumption in assumptions:
            for sensitivity in self.sensitivities:
                if assumption.kind or sensitivity.name != BEST_CHAIR:
                    yield sensitivity.name, sensitivity.case(assumption)


def robustness(*, boards: int | None = None, **options: Unpack[Options]) -> Robustness:
    """Repeat the headline findings on each reconstruction, other reading and level of skill.

    With `boards`, so many generated ones take the place of the readings and the levels of skill.
    The findings are measured between copies of the first player of the line-up.
    """
    count = 0 if boards is None else values.integer("boards", boards, 1, defaults.MAX_BOARDS)
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["robustness"])
    with open_pool(options) as pool:
        return timed(run_robustness(pool, setup, effort, count), pool)


def run_robustness(pool: Pool, setup: Setup, effort: Effort, boards: int = 0) -> Robustness:
    start = setup.table_of(2)
    trials = [(Assumption(AS_GIVEN, {}, {}), start), *_trials(start, boards)]

    def with_three(assumption: Assumption, design: Design) -> Design:
        if "colours" in assumption.changes:
            return "two colours say nothing of three players"
        return fitted(design, lambda table: replace(table, first=setup.first).table_of(3))

    two = Scorecard({2: [(a.name, design) for a, design in trials]}, _OF_TWO.values(), paired=False)
    named = [(a.name, with_three(a, design)) for a, design in trials]
    three = Scorecard({3: named}, _OF_THREE.values(), paired=False)

    def result() -> Robustness:
        given, *others = two.columns
        first_setup([given.setup or given.unplayable])
        estimates = [
            _estimates(of_two, _OF_TWO) | _estimates(of_three, _OF_THREE)
            for of_two, of_three in zip(two.columns, three.columns, strict=True)
        ]
        chair = max(_CHAIRS, key=lambda colour: estimates[0][colour].value or 0) if boards else ""
        assumptions = [
            _with_estimates(assumption, of_trial, chair)
            for (assumption, _), of_trial, column in zip(
                trials, estimates, two.columns, strict=True
            )
            if column.games
        ]
        notes: list[Finding] = [
            About(why, design=assumption_words(assumption))
            for (assumption, _), column in zip(trials[1:], others, strict=True)
            if (column.unplayable or column.games) and (why := obstacle(column))
        ]
        return Robustness(
            setup=start,
            given=given,
            assumptions=assumptions,
            chair=chair,
            notes=(*first_few(notes),),
        )

    with on_interrupt(pool, lambda: result() if two.columns[0].games else None):
        with pool.stage("", 0):
            games = run_simulation(pool, start, effort).games if effort.precision else effort.games
        with pool.stage("2 players", 0.7):
            play_scorecard(pool, two, Effort(games))
        with pool.stage("3 players", 0.3):
            play_scorecard(pool, three, Effort(games))
    return result()


def _trials(start: Setup, boards: int) -> Iterator[tuple[Assumption, Design]]:
    """Each assumption that makes another game, with its table of two."""
    keys = {"board": RECONSTRUCTED, **({} if boards else READINGS)}
    readings: list[Changes] = [{key: choice} for key, choices in keys.items() for choice in choices]
    others = {changes_text(changes): changes for changes in readings}
    others |= {f"{skill} players": {"players": [skill] * 2} for skill in SKILLS if not boards}
    for name, changes in others.items():
        design = fitted(start, partial(Setup.changed, changes=changes))
        if isinstance(design, str) or not design.plays_like(start):
            yield Assumption(name, changes, {}), design
    lopsided = boards // 4
    seeds = [*((n, False) for n in range(boards - lopsided)), *((n, True) for n in range(lopsided))]
    for number, (index, is_lopsided) in enumerate(seeds, 1):
        # With seeds of their own, the boards share no luck, so their noise can be taken out.
        seed, changes = (
            (start.seed + number) % (MAX_SEED + 1),
            {"board": generated_name(index + 1, is_lopsided)},
        )
        assumption = Assumption(changes_text(changes), changes, {}, BOARD_KINDS[is_lopsided], seed)
        yield assumption, fitted(replace(start, seed=seed), partial(Setup.changed, changes=changes))


def _estimates(column: Column, measures: Mapping[str, Measure]) -> dict[str, Estimate]:
    if obstacle(column):
        return dict.fromkeys(measures, Estimate())
    return {name: column.value(measure.key) for name, measure in measures.items()}


def _with_estimates(
    assumption: Assumption, estimates: dict[str, Estimate], chair: str
) -> Assumption:
    leads = {colour: estimates[colour] for colour in _CHAIRS}
    headlines = {name: estimates[name] for name in MARGINS if name != BEST_CHAIR}
    if chair:
        headlines[BEST_CHAIR] = leads[chair]
    return replace(assumption, estimates=headlines, best_chair=best_chair(leads))
