"""The result of `calibrate`, and its words."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from totem_sim.analysis.calibrate.log import Check, Log, Tables
from totem_sim.analysis.common.result import Result, columns
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.findings.evidence import Doubt, Finding, unmeasured
from totem_sim.stats.counts import mean_and_sd
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile, scaled, sign
from totem_sim.stats.rates import wilson
from totem_sim.wording import numbers as wording

_POWER = 0.8  # the chance of confirming a true edge that "it would take" means
_RULES_UNSEEN = (
    "Most differences of rules cannot be seen in a log: they, and another board, change its "
    "lengths much as skill does. So use a fit only with the board and rules that it was made with."
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Calibration(Result):
    """The skill and the pace at which simulated players take as long as a log's tables did."""

    log: Log
    mistakes: Estimate
    outside: Literal["faster", "slower"] | None  # than any simulated players
    # By mistakes: the fit, or the nearest end of the range, or a few levels if turns are unknown.
    levels: dict[float, Tables]

    @property
    def seconds_per_turn(self) -> Estimate:
        return self.log.seconds_per_turn

    @property
    def players(self) -> str | None:
        """The line-up to use, for the commonest number of players, as `--players` takes it."""
        return None if self.mistakes.value is None else ",".join(self.commonest.setup.labels)

    @property
    def fits(self) -> bool:
        """Whether the log passes every check that it allows."""
        return not self.doubt and not self.outside and self._passes

    @property
    def tables(self) -> Tables:
        return next(iter(self.levels.values()))

    @property
    def commonest(self) -> Simulation:
        return self.tables[self.log.counts[0]]

    @property
    def games(self) -> int:
        """The simulated games that the log is set beside."""
        return sum(run.games for tables in self.levels.values() for run in tables.values())

    @cached_property
    def checks(self) -> list[Check]:
        if self.outside or any(run.doubt for run in self.tables.values()):
            return []
        return list(self.log.checks(self.tables))

    def left_out(self) -> tuple[int, int]:
        runs = (run for tables in self.levels.values() for run in tables.values())
        return min(runs, key=lambda run: run.tally.finished).left_out()

    @property
    def doubt(self) -> Doubt | None:
        is_unfitted = self.log.lengths and not self.outside and self.mistakes.value is None
        return super().doubt or (unmeasured(self.commonest.games) if is_unfitted else None)

    def conclude(self) -> list[Finding]:
        return []

    def sentences(self) -> list[str]:
        if self.doubt:
            return super().sentences()
        if self.outside:
            return [*self._outside(), *self._pace(), _RULES_UNSEEN]
        if not self.log.lengths:
            return [*self._minutes_alone(), *self._fit(), *self._seats(), _RULES_UNSEEN]
        said = [*self._skill(), *self._pace(), *self._advice()]
        said = [*said, *self._fit()] if self._passes else [*self._fit(), *said]
        return [*said, *self._seats(), _RULES_UNSEEN]

    @property
    def _passes(self) -> bool:
        return all(check.passed for check in self.checks)

    def _skill(self) -> list[str]:
        name, share = self.setup.players[0].name, wording.percent(self.mistakes)
        counted = sum(logs.size for logs in self.log.logs)
        said = [
            f"Going by {wording.counted(counted, 'game')}, your tables take as many turns as "
            f"{name} players who play at random on {share} of their turns."
        ]
        if self.mistakes.value in (0, 1):
            side = "more" if self.mistakes.value else "fewer"
            said.append(f"That is the end of the range: they took {side} turns, but not clearly.")
        return said

    def _pace(self) -> list[str]:
        if self.seconds_per_turn.value is None:
            return ["No game has both turns and minutes, so the pace is not known."]
        return [f"A turn takes {wording.figure(self.seconds_per_turn, ' seconds')}."]

    def _advice(self) -> list[str]:
        """Each ends with its option and no full stop, so that it can be copied."""
        lead = "From now on, use" if self._passes else "As a rough guide only, use"
        said = [f"{lead} --players {self.players}"]
        if pace := self.seconds_per_turn.value:
            said.append(f"Where a command gives minutes, add --seconds-per-turn {pace:.3g}")
        return said

    def _outside(self) -> list[str]:
        count = next(count for count in self.log.counts if count in self.log.lengths)
        logged, run = mean_and_sd(self.log.lengths[count])[0], self.tables[count]
        name, level = self.setup.players[0].name, next(iter(self.levels))
        if self.outside == "faster":
            than = f"{name} players who make no mistakes"
            hint = "Check that turns counts every player's turns, and not rounds"
        else:
            than = "random play" if level == 1 else "the slowest simulated players who finish"
            hint = "Check that turns holds the cards played in one game"
        return [
            f"The log is outside the range, so no mistakes fit it: its games are clearly "
            f"{self.outside} than {than}.",
            f"With {wording.counted(count, 'player')}, they took {wording.figure(logged, ' turns')}"
            f" against {wording.figure(run.turns)}.",
            f"{hint}, and that the board and the rules are those that were played.",
        ]

    def _minutes_alone(self) -> list[str]:
        ways = [
            f"{self.log.pace_to_match(tables):.0f} seconds a turn with mistakes={level:g}"
            for level, tables in self.levels.items()
        ]
        return [
            "A log with minutes alone cannot separate skill from pace, so neither is fitted.",
            f"These games would take as long at about {wording.listed(ways)}.",
            "Count the turns of a few games too.",
        ]

    def _fit(self) -> list[str]:
        failed = [check.finding for check in self.checks if not check.passed]
        if failed:
            return [f"The log does not fit the simulation: {'; '.join(failed)}."]
        if not self.checks:
            return ["The log holds too little to check it against the simulation."]
        findings = "; ".join(check.finding for check in self.checks)
        return [f"Nothing in the log clearly contradicts the simulation: {findings}."]

    def _seats(self) -> list[str]:
        count, needed = self._seat_count(), self.games_to_confirm
        if count is None or needed is None:
            return []
        rate, known = self.tables[count].tally.rates("order")[0], self.log.first_wins(count)[1]
        edge = wording.points(scaled(rate, 1, -1 / count), signed=True)
        opening = f"In the simulation, the first of {count} players is {edge} from a fair share."
        # Without turns, the edge is that of players who make no mistakes, which is the largest.
        about = "about" if self._is_clear(count) and self.log.lengths else "at least"
        enough = f"{about} {wording.round_up(needed):,} games with {count} players"
        if known >= needed and self._is_clear(count):
            return [opening, f"The log's {known:,} winners can test that, as it takes {enough}."]
        these = wording.counted(known, "game") if known else "A log without winners"
        return [opening, f"{these} cannot confirm a seat advantage: that would take {enough}."]

    @property
    def games_to_confirm(self) -> int | None:
        """The logged games that would usually show the first player's simulated edge."""
        count = self._seat_count()
        known = count and bounds(self.tables[count].tally.rates("order")[0])
        if not count or not known or self.outside:
            return None
        fair, rate = 1 / count, known[0]
        if not self._is_clear(count):  # the largest edge that there may be
            rate = max(known[1:], key=lambda end: abs(end - fair))
        doubt = normal_quantile(ALPHA) * math.sqrt(fair * (1 - fair))
        doubt += normal_quantile(2 * (1 - _POWER)) * math.sqrt(rate * (1 - rate))
        return math.ceil((doubt / (rate - fair)) ** 2)

    def _seat_count(self) -> int | None:
        return next((count for count in self.log.counts if count > 1), None)

    def _is_clear(self, count: int) -> bool:
        return bool(sign(self.tables[count].tally.rates("order")[0], 1 / count))

    def by_count(self) -> list[dict[str, Any]]:
        """The log beside the simulation, for each number of players."""
        found = []
        for count in sorted(self.log.counts):
            lengths, run = self.log.lengths.get(count), self.tables[count]
            is_known = bool(self.log.lengths)  # or the simulation's skill is a mere guess
            found.append(
                {
                    "players": count,
                    "games": sum(game.players == count for game in self.log.games),
                    "turns": Estimate() if lengths is None else mean_and_sd(lengths)[0],
                    "simulated_turns": scaled(run.turns, 1) if is_known else Estimate(),
                    "first_player": wilson(*self.log.first_wins(count)),
                    "simulated_first_player": run.tally.rates("order")[0],
                }
            )
        return found

    def rows(self) -> list[dict[str, Any]]:
        fitted = columns("mistakes", self.mistakes)
        fitted |= columns("seconds_per_turn", self.seconds_per_turn)
        rows = []
        for entry in self.by_count():
            row: dict[str, Any] = {}
            for name, value in entry.items():
                row |= columns(name, value) if isinstance(value, Estimate) else {name: value}
            rows.append(row | fitted | {"fits": self.fits})
        return rows

    def json_keys(self) -> dict[str, Any]:
        pace = self.seconds_per_turn
        return {
            "logged_games": len(self.log.games),
            "mistakes": None if self.mistakes.value is None else self.mistakes,
            "seconds_per_turn": None if pace.value is None else pace,
            "players": self.players,
            "fits": self.fits,
            "outside": self.outside,
            "checks": [{"check": check.name, "passed": check.passed} for check in self.checks],
            "games_to_confirm": None if self.doubt else self.games_to_confirm,
            "by_count": self.by_count(),
        }
