"""An even game for a line-up or for the people in a log, and the steps to either side of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from totem_sim.game.layout import Handicap, placed_pieces
from totem_sim.output.exhibits import MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import capital, counted, listed, percent, spoken
from totem_sim.output.teller import help_words
from totem_sim.players.registry import Player
from totem_sim.questions.handicap.helps import helps_of
from totem_sim.questions.handicap.verdict import HelpResult
from totem_sim.runner.rule_set import toml_lines
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.shell import command_line
from totem_sim.stats.estimate import Estimate, half_width, scaled
from totem_sim.study.edits import commented
from totem_sim.study.result import Row

_BY_CHANCE = 0.1  # how often a run of losses, or of wins, may be mere luck


@dataclass(frozen=True)
class Evened:
    """Some settings, and the fraction of games that each listed player then wins."""

    settings: dict[str, Any]
    rates: Sequence[Estimate]


@dataclass(frozen=True)
class Rung(Evened):
    """All the settings to use if one player keeps losing, or winning."""

    player: int  # in the line-up, from 1
    name: str
    keeps: str  # "losing" or "winning"


class EvenTable(HelpResult):
    """Help for each player. Every figure is from games that the search never saw."""

    people: Sequence[str]  # whom the players stand for, if anybody
    unhelped: Sequence[Estimate]
    ladder: Sequence[Rung] = ()
    ranges: Sequence[Estimate] = ()  # from a log: the rates, over every skill that it allows

    @property
    def best(self) -> Evened:
        return Evened(self.settings, self.ranges or self.confirmed.tally.rates("player"))

    @property
    def helped(self) -> Setup:
        return self.setup.changed(self.settings)

    @property
    def names(self) -> tuple[str, ...]:
        labels = self.setup.labels
        if self.people or len(set(labels)) == len(labels):
            return tuple(self.people or labels)
        return tuple(f"Player {number} ({label})" for number, label in enumerate(labels, 1))

    @property
    def players(self) -> str:
        """The line-up that the rules file goes with. Any help is in the file, and not here."""
        return ",".join(_only(player, helps=False).label for player in self.setup.players)

    def headline(self) -> str:
        if self.partial:
            return "This is the best help so far. No fresh games have confirmed it."
        rates, fair = list(zip(self.names, self.best.rates, strict=True)), 1 / len(self.names)
        name, rate = max(rates, key=lambda pair: abs((pair[1].value or 0) - fair))
        near = f"within {counted(self.within, 'point')} of a fair share"
        if self.judgement.status == "missed":
            verdict = f"No help was found that brings everybody {near}."
            return f"{verdict} With the nearest, {name} wins {spoken(rate)} of games."
        if self.ranges:
            name, rate = max(rates, key=lambda pair: half_width(pair[1]))
            low, high = (spoken(Estimate(end)) for end in (rate.low, rate.high))
            guess = "This help is a first guess." if self.settings else "As a first guess, no help."
            return (
                f"{guess} The log shows each person's skill only roughly, so {name} may win "
                f"anything from {low} to {high} of games. Write down more games to narrow that."
            )
        if not self.met:
            verdict = f"It is too close to call whether everybody is {near}."
            return f"{verdict} With the best help, {name} wins {spoken(rate)} of games."
        if self.settings:
            return f"This help evens the table: everybody is then {near}."
        return f"No help is needed: everybody is {near}."

    def exhibits(self) -> list[Exhibit]:
        rows, bars = [], []
        for place, name in enumerate(self.names):
            before, after = self.unhelped[place], self.best.rates[place]
            cell = f"about {spoken(before)}" if self.ranges else percent(before)
            rows.append([name, capital(self.instructions(place)), cell, percent(after)])
            shown = Estimate(before.value, before.value, before.value) if self.ranges else before
            bars.append(Bar(f"{name}, before", scaled(shown, 100), MUTED, cell.partition(" (")[0]))
            bars.append(Bar(f"{name}, after", scaled(after, 100)))
        note = self.fresh_words
        if self.ranges:
            note += " The brackets allow for how little the log shows of each person's skill."
        hint = f"To simulate this table, use the file from --out as --rules, and {self._line_up}"
        return [
            Table("Who wins", ["Name", "Help", "Before", "After"], rows, note, 2, hint),
            *self._steps(),
            Chart("Who wins", bars, line=(100 / len(self.names), "a fair share")),
        ]

    def details(self) -> list[Exhibit]:
        rows = [[f"{r.name} keeps {r.keeps}", *map(percent, r.rates)] for r in self.ladder]
        note = "These hold if skill is as assumed. A step is for when it is not."
        return [Table("Wins at each step", ["If", *self.names], rows, note)] if rows else []

    def instructions(self, place: int) -> str:
        """One player's help, as the table would be told it."""
        helps = helps_of(self.settings, place)
        words, pieces = help_words(helps.items()), helps.get(f"player{place + 1}.pieces")
        if not pieces:
            return words
        old, new = placed_pieces(self.setup.handicaps[place].pieces), placed_pieces(pieces)
        heads, feet = old[0] - new[0], old[1] - new[1]
        spare = [counted(heads, "head")] if heads else []
        if feet:
            spare.append("1 foot" if feet == 1 else f"{feet} feet")
        return f"{words}. Put {listed(spare)} back in the box"

    def rules_toml(self) -> str:
        """The help, and what else differs from the standard rules, as a file for `--rules`."""
        setup = self.confirmed.setup
        helped = setup.with_players(_only(player, helps=True) for player in setup.players)
        notes = [self.answer, *(f"{n}: {self.instructions(p)}." for p, n in enumerate(self.names))]
        notes += [f"If {r.name} keeps {r.keeps}: {_own_help(r)}." for r in self.ladder]
        notes += [f"To simulate this table, use this file and {self._line_up}", self.notice]
        people = toml_lines({"people": list(self.people)} if self.people else {})
        return commented(notes) + people + helped.to_toml()

    def rows(self) -> list[Row]:
        steps = [("no help", Evened({}, self.unhelped)), ("best", self.best)]
        steps += [(f"if {rung.name} keeps {rung.keeps}", rung) for rung in self.ladder]
        return [
            {"step": step, "settings": changes_text(evened.settings), "name": name, "rate": rate}
            for step, evened in steps
            for name, rate in zip(self.names, evened.rates, strict=True)
        ]

    def document(self) -> dict[str, Any]:
        return {
            "target": 1 / len(self.names),
            "within": self.within / 100,
            "met": self.met,
            "names": self.names,
            "players": self.players,
            "unhelped": self.unhelped,
            "best": vars(self.best) | {"result": self.confirmed},
            "ladder": list(map(vars, self.ladder)),
        }

    @property
    def _line_up(self) -> str:
        return command_line(["--players", self.players])

    def _steps(self) -> list[Table]:
        fair = 1 / len(self.names)
        losses, wins = (math.ceil(math.log(_BY_CHANCE, chance)) for chance in (1 - fair, fair))
        note = f"Luck counts too: wait for about {losses} losses in a row, or {max(wins, 3)} wins."
        rows = [[f"{r.name} keeps {r.keeps}", capital(_own_help(r))] for r in self.ladder]
        return [Table("A step up or down", ["If", "Change to"], rows, note, 2)] if rows else []


def _own_help(rung: Rung) -> str:
    return help_words(helps_of(rung.settings, rung.player - 1).items())


def _only(player: Player, helps: bool) -> Player:
    """With just its options that are helps, or just the others."""
    given = (pair for pair in player.given if (pair[0] in Handicap._fields) == helps)
    return replace(player, given=tuple(given))
