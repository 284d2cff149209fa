"""Each person's `mistakes`, from who won their games and how long those took.

A game is nearly a race, which gives a likelihood. But totems do get in each other's way, so the
log's tables are then played at the fitted levels and fitted again, to measure the race's bias.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from totem_sim.analysis.calibrate.replays import Replays, Seat, Table, play, seats_of, tables_of
from totem_sim.findings.evidence import FEWEST_GAMES
from totem_sim.findings.playtests import Person, Record, Rivals, person_of
from totem_sim.game.logs.entries import GUEST, Playtests
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile
from totem_sim.stats.extremes import Floats
from totem_sim.stats.matching import spread_ratio
from totem_sim.stats.race import NOBODY, Curves, Fit, Races, interval, time_of_one

LEVELS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)
USUAL = 0.25  # the mistakes that are assumed where a log cannot show any
CLOSER = 8  # times the games, at the fitted levels: a seat's edge is small
_LONG = 0.5  # from these mistakes on, games are so long that fewer are played
_FEWEST_A_LEVEL = 200
_MOST_PAIRED = 8  # people, between whom the chances are played out

_PAIR = Table((Seat(GUEST, ()),) * 2, "", "", True, True, True)

Result = tuple[Sequence[Seat], str, int, int, float]  # rules file, winner's seat, turns, weight


def games_at(level: float, games: int) -> int:
    return max(games // 4 if level > _LONG else games, _FEWEST_A_LEVEL) if level else games


@dataclass(frozen=True)
class People:
    persons: list[Person]  # as they first appear in the log
    rivals: list[Rivals]
    replays: Replays  # of the log's tables, between these people


class Course:
    """How soon one player finishes at each level, wherever a log seats it."""

    def __init__(self, pool: Pool, setup: Setup, log: Playtests, games: int) -> None:
        seated = {
            _among_equals(seat, game.players, game.rules_file): None
            for game in log.games
            if game.winner
            for seat in seats_of(game, log)
        }
        self.conditions = {table: n for n, table in enumerate({_PAIR: None} | seated)}
        times = {}
        for level in LEVELS:
            setups = [t.setup(setup, log, lambda _: level) for t in self.conditions]  # noqa: B023
            with pool.stage("", 1 / len(LEVELS)):
                played = play(pool, setups, [games_at(level, games // 2)] * len(setups))
            if any(ends.finished < FEWEST_GAMES // 2 for ends in played):
                break
            times[level] = [time_of_one(e.lengths, e.games, len(e.by_winner)) for e in played]
        self.curves = Curves(times) if len(times) > 1 else None

    def races(self, results: Iterable[Result], names: Sequence[str]) -> Races:
        index = {name: number for number, name in enumerate(names)}
        weights = Counter[tuple[tuple[tuple[int, int], ...], int]]()
        for seats, rules_file, winner, turns, weight in results:
            lanes = [
                (index[s.person], self.conditions[_among_equals(s, len(seats), rules_file)])
                for s in seats
            ]
            first = lanes.pop(winner)
            weights[(first, *sorted(lanes)), turns] += weight  # type: ignore[assignment]
        width = max(len(lanes) for lanes, _ in weights)
        rows = np.array([[*row, *[(NOBODY, 0)] * (width - len(row))] for row, _ in weights])
        times = np.array([turns for _, turns in weights], float)
        return Races(rows[..., 0], rows[..., 1], times, np.array(list(weights.values()), float))


def _among_equals(seat: Seat, count: int, rules_file: str) -> Table:
    return Table((seat._replace(person=GUEST),) * count, rules_file, "", True, True, True)


def records_of(log: Playtests) -> list[Record]:
    """What the log has on each person. People who have met, even through others, share a circle."""
    from scipy.cluster.hierarchy import DisjointSet

    names = list(dict.fromkeys(name for game in log.games for name in game.people if name))
    circles = DisjointSet(names)
    games, decided, timed, wins, timed_in_circle = (Counter[str]() for _ in range(5))
    for game in log.games:
        people = [name for name in game.people if name]
        games.update(people)
        if game.winner and people:
            decided.update(people)
            timed.update(people * bool(game.turns))
            wins[game.people[game.winner - 1]] += 1
            for name in people:
                circles.merge(people[0], name)
    for game in log.games:
        if game.winner and game.turns and any(game.people):
            timed_in_circle[circles[max(game.people)]] += 1
    return [
        Record(n, games[n], decided[n], timed[n], wins[n], circles[n], timed_in_circle[circles[n]])
        for n in names
    ]


def fit_people(
    pool: Pool, setup: Setup, log: Playtests, course: Course, usual: float, games: int
) -> People:
    """`usual` is the level that people are drawn towards, as far as their games allow."""
    assert course.curves
    records, top = records_of(log), course.curves.top
    names, tables = [*(record.name for record in records), GUEST], tables_of(log, by_name=True)

    def setups_at(levels: Floats) -> Callable[[Table], Setup]:
        level_of = dict(zip(names, levels.tolist(), strict=True))
        return lambda table: table.setup(setup, log, level_of.__getitem__)

    logged = [
        (seats_of(game, log), game.rules_file, game.winner - 1, game.turns or 0, 1.0)
        for game in log.games
        if game.winner
    ]
    fit = Fit.of(course.races(logged, names), course.curves, np.full(len(names), usual))
    tried = fit.levels.clip(0, top)
    with pool.stage("checking the fit", 0.3):
        again = Replays.play(pool, tables, setups_at(tried), CLOSER // 2 * games)
    bias = Fit.of(course.races(_results(again), names), course.curves, tried).levels - tried
    levels = (fit.levels - bias).clip(0, top).round(3)
    with pool.stage("playing like the log's tables", 0.55):
        replays = Replays.play(pool, tables, setups_at(levels), CLOSER * games)

    # Real games may vary more than simulated ones, and then they say less.
    lengths = replays.log.lengths
    ratio = spread_ratio(replays.log.logs, replays.logs(lengths)).value if lengths else None
    scatter = max(ratio or 1, 1) ** 2
    covariance, shares = fit.covariance()
    profiles = fit.profiles() if any(record.shows_skill for record in records) else None
    grid, persons = np.linspace(0, top, round(1000 * top) + 1), []
    for number, record in enumerate(records):
        mistakes, level = Estimate(), float(levels[number])
        if profiles and record.shows_skill:
            support = profiles(np.minimum(grid + bias[number], top))[:, number]
            mistakes = interval(level, grid, support * shares[number] / scatter, record.wins)
        player = setup.players[0].with_option("mistakes", level)
        persons.append(person_of(record, bool(lengths), mistakes, player))
    with pool.stage("playing each pair", 1):
        rivals = _rivals(pool, setup, persons, fit.at(levels), covariance * scatter, games)
    return People(persons, rivals, replays)


def _results(replays: Replays) -> Iterator[Result]:
    """Simulated games as the log would have them, and together worth as much as its own."""
    for table, ends in replays.ends.items():
        if not table.has_winner:
            continue
        weight = len(replays.tables[table]) / max(ends.finished, 1)
        for winner, lengths in enumerate(ends.by_winner):
            wins: Mapping[int, int] = {0: int(lengths.sum())}
            if table.has_turns:
                wins = {int(turns): int(lengths[turns]) for turns in np.flatnonzero(lengths)}
            for turns, count in wins.items():
                yield table.seats, table.rules_file, winner, turns, count * weight


def _rivals(
    pool: Pool, setup: Setup, persons: Sequence[Person], fit: Fit, covariance: Floats, games: int
) -> list[Rivals]:
    """Chances in a game of two. Each is played out, and the race says how sure it is."""
    known = [number for number, person in enumerate(persons) if person.player]
    known = sorted(known, key=lambda number: -persons[number].games)[:_MOST_PAIRED]
    pairs = [
        [a, b]
        for a, b in itertools.combinations(sorted(known, key=lambda n: (fit.levels[n], n)), 2)
        if persons[a].can_be_set_beside(persons[b])
    ]
    setups = [
        setup.table_of(2).changed(
            {"player1.mistakes": fit.levels[a], "player2.mistakes": fit.levels[b]}
        )
        for a, b in pairs
    ]
    rivals, normal, step = [], NormalDist(), 0.01
    for pair, ends in zip(pairs, play(pool, setups, [games] * len(pairs)), strict=True):
        rate = (int(ends.by_winner[0].sum()) + 0.5) / (ends.finished + 1)
        score, levels = normal.inv_cdf(rate), fit.levels[pair]
        moved = [fit.curves.lead(0, *(levels - step * unit)) for unit in np.eye(2)]
        slopes = (fit.curves.lead(0, *levels) - np.array(moved)) / step
        variance = slopes @ covariance[np.ix_(pair, pair)] @ slopes
        variance += rate * (1 - rate) / (ends.finished + 1) / normal.pdf(score) ** 2
        error = math.sqrt(variance)
        arm = normal_quantile(ALPHA) * error
        chance = Estimate(rate, normal.cdf(score - arm), normal.cdf(score + arm))
        names = (persons[number].name for number in pair)
        rivals.append(Rivals.of(*names, chance=chance, errors=score / error, pairs=len(pairs)))
    return rivals
