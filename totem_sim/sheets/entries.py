"""What a playtest log holds, in whichever format it was kept."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from totem_sim.errors import InputError, quoted
from totem_sim.game.board import Board
from totem_sim.game.rules import keys_at
from totem_sim.sheets.sheet import folded

MAX_GAMES = 100_000
MAX_NAME = 100  # characters
_MOST_NAMED = 6
GUEST = ""  # in place of the name of somebody who has none


@dataclass(slots=True)
class Playtest:
    """One game. What was not written down is None."""

    players: int
    turns: int | None
    minutes: float | None
    winner: int | None  # a place among the players, from 1
    people: tuple[str, ...] = ()
    rules_file: str = ""
    board: str = ""
    is_in_order: bool = True  # whether the first place is known to have started
    row: int = field(default=0, compare=False)


@dataclass(frozen=True, order=True)
class LeftOut:
    """A game, or one figure of it. In an export, the row is the play's number."""

    row: int
    reason: str


@dataclass(frozen=True)
class LoggedRules:
    """A rules file that some games were played under."""

    keys: Mapping[str, object]
    people: tuple[str, ...]  # who player1, player2... are; if nobody, they go by the row


@dataclass
class Playtests:
    games: list[Playtest]
    left_out: list[LeftOut] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # a sheet's heading for each, if used
    unused: dict[str, str] = field(default_factory=dict)  # its other headings, with any reason
    title: str = ""  # of the game whose plays were taken from an export
    rules: dict[str, LoggedRules] = field(default_factory=dict)  # by `rules_file`
    boards: dict[str, Board] = field(default_factory=dict)  # by `board`
    notes: list[str] = field(default_factory=list)
    name: str = "the log"

    def leave_out(self, row: int, reason: str) -> None:
        self.left_out.append(LeftOut(row, reason))

    def rules_for(self, rules_file: str, players: int) -> dict[str, object]:
        return keys_at(self.rules[rules_file].keys, players) if rules_file else {}

    def options_by_place(self, game: Playtest) -> list[dict[str, object]]:
        """What its rules file gives to each player of a game, such as {"pieces": 6}."""
        options: list[dict[str, object]] = [{} for _ in range(game.players)]
        for key, value in self.rules_for(game.rules_file, game.players).items():
            if not (match := re.fullmatch(r"player(\d+)\.(\w+)", key)):
                continue
            place, people = int(match[1]) - 1, self.rules[game.rules_file].people
            if game.people and place < len(people):
                for name, own in zip(game.people, options, strict=True):
                    if name_key(name) == name_key(people[place]):
                        own[match[2]] = value
            elif place < game.players:
                options[place][match[2]] = value
            else:
                raise InputError(f"{quoted(game.rules_file)} has {key}, for {game.players} players")
        return options

    def remarks(self) -> list[str]:
        """What was not read, for whoever keeps the log."""
        place = "play" if self.title else "row"
        remarks = [f"Left out at {place} {entry.row}: {entry.reason}." for entry in self.left_out]
        if len(remarks) > _MOST_NAMED:
            remarks[_MOST_NAMED - 1 :] = [f"calibrate --json lists all {len(remarks):,} of these."]
        unused = [
            f"{quoted(heading)} ({why})" if why else quoted(heading)
            for heading, why in sorted(self.unused.items(), key=lambda pair: not pair[1])
        ]
        if len(unused) > 2 * _MOST_NAMED:
            unused[2 * _MOST_NAMED :] = ["and more"]
        if unused:
            remarks.append(f"Columns not used: {', '.join(unused)}.")
        return [*self.notes, *remarks]


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What two spellings of one name share. A comma could not be typed in a list of names."""
    return " ".join(folded(name).replace(",", " ").split())
