"""Playing a log's tables again, with simulated players in the people's places."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from totem_sim.errors import InputError, quoted
from totem_sim.game.rules import settings_in
from totem_sim.game.values import as_text
from totem_sim.output.numbers import counted
from totem_sim.questions.calibrate.logged import LoggedGames, pace_of
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_SEED, Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.sheets.entries import GUEST, Playtest, Playtests
from totem_sim.stats.counts import added, mean_and_sd
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.extremes import Integers
from totem_sim.stats.matching import Logs
from totem_sim.stats.rates import wilson

LEVELS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)  # of mistakes
CLOSER = 8  # times the games, at the fitted levels: a seat's edge is small
_LONG = 0.5  # from these mistakes on, games are so long that fewer are played
_FEWEST_A_LEVEL = 200
_BATCH = 24  # set-ups that are held ready at once
_MOST_SITTINGS = 200  # of each kind; the commonest stand for the rest


def games_at(level: float, games: int) -> int:
    if not level:
        return games
    return max(games // 4 if level > _LONG else games, _FEWEST_A_LEVEL)


class Sitter(NamedTuple):
    person: str
    options: tuple[tuple[str, str], ...] = ()  # that a rules file gives it


@dataclass(frozen=True)
class Sitting:
    """All that some logged games have in common: who played, how, and what was written down."""

    sitters: tuple[Sitter, ...]
    rules_file: str = ""
    board: str = ""
    first: str = ""  # as the setting, if the log says
    has_turns: bool = True
    has_winner: bool = True
    is_in_order: bool = True

    @classmethod
    def of(cls, game: Playtest, log: Playtests, by_name: bool) -> "Sitting":
        sitters = sitters_of(game, log)
        if not by_name:
            sitters = [sitter._replace(person=GUEST) for sitter in sitters]
        # The colours are not logged, so of named people only the starter's place is kept.
        if not game.people:
            first = str(log.rules_for(game.rules_file, game.players).get("first", ""))
        elif game.is_in_order and len(set(sitters)) > 1:
            sitters, first = [sitters[0], *sorted(sitters[1:])], "player1"
        else:
            sitters, first = sorted(sitters), ""
        written = bool(game.turns), bool(game.winner), game.is_in_order
        return cls(tuple(sitters), game.rules_file, game.board, first, *written)

    @property
    def kind(self) -> tuple[int, bool]:
        return len(self.sitters), self.has_turns

    def setup(self, given: Setup, log: Playtests, levels: Mapping[str, float]) -> Setup:
        """With each person at its level of mistakes."""
        count = len(self.sitters)
        rules = log.rules_for(self.rules_file, count)
        changes: dict[str, object] = {"first": self.first} if self.first else {}
        for number, sitter in enumerate(self.sitters, 1):
            changes |= {f"player{number}.{option}": value for option, value in sitter.options}
            changes[f"player{number}.mistakes"] = levels[sitter.person]
        if "seats" in rules:
            changes["seats"] = rules["seats"]
        given = replace(given, board=log.boards.get(self.board, given.board))
        try:
            return given.edited(settings_in(rules)).table_of(count).changed(changes)
        except InputError as error:
            under = f" under {quoted(self.rules_file)}" if self.rules_file else ""
            games = f"games of {counted(count, 'player')}{under}"
            raise InputError(f"the log has {games}, but {error}") from None


Sittings = Mapping[Sitting, Sequence[Playtest]]


def sitters_of(game: Playtest, log: Playtests) -> list[Sitter]:
    sitters = []
    people = game.people or [GUEST] * game.players
    for person, options in zip(people, log.options_by_place(game), strict=True):
        kept = [(option, as_text(v)) for option, v in options.items() if option != "mistakes"]
        sitters.append(Sitter(person, tuple(sorted(kept))))
    return sitters


def sittings_of(log: Playtests, by_name: bool) -> Sittings:
    """The commonest first, each with its games."""
    games: dict[Sitting, list[Playtest]] = {}
    for game in log.games:
        games.setdefault(Sitting.of(game, log, by_name), []).append(game)
    sittings, taken = {}, Counter[tuple[int, bool]]()
    for sitting in sorted(games, key=lambda sitting: -len(games[sitting])):
        taken[sitting.kind] += 1
        if taken[sitting.kind] <= _MOST_SITTINGS:
            sittings[sitting] = games[sitting]
    return sittings


@dataclass(frozen=True)
class Endings:
    """How some games ended."""

    games: int
    first_wins: int
    by_winner: Sequence[Integers]  # for each listed player, a histogram of the turns of its wins

    def __add__(self, other: "Endings") -> "Endings":
        by_winner = list(map(added, self.by_winner, other.by_winner))
        return Endings(self.games + other.games, self.first_wins + other.first_wins, by_winner)

    @property
    def lengths(self) -> Integers:
        return reduce(added, self.by_winner)

    @property
    def finished(self) -> int:
        return int(self.lengths.sum())

    @property
    def played(self) -> tuple[int, int]:
        """The games, and the unfinished among them."""
        return self.games, self.games - self.finished


def play(pool: Pool, setups: Sequence[Setup], games: Sequence[int]) -> list[Endings]:
    """So many games of each set-up."""
    endings: list[Endings] = []
    for start in range(0, len(setups), _BATCH):
        sizes = games[start : start + _BATCH]
        task = Task([Scenario(s) for s in setups[start : start + _BATCH]], partial(_count, sizes))
        with pool.stage("", sum(sizes) / sum(games)):
            endings.extend(pool.total(task, range(max(sizes))))
    return endings


def _count(sizes: Sequence[int], matches: Sequence[Match], chunk: range) -> NDArray[np.object_]:
    """An array, so that the pool adds each match's endings to its own."""
    endings = []
    for match, size in zip(matches, sizes, strict=True):
        numbers = range(chunk.start * size // max(sizes), chunk.stop * size // max(sizes))
        outcomes = match.play(numbers)
        outcomes = outcomes[outcomes["winner"] >= 0]
        winners, players = winning_players(outcomes), range(len(match.setup.players))
        by_winner = [np.bincount(outcomes["turns"][winners == player]) for player in players]
        first_wins = int((outcomes["winner"] == outcomes["first"]).sum())
        endings.append(Endings(len(numbers), first_wins, by_winner))
    return np.array(endings)


@dataclass(frozen=True)
class Replays:
    """Simulated games, in the mix of sittings that a log has."""

    sittings: Sittings
    endings: Mapping[Sitting, Endings]

    @cached_property
    def logged(self) -> LoggedGames:
        """The games that these stand for."""
        return LoggedGames([game for games in self.sittings.values() for game in games])

    @property
    def thinnest(self) -> Endings:
        """At the number of players where the fewest games finished."""
        by_count = map(self._at, sorted(self.logged.counts))
        return min(by_count, key=lambda endings: endings.finished)

    def turns(self, count: int) -> Estimate:
        return mean_and_sd(self._at(count).lengths)[0]

    def logs(self, counts: Iterable[int]) -> list[Logs]:
        return [Logs.of(self._at(count).lengths) for count in counts]

    def first_rate(self, count: int) -> Estimate:
        """Each sitting counts as often as the log has it, however often it was played here."""
        sittings = self._with(count, lambda sitting: sitting.has_winner and sitting.is_in_order)
        shares = [(len(self.sittings[s]), self.endings[s]) for s in sittings]
        shares = [(size, endings) for size, endings in shares if endings.finished]
        total = sum(size for size, _ in shares)
        if not total:
            return Estimate()
        rate = sum(size * endings.first_wins / endings.finished for size, endings in shares) / total
        games = total**2 / sum(size**2 / endings.finished for size, endings in shares)
        return wilson(rate * games, games)

    def pace_to_match(self, logged: LoggedGames) -> Estimate:
        """The seconds a turn at which these games would take as long as the logged ones."""
        turns = {count: self.turns(count).value or 0 for count in logged.counts}
        return pace_of([(g.minutes, turns[g.players]) for g in logged.games if g.minutes])

    def _with(self, count: int, has_figure: Callable[[Sitting], bool]) -> list[Sitting]:
        """Those of one size whose games have some figure, or else all of that size."""
        sittings = [sitting for sitting in self.sittings if len(sitting.sitters) == count]
        return list(filter(has_figure, sittings)) or sittings

    def _at(self, count: int) -> Endings:
        sittings = self._with(count, lambda sitting: sitting.has_turns)
        return reduce(Endings.__add__, (self.endings[sitting] for sitting in sittings))


@dataclass(frozen=True)
class Replayer:
    """Plays a log's sittings, on top of the set-up that the user gave."""

    pool: Pool
    setup: Setup
    log: Playtests

    def setups(self, sittings: Iterable[Sitting], levels: Mapping[str, float]) -> list[Setup]:
        return [sitting.setup(self.setup, self.log, levels) for sitting in sittings]

    def replay(self, sittings: Sittings, levels: Mapping[str, float], games: int) -> Replays:
        """About so many games for each number of players."""
        logged = Counter[tuple[int, bool]]()
        for sitting, its_games in sittings.items():
            logged[sitting.kind] += len(its_games)
        sizes = [math.ceil(games * len(sittings[s]) / logged[s.kind]) for s in sittings]
        # Under one seed, every sitting would get the same deals.
        setups = [
            replace(setup, seed=(setup.seed + number) % (MAX_SEED + 1))
            for number, setup in enumerate(self.setups(sittings, levels))
        ]
        return Replays(sittings, dict(zip(sittings, play(self.pool, setups, sizes), strict=True)))
