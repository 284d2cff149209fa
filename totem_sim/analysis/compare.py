"""What does a variant change? Each is played on the same game numbers as the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import Result, columns, finished
from totem_sim.analysis.common.summary import Simulation
from totem_sim.errors import InputError, quoted
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, Variant, read_variant
from totem_sim.runner.tally import Tally, winning_players
from totem_sim.runner.task import Side, Task
from totem_sim.stats.estimate import ALPHA, Estimate, scaled, sign
from totem_sim.stats.moments import UNITS, Moments, Ratio

MAX_VARIANTS = 100


@dataclass(frozen=True)
class Pairs:
    tallies: list[Tally]  # the baseline's first
    moments: list[Moments]  # of each variant with the baseline

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(
            [a + b for a, b in zip(self.tallies, other.tallies, strict=True)],
            [a + b for a, b in zip(self.moments, other.moments, strict=True)],
        )

    def rates(self) -> list[Estimate]:
        return [rate for tally in self.tallies for rate in tally.all_rates()]


@dataclass(frozen=True, repr=False, eq=False)
class Compared:
    """One variant: its own result, and its differences from the baseline."""

    name: str
    result: Simulation
    baseline: Simulation
    moments: Moments
    alpha: float

    @property
    def turns(self) -> Estimate:
        return self._difference(
            "turns", max(self.baseline.turns.sd or 0, self.result.turns.sd or 0)
        )

    @property
    def first_player(self) -> Estimate:
        return self._difference("first_player")

    @property
    def unfinished(self) -> Estimate:
        return self._difference("unfinished")

    @property
    def by_player(self) -> list[Estimate]:
        """For each of the variant's players; unknown for one whom the baseline lacks."""
        return [
            self._difference(f"player{n}") if n < len(self.baseline.setup.players) else Estimate()
            for n in range(len(self.result.setup.players))
        ]

    @property
    def narrowing(self) -> dict[str, float | None]:
        return {key: self.moments.narrowing(*_ratios(key)) for key in ("turns", "first_player")}

    @cached_property
    def is_baseline(self) -> bool:
        return self.result.setup.plays_like(self.baseline.setup)

    def measures(self) -> list[tuple[str, Estimate, Estimate, Estimate]]:
        """Each measure's name, with its baseline, its variant and their difference."""
        old, new = self.baseline, self.result
        players = zip(
            old.tally.rates("player"), new.tally.rates("player"), self.by_player, strict=False
        )
        return [
            ("turns", old.turns, new.turns, self.turns),
            (
                "first_player",
                old.tally.rates("order")[0],
                new.tally.rates("order")[0],
                self.first_player,
            ),
            ("unfinished", old.unfinished_rate, new.unfinished_rate, self.unfinished),
            *((f"player{n}", *estimates) for n, estimates in enumerate(players, 1)),
        ]

    def measure(self, name: str) -> tuple[Estimate, Estimate, Estimate]:
        return next(entry[1:] for entry in self.measures() if entry[0] == name)

    def sentence(self) -> str:
        if self.is_baseline:
            return f"{self.name} is the baseline itself, and changes nothing."
        if self.turns.value is None:
            return f"With {self.name}, nothing can be compared: one side finished no game."
        length = wording.change(self.turns, " turns", "longer", "shorter")
        said = [f"a game is {length}" if length else "there is no clear difference in length"]
        rates = (
            [("the first player", self.first_player)] if len(self.result.setup.players) > 1 else []
        )
        if not (self.result.setup.equal_players and self.baseline.setup.equal_players):
            labels = self.result.setup.labels
            rates += [(f"player {n + 1} ({labels[n]})", d) for n, d in enumerate(self.by_player)]
        for who, difference in rates:
            if wins := wording.change(scaled(difference, 100), " points", "more", "less"):
                said.append(f"{who} wins {wins} often")
            elif difference.value is not None:
                said.append(f"there is no clear difference in how often {who} wins")
        return f"With {self.name}, {wording.listed(said)}."

    def figures(self) -> dict[str, Any]:
        keys = ("turns", "first_player", "unfinished", "by_player")
        return {
            "name": self.name,
            "result": self.result.nested(),
            "difference": {key: getattr(self, key) for key in keys},
            "narrowing": self.narrowing,
        }

    def __repr__(self) -> str:
        return self.sentence()

    def _difference(self, measure: str, spread: float | None = None) -> Estimate:
        found = self.moments.paired_difference(*_ratios(measure), self.alpha, spread)
        return Estimate(0.0, 0.0, 0.0) if self.is_baseline and found.value is not None else found


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """Variants against a baseline."""

    baseline: Simulation
    variants: list[Compared]

    def left_out(self) -> tuple[int, int]:
        return self.baseline.left_out()

    def setups(self) -> list[Setup]:
        return [self.setup, *(variant.result.setup for variant in self.variants)]

    def sentences(self) -> list[str]:
        return [variant.sentence() for variant in self.variants]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"variant": variant.name, "measure": measure}
            | columns("baseline", old)
            | columns("result", new)
            | columns("difference", difference)
            for variant in self.variants
            for measure, old, new, difference in variant.measures()
        ]

    def figures(self) -> dict[str, Any]:
        return {
            "baseline": self.baseline.nested(),
            "variants": [v.figures() for v in self.variants],
        }


def compare(variants: Variant | Sequence[Variant], **options: Unpack[Options]) -> Comparison:
    """Compare variants with the baseline that the options describe, on paired games.

    A variant is a rules name, a rules file, "key=value key=value", or a dict of such keys.
    """
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["compare"])
    named = named_variants(setup, variants)
    with open_pool(options) as pool:
        return finished(run_comparison(pool, setup, named, effort), pool)


def named_variants(setup: Setup, variants: Variant | Sequence[Variant]) -> list[tuple[str, Setup]]:
    given: Sequence[Any] = variants if isinstance(variants, list | tuple) else [variants]
    if not 1 <= len(given) <= MAX_VARIANTS:
        raise InputError(f"compare takes 1 to {MAX_VARIANTS} variants, not {len(given)}")
    named = []
    for name, changes in map(read_variant, given):
        try:
            named.append((name, setup.changed(changes)))
        except InputError as error:
            raise InputError(f"variant {quoted(name)}: {error}") from None
    return named


def run_comparison(
    pool: Pool, setup: Setup, named: Sequence[tuple[str, Setup]], effort: Effort
) -> Comparison:
    setups = [setup, *(variant for _, variant in named)]
    task = Task([Side(s) for s in setups], _count)
    return sample(pool, task, effort, Pairs.rates, lambda pairs: _result(setup, named, pairs))


def _result(setup: Setup, named: Sequence[tuple[str, Setup]], pairs: Pairs) -> Comparison:
    setups = [setup, *(variant for _, variant in named)]
    baseline, *results = (
        Simulation(setup=s, tally=tally) for s, tally in zip(setups, pairs.tallies, strict=True)
    )
    variants = [
        Compared(name, result, baseline, moments, ALPHA / len(named))
        for (name, _), result, moments in zip(named, results, pairs.moments, strict=True)
    ]
    warnings: tuple[str, ...] = ()
    for variant in variants:
        warnings += _caveats(variant)
    return Comparison(setup=setup, baseline=baseline, variants=variants, warnings=warnings)


def _caveats(variant: Compared) -> tuple[str, ...]:
    found = []
    if sign(variant.unfinished):
        found.append(
            f"With {variant.name}, the share of unfinished games changes by "
            f"{wording.points(variant.unfinished, signed=True)}. The other figures cover each "
            "side's finished games, which are then not alike."
        )
    if len(variant.result.setup.players) != len(variant.baseline.setup.players):
        found.append(f"With {variant.name}, the number of players and so a fair share differ.")
    return tuple(found)


def _ratios(measure: str) -> tuple[Ratio, Ratio]:
    """A measure under the variant, and under the baseline."""
    new, old = (
        (f"{side}.{measure}", UNITS if measure == "unfinished" else f"{side}.finished")
        for side in ("variant", "baseline")
    )
    return new, old


def _count(matches: Sequence[Match], games: range) -> Pairs:
    tallies, moments = [], []
    baseline: dict[str, Any] = {}
    for match in matches:
        outcomes, count = match.play(games), len(match.setup.players)
        tallies.append(Tally.of(games, outcomes, count))
        if baseline:
            moments.append(Moments.of(baseline | _counts("variant", outcomes, count)))
        else:
            baseline = _counts("baseline", outcomes, count)
    return Pairs(tallies, moments)


def _counts(side: str, outcomes: Any, players: int) -> dict[str, Any]:
    done, winner = outcomes["winner"] >= 0, winning_players(outcomes)
    counts = {
        "finished": done,
        "unfinished": ~done,
        "turns": outcomes["turns"] * done,
        "first_player": outcomes["winner"] == outcomes["first"],
        **{f"player{n}": done & (winner == n) for n in range(players)},
    }
    return {f"{side}.{name}": column for name, column in counts.items()}
