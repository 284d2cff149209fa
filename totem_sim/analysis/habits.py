"""What each habit is worth: a player who lacks it plays those who have it, on paired deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

from totem_sim.analysis.common.one_game import setup_of
from totem_sim.analysis.common.options import Effort, Options, open_pool, sample
from totem_sim.analysis.common.result import Result, columns, on_interrupt, timed
from totem_sim.engine.state import NOBODY
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.findings.evidence import FEWEST_GAMES, Caveat, Finding, Note
from totem_sim.findings.strategy import (
    CardsFinding,
    CardWorth,
    Habit,
    HabitsFinding,
    card_worths,
    judge_habits,
)
from totem_sim.players.registry import read_player
from totem_sim.players.support.roster import ANY_PLAYER, DEFAULT_PLAYER
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.solver.lapses import overlooked
from totem_sim.stats.estimate import ALPHA, Estimate, exactly, scaled
from totem_sim.stats.moments import UNITS, Moments, Ratio
from totem_sim.study import defaults
from totem_sim.study.measures.card_worth import hold_cards
from totem_sim.wording.strategy import HABITS as WORDS

COUNTING = "count_cards"
# By habit: a player who has it, and one who lacks only that.
HABITS = {
    habit: ("planner", f"planner:lacks={habit}")
    for habit in ("route", "keep_cards", "dump_passes", "save_slides", "steer", "effects")
} | {"block": ("blocker", "planner"), COUNTING: ("search", "search:counts=false")}
_COUNTING_SHARE = 8  # `search` is slow, so it plays one game in so many


@dataclass(frozen=True)
class Tip(Habit):
    """A habit with its words, as Python and the JSON give it."""

    tip: str
    against: str


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Habits(Result):
    """What each habit is worth, and each kind of card."""

    games: int
    unfinished: int  # without the habit that leaves the most so
    worths: dict[str, Estimate]
    cards: list[CardWorth]

    @property
    def habits(self) -> list[Tip]:
        tips = [
            Tip(**vars(habit), tip=WORDS[habit.habit].tip, against=WORDS[habit.habit].instead)
            for habit in self.in_order
        ]
        return sorted(tips, key=lambda habit: -(habit.worth.value or 0))

    @property
    def in_order(self) -> list[Habit]:
        return judge_habits({name: self.worths[name] for name in HABITS if name in self.worths})

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def conclude(self) -> Sequence[Finding]:
        habits = HabitsFinding(len(self.setup.players), tuple(self.in_order))
        return [habits, CardsFinding(tuple(self.cards))] if self.cards[1:] else [habits]

    def rows(self) -> list[dict[str, Any]]:
        worths: list[tuple[str, str, Estimate, str | None]]
        worths = [("habit", h.habit, h.worth, h.verdict) for h in self.habits]
        worths += [("card", card.card, card.worth, card.verdict) for card in self.cards]
        return [
            {"kind": kind, "name": name, **columns("worth", worth, ""), "verdict": verdict}
            for kind, name, worth, verdict in worths
        ]

    def json_keys(self) -> dict[str, Any]:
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
        return timed(run_habits(pool, setup, effort, count_cards), pool)


def run_habits(pool: Pool, setup: Setup, effort: Effort, count_cards: bool = False) -> Habits:
    """The line-up gives the number of players and their handicaps; the first is the one studied."""
    if len(setup.players) == 1:
        raise InputError("habits needs at least two players: one alone wins every finished game")
    table = _seated(setup, DEFAULT_PLAYER, DEFAULT_PLAYER)
    notes = (Note(Caveat.PLANNERS_STOOD_IN),) if table.players != setup.players else ()
    left_out = [COUNTING] if table.rules.effects else [COUNTING, "effects"]
    quick = [habit for habit in HABITS if habit not in left_out]
    worths: dict[str, Estimate] = {
        habit: exactly(0, why) for habit in quick if (why := _why_idle(table, habit))
    }
    played = [habit for habit in quick if habit not in worths]

    def result_of(moments: Moments) -> Habits:
        return Habits(
            setup=table,
            games=moments.total(UNITS),
            unfinished=moments.total(UNITS) - min(moments.total(_won(h)[1]) for h in played),
            worths=worths | _worths(moments, played),
            cards=[],
            notes=notes,
        )

    share = 0.3 if count_cards else 1
    with pool.stage("playing without each habit", 0.7 * share):
        result = sample(
            pool,
            _task(table, played),
            effort,
            lambda moments: (scaled(worth, 0.01) for worth in _worths(moments, played).values()),
            result_of,
        )
    with on_interrupt(pool, lambda: result):
        with pool.stage("handing out each card", 0.3 * share):
            cards = card_worths(table.rules, hold_cards(pool, table, result.games))
        result = replace(result, cards=cards)
        if count_cards:
            games = range(max(result.games // _COUNTING_SHARE, FEWEST_GAMES))
            with pool.stage("counting cards", 1 - share):
                counting = _worths(pool.total(_task(table, [COUNTING]), games), [COUNTING])
            result = replace(result, worths=result.worths | counting)
    return result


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
    scenarios = {}
    for habit in habits:
        has, lacks = HABITS[habit]
        scenarios[has] = Scenario(_seated(table, has, has))
        scenarios[habit] = Scenario(_seated(table, lacks, has))
    return Task(list(scenarios.values()), partial(_count, list(scenarios)))


def _count(names: Sequence[str], matches: Sequence[Match], games: range) -> Moments:
    counts = {}
    for name, match in zip(names, matches, strict=True):
        outcomes, (wins, ended) = match.play(games), _won(name)
        counts[ended] = outcomes["winner"] != NOBODY
        counts[wins] = counts[ended] & (winning_players(outcomes) == 0)
    return Moments.of(counts)


def _won(scenario: str) -> Ratio:
    return f"{scenario}.wins", f"{scenario}.finished"


def _worths(moments: Moments, habits: Sequence[str]) -> dict[str, Estimate]:
    pairs = {habit: (_won(HABITS[habit][0]), _won(habit)) for habit in habits}
    return {
        habit: scaled(moments.paired_difference(*pair, ALPHA, None), 100)
        for habit, pair in pairs.items()
    }
