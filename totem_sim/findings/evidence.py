"""What a finding is, and when games are too few or too often unfinished to give one."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from totem_sim.game.flaws import flaws
from totem_sim.game.notes import GameNote
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson
from totem_sim.study.scorecard import Column

FEWEST_GAMES = 30  # finished ones; with fewer, most intervals cannot be trusted
MOST_UNFINISHED = 0.01  # beyond this share, the games that happened to finish give no verdict
_WORTH_A_NOTE = 0.001


class Finding:
    """A conclusion, as a frozen value. `wording.sentence` puts any into words."""


@dataclass(frozen=True)
class TooFewGames(Finding):
    needed: int


@dataclass(frozen=True)
class NoGameFinished(Finding):
    games: int
    rounds: int


Doubt = TooFewGames | NoGameFinished


@dataclass(frozen=True)
class Unfinished(Finding):
    """So many games do not finish that nothing else is judged."""

    players: int
    share: Estimate


@dataclass(frozen=True)
class Unplayable(Finding):
    reason: str


@dataclass(frozen=True)
class About(Finding):
    """Another finding, for one of several designs or player counts."""

    finding: Finding
    players: int | None = None
    design: str = ""


class Caveat(Enum):
    """The kinds of warning. wording/evidence.py has each one's text, and so its facts."""

    FINISHED_ONLY = auto()
    WON_BY_NOBODY = auto()
    PRECISION_MISSED = auto()
    STILL_UNDECIDED = auto()
    ONE_STARTER = auto()
    UNLIKE_FINISHING = auto()
    UNLIKE_COUNTS = auto()
    SEATS_FIXED = auto()
    RIVALS_MIRRORED = auto()
    RIVALS_SPITED = auto()
    PLANNERS_STOOD_IN = auto()
    PEOPLE_PLAYED_OUT = auto()
    PAR_WITHOUT_EFFECTS = auto()
    PAR_WITHOUT_EXTRA_CARDS = auto()
    PAR_OF_PLAYER = auto()
    RATING_IS_A_BOUND = auto()
    MIXES_REFUSED = auto()
    FIRST_PLAYER_FITTED = auto()
    GAMES_WITHOUT_TURNS = auto()
    NEVER_WON = auto()
    LEADERS_UNCONFIRMED = auto()
    MORE_NOTES = auto()


@dataclass(frozen=True)
class Note(Finding):
    caveat: Caveat
    facts: tuple[object, ...] = ()


@dataclass(frozen=True)
class AboutGame(Finding):
    """One of a `Game`'s notes, among a result's."""

    note: GameNote


def flaw_notes(setup: Setup | None) -> list[AboutGame]:
    return list(map(AboutGame, flaws(setup.layout))) if setup else []


def doubt_of(games: int, unfinished: int, rounds: int, fewest: int = FEWEST_GAMES) -> Doubt | None:
    """Why so many games can give no finding, if so. A finding takes `fewest` finished ones."""
    if games and unfinished == games:
        return NoGameFinished(games, rounds)
    if games and games - unfinished < fewest:
        return TooFewGames(math.ceil(fewest * games / (games - unfinished)))
    return None


def unmeasured(games: int) -> TooFewGames:
    """For a figure that these games did not give at all."""
    return TooFewGames(10 * max(games, FEWEST_GAMES))


def unfinished_of(players: int, games: int, unfinished: int) -> Unfinished | None:
    is_too_many = unfinished > MOST_UNFINISHED * games
    return Unfinished(players, wilson(unfinished, games)) if is_too_many else None


def finishes(tally: Tally) -> bool:
    """Whether enough of these games finished, in number and in share, to judge them."""
    unfinished = tally.games - tally.finished
    return tally.finished >= FEWEST_GAMES and unfinished <= MOST_UNFINISHED * tally.games


def obstacle(column: Column) -> Doubt | Unfinished | Unplayable | None:
    """What keeps a design from being judged at this count, if anything."""
    if not column.setup:
        return Unplayable(column.unplayable)
    if not (tally := column.tally):
        return TooFewGames(FEWEST_GAMES)
    unfinished = tally.games - tally.finished
    doubt = doubt_of(tally.games, unfinished, column.setup.rules.max_rounds)
    if isinstance(doubt, TooFewGames) and tally.games >= FEWEST_GAMES:
        doubt = None  # enough were played, so the fault is that they do not finish
    return doubt or unfinished_of(column.players, tally.games, unfinished)


def unfinished_note(games: int, unfinished: int, caveat: Caveat) -> list[Note]:
    if _WORTH_A_NOTE * games < unfinished < games:
        return [Note(caveat, (wilson(unfinished, games),))]
    return []
