"""A design as the page holds it, and the only way from a request to a set-up.

`Setup.edited` reads keys that name files, so no key of a request is ever handed to it. Boards come
as grids, settings go to `Rules.changed`, and players must be built in.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS, Board, Problem, board_from_keys, board_problems
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import Rules, settings_in
from totem_sim.game.squares import square_name
from totem_sim.measures.sheet import Design as Table
from totem_sim.measures.sheet import fitted
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import BUILT_IN, DEFAULT_PLAYER
from totem_sim.runner.setup import Setup

COUNTS = (2, 3, 4)
Text = Annotated[str, Field(max_length=1000)]
Value = bool | int | float | Text | Annotated[list[int | Text], Field(max_length=16)]
Values = Annotated[dict[Text, Value], Field(max_length=100)]


class Message(BaseModel):
    """Part of a request."""

    model_config = ConfigDict(extra="forbid")


class Sketch(Message):
    """A board, which may be incomplete."""

    name: Text
    description: Annotated[str, Field(max_length=20_000)] = ""
    grid: Annotated[list[Text], Field(max_length=100)]
    first_head: Annotated[dict[Text, Text], Field(max_length=len(COLOURS))] = {}

    @classmethod
    def of(cls, board: Board) -> Self:
        heads = dict(zip(COLOURS, map(square_name, board.first_heads), strict=True))
        grid = list(board.grid)
        return cls(name=board.name, description=board.description, grid=grid, first_head=heads)

    def ties(self) -> dict[str, Problem]:
        """By colour, the marks among which its first head must be chosen."""
        problems = board_problems(self._keys())
        return {p.colour: p for p in problems if p.colour and f"first_head.{p.colour}" in p.text}

    def problems(self) -> list[Problem]:
        return board_problems(self._keys() | self._choices())

    def board(self) -> Board:
        return board_from_keys(self._keys() | self._choices())

    def _keys(self) -> dict[str, str]:
        return {"name": self.name, "description": self.description, "grid": "\n".join(self.grid)}

    def _choices(self) -> dict[str, str]:
        """A choice lapses when its marks are moved."""
        return {
            f"first_head.{colour}": self.first_head[colour]
            for colour, tie in self.ties().items()
            if self.first_head.get(colour) in tie.squares
        }


class Entrant(Message):
    name: Text = DEFAULT_PLAYER
    options: Values = {}

    def player(self) -> Player:
        player = Player(values.choice("player", self.name, list(BUILT_IN)))
        for key, value in self.options.items():
            player = player.with_option(key, value)
        return player


class Design(Message):
    """A table of n takes the first n of `players`."""

    board: Sketch
    settings: Values = {}
    players: list[Entrant] = Field(
        default=[Entrant()] * MAX_PLAYERS, min_length=MAX_PLAYERS, max_length=MAX_PLAYERS
    )
    seats: Text = Setup.seats
    first: Text = Setup.first

    def unboarded(self) -> Setup:
        """All but the board, with each value checked alone."""
        rules = Rules().changed(self.settings)
        rules.check_cards()
        setup = Setup(rules=rules, line_up=tuple(entrant.player() for entrant in self.players))
        return setup.edited({"seats": self.seats, "first": self.first})

    def tables(self, counts: Sequence[int] = COUNTS) -> dict[int, Table]:
        """The set-up for each number of players, or why there is none."""
        setup = replace(self.unboarded(), board=self.board.board())
        return {
            count: fitted(replace(setup, line_up=setup.line_up[:count]), lambda s: s.changed({}))
            for count in counts
        }

    def table(self, count: int) -> Setup:
        table = self.tables([count])[count]
        if isinstance(table, str):
            raise InputError(table)
        return table

    def under(self, keys: Mapping[str, object]) -> Self:
        """This board and these players, under the keys of a rules file and no others."""
        settings = settings_in(keys)
        players = [Entrant(name=entrant.name).player() for entrant in self.players]
        table = {key: value for key, value in keys.items() if key not in settings}
        setup = Setup(rules=Rules().changed(settings), line_up=tuple(players)).edited(table)
        setup.rules.check_cards()
        return type(self)(
            board=self.board,
            settings=setup.rules.differences(),
            players=[Entrant(name=p.name, options=dict(p.given)) for p in setup.players],
            seats=setup.seats,
            first=setup.first,
        )
