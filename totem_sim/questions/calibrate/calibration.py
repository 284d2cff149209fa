"""The result of `calibrate`: its answer, and what stands under it."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Literal

from totem_sim.errors import InputError, quoted
from totem_sim.output.exhibits import MOST_ROWS, MUTED, Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import cell, counted, listed, percent, round_up, whole_percent
from totem_sim.questions.calibrate.checks import LogCheck, checks_of, games_to_confirm
from totem_sim.questions.calibrate.logged import LoggedGames
from totem_sim.questions.calibrate.people import PeopleFit, Person, Rivals
from totem_sim.questions.calibrate.replays import Replays
from totem_sim.runner.setup import Setup
from totem_sim.sheets.entries import Playtests, name_key
from totem_sim.shell import command_line
from totem_sim.stats.counts import mean_and_sd
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.stats.rates import wilson
from totem_sim.study.evidence import FEWEST_GAMES, Doubt, doubt_of, too_few
from totem_sim.study.result import Result, Row

Side = Literal["faster", "slower"]
_MOST_NAMED = 4
_MOST_PAIRS = 6


class Calibration(Result):
    """The skill and the pace at which simulated players match a log's games."""

    playtests: Playtests
    mistakes: Estimate  # of equal players who take as long
    outside: Side | None  # than any simulated players
    replays: Replays  # at the fit, or at the nearest end of the range
    people: Sequence[Person]
    fit: PeopleFit | None = None
    paces: Mapping[float, Estimate] = field(default_factory=dict)  # by mistakes, if no turns

    @cached_property
    def logged(self) -> LoggedGames:
        return LoggedGames(self.playtests.games)

    @property
    def seconds_per_turn(self) -> Estimate:
        return self.logged.seconds_per_turn

    @property
    def rivals(self) -> list[Rivals]:
        return self.fit.rivals if self.fit else []

    @property
    def players(self) -> str | None:
        """The line-up to use for the commonest table, as `--players` takes it."""
        is_fitted = self.usual_table or self.mistakes.value is not None
        return ",".join(self.setup.labels) if is_fitted else None

    @cached_property
    def checks(self) -> list[LogCheck]:
        if self.outside or self.replays.thinnest.finished < FEWEST_GAMES:
            return []
        return checks_of(self.replays.logged, self.replays)

    @property
    def fits(self) -> bool | None:
        """Whether the log passes every check that it allows. None if it allows none."""
        if self.doubt or self.outside:
            return False
        return all(check.passed for check in self.checks) if self.checks else None

    @property
    def games_to_confirm(self) -> int | None:
        """Only between equals: names and handicaps would pass for a seat's edge."""
        counts = [count for count in self.logged.counts if count > 1]
        if not counts or self.people or self.playtests.rules or self.outside or self.doubt:
            return None
        return games_to_confirm(self.replays.first_rate(counts[0]), counts[0])

    @property
    def games(self) -> int:
        """The simulated games that the log is set beside."""
        return sum(endings.games for endings in self.replays.endings.values())

    @cached_property
    def usual_table(self) -> list[Person]:
        """The known people who most often play together."""
        known = {person.name: person for person in self.people if person.like}
        tables = Counter(frozenset(known.keys() & g.people) for g in self.logged.games if g.winner)
        names = next((names for names, _ in tables.most_common() if len(names) > 1), ())
        return [person for name, person in known.items() if name in names]

    def table_of(self, names: Sequence[object]) -> list[Person]:
        """These people, or else the usual ones, if the log can say how they would do together."""
        log = self.playtests.name
        if self.doubt or self.outside:
            raise InputError(f"{log}: {self.answer}")
        by_key = {name_key(person.name): person for person in self.people}
        if not by_key:
            raise InputError(f"{log} names nobody; put names in its column players")
        for name in names:
            if name_key(str(name)) not in by_key:
                named = listed((quoted(person.name) for person in self.people), most=8)
                raise InputError(f"{log} has no {quoted(name)}, but {named}")
        persons = [by_key[name_key(str(name))] for name in names] or self.usual_table
        if unknown := [person for person in persons or self.people if not person.like]:
            needs = (f"{counted(p.more_games, 'more game')} for {p.name}" for p in unknown)
            raise InputError(f"{log} needs {listed(needs, most=_MOST_NAMED)}, {self._with_figures}")
        for a, b in itertools.combinations(persons, 2):
            if a is b:
                raise InputError(f"{quoted(a.name)} is named twice")
            if not a.can_be_set_beside(b):
                raise InputError(
                    f"no game links {quoted(a.name)} with {quoted(b.name)}, and winners alone "
                    "cannot then say who is stronger"
                )
        return persons

    def played(self) -> tuple[int, int]:
        return self.replays.thinnest.played

    @cached_property
    def doubt(self) -> Doubt | None:
        games, unfinished = self.played()
        lacks_level = bool(self.logged.lengths) and self.mistakes.value is None
        lacks_person = any(not person.like and not person.more_games for person in self.people)
        doubt = doubt_of(self.setup, games, unfinished)
        if not doubt and not self.outside and (lacks_level or lacks_person):
            return too_few(10 * games)
        return doubt

    def headline(self) -> str:
        if self.outside == "faster":
            return (
                "No skill fits: your games are shorter than those of players who never slip. "
                "Count the cards that everybody played, not rounds, and check the board and rules."
            )
        if self.outside:
            return (
                "No skill fits: your games are longer than those of the slowest simulated players. "
                "Count the cards played in one game, and check the board and rules."
            )
        sentences = [self._skill_sentence()]
        if self.fits is False:
            sentences.insert(0, "Your games do not look like simulated ones, so this is rough.")
        if seconds := self.seconds_per_turn.value:
            sentences.append(f"A turn takes about {seconds:.{0 if seconds >= 3 else 1}f} seconds.")
        return " ".join(sentences)

    def _skill_sentence(self) -> str:
        if clear := [pair for pair in self.rivals if pair.clear]:
            pair = max(clear, key=lambda pair: pair.rate.value or 0)
            return (
                f"{pair.name} is clearly stronger than {pair.against}. One against one, "
                f"{pair.name} would win {_span(pair.rate)} of games."
            )
        if self.rivals:
            return "Nobody is clearly stronger yet."
        if self.mistakes.value is not None:
            return (
                f"Your games last as long as those of {self.setup.players[0].name} players who "
                f"slip, and move at random, on {_span(self.mistakes)} of turns."
            )
        if self.paces:
            return (
                "Minutes alone cannot tell slow, careful play from quick, careless play. "
                "Count the turns of a few games too."
            )
        return "The log has too few games to say who is stronger."

    @property
    def _with_figures(self) -> str:
        return "with the turns and the winner" if self.logged.lengths else "with the winner"

    @property
    def warnings(self) -> tuple[str, ...]:
        notes = self.playtests.remarks()
        uncounted = sum(not game.turns for game in self.logged.games)
        if uncounted and self.logged.lengths and not self.fit:
            notes.append(f"Skill and pace leave out {counted(uncounted, 'game')} without turns.")
        if winless := [person.name for person in self.people if person.like and not person.wins]:
            notes.append(
                f"With no win yet, {listed(winless, most=_MOST_NAMED)} may be weaker than this. "
                "Games with some help would show more."
            )
        return *notes, *super().warnings

    def exhibits(self) -> list[Exhibit]:
        if self.outside:
            tables = [self._lengths_table()]
        elif self.fit:
            tables = [self._people_table(), self._rivals_table(), self._fit_table()]
        else:
            tables = [self._fit_table(), self._people_table(), self._lengths_table()]
        return [*(table for table in tables if table.rows), self._chart()]

    def details(self) -> list[Exhibit]:
        return [self._lengths_table()] if self.fit else []

    def _fit_table(self) -> Table:
        rows, options = [], []
        note = "Other rules, or another board, look like other skill: use a fit only with its own."
        if self.mistakes.value is not None and not self.usual_table:
            rows.append(["Turns with a slip, if all are equally good", percent(self.mistakes)])
            options += ["--players", ",".join(self.setup.labels)]
            if not self.people and self.logged.counts != [1]:
                note += " Without names, a parent and a child look like two middling players."
        for level, pace in self.paces.items():
            rows.append([f"Seconds a turn, if they slip on {level:.0%} of turns", cell(pace)])
        if seconds := self.seconds_per_turn.value:
            rows.append(["Seconds a turn, in the timed games", cell(self.seconds_per_turn)])
            options += ["--seconds-per-turn", f"{seconds:.3g}"]
        rows += [[f"{'✓' if c.passed else '✗'} {c.asks}", c.found] for c in self.checks]
        title = f"From {counted(len(self.logged.games), 'logged game')}"
        hint = f"From now on, use {command_line(options)}" if options else ""
        return Table(title, ["", "Found"], rows, note, hint=hint)

    @property
    def _regulars(self) -> list[Person]:
        return sorted(self.people, key=lambda person: -person.games)[:MOST_ROWS]

    def _people_table(self) -> Table:
        rows = [
            [p.name, p.player or "", f"{p.games:,}", f"{p.wins:,}", _slips(p)]
            for p in self._regulars
        ]
        note, hint = "A slip is a move at random.", ""
        if any(person.more_games for person in self.people):
            note += f" Only games {self._with_figures} count."
        if any(person.like and not person.shows_skill for person in self.people):
            note += " Without turns, players are stand-ins who beat each other as often."
        if len(self.people) > len(rows):
            note += f" The CSV has all {len(self.people):,} people."
        if self.usual_table and self.players:
            hint = (
                "For an even game, give this log to handicap --even --log. For "
                f"{listed(person.name for person in self.usual_table)}, use "
                f"{command_line(['--players', self.players])}"
            )
        headers = ["Name", "Plays like", "Games", "Wins", "Turns with a slip"]
        return Table("The people", headers, rows, note, labels=2, hint=hint)

    def _rivals_table(self) -> Table:
        pairs = sorted(self.rivals, key=lambda pair: (not pair.clear, -(pair.rate.value or 0)))
        rows = [
            [pair.name, pair.against, percent(pair.rate), "clear" if pair.clear else "not yet sure"]
            for pair in pairs[:_MOST_PAIRS]
        ]
        note = "Among several pairs, a lead must be wider to be clear." if pairs[1:] else ""
        hint = f"--json has all {len(pairs)} pairs." if pairs[_MOST_PAIRS:] else ""
        headers = ["Name", "Against", "Wins", "Lead"]
        return Table("One against one, with no help", headers, rows, note, labels=2, hint=hint)

    def _lengths_table(self) -> Table:
        rows = []
        for entry in self.by_count():
            turns = entry["turns"], entry["simulated_turns"]
            wins = scaled(entry["first_player"], 100), scaled(entry["simulated_first_player"], 100)
            cells = ["" if figure.value is None else cell(figure) for figure in (*turns, *wins)]
            rows.append([str(entry["players"]), f"{entry['games']:,}", *cells])
        note = ""
        if needed := self.games_to_confirm:
            count = next(count for count in self.logged.counts if count > 1)
            note = (
                f"To confirm the first player's edge with {count}, a log needs at least "
                f"{round_up(needed):,} winners, and this has {self.logged.first_wins(count)[1]:,}."
            )
        headers = ["Players", "Games", "Turns", "Simulated", "First wins, %", "Simulated"]
        return Table("The log beside the simulation", headers, rows, note)

    def _chart(self) -> Chart:
        """The most that the log can show."""
        if skilled := [p for p in self._regulars if p.mistakes.value is not None]:
            bars = [Bar(person.name, scaled(person.mistakes, 100)) for person in skilled]
            return Chart("Turns on which each slips, and moves at random", bars)
        if self.logged.lengths:
            bars = []
            for entry in self.by_count():
                label = f"Your games of {counted(entry['players'], 'player')}"
                bars.append(Bar(label, entry["turns"]))
                bars.append(Bar("simulated", entry["simulated_turns"], MUTED))
            return Chart("Turns in a game", bars, suffix="")
        if self.paces:
            bars = [Bar(f"{level:.0%} slips", pace) for level, pace in self.paces.items()]
            return Chart("Seconds a turn that would explain your times", bars, suffix="")
        bars = [Bar(p.name, scaled(wilson(p.wins, p.games), 100)) for p in self._regulars]
        return Chart("Logged games won", bars)

    def setups(self) -> list[Setup]:
        boards = self.playtests.boards
        names = dict.fromkeys(game.board for game in self.logged.games)
        return [replace(self.setup, board=boards.get(name, self.setup.board)) for name in names]

    def by_count(self) -> list[Row]:
        """The log beside the simulation, for each number of players."""
        entries = []
        for count in sorted(self.logged.counts):
            lengths = self.logged.lengths.get(count)
            is_known = bool(self.logged.lengths)  # or the simulation's skill is a mere guess
            entries.append(
                {
                    "players": count,
                    "games": sum(game.players == count for game in self.logged.games),
                    "turns": Estimate() if lengths is None else mean_and_sd(lengths)[0],
                    "simulated_turns": self.replays.turns(count) if is_known else Estimate(),
                    "first_player": wilson(*self.logged.first_wins(count)),
                    "simulated_first_player": self.replays.first_rate(count),
                }
            )
        return entries

    def rows(self) -> list[Row]:
        """One for each person, if the log has names, and otherwise for each number of players."""
        rows = list(map(_person_row, self.people))
        rows = rows or [entry | {"mistakes": self.mistakes} for entry in self.by_count()]
        return [
            row | {"seconds_per_turn": self.seconds_per_turn, "fits": self.fits} for row in rows
        ]

    def document(self) -> dict[str, Any]:
        return {
            "logged_games": len(self.logged.games),
            "mistakes": _if_known(self.mistakes),
            "seconds_per_turn": _if_known(self.seconds_per_turn),
            "players": self.players,
            "people": [_person_row(p) | {"mistakes": _if_known(p.mistakes)} for p in self.people],
            "chances": list(map(vars, self.rivals)),
            "fits": self.fits,
            "outside": self.outside,
            "checks": [{"check": check.name, "passed": check.passed} for check in self.checks],
            "assumes_equal_players": not self.fit,
            "games_to_confirm": self.games_to_confirm,
            "by_count": self.by_count(),
            "columns": self.playtests.columns,
            "unused_columns": list(self.playtests.unused),
            "left_out": list(map(vars, self.playtests.left_out)),
        }


def _span(rate: Estimate) -> str:
    low, high = (whole_percent(Estimate(end, end, end)) for end in (rate.low, rate.high))
    words = f"about {low}%" if low == high else f"{low} to {high}%"
    return words.replace("<", "under ").replace(">", "over ")


def _slips(person: Person) -> str:
    if person.more_games:
        return f"needs {counted(person.more_games, 'more game')}"
    return percent(person.mistakes) if person.shows_skill else "needs turns"


def _person_row(person: Person) -> Row:
    keys = ("name", "games", "wins", "mistakes", "player", "more_games")
    return {key: getattr(person, key) for key in keys}


def _if_known(estimate: Estimate) -> Estimate | None:
    return None if estimate.value is None else estimate
