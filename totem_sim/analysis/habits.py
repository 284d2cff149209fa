"""What each habit is worth: a player who lacks it plays those who have it, on paired deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.cards import CardWorth, card_sentences, card_worths
from totem_sim.analysis.common.numbered import setup_of
from totem_sim.analysis.common.options import Effort, Options, open_pool, sample
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.engine.state import NOBODY
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.measures.holding import hold_cards
from totem_sim.players.registry import read_player
from totem_sim.players.support.roster import ANY_PLAYER, DEFAULT_PLAYER
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Side, Task
from totem_sim.solver.lapses import overlooked
from totem_sim.stats.estimate import ALPHA, Estimate, exactly, reason_of, scaled, sign, widened
from totem_sim.stats.moments import UNITS, Moments, Ratio


class _Pair(NamedTuple):
    """A habit, a player who has it, and one who lacks only that."""

    name: str
    tip: str
    has: str = "planner"
    lacks: str = ""  # by default, a planner with the option of that name


COUNTING = "count_cards"
HABITS = {
    "route": _Pair("planning the route", "Plan the order of your pickups, not just the next one"),
    "keep_cards": _Pair("minding the cards kept", "Think about the cards that you keep"),
    "dump_passes": _Pair("getting rid of passes", "Get rid of pass cards"),
    "save_slides": _Pair("saving slides", "Save the long slides until they count"),
    "steer": _Pair("steering", "Steer round the pieces in your way, your rivals' and your own"),
    "block": _Pair("blocking", "Block the leader when it costs you less", "blocker", "planner"),
    COUNTING: _Pair("counting cards", "Count the cards played", "search", "search:counts=false"),
}
_COUNTING_SHARE = 8  # `search` is slow, so it plays one game in so many


@dataclass(frozen=True)
class Habit:
    habit: str
    tip: str
    worth: Estimate  # in points of win rate
    is_clear: bool  # allowing for the number of habits tried


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Habits(Result):
    """Habits and kinds of card, each ranked by its worth."""

    games: int
    unfinished: int  # without the habit that leaves the most so
    habits: list[Habit]
    cards: list[CardWorth]

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def sentences(self) -> list[str]:
        def names(habits: Sequence[Habit]) -> str:
            return wording.listed([HABITS[habit.habit].name for habit in habits])

        table = f"With {len(self.setup.players)} players"
        if any(habit.worth.value is None for habit in self.habits):
            raise wording.UnmeasuredError
        clear = [habit for habit in self.habits if habit.is_clear]
        tips = [habit for habit in clear if sign(habit.worth) > 0]
        said = [f"{table}, no habit clearly pays."]
        if tips:
            said = [f"{table}, these tips pay, by so many more wins in 100 games."]
        said += [f"{n}. {h.tip}: {wording.figure(h.worth)}." for n, h in enumerate(tips, 1)]
        for habit in clear[len(tips) :]:
            cost = wording.figure(scaled(habit.worth, -1), " wins")
            said.append(f"{names([habit]).capitalize()} does harm: it costs {cost} in 100.")
        if unclear := [h for h in self.habits if not h.is_clear and not reason_of(h.worth)]:
            verb = "make" if unclear[1:] else "makes"
            said.append(f"{names(unclear).capitalize()} {verb} no clear difference.")
        for why in filter(None, dict.fromkeys(reason_of(h.worth) for h in self.habits)):
            idle = [habit for habit in self.habits if reason_of(habit.worth) == why]
            said.append(f"{names(idle).capitalize()} cannot matter: {why}.")
        return said + card_sentences(self.cards)

    def rows(self) -> list[dict[str, Any]]:
        found = [("habit", h.habit, h.worth, _verdict(h)) for h in self.habits]
        found += [("card", card.card, card.worth, card.verdict) for card in self.cards]
        return [
            {"kind": kind, "name": name, **columns("worth", worth, ""), "verdict": verdict}
            for kind, name, worth, verdict in found
        ]

    def figures(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "unfinished": self.unfinished,
            "habits": list(map(vars, self.habits)),
            "cards": list(map(vars, self.cards)),
        }


def habits(
    *, count_cards: bool = False, stored: StrPath | None = None, **options: Unpack[Options]
) -> Habits:
    """What each habit is worth at this table, and what each kind of card is worth to hold."""
    setup, effort = setup_of(stored, options), Effort.read(options, defaults.GAMES["habits"])
    with open_pool(options) as pool:
        return finished(run_habits(pool, setup, effort, count_cards), pool)


def run_habits(pool: Pool, setup: Setup, effort: Effort, count_cards: bool = False) -> Habits:
    """The line-up gives the number of players and their handicaps; the first is the one studied."""
    if len(setup.players) == 1:
        raise InputError("habits needs at least two players: one alone wins every finished game")
    table = _seated(setup, DEFAULT_PLAYER, DEFAULT_PLAYER)
    notes: tuple[str, ...] = ()
    if table.players != setup.players:
        notes = (f"Habits are a planner's, so planners stood in for {wording.line_up(setup)}.",)
    quick = [habit for habit in HABITS if habit != COUNTING]
    worths = {habit: exactly(0, why) for habit in quick if (why := _why_idle(table, habit))}
    played = [habit for habit in quick if habit not in worths]

    def result(moments: Moments) -> Habits:
        return Habits(
            setup=table,
            games=moments.total(UNITS),
            unfinished=moments.total(UNITS) - min(moments.total(_won(h)[1]) for h in played),
            habits=_ranked(worths | _worths(moments, played)),
            cards=[],
            warnings=notes,
        )

    share = 0.3 if count_cards else 1
    with pool.stage("playing without each habit", 0.7 * share):
        found = sample(
            pool,
            _task(table, played),
            effort,
            lambda moments: (scaled(worth, 0.01) for worth in _worths(moments, played).values()),
            result,
        )
    with kept(pool, lambda: found):
        with pool.stage("handing out each card", 0.3 * share):
            cards = card_worths(table.rules, hold_cards(pool, table, found.games))
        found = replace(found, cards=cards)
        if count_cards:
            games = range(max(found.games // _COUNTING_SHARE, wording.FEWEST_GAMES))
            with pool.stage("counting cards", 1 - share):
                counting = _worths(pool.total(_task(table, [COUNTING]), games), [COUNTING])
            so_far = {habit.habit: habit.worth for habit in found.habits}
            found = replace(found, habits=_ranked(so_far | counting))
    return found


def _seated(setup: Setup, studied: str, rivals: str) -> Setup:
    """These players in the line-up's places, with the options that any player may have there."""
    players = []
    for place, listed in enumerate(setup.players):
        player = read_player(rivals if place else studied)
        given = tuple((key, value) for key, value in listed.given if key in ANY_PLAYER)
        players.append(replace(player, given=player.given + given))
    return setup.with_players(players).changed({})


def _why_idle(setup: Setup, habit: str) -> str:
    """Why a habit can change no game under these rules, if so."""
    rules = setup.rules
    if habit not in ("keep_cards", "dump_passes", "save_slides"):
        return ""
    if setup.handicaps[0].hand_size == 1 and not any(setup.layout.extra_cards):
        return "a hand of one keeps no card"
    if habit == "dump_passes" and rules.pass_card == "forced":
        return "a pass must be played at once"
    return "" if overlooked(rules, habit) else "the deck has none"


def _task(table: Setup, habits: Sequence[str]) -> Task[Moments]:
    sides = {}
    for habit in habits:
        pair = HABITS[habit]
        sides[pair.has] = Side(_seated(table, pair.has, pair.has))
        sides[habit] = Side(_seated(table, pair.lacks or f"planner:lacks={habit}", pair.has))
    return Task(list(sides.values()), partial(_count, list(sides)))


def _count(names: Sequence[str], matches: Sequence[Match], games: range) -> Moments:
    counts = {}
    for name, match in zip(names, matches, strict=True):
        outcomes, (wins, ended) = match.play(games), _won(name)
        counts[ended] = outcomes["winner"] != NOBODY
        counts[wins] = counts[ended] & (winning_players(outcomes) == 0)
    return Moments.of(counts)


def _won(side: str) -> Ratio:
    return f"{side}.wins", f"{side}.finished"


def _worths(moments: Moments, habits: Sequence[str]) -> dict[str, Estimate]:
    pairs = {habit: (_won(HABITS[habit].has), _won(habit)) for habit in habits}
    return {
        habit: scaled(moments.paired_difference(*pair, ALPHA, None), 100)
        for habit, pair in pairs.items()
    }


def _ranked(worths: Mapping[str, Estimate]) -> list[Habit]:
    tests = sum(not reason_of(worth) for worth in worths.values())
    found = [
        Habit(habit, HABITS[habit].tip, worth, sign(widened(worth, tests)) != 0)
        for habit, worth in worths.items()
    ]
    return sorted(found, key=lambda habit: -(habit.worth.value or 0))


def _verdict(habit: Habit) -> str | None:
    if not habit.is_clear:
        return None
    return "pays" if sign(habit.worth) > 0 else "harms"
