"""The result of `calibrate`."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from totem_sim.analysis.calibrate.log import Log
from totem_sim.analysis.calibrate.replays import Replays
from totem_sim.analysis.common.result import Result, columns
from totem_sim.analysis.compare import first_few
from totem_sim.errors import InputError, quoted
from totem_sim.findings import playtests as shows
from totem_sim.findings.evidence import Caveat, Doubt, Finding, Note, unmeasured
from totem_sim.findings.playtests import LogFit, Person, Rivals, SeatEdge
from totem_sim.game.logs.entries import Playtests, name_key
from totem_sim.output.numbers import listed
from totem_sim.stats.counts import mean_and_sd
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson
from totem_sim.wording import sentence


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Calibration(Result):
    """The skill and the pace at which simulated players match a log's games."""

    playtests: Playtests
    log: Log
    mistakes: Estimate  # of equal players who take as long
    outside: Literal["faster", "slower"] | None  # than any simulated players
    replays: Replays  # at the fit, or at the nearest end of the range
    people: Sequence[Person]
    rivals: Sequence[Rivals] = ()
    guesses: Mapping[float, Replays] = field(default_factory=dict)  # if it has minutes alone

    @property
    def seconds_per_turn(self) -> Estimate:
        return self.log.seconds_per_turn

    @property
    def players(self) -> str | None:
        """The line-up to use for the commonest table, as `--players` takes it."""
        is_fitted = self.usual_table or self.mistakes.value is not None
        return ",".join(self.setup.labels) if is_fitted else None

    @property
    def fits(self) -> bool | None:
        """Whether the log passes every check that it allows. None if it allows none."""
        return False if self.doubt or self.outside else self.fit.fits

    @cached_property
    def fit(self) -> LogFit:
        is_comparable = self.replays.are_enough and not self.outside
        assumes_equals = not self.known and bool(self.log.lengths) and self.log.counts != [1]
        return LogFit(tuple(self.replays.checks() if is_comparable else ()), assumes_equals)

    @property
    def games(self) -> int:
        """The simulated games that the log is set beside."""
        return sum(replays.games for replays in self.guesses.values() or [self.replays])

    @property
    def known(self) -> list[Person]:
        return [person for person in self.people if person.like]

    @cached_property
    def usual_table(self) -> list[Person]:
        """The known people who most often play together."""
        known = {person.name: person for person in self.known}
        tables = Counter(frozenset(known.keys() & g.people) for g in self.log.games if g.winner)
        names = next((names for names, _ in tables.most_common() if len(names) > 1), ())
        return [person for name, person in known.items() if name in names]

    def at_usual_table(self) -> "Calibration":
        if not (players := [person.like for person in self.usual_table if person.like]):
            return self
        return replace(self, setup=self.setup.table_of(len(players)).with_players(players))

    def table_of(self, names: Sequence[object]) -> list[Person]:
        """These people, if the log can say how they would do against each other."""
        if self.doubt or self.outside:
            raise InputError(f"{self.playtests.name}: {sentence(self.findings[0])}")
        by_key = {name_key(person.name): person for person in self.people}
        if not by_key:
            raise InputError(f"{self.playtests.name} names nobody; put names in its column players")
        for name in names:
            if name_key(str(name)) not in by_key:
                named = listed((quoted(person.name) for person in self.people), most=8)
                raise InputError(f"{self.playtests.name} has no {quoted(name)}, but {named}")
        persons = [by_key[name_key(str(name))] for name in names] or self.usual_table
        if unknown := tuple(person for person in persons or self.people if not person.like):
            raise InputError(sentence(shows.UnknownPeople(unknown, bool(self.log.lengths))))
        for a, b in itertools.combinations(persons, 2):
            if a is b:
                raise InputError(f"{quoted(a.name)} is named twice")
            if not a.can_be_set_beside(b):
                raise InputError(
                    f"no game links {quoted(a.name)} with {quoted(b.name)}, and winners alone "
                    "cannot then say who is stronger"
                )
        return persons

    def left_out(self) -> tuple[int, int]:
        counts = (replays.left_out() for replays in self.guesses.values() or [self.replays])
        return min(counts, key=lambda count: count[1] - count[0])

    @property
    def doubt(self) -> Doubt | None:
        is_unfitted = bool(self.log.lengths) and self.mistakes.value is None
        is_unfitted |= any(not person.like and not person.more_games for person in self.people)
        is_too_few = is_unfitted and not self.outside
        return super().doubt or (unmeasured(self.left_out()[1]) if is_too_few else None)

    def caveats(self) -> list[Finding]:
        is_export = bool(self.playtests.title)
        notes: list[Finding] = [shows.LeftOutOfLog(e, is_export) for e in self.playtests.left_out]
        uncounted = sum(not game.turns for game in self.log.games)
        more = [Note(Caveat.GAMES_WITHOUT_TURNS, (uncounted, len(self.log.games)))]
        is_noted = bool(uncounted and self.log.lengths and not self.known)
        return [*first_few(notes), *more * is_noted, *super().caveats()]

    def conclude(self) -> list[Finding]:
        pace: list[Finding] = [shows.Pace(self.seconds_per_turn)] * bool(self.log.lengths)
        if self.outside:
            return [self._outside(self.outside), *pace, self._read()]
        findings = [*self._skill(), *pace]
        if self.players:
            names = tuple(person.name for person in self.usual_table)
            findings.append(shows.UseLineUp(self.players, names, self.fit.fits is False))
        if seconds := self.seconds_per_turn.value:
            findings.append(shows.UsePace(seconds))
        findings.insert(0 if self.fit.fits is False else len(findings), self.fit)
        if edge := self._seat_edge:
            findings.append(edge)
        return [*findings, *[shows.RulesUnseen()] * bool(self.log.lengths), self._read()]

    def _skill(self) -> list[Finding]:
        findings: list[Finding] = []
        player = self.setup.players[0].name
        if fitted := [person for person in self.known if person.mistakes.value is not None]:
            ranked = sorted(fitted, key=lambda person: person.mistakes.value or 0)
            findings.append(shows.PeopleSkill(player, tuple(ranked)))
        if self.rivals:
            findings.append(shows.Chances(tuple(self.rivals)))
        if stand_ins := [person.name for person in self.known if person.mistakes.value is None]:
            findings.append(shows.WinnersAlone(tuple(stand_ins)))
        if unknown := [person for person in self.people if not person.like]:
            findings.append(shows.UnknownPeople(tuple(unknown), bool(self.log.lengths)))
        if self.log.lengths and not self.usual_table:
            counted = sum(logs.size for logs in self.log.logs)
            findings.append(shows.TableSkill(player, counted, self.mistakes))
        if self.guesses:
            ways = [(level, r.pace_to_match(self.log)) for level, r in self.guesses.items()]
            findings.append(shows.MinutesAlone(tuple(ways)))
        return findings

    def _outside(self, side: Literal["faster", "slower"]) -> Finding:
        count, player = min(self.log.lengths, key=self.log.counts.index), self.setup.players[0]
        turns = mean_and_sd(self.log.lengths[count])[0], self.replays.turns(count)
        return shows.OutsideRange(side, player.name, player.options["mistakes"] == 1, count, *turns)

    def _read(self) -> Finding:
        log, named = self.playtests, {entry.row for entry in self.playtests.left_out}
        untimed = [game.row for game in log.games if not game.minutes and game.row not in named]
        rows = tuple(untimed) if any(game.minutes for game in log.games) else ()
        return shows.LogRead(len(log.games), log.title, log.columns, log.unused, rows)

    @property
    def _seat_edge(self) -> SeatEdge | None:
        """Only between equals: names and handicaps would pass for a seat's edge."""
        count = next((count for count in self.log.counts if count > 1), None)
        if not count or self.people or self.playtests.rules or self.outside or self.doubt:
            return None
        logged = self.log.first_wins(count)[1]
        return SeatEdge(count, self.replays.first_rate(count), logged, bool(self.log.lengths))

    @property
    def games_to_confirm(self) -> int | None:
        """The logged games that would usually show the first player's simulated edge."""
        return edge.needed if (edge := self._seat_edge) else None

    def by_count(self) -> list[dict[str, Any]]:
        """The log beside the simulation, for each number of players."""
        entries = []
        for count in sorted(self.log.counts):
            lengths = self.log.lengths.get(count)
            is_known = bool(self.log.lengths)  # or the simulation's skill is a mere guess
            entries.append(
                {
                    "players": count,
                    "games": sum(game.players == count for game in self.log.games),
                    "turns": Estimate() if lengths is None else mean_and_sd(lengths)[0],
                    "simulated_turns": self.replays.turns(count) if is_known else Estimate(),
                    "first_player": wilson(*self.log.first_wins(count)),
                    "simulated_first_player": self.replays.first_rate(count),
                }
            )
        return entries

    def rows(self) -> list[dict[str, Any]]:
        """One for each person, if the log has names, and otherwise for each number of players."""
        fitted = {"seconds_per_turn": self.seconds_per_turn, "fits": self.fits}
        entries = [entry | {"mistakes": self.mistakes} for entry in self.by_count()]
        rows = []
        for entry in list(map(_person_keys, self.people)) or entries:
            row: dict[str, Any] = {}
            for name, value in (entry | fitted).items():
                row |= columns(name, value) if isinstance(value, Estimate) else {name: value}
            rows.append(row)
        return rows

    def json_keys(self) -> dict[str, Any]:
        people = [_person_keys(p) | {"mistakes": _if_known(p.mistakes)} for p in self.people]
        return {
            "logged_games": len(self.log.games),
            "mistakes": _if_known(self.mistakes),
            "seconds_per_turn": _if_known(self.seconds_per_turn),
            "players": self.players,
            "people": people,
            "chances": [
                {"name": r.stronger, "against": r.weaker, "rate": r.chance, "clear": r.is_clear}
                for r in self.rivals
            ],
            "fits": self.fits,
            "outside": self.outside,
            "checks": [{"check": check.name, "passed": check.passed} for check in self.fit.checks],
            "assumes_equal_players": not self.known,
            "games_to_confirm": self.games_to_confirm,
            "by_count": self.by_count(),
            "columns": self.playtests.columns,
            "unused_columns": list(self.playtests.unused),
            "left_out": [vars(entry) for entry in self.playtests.left_out],
        }


def _person_keys(person: Person) -> dict[str, Any]:
    keys = ("name", "games", "wins", "mistakes", "player", "more_games")
    return {key: getattr(person, key) for key in keys}


def _if_known(estimate: Estimate) -> Estimate | None:
    return None if estimate.value is None else estimate
