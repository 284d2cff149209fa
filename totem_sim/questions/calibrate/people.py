"""Each person's `mistakes`, from who won their games and how long those took.

A game is nearly a race, which gives a likelihood. But totems do get in each other's way, so the
log's tables are then played at the fitted levels and fitted again, to measure the race's bias.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from totem_sim.players.registry import Player
from totem_sim.questions.calibrate.replays import (
    CLOSER,
    LEVELS,
    Replayer,
    Replays,
    Sitter,
    Sitting,
    games_at,
    play,
    sitters_of,
    sittings_of,
)
from totem_sim.sheets.entries import GUEST, Playtests
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile
from totem_sim.stats.extremes import Floats
from totem_sim.stats.matching import spread_ratio
from totem_sim.stats.race import NOBODY, Fit, Races, TimeCurves, interval, time_of_one
from totem_sim.study.evidence import FEWEST_GAMES

FEWEST_WITH_TURNS, FEWEST_WINNERS = 5, 10  # of a person's games
_MOST_PAIRED = 8  # people, between whom the chances are played out


@dataclass(frozen=True)
class Person:
    name: str
    games: int
    wins: int
    more_games: int  # that it would take to know the person
    circle: str  # stands for all whom the person has met, even through others
    shows_skill: bool  # winners alone show only how people differ
    like: Player | None = None  # a mere stand-in, unless the person's games show skill
    level: float = 0  # the mistakes of that player
    mistakes: Estimate = field(default_factory=Estimate)

    @property
    def player(self) -> str | None:
        return self.like.label if self.like else None

    def can_be_set_beside(self, other: "Person") -> bool:
        return self.circle == other.circle or (self.shows_skill and other.shows_skill)


@dataclass(frozen=True)
class Rivals:
    """The chance that one person beats another, who seems no stronger, in a game of two."""

    name: str
    against: str
    rate: Estimate
    clear: bool


@dataclass(frozen=True)
class PeopleFit:
    persons: list[Person]  # as they first appear in the log
    rivals: list[Rivals]
    replays: Replays  # of the log's sittings, between these people
    curves: TimeCurves
    covariance: Floats  # of the persons' levels


class _Finish(NamedTuple):
    sitting: Sitting
    winner: int
    turns: int  # or 0, where they are not known
    weight: float


def persons_in(log: Playtests) -> list[Person]:
    """What the log has on each person, before any is fitted."""
    from scipy.cluster.hierarchy import DisjointSet

    games = Counter(name for game in log.games for name in game.people if name != GUEST)
    decided = [game for game in log.games if game.winner and any(game.people)]
    with_winner = Counter(name for game in decided for name in game.people)
    with_turns = Counter(name for game in decided if game.turns for name in game.people)
    wins = Counter(game.people[game.winner - 1] for game in decided if game.winner)
    circles = DisjointSet(games)
    for game in decided:
        for a, b in itertools.pairwise(filter(None, game.people)):
            circles.merge(a, b)
    in_circle = Counter(circles[max(game.people)] for game in decided if game.turns)
    has_turns = any(game.turns for game in log.games)
    persons = []
    for name in games:
        more = max(FEWEST_WINNERS - with_winner[name], 0)
        if has_turns:
            more = min(more, max(FEWEST_WITH_TURNS - with_turns[name], 0))
        shows_skill = not more and in_circle[circles[name]] >= FEWEST_WITH_TURNS
        persons.append(Person(name, games[name], wins[name], more, circles[name], shows_skill))
    return persons


def fit_people(
    replayer: Replayer, persons: Sequence[Person], usual: float, games: int
) -> PeopleFit | None:
    """People are drawn towards the level `usual`. None, if too few simulated games finish."""
    log, stage = replayer.log, replayer.pool.stage
    names = [*(person.name for person in persons), GUEST]
    finishes = list(_logged_finishes(log))
    conditions = _conditions(finishes)
    with stage("timing each level of skill", 0.45):
        curves = _curves(replayer, conditions, games)
    if curves is None:
        return None
    sittings = sittings_of(log, by_name=True)

    def replayed(levels: Floats, games: int) -> Replays:
        return replayer.replay(sittings, dict(zip(names, levels.tolist(), strict=True)), games)

    fit = Fit.of(_races(finishes, names, conditions), curves, np.full(len(names), usual))
    tried = fit.levels.clip(0, curves.top)
    with stage("checking the fit", 0.15):
        again = _simulated_finishes(replayed(tried, CLOSER // 2 * games))
    bias = Fit.of(_races(again, names, conditions), curves, tried).levels - tried
    levels = (fit.levels - bias).clip(0, curves.top).round(3)
    with stage("playing like the log's tables", 0.3):
        replays = replayed(levels, CLOSER * games)

    # Real games may vary more than simulated ones, and then they say less.
    ratio = spread_ratio(replays.logged.logs, replays.logs(replays.logged.lengths))
    scatter = max(ratio.value or 1, 1) ** 2
    covariance, shares = fit.covariance()
    profiles = fit.profiles()
    grid = np.linspace(0, curves.top, round(1000 * curves.top) + 1)
    fitted = []
    for number, person in enumerate(persons):
        level = float(levels[number])
        if not person.more_games:
            like = replayer.setup.players[0].with_option("mistakes", level)
            person = replace(person, like=like, level=level)
        if person.shows_skill:
            support = profiles(np.minimum(grid + bias[number], curves.top))[:, number]
            mistakes = interval(level, grid, support * shares[number] / scatter, person.wins)
            person = replace(person, mistakes=mistakes)
        fitted.append(person)
    people = PeopleFit(fitted, [], replays, curves, covariance * scatter)
    with stage("playing each pair", 0.1):
        return replace(people, rivals=_rivals(replayer, people, games))


def _logged_finishes(log: Playtests) -> Iterator[_Finish]:
    for game in log.games:
        if game.winner:
            sitting = Sitting(tuple(sitters_of(game, log)), game.rules_file, game.board)
            yield _Finish(sitting, game.winner - 1, game.turns or 0, 1)


def _simulated_finishes(replays: Replays) -> Iterator[_Finish]:
    """Simulated games as the log would have them, and together worth as much as its own."""
    for sitting, endings in replays.endings.items():
        if not sitting.has_winner:
            continue
        weight = len(replays.sittings[sitting]) / max(endings.finished, 1)
        for winner, lengths in enumerate(endings.by_winner):
            if sitting.has_turns:
                for turns in np.flatnonzero(lengths):
                    yield _Finish(sitting, winner, int(turns), int(lengths[turns]) * weight)
            else:
                yield _Finish(sitting, winner, 0, int(lengths.sum()) * weight)


def _among_equals(sitter: Sitter, sitting: Sitting) -> Sitting:
    equals = (sitter._replace(person=GUEST),) * len(sitting.sitters)
    return Sitting(equals, sitting.rules_file, sitting.board)


def _conditions(finishes: Iterable[_Finish]) -> dict[Sitting, int]:
    """A number for each way in which somebody has played. The first is a plain game of two."""
    conditions = {Sitting((Sitter(GUEST),) * 2): 0}
    for finish in finishes:
        for sitter in finish.sitting.sitters:
            conditions.setdefault(_among_equals(sitter, finish.sitting), len(conditions))
    return conditions


def _curves(replayer: Replayer, conditions: Iterable[Sitting], games: int) -> TimeCurves | None:
    """How soon one player finishes, at each level and under each condition."""
    times = {}
    for level in LEVELS:
        setups = replayer.setups(conditions, {GUEST: level})
        with replayer.pool.stage("", 1 / len(LEVELS)):
            played = play(replayer.pool, setups, [games_at(level, games // 2)] * len(setups))
        if any(endings.finished < FEWEST_GAMES // 2 for endings in played):
            break
        times[level] = [time_of_one(e.lengths, e.games, len(e.by_winner)) for e in played]
    return TimeCurves(times) if len(times) > 1 else None


def _races(
    finishes: Iterable[_Finish], names: Sequence[str], conditions: Mapping[Sitting, int]
) -> Races:
    runners = {name: number for number, name in enumerate(names)}
    weights: dict[tuple[tuple[tuple[int, int], ...], int], float] = {}
    for sitting, winner, turns, weight in finishes:
        lanes = [
            (runners[s.person], conditions[_among_equals(s, sitting)]) for s in sitting.sitters
        ]
        first = lanes.pop(winner)
        race = (first, *sorted(lanes)), turns
        weights[race] = weights.get(race, 0) + weight
    width = max(len(lanes) for lanes, _ in weights)
    rows = np.array([[*row, *[(NOBODY, 0)] * (width - len(row))] for row, _ in weights])
    times = np.array([turns for _, turns in weights], float)
    return Races(rows[..., 0], rows[..., 1], times, np.array(list(weights.values()), float))


def _rivals(replayer: Replayer, people: PeopleFit, games: int) -> list[Rivals]:
    """Chances in a game of two. Each is played out, and the race says how sure it is."""
    persons, curves = people.persons, people.curves
    known = [number for number, person in enumerate(persons) if person.like]
    known = sorted(known, key=lambda number: -persons[number].games)[:_MOST_PAIRED]
    known.sort(key=lambda number: (persons[number].level, number))
    pairs = [
        [a, b]
        for a, b in itertools.combinations(known, 2)
        if persons[a].can_be_set_beside(persons[b])
    ]
    setups = [
        replayer.setup.table_of(2).changed(
            {"player1.mistakes": persons[a].level, "player2.mistakes": persons[b].level}
        )
        for a, b in pairs
    ]
    rivals, normal, step = [], NormalDist(), 0.01
    for pair, endings in zip(pairs, play(replayer.pool, setups, [games] * len(pairs)), strict=True):
        a, b = (persons[number] for number in pair)
        rate = (int(endings.by_winner[0].sum()) + 0.5) / (endings.finished + 1)
        score = normal.inv_cdf(rate)
        moved = [curves.lead(0, a.level - step, b.level), curves.lead(0, a.level, b.level - step)]
        slopes = (curves.lead(0, a.level, b.level) - np.array(moved)) / step
        variance = slopes @ people.covariance[np.ix_(pair, pair)] @ slopes
        variance += rate * (1 - rate) / (endings.finished + 1) / normal.pdf(score) ** 2
        error = math.sqrt(variance)
        arm = normal_quantile(ALPHA) * error
        chance = Estimate(rate, normal.cdf(score - arm), normal.cdf(score + arm))
        is_clear = score / error > normal_quantile(ALPHA / len(pairs))
        rivals.append(Rivals(a.name, b.name, chance, is_clear))
    return rivals


def plausible_levels(people: PeopleFit, persons: Sequence[Person], draws: int, seed: int) -> Floats:
    """Mistakes that the log allows, by draw and person. They are as lopsided as the intervals."""
    numbers = [people.persons.index(person) for person in persons]
    covariance = people.covariance[np.ix_(numbers, numbers)]
    lots = np.random.default_rng(seed)
    shifts = lots.multivariate_normal(np.zeros(len(numbers)), covariance, draws, method="cholesky")
    for place, person in enumerate(persons):
        if ends := bounds(person.mistakes):
            level, low, high = ends
            arms = np.where(shifts[:, place] < 0, level - low, high - level)
            shifts[:, place] *= arms / normal_quantile(ALPHA) / math.sqrt(covariance[place, place])
    levels: Floats = shifts + [person.level for person in persons]
    return levels.clip(0, people.curves.top)
