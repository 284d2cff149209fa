"""A colour's win rate with each arrangement of its pieces, and the range from best to worst.

A quarter of the games survey the arrangements as they come. The rest go, in rounds, to those that
may still be the best or the worst, all on the same deals.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from totem_sim.engine import streams
from totem_sim.game.layout import PLACED, Arrangement, Handicap
from totem_sim.runner.match import Match, placement_purpose
from totem_sim.runner.pool import Pool
from totem_sim.runner.seatings import seats_are_alike
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, exactly, not_applicable
from totem_sim.stats.extremes import Integers, Rates
from totem_sim.stats.rates import wilson

MOST_LISTED = 210
SAMPLED = 128  # a power of two
FEWEST_EACH = 25  # finished games for each arrangement, on average, to compare them at all
SURVEY_SHARE = 1 / 4
_ROUNDS = 8
# A small round spread too thinly, or over too few, would leave a lucky arrangement on top.
_GAMES_A_CONTENDER, _FEWEST_CONTENDERS = 100, 3
_ONE_GAME = (
    "under the young rule heads and feet are alike, and the pieces always lie on the same squares, "
    "so every arrangement is the same game"
)
_ALL_ALIKE = "every colour has the same arrangement, and each seat is the next one turned round"


@dataclass(frozen=True)
class Arrangements:
    """The arrangements of one colour that are told apart, each known by its index."""

    setup: Setup
    colour: str

    @property
    def seat(self) -> int:
        return self.setup.layout.colours.index(self.colour)

    @cached_property
    def sampled(self) -> bool:
        return self.setup.layout.seats[self.seat].count_arrangements() > MOST_LISTED

    @cached_property
    def handicaps(self) -> set[Handicap]:
        """Those of the players who may get these arrangements."""
        setup, players = self.setup, self.setup.players
        if setup.seats == "fixed" and setup.rules.placement != "mirrored":
            players = (players[setup.fixed_seating[self.seat]],)
        return {player.handicap(setup.rules) for player in players}

    @property
    def young(self) -> bool:
        return all(handicap.young for handicap in self.handicaps)

    @cached_property
    def listed(self) -> list[list[Arrangement]]:
        """For each index, the arrangements that are one and the same game. Empty if sampled."""
        if self.sampled:
            return []
        alike: dict[object, list[Arrangement]] = {}
        for heads, feet in self.setup.layout.seats[self.seat].arrangements():
            essence = frozenset(heads + feet) if self.young else (heads, feet)
            alike.setdefault(essence, []).append((heads, feet))
        return list(alike.values())

    @cached_property
    def why_equal(self) -> str:
        """Why every arrangement must win as often as the next, if so."""
        if len(self) == 1:
            return _ONE_GAME
        is_mirrored = self.setup.rules.placement == "mirrored"
        return _ALL_ALIKE if is_mirrored and seats_are_alike(self.setup) else ""

    def __len__(self) -> int:
        return len(self.listed) or SAMPLED

    @property
    def fewest_games(self) -> int:
        return FEWEST_EACH * len(self)

    @cached_property
    def slots(self) -> tuple[slice, slice]:
        """Where an outcome's `placed` has the heads, and the feet."""
        heads, feet = self.setup.layout.seats[self.seat].placed
        return slice(heads), slice(PLACED, PLACED + feet)

    def indices(self, games: range, placed: Integers) -> Integers:
        if self.sampled:
            return np.arange(games.start, games.stop, dtype=np.int64) % SAMPLED
        models = zip(*(alike[0] for alike in self.listed), strict=True)
        known = self._codes([np.array(squares, np.int64) for squares in models])
        order, codes = np.argsort(known), self._codes([placed[:, slot] for slot in self.slots])
        return order[np.searchsorted(known[order], codes)].astype(np.int64)

    def _codes(self, kinds: list[Integers]) -> Integers:
        """A number for each row of heads and feet, with a byte for each square."""
        squares = np.sort(np.hstack(kinds)) if self.young else np.hstack(list(map(np.sort, kinds)))
        return (squares << 8 * np.arange(squares.shape[1])).sum(axis=1)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class ArrangementCounts:
    """Integers by arrangement, so that their sum has no order."""

    games: int
    surveyed: int  # of those games
    survey: Integers  # the survey's wins, then its finished games
    products: Integers  # of wins and finished games, over the deals of the rounds
    examples: Integers  # a game of the survey that had the arrangement, or -1
    placed: Integers  # that game's squares, where arrangements are sampled

    @classmethod
    def empty(cls, size: int) -> "ArrangementCounts":
        shapes = (2 * size, (2 * size, 2 * size), size, (size, 2 * PLACED))
        survey, products, examples, placed = (np.zeros(shape, np.int64) for shape in shapes)
        return cls(0, 0, survey, products, examples - 1, placed)

    def __add__(self, other: "ArrangementCounts") -> "ArrangementCounts":
        return ArrangementCounts(
            self.games + other.games,
            self.surveyed + other.surveyed,
            self.survey + other.survey,
            self.products + other.products,
            np.maximum(self.examples, other.examples),
            np.maximum(self.placed, other.placed),
        )

    @property
    def wins(self) -> list[int]:
        return self._totals()[: len(self.examples)]

    @property
    def finished(self) -> list[int]:
        return self._totals()[len(self.examples) :]

    def rates(self) -> list[Estimate]:
        return list(map(wilson, self.wins, self.finished))

    def together(self) -> Rates | None:
        """The rates with their covariance, once every arrangement has finished a game."""
        if not all(self.finished):
            return None
        wins, finished = map(np.diag, np.split(self.survey, 2))
        return Rates.of(self.products + np.block([[wins, wins], [wins, finished]]))

    def _totals(self) -> list[int]:
        return [int(total) for total in self.survey + self.products.diagonal()]


class Contest:
    """Plays the games. `counts` is whole at any moment, so Ctrl-C may come when it likes."""

    def __init__(self, pool: Pool, arrangements: Arrangements) -> None:
        self.arrangements, self.counts = arrangements, ArrangementCounts.empty(len(arrangements))
        self._pool, self._dealt = pool, 0
        setup, colour = arrangements.setup, arrangements.colour
        cycle, purpose = SAMPLED if arrangements.sampled else 0, placement_purpose(setup, colour)
        self._scenario = Scenario(setup, _SameSample(studied=colour, cycle=cycle, purpose=purpose))
        self._survey = Task([self._scenario], partial(_survey, arrangements))

    def figure(self, of: Callable[[Rates], Estimate] = Rates.spread) -> Estimate:
        """A figure about all the rates, once there are games enough; by default, their range."""
        if reason := self.arrangements.why_equal:
            return exactly(0, reason)
        rates, finished = self.counts.together(), sum(self.counts.finished)
        return of(rates) if rates and finished >= self.arrangements.fewest_games else Estimate()

    def alike(self, index: int) -> list[Arrangement]:
        """The arrangements that an index stands for; none for a sampled one not yet played."""
        if not self.arrangements.sampled:
            return self.arrangements.listed[index]
        if self.counts.examples[index] < 0:
            return []
        squares = self.counts.placed[index].tolist()
        heads, feet = (tuple(sorted(squares[slot])) for slot in self.arrangements.slots)
        return [(heads, feet)]

    def play_until(self, games: int, survey_share: float = SURVEY_SHARE) -> None:
        """Bring the games played up to so many. More are surveyed while some rate is unknown."""
        step, to_play = -(-games // _ROUNDS), games - self.counts.games
        while (left := games - self.counts.games) > 0:
            counts, size = self.counts, min(step, left)
            rates = counts.together()
            most = max(size // _GAMES_A_CONTENDER, len(counts.examples) // 10, _FEWEST_CONTENDERS)
            ends = {*rates.contenders()[:most], *(-rates).contenders()[:most]} if rates else set()
            if 1 < len(ends) <= size and counts.surveyed >= survey_share * games:
                examples = {index: int(counts.examples[index]) for index in sorted(ends)}
                task = Task([self._scenario], partial(_round, self.arrangements, examples))
                self._play(task, size // len(ends), size / to_play)
            else:
                self._play(self._survey, size, size / to_play)

    def _play(self, task: Task[ArrangementCounts], deals: int, share: float) -> None:
        games = range(self._dealt, self._dealt + deals)
        self._dealt = games.stop
        with self._pool.stage("", share), closing(self._pool.chunks(task, games)) as chunks:
            for _, counts in chunks:
                self.counts += counts


@dataclass(frozen=True)
class _SameSample(streams.Draws):
    """Every seed tries the same arrangements, so that all estimate the same range."""

    purpose: str = ""

    def key(self, seed: int, purpose: str) -> int:
        return super().key(1 if purpose == self.purpose else seed, purpose)


def placement_gap(pool: Pool, setup: Setup, games: int) -> Estimate:
    """The first colour's win rate with its best arrangement, minus that with its worst."""
    setup, colour = with_known_pieces(setup), setup.layout.colours[0]
    if len(setup.players) > 1 and not any(setup.layout.seats[0].placed):
        return exactly(0, "a totem of two pieces has only its first head to collect")
    if reason := why_not(setup, colour):
        return not_applicable(reason)
    contest = Contest(pool, Arrangements(setup, colour))
    # No games are spent where they could not change the answer.
    if not contest.arrangements.why_equal and games >= contest.arrangements.fewest_games:
        contest.play_until(games)
    return contest.figure()


def with_known_pieces(setup: Setup) -> Setup:
    """Seats are fixed where totems differ in height, or a colour's pieces would come and go."""
    heights = {player.handicap(setup.rules).pieces for player in setup.players}
    return setup.changed({"seats": "fixed"}) if len(heights) > 1 else setup


def why_not(setup: Setup, colour: str) -> str:
    """Why a colour's arrangements cannot be compared, if so."""
    if len(setup.players) == 1:
        return "placement needs at least two players; par covers one playing alone"
    if not setup.layout.seats[setup.layout.colours.index(colour)].unplaced:
        return f"none of {colour}'s pieces is placed at random, so it has only one arrangement"
    return ""


def _survey(
    arrangements: Arrangements, matches: Sequence[Match], games: range
) -> ArrangementCounts:
    outcomes, size = matches[0].play(games), len(arrangements)
    placed, winners = outcomes["placed"][:, arrangements.seat].astype(np.int64), outcomes["winner"]
    indices, counts = arrangements.indices(games, placed), ArrangementCounts.empty(size)
    for half, chosen in enumerate((winners == arrangements.seat, winners >= 0)):
        counts.survey[half * size :][:size] = np.bincount(indices[chosen], minlength=size)
    numbers = indices if arrangements.sampled else np.arange(games.start, games.stop)
    np.maximum.at(counts.examples, indices, numbers)
    if arrangements.sampled:
        counts.placed[indices] = placed
    return replace(counts, games=len(games), surveyed=len(games))


def _round(
    arrangements: Arrangements, examples: dict[int, int], matches: Sequence[Match], games: range
) -> ArrangementCounts:
    held = (matches[0].placed_as(example) for example in examples.values())
    winners = np.array([match.play(games)["winner"] for match in held])
    # Floats hold such sums exactly, and multiply far faster.
    results = np.vstack([winners == arrangements.seat, winners >= 0]).astype(np.float64)
    counts = ArrangementCounts.empty(len(arrangements))
    rows = [*examples, *(len(arrangements) + index for index in examples)]
    counts.products[np.ix_(rows, rows)] = results @ results.T
    return replace(counts, games=winners.size)
