"""Playing a log's tables again, with simulated players in the people's places."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np

from totem_sim.analysis.calibrate.log import Log
from totem_sim.errors import InputError, quoted
from totem_sim.findings.evidence import FEWEST_GAMES
from totem_sim.findings.playtests import Check, checks_of
from totem_sim.game.logs.entries import GUEST, LoggedRules, Playtest, Playtests
from totem_sim.game.playtests import options_by_place
from totem_sim.game.rules import settings_in
from totem_sim.game.values import as_text
from totem_sim.output.numbers import counted
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_SEED, Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.counts import added, mean_and_sd
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.extremes import Integers
from totem_sim.stats.matching import Logs
from totem_sim.stats.rates import wilson

_BATCH = 24  # set-ups that are held ready at once
_MOST_TABLES = 200  # of each size; the commonest stand for the rest
_NO_RULES = LoggedRules({}, ())


class Seat(NamedTuple):
    person: str
    options: tuple[tuple[str, str], ...]  # that a rules file gives it


@dataclass(frozen=True)
class Table:
    """All that some logged games have in common: who played, how, and what was written down."""

    seats: tuple[Seat, ...]
    rules_file: str
    first: str  # as the setting, or empty if the log does not say
    has_turns: bool
    has_winner: bool
    is_in_order: bool

    @classmethod
    def of(cls, game: Playtest, log: Playtests, by_name: bool) -> "Table":
        rules = log.rules.get(game.rules_file, _NO_RULES)
        seats, first = seats_of(game, log), str(rules.keys.get("first", ""))
        if not by_name:
            seats = [seat._replace(person=GUEST) for seat in seats]
        if game.people:  # the colours are not logged, so only the starter's place is kept
            starters = int(game.is_in_order and len(set(seats)) > 1)
            seats[starters:], first = sorted(seats[starters:]), "player1" * starters
        written = bool(game.turns), bool(game.winner), game.is_in_order
        return cls(tuple(seats), game.rules_file, first, *written)

    def setup(self, given: Setup, log: Playtests, level_of: Callable[[str], float]) -> Setup:
        changes: dict[str, object] = {"first": self.first} if self.first else {}
        for number, seat in enumerate(self.seats, 1):
            changes |= {f"player{number}.{option}": value for option, value in seat.options}
            changes[f"player{number}.mistakes"] = level_of(seat.person)
        keys = log.rules.get(self.rules_file, _NO_RULES).keys
        changes |= {"seats": keys["seats"]} if "seats" in keys else {}
        try:
            return given.edited(settings_in(keys)).table_of(len(self.seats)).changed(changes)
        except InputError as error:
            under = f" under {quoted(self.rules_file)}" if self.rules_file else ""
            players = counted(len(self.seats), "player")
            raise InputError(f"the log has games of {players}{under}, but {error}") from None


def seats_of(game: Playtest, log: Playtests) -> list[Seat]:
    given = options_by_place(game, log.rules.get(game.rules_file, _NO_RULES))
    return [
        Seat(person, tuple(sorted((k, as_text(v)) for k, v in options.items() if k != "mistakes")))
        for person, options in zip(game.people or [GUEST] * game.players, given, strict=True)
    ]


Tables = Mapping[Table, Sequence[Playtest]]


def tables_of(log: Playtests, by_name: bool) -> Tables:
    games: dict[Table, list[Playtest]] = {}
    for game in log.games:
        games.setdefault(Table.of(game, log, by_name), []).append(game)
    tables, taken = {}, Counter[tuple[int, bool]]()
    for table in sorted(games, key=lambda table: -len(games[table])):
        taken[_kind(table)] += 1
        if taken[_kind(table)] <= _MOST_TABLES:
            tables[table] = games[table]
    return tables


def _kind(table: Table) -> tuple[int, bool]:
    return len(table.seats), table.has_turns


@dataclass(frozen=True)
class Ends:
    """How some games ended."""

    games: int
    first_wins: int
    by_winner: Sequence[Integers]  # for each listed player, a histogram of the turns of its wins

    def __add__(self, other: "Ends") -> "Ends":
        by_winner = list(map(added, self.by_winner, other.by_winner))
        return Ends(self.games + other.games, self.first_wins + other.first_wins, by_winner)

    @property
    def lengths(self) -> Integers:
        return reduce(added, self.by_winner)

    @property
    def finished(self) -> int:
        return int(self.lengths.sum())


@dataclass(frozen=True)
class _Batch:
    ends: Sequence[Ends]

    def __add__(self, other: "_Batch") -> "_Batch":
        return _Batch([a + b for a, b in zip(self.ends, other.ends, strict=True)])


def play(pool: Pool, setups: Sequence[Setup], games: Sequence[int]) -> list[Ends]:
    """So many games of each set-up."""
    ends: list[Ends] = []
    for start in range(0, len(setups), _BATCH):
        sizes = games[start : start + _BATCH]
        task = Task([Scenario(s) for s in setups[start : start + _BATCH]], partial(_count, sizes))
        with pool.stage("", sum(sizes) / sum(games)):
            ends += pool.total(task, range(max(sizes))).ends
    return ends


def _count(sizes: Sequence[int], matches: Sequence[Match], chunk: range) -> _Batch:
    ends = []
    for match, size in zip(matches, sizes, strict=True):
        numbers = range(*(end * size // max(sizes) for end in (chunk.start, chunk.stop)))
        outcomes = match.play(numbers)
        outcomes = outcomes[outcomes["winner"] >= 0]
        winners, players = winning_players(outcomes), range(len(match.setup.players))
        by_winner = [np.bincount(outcomes["turns"][winners == player]) for player in players]
        first_wins = int((outcomes["winner"] == outcomes["first"]).sum())
        ends.append(Ends(len(numbers), first_wins, by_winner))
    return _Batch(ends)


@dataclass(frozen=True)
class Replays:
    """Simulated games, in the mix of tables that a log has."""

    tables: Tables
    ends: Mapping[Table, Ends]

    @classmethod
    def play(
        cls, pool: Pool, tables: Tables, setup_of: Callable[[Table], Setup], games: int
    ) -> "Replays":
        """About so many games for each number of players."""
        logged = Counter[tuple[int, bool]]()
        for table, its_games in tables.items():
            logged[_kind(table)] += len(its_games)
        sizes = [math.ceil(games * len(tables[t]) / logged[_kind(t)]) for t in tables]
        # Under one seed, every table would get the same deals.
        setups = [
            replace(setup, seed=(setup.seed + number) % (MAX_SEED + 1))
            for number, setup in enumerate(map(setup_of, tables))
        ]
        return cls(tables, dict(zip(tables, play(pool, setups, sizes), strict=True)))

    @cached_property
    def log(self) -> Log:
        """The logged games that these stand for."""
        return Log([game for games in self.tables.values() for game in games])

    @property
    def games(self) -> int:
        return sum(ends.games for ends in self.ends.values())

    def left_out(self) -> tuple[int, int]:
        """Unfinished games and all games, at the count where the fewest finished."""
        by_count = [self._counted(count) for count in self._counts]
        fewest = min(by_count, key=lambda ends: ends.finished)
        return fewest.games - fewest.finished, fewest.games

    @property
    def are_enough(self) -> bool:
        unfinished, games = self.left_out()
        return games - unfinished >= FEWEST_GAMES

    def lengths(self, count: int) -> Integers:
        return self._counted(count).lengths

    def turns(self, count: int) -> Estimate:
        return mean_and_sd(self.lengths(count))[0]

    def logs(self, counts: Iterable[int]) -> list[Logs]:
        return [Logs.of(self.lengths(count)) for count in counts]

    def first_rate(self, count: int) -> Estimate:
        """Each table counts as often as the log has it, however often it was played here."""
        tables = self._tables_with(count, lambda table: table.has_winner and table.is_in_order)
        shares = [(len(self.tables[t]), self.ends[t]) for t in tables if self.ends[t].finished]
        if not (total := sum(size for size, _ in shares)):
            return Estimate()
        rate = sum(size * ends.first_wins / ends.finished for size, ends in shares) / total
        games = total**2 / sum(size**2 / ends.finished for size, ends in shares)
        return wilson(rate * games, games)

    def pace_to_match(self, log: Log) -> float:
        """The seconds a turn at which these games would take as long as a log's."""
        turns = sum(len(log.minutes(n)) * (self.turns(n).value or 0) for n in log.counts)
        return 60 * math.fsum(game.minutes or 0 for game in log.games) / turns

    def checks(self) -> list[Check]:
        log = self.log
        starts = [(*log.first_wins(n), self.first_rate(n)) for n in log.counts if n > 1]
        return checks_of(list(log.lengths), log.logs, self.logs(log.lengths), starts)

    @property
    def _counts(self) -> set[int]:
        return {len(table.seats) for table in self.tables}

    def _tables_with(self, count: int, has_figure: Callable[[Table], bool]) -> list[Table]:
        """Those of one size whose games have some figure, or else all of that size."""
        tables = [table for table in self.tables if len(table.seats) == count]
        return list(filter(has_figure, tables)) or tables

    def _counted(self, count: int) -> Ends:
        tables = self._tables_with(count, lambda table: table.has_turns)
        return reduce(Ends.__add__, map(self.ends.__getitem__, tables))
