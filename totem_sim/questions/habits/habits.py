"""What each habit is worth: a player who lacks it plays those who have it, on paired deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from totem_sim.engine.state import NOBODY
from totem_sim.errors import InputError
from totem_sim.files import StrPath, user_path
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.names import card_title, quoted_card
from totem_sim.output.numbers import bare, capital, cell, listed
from totem_sim.players.registry import read_player
from totem_sim.players.support.roster import ANY_PLAYER, DEFAULT_PLAYER
from totem_sim.questions.habits.cards import DOMINANT, USELESS, CardWorth, card_worths, hold_cards
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.solver.lapses import overlooked
from totem_sim.stats.estimate import ALPHA, Estimate, exactly, reason_of, scaled, sign, simultaneous
from totem_sim.stats.moments import UNITS, Moments, Ratio
from totem_sim.study.evidence import FEWEST_GAMES
from totem_sim.study.result import Measured, Row
from totem_sim.study.sampler import Sampler, question

COUNTING = "count_cards"
_COUNTING_SHARE = 8  # `search` is slow, so it plays one game in so many
# Each habit as a tip, and what the player who lacks it does.
_WORDS = {
    "route": ("Plan the order of your pickups", "going for the nearest piece"),
    "keep_cards": ("Think about the cards that you keep", "taking each for an average one"),
    "dump_passes": ("Get rid of pass cards", "taking one for an average card"),
    "save_slides": ("Save the long slides until they count", "taking one for an average card"),
    "steer": ("Steer round the pieces in your way", "planning on a bare board"),
    "effects": ("Play a card's effect when it counts", "paying no heed to effects"),
    "block": ("Block the leader when it is cheap", "never blocking on purpose"),
    COUNTING: ("Count the cards played", "forgetting the discards"),
}
# By habit: a player who has it, and one who lacks only that.
HABITS = {habit: ("planner", f"planner:lacks={habit}") for habit in _WORDS}
HABITS |= {"block": ("blocker", "planner"), COUNTING: ("search", "search:counts=false")}


@dataclass(frozen=True)
class Habit:
    habit: str
    worth: Estimate  # in points of win rate, against a player who lacks only this habit
    is_clear: bool  # allowing for the number of habits tried
    tip: str
    against: str

    @property
    def verdict(self) -> Literal["pays", "harms"] | None:
        if not self.is_clear:
            return None
        return "pays" if sign(self.worth) > 0 else "harms"


class Habits(Measured):
    """`unfinished` counts the games without the habit that leaves the most so."""

    worths: dict[str, Estimate]
    cards: list[CardWorth]

    keys = ("games", "unfinished")
    main_column = "worth"

    @property
    def habits(self) -> list[Habit]:
        """The largest worth first."""
        tests = sum(not reason_of(worth) for worth in self.worths.values())
        judged = []
        for name, words in _WORDS.items():
            if name in self.worths:
                worth = self.worths[name]
                is_clear = not self.doubt and sign(simultaneous(worth, tests)) != 0
                judged.append(Habit(name, worth, is_clear, *words))
        return sorted(judged, key=lambda habit: -(habit.worth.value or 0))

    def headline(self) -> str:
        paying = [habit for habit in self.habits if habit.verdict == "pays"]
        if not paying:
            return f"No habit is shown to pay. {self._cards_sentence()}".strip()
        best, wins = paying[0], bare(paying[0].worth)
        return (
            f"Of {len(self.habits)} habits tried, {len(paying)} can be shown to pay. {best.tip}: "
            f"that wins about {wins} more games in 100. {self._cards_sentence()}"
        ).strip()

    def exhibits(self) -> list[Exhibit]:
        rows = [
            [
                habit.tip,
                habit.verdict or reason_of(habit.worth) or "too close to call",
                cell(habit.worth, signed=True),
            ]
            for habit in self.habits
        ]
        note = "Against rivals who have it. Habits overlap, so they neither rank nor add up."
        hint = "" if COUNTING in self.worths else "--count-cards tries counting cards too."
        headers = ["Habit", "", "Wins in 100 games"]
        habits = [Bar(h.tip, h.worth, "" if h.is_clear else MUTED) for h in self.habits]
        cards = [Bar(card_title(card.card), card.worth) for card in self.cards]
        return [
            Table("What each habit is worth", headers, rows, note, labels=2, hint=hint),
            *self._cards_table(),
            Chart("What each habit is worth, in wins of 100", habits, ""),
            Chart("What each card is worth beside an average one, in wins of 100", cards, ""),
        ]

    def details(self) -> list[Exhibit]:
        rows = [[habit.tip, capital(habit.against)] for habit in self.habits]
        return [Table("What a habit is measured against", ["Habit", "Without it"], rows, labels=2)]

    def rows(self) -> list[Row]:
        habits = [("habit", h.habit, h.worth, h.verdict) for h in self.habits]
        cards = [("card", card.card, card.worth, card.verdict) for card in self.cards]
        columns = "kind", "name", "worth", "verdict"
        return [dict(zip(columns, row, strict=True)) for row in (*habits, *cards)]

    def document(self) -> dict[str, Any]:
        worths = {"habits": list(map(vars, self.habits)), "cards": list(map(vars, self.cards))}
        return super().document() | worths

    def _cards_sentence(self) -> str:
        for verdict, words in ("dominant", "Too strong"), ("useless", "Hardly better than a pass"):
            if cards := [quoted_card(card.card) for card in self.cards if card.verdict == verdict]:
                return f"{words}: {listed(cards, most=2)}."
        verdicts = {card.verdict for card in self.cards} - {None}
        return "No card is useless, or too strong." if verdicts == {"ordinary"} else ""

    def _cards_table(self) -> list[Table]:
        rows = [
            [
                card_title(card.card),
                "" if card.verdict in (None, "ordinary") else str(card.verdict),
                cell(card.worth, signed=True),
                "" if card.card == "pass" else cell(card.over_pass, signed=True),
            ]
            for card in self.cards
        ]
        note = (
            "In wins of 100, at a random turn. A card is useless if its lead over a pass is under "
            f"{USELESS:.0%} of the other moving cards', and dominant if over {DOMINANT:g} times."
        )
        if "pass" in self.setup.rules.effects:
            note = "In wins of 100, at a random turn. A pass has an effect, so it is no yardstick."
        headers = ["Card", "", "Against an average card", "Against a pass"]
        return [Table("What each card is worth to hold", headers, rows, note, 2)] if rows else []


@question()
def habits(sampler: Sampler, *, count_cards: bool = False, stored: StrPath | None = None) -> Habits:
    """What each habit is worth at this table, and what each kind of card is worth to hold.

    The line-up gives the number of players and their handicaps; the first is the one studied.
    """
    if stored:
        from totem_sim.study.store.runs import stored_setup  # pyarrow is slow to import

        sampler.setup = stored_setup(user_path(stored), sampler.options)
    setup = sampler.setup
    if len(setup.players) == 1:
        raise InputError("habits needs at least two players: one alone wins every finished game")
    table = _seated(setup, DEFAULT_PLAYER, DEFAULT_PLAYER)
    notes = []
    if table.players != setup.players:
        notes.append("Habits are a planner's, so planners stood in for the line-up.")
    left_out = [COUNTING] if table.rules.effects else [COUNTING, "effects"]
    reasons = {habit: _why_idle(table, habit) for habit in HABITS if habit not in left_out}
    idle: dict[str, Estimate] = {habit: exactly(0, why) for habit, why in reasons.items() if why}
    played = [habit for habit in reasons if habit not in idle]

    def result_of(moments: Moments) -> Habits:
        return Habits(
            setup=table,
            games=moments.total(UNITS),
            unfinished=moments.total(UNITS) - min(moments.total(_won(h)[1]) for h in played),
            worths=idle | _worths(moments, played),
            cards=[],
            notes=tuple(notes),
        )

    def rates(moments: Moments) -> list[Estimate]:
        return [scaled(worth, 0.01) for worth in _worths(moments, played).values()]

    share = 0.3 if count_cards else 1
    with sampler.stage("playing without each habit", 0.7 * share):
        result = sampler.sample(_task(table, played), rates, result_of)
    if result.doubt:
        return result
    with sampler.stage("handing out each card", 0.3 * share):
        cards = card_worths(table.rules, hold_cards(sampler.pool, table, result.games))
    result = replace(result, cards=cards)
    if not count_cards:
        return result
    sampler.so_far = lambda: result
    games = range(max(result.games // _COUNTING_SHARE, FEWEST_GAMES))
    with sampler.stage("counting cards", 1):
        counting = _worths(sampler.pool.total(_task(table, [COUNTING]), games), [COUNTING])
    return replace(result, worths=result.worths | counting)


def _seated(setup: Setup, studied: str, rivals: str) -> Setup:
    """These players in the line-up's places, with the options that any player may have there."""
    players = []
    for place, named in enumerate(setup.players):
        player = read_player(rivals if place else studied)
        given = tuple((key, value) for key, value in named.given if key in ANY_PLAYER)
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
