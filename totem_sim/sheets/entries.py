"""What a playtest log holds, in whichever format it was kept."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from totem_sim.game.board import Board
from totem_sim.sheets.sheet import folded

MAX_GAMES = 100_000
MAX_NAME = 100  # characters
GUEST = ""  # in place of the name of somebody who has none


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True)
class Playtests:
    games: list[Playtest]
    left_out: list[LeftOut] = field(default_factory=list)
    columns: Mapping[str, str] = field(default_factory=dict)  # a sheet's heading for each, if used
    unused: Mapping[str, str] = field(default_factory=dict)  # its other headings, with any reason
    title: str = ""  # of the game whose plays were taken from an export
    rules: Mapping[str, LoggedRules] = field(default_factory=dict)  # by `rules_file`
    boards: Mapping[str, Board] = field(default_factory=dict)  # by `board`
    notes: tuple[str, ...] = ()
    name: str = "the log"


def name_key(name: str) -> str:
    """What two spellings of one name share. A comma could not be typed in a list of names."""
    return " ".join(folded(name).replace(",", " ").split())
