"""Which variant is better? Each is played on the same game numbers as the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.counts import (
    Counts,
    Tables,
    changed,
    check_line_up_stays,
    first_setup,
    read_effort,
    read_tables,
)
from totem_sim.analysis.common.options import Effort, Options, fill, open_pool
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.analysis.common.scorecard import BASELINE, Column, fairest, line
from totem_sim.analysis.common.summary import Simulation
from totem_sim.errors import InputError, quoted
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.measures.catalogue import HEADLINES, MEASURES, read_measures
from totem_sim.measures.measure import HUNDREDS, Measure
from totem_sim.measures.sheet import Design, Sheet
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Changes, Setup, Variant, read_variant
from totem_sim.stats.estimate import Estimate, reason_of, scaled, sign

MAX_VARIANTS = 100
_PLAYERS = [f"player{n + 1}" for n in range(MAX_PLAYERS)]
_ALWAYS = ["turns", "first_player", "unfinished"]  # with the players' rates, `Compared` holds these

Designs = Mapping[int, Sequence[Design]]  # by count: the baseline, and then each variant


@dataclass(frozen=True)
class Compared:
    """One variant: its own result, and its differences from the baseline. Rates are fractions."""

    name: str
    result: Simulation
    turns: Estimate
    first_player: Estimate
    unfinished: Estimate
    by_player: list[Estimate]  # unknown for a player whom the baseline lacks
    narrowing: dict[str, float | None]

    def figures(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "result": self.result.nested(),
            "difference": {key: getattr(self, key) for key in (*_ALWAYS, "by_player")},
            "narrowing": self.narrowing,
        }


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """Variants against a baseline. `baseline` and `variants` describe the first count."""

    baseline: Simulation
    variants: list[Compared]
    cards: dict[int, list[Column]]  # by count: the baseline's column, and then each variant's
    keys: list[str]  # the scorecard's measures
    seconds_per_turn: float
    margin: float

    @property
    def games(self) -> int:
        return self.baseline.games

    @property
    def measures(self) -> list[Measure]:
        return read_measures(self.keys, self.seconds_per_turn)

    @property
    def designs(self) -> list[tuple[Column, ...]]:
        """The baseline and each variant, with a column for each count."""
        return list(zip(*self.cards.values(), strict=True))

    @property
    def scorecard(self) -> list[dict[str, Any]]:
        return [
            {"variant": column.variant, "players": column.players, "measure": key}
            | {"estimate": column.values[key], "difference": column.differences[key]}
            | {"reason": reason_of(column.values[key]) or None}
            for card in self.cards.values()
            for column in card
            for key in self.keys
        ]

    @property
    def verdicts(self) -> list[dict[str, Any]]:
        return [
            {"variant": column.variant, "players": column.players, **column.verdict}
            for card in self.cards.values()
            for column in card
            if column.run and column.players > 1
        ]

    def runs(self) -> list[Simulation]:
        return [column.run for card in self.cards.values() for column in card if column.run]

    def left_out(self) -> tuple[int, int]:
        """The baseline's, unless another design has enough games to speak of where it has not."""
        most = max([self.baseline, *self.runs()], key=lambda run: run.tally.finished)
        return (most if self.baseline.doubt else self.baseline).left_out()

    def setups(self) -> list[Setup]:
        return [self.setup, *(run.setup for run in self.runs())]

    def played_by(self) -> str:
        if len(self.cards) < 2:
            return super().played_by()
        return f"{wording.listed(list(map(str, self.cards)))} {self.setup.labels[-1]} players"

    def sentences(self) -> list[str]:
        designs = self.designs
        lines = [line(design, designs[0], self.measures) for design in designs]
        alone = (
            f"A game lasts {wording.figure(self.baseline.turns, ' turns')}."
            if not any(lines)
            else ""
        )
        return [said for said in (*lines, fairest(designs), alone) if said]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"variant": new.variant, "measure": key}
            | columns("baseline", as_fraction(old.values[key], MEASURES[key].unit))
            | columns("result", as_fraction(new.values[key], MEASURES[key].unit))
            | columns("difference", as_fraction(new.differences[key], MEASURES[key].unit))
            | {"players": new.players}
            for old, *others in self.cards.values()
            for new in others or [old]
            for key in new.values
            if key not in _PLAYERS[min(old.players, new.players) :] or key in self.keys
        ]

    def figures(self) -> dict[str, Any]:
        return {
            "baseline": self.baseline.nested(),
            "variants": [variant.figures() for variant in self.variants],
            "scorecard": self.scorecard,
            "verdicts": self.verdicts,
            "seconds_per_turn": self.seconds_per_turn,
            "margin": self.margin,
        }


def compare(
    variants: Variant | Sequence[Variant] = (),
    *,
    measure: str | Sequence[str] = (),
    for_players: Counts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    margin: float = defaults.MARGIN,
    **options: Unpack[Options],
) -> Comparison:
    """Score variants beside the baseline that the options describe, on paired games.

    A variant is a rules name, a rules file, "key=value key=value", or a dict of such keys. With
    none, the baseline is scored alone. `measure` takes one name or several.
    """
    tables, effort = read_tables(options, for_players), read_effort(options, "compare", for_players)
    margin, named = values.number("margin", margin, 0.001, 50), read_variants(variants)
    check_line_up_stays([key for _, changes in named for key in changes], for_players)
    designs, names = designs_of(tables, named), [name for name, _ in named]
    with open_pool(options) as pool:
        result = run_comparison(pool, designs, names, effort, measure, seconds_per_turn, margin)
        return finished(result, pool)


def read_variants(variants: Variant | Sequence[Variant]) -> list[tuple[str, Changes]]:
    given: Sequence[Any] = variants if isinstance(variants, list | tuple) else [variants]
    if len(given) > MAX_VARIANTS:
        raise InputError(f"compare takes at most {MAX_VARIANTS} variants, not {len(given)}")
    return list(map(read_variant, given))


def designs_of(tables: Tables, named: Sequence[tuple[str, Changes]]) -> Designs:
    """The baseline and each variant at each count. Each must fit at least one."""
    designs = {count: [changed(table, {})] for count, table in tables.items()}
    first_setup(listed[0] for listed in designs.values())
    for name, changes in named:
        for count, table in tables.items():
            designs[count].append(changed(table, changes))
        try:
            first_setup(listed[-1] for listed in designs.values())
        except InputError as error:
            raise InputError(f"variant {quoted(name)}: {error}") from None
    return designs


def run_comparison(
    pool: Pool,
    designs: Designs,
    names: Sequence[str],
    effort: Effort,
    measure: str | Sequence[str] = (),
    seconds: float = defaults.SECONDS_PER_TURN,
    margin: float = defaults.MARGIN,
) -> Comparison:
    keys = [known.key for known in read_measures(measure or headlines(designs), seconds)]
    sheets = {
        count: sheet_of(listed, read_measures(keys, seconds)) for count, listed in designs.items()
    }
    with kept(pool, lambda: compared(sheets, names, keys, seconds, margin)):
        warnings = fill(pool, sheets, effort)
    result = compared(sheets, names, keys, seconds, margin)
    assert result
    return replace(result, warnings=warnings + result.warnings)


def headlines(designs: Designs) -> list[str]:
    """The default measures: with unequal players, their win rates too."""
    setups = [d for listed in designs.values() for d in listed if isinstance(d, Setup)]
    unequal = max((len(setup.players) for setup in setups if not setup.equal_players), default=0)
    return [*HEADLINES, *_PLAYERS[:unequal]]


def sheet_of(designs: Sequence[Design], measures: Sequence[Measure]) -> Sheet:
    most = max((len(d.players) for d in designs if isinstance(d, Setup)), default=0)
    always = {key: MEASURES[key] for key in (*_ALWAYS, *_PLAYERS[:most])}
    return Sheet(designs, list((always | {m.key: m for m in measures}).values()))


def compared(
    sheets: Mapping[int, Sheet],
    names: Sequence[str],
    keys: list[str],
    seconds: float,
    margin: float = defaults.MARGIN,
) -> Comparison | None:
    """What some sheets hold so far, if their baseline has been played."""
    tests = max(len(names), 1) * len(sheets)
    cards = {n: card_of(n, sheet, names, tests, margin) for n, sheet in sheets.items()}
    baseline = next((card[0].run for card in cards.values() if card[0].run), None)
    if not baseline:
        return None
    variants = []
    for side, name in enumerate(names, 1):
        for count, card in cards.items():
            if run := card[side].run:
                found = {
                    key: as_fraction(
                        card[side].differences.get(key, Estimate()), MEASURES[key].unit
                    )
                    for key in (*_ALWAYS, *_PLAYERS)
                }
                narrowing = {k: sheets[count].narrowing(side, MEASURES[k]) for k in _ALWAYS[:2]}
                a, b, c = (found[key] for key in _ALWAYS)
                rates = [found[key] for key in _PLAYERS[: len(run.setup.players)]]
                variants.append(Compared(name, run, a, b, c, rates, narrowing))
                break
    return Comparison(
        setup=baseline.setup,
        baseline=baseline,
        variants=variants,
        cards=cards,
        keys=keys,
        seconds_per_turn=float(seconds),
        margin=margin,
        warnings=_caveats(cards),
    )


def card_of(
    count: int, sheet: Sheet, names: Sequence[str], tests: int, margin: float
) -> list[Column]:
    card = []
    for side, (name, design) in enumerate(zip([BASELINE, *names], sheet.designs, strict=True)):
        tally, found = sheet.tally(side), sheet.values(side)
        differences = {m.key: sheet.difference(side, m, tests) for m in sheet.measures}
        if isinstance(design, str):
            card.append(Column(name, count, None, design, found, differences, margin))
        else:
            run = Simulation(setup=design, tally=tally) if tally else None
            card.append(Column(name, len(design.players), run, "", found, differences, margin))
    return card


def as_fraction(estimate: Estimate, unit: str) -> Estimate:
    """Undo the catalogue's hundreds, for the outputs whose rates are fractions."""
    found = scaled(estimate, 0.01) if unit in HUNDREDS else estimate
    return Estimate(found.value, found.low, found.high)


def _caveats(cards: Mapping[int, list[Column]]) -> tuple[str, ...]:
    found = []
    for old, *others in cards.values():
        at = f" and {wording.counted(old.players, 'player')}" if len(cards) > 1 else ""
        if at and old.run:
            found += [wording.led_by(f"With the baseline{at}", note) for note in old.run.warnings]
        for new in others:
            if sign(change := new.differences["unfinished"]):
                found.append(
                    f"With {new.variant}{at}, the share of unfinished games changes by "
                    f"{wording.points(change, signed=True)}. The other figures cover each side's "
                    "finished games, which are then not alike."
                )
            if new.players != old.players:
                found.append(
                    f"With {new.variant}, the number of players and so a fair share differ."
                )
    return tuple(found)
