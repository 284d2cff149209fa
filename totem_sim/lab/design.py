"""A design as the page holds it, and the only way from a request to a set-up.

`Setup.edited` reads keys that name files, so no key of a request is ever handed to it. Boards come
as grids, settings go to `Rules.changed`, and players must be built in. No value has a limit of its
own here: the command line's readers judge each.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from totem_sim.errors import InputError
from totem_sim.files import MAX_FILE_BYTES, StrPath, read_text
from totem_sim.game import values
from totem_sim.game.board import (
    COLOURS,
    Board,
    Problem,
    board_from_keys,
    board_problems,
    board_toml,
    load_board,
)
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import Rules
from totem_sim.output.rules_words import changes_words
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import BUILT_IN, DEFAULT_PLAYER
from totem_sim.runner.setup import Setup
from totem_sim.study.scorecard import Design as Table
from totem_sim.study.scorecard import fitted

COUNTS = (2, 3, 4)
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1024} KiB"
LINE_UP_COMMENT = "# For --players"
_PLAYER_KEY = re.compile(rf"player([1-{MAX_PLAYERS}])(?:\.(.+))?")


def _fitting_a_file(text: str) -> str:
    if len(text.encode()) > MAX_FILE_BYTES:
        raise InputError(TOO_LARGE)
    return text


Json = dict[str, Any]
Count = Annotated[int, Field(ge=COUNTS[0], le=COUNTS[-1])]  # of players
Text = Annotated[str, AfterValidator(_fitting_a_file)]
Values = dict[Text, Text | bool | int | float | list[int | Text]]


class Message(BaseModel):
    """Part of a request."""

    model_config = ConfigDict(extra="forbid")


class Sketch(Message):
    """A board, which may be unfinished."""

    name: Text
    description: Text = ""
    grid: list[Text]
    first_head: dict[Text, Text] = {}
    reconstruction: bool = False

    @classmethod
    def of(cls, board: Board) -> Self:
        return cls(
            name=board.name,
            description=board.description,
            grid=list(board.grid),
            first_head=board.chosen_heads,
            reconstruction=board.is_reconstruction,
        )

    @classmethod
    def load(cls, path: Path) -> "Sketch":
        """A board file. Unlike the command line, this takes one that is only unfinished."""
        text = read_text(path, "board")
        try:
            keys = values.toml_keys(text, "a board")
            _refuse_faults(keys)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return cls(
            name=keys["name"],
            description=keys.get("description", ""),
            grid=[keys["grid"]],
            first_head={c: values.plain(keys.get(f"first_head.{c}", "")) for c in COLOURS},
            reconstruction=keys.get("reconstruction", False),
        ).checked()

    def checked(self) -> "Sketch":
        """As its file would be read back. Any fault but being unfinished is refused."""
        if not self.problems():
            return Sketch.of(self.board())
        _refuse_faults(self._keys())
        rows = "\n".join(self.grid).splitlines()
        return Sketch(
            name=" ".join(self.name.split()),
            description=" ".join(self.description.split()),
            grid=["".join(row.split()) for row in rows if row.strip()],
            first_head=self._choices(),
            reconstruction=self.reconstruction,
        )

    def ties(self) -> dict[str, Problem]:
        """By colour, the marks among which its first head must be chosen."""
        problems = _grid_problems("\n".join(self.grid))
        return {p.colour: p for p in problems if p.colour and p.lacks == "first_head"}

    def problems(self) -> list[Problem]:
        return board_problems(self._keys())

    def board(self) -> Board:
        return board_from_keys(self._keys())

    def to_toml(self) -> str:
        if not self.problems():
            return self.board().to_toml()
        heads = self._choices()
        return board_toml(self.name, self.description, self.grid, heads, self.reconstruction)

    def _keys(self) -> dict[str, object]:
        keys = {f"first_head.{colour}": square for colour, square in self._choices().items()}
        return keys | self.model_dump(exclude={"first_head"}) | {"grid": "\n".join(self.grid)}

    def _choices(self) -> dict[str, str]:
        """A choice lapses when its marks are moved."""
        return {
            colour: self.first_head[colour]
            for colour, tie in self.ties().items()
            if self.first_head.get(colour) in tie.squares
        }


@lru_cache(maxsize=8)  # each save asks many times
def _grid_problems(grid: str) -> list[Problem]:
    return board_problems({"grid": grid})


def _refuse_faults(keys: Mapping[str, object]) -> None:
    if not all(problem.lacks for problem in board_problems(keys)):
        board_from_keys(keys)  # it raises, in the command line's words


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

    board: Sketch = Field(default_factory=lambda: Sketch.of(load_board("standard")))
    settings: Values = {}
    players: list[Entrant] = Field(
        default=[Entrant()] * MAX_PLAYERS, min_length=MAX_PLAYERS, max_length=MAX_PLAYERS
    )
    seats: Text = Setup.seats
    first: Text = Setup.first

    @classmethod
    def of(cls, board: Sketch, setup: Setup) -> Self:
        """A board, with all else from a set-up of four. Each value is in its standard spelling."""
        return cls(
            board=board,
            settings=_as_text(setup.rules.differences()),
            players=[Entrant(name=p.name, options=_as_text(dict(p.given))) for p in setup.players],
            seats=setup.seats,
            first=setup.first,
        )

    def checked(self) -> Self:
        """As its files would be read back. A value that they could not hold is refused."""
        design = self.of(self.board.checked(), self.unboarded())
        for text in design.files().values():
            _fitting_a_file(text)
        return design

    def files(self) -> dict[str, str]:
        """The text of its board file and of its rules file."""
        setup, names = self.unboarded(), [entrant.name for entrant in self.players]
        # A rules file names no player, so that it can name no code.
        line_up = f"{LINE_UP_COMMENT} {values.as_text(names)}\n"
        is_usual = set(names) == {DEFAULT_PLAYER} and not any(p.given for p in setup.players)
        return {
            "board": self.board.to_toml(),
            "rules": setup.to_toml() if is_usual else line_up + setup.to_toml(),
        }

    def set_keys(self) -> dict[str, str]:
        """All but the board, as `--set` takes it. Standard settings and players are left out."""
        keys = _as_text({"seats": self.seats, "first": self.first, **self.settings})
        for number, entrant in enumerate(self.players, 1):
            if entrant.name != DEFAULT_PLAYER:
                keys[f"player{number}"] = entrant.name
            keys |= _as_text({f"player{number}.{k}": v for k, v in entrant.options.items()})
        return {key: str(value) for key, value in keys.items()}

    @classmethod
    def from_set_keys(cls, board: Sketch, keys: Mapping[str, object]) -> Self:
        """The reverse of `set_keys`."""
        players = [Entrant() for _ in range(MAX_PLAYERS)]
        design = cls(board=board, players=players)
        for key, value in keys.items():
            text = values.as_text(value)
            if key in ("seats", "first"):
                setattr(design, key, text)
            elif not (player := _PLAYER_KEY.fullmatch(key)):
                design.settings[key] = text
            elif player[2]:
                players[int(player[1]) - 1].options[player[2]] = text
            else:
                players[int(player[1]) - 1].name = text
        return design.checked()

    def unboarded(self) -> Setup:
        """All but the board, with each value checked alone."""
        rules = Rules().changed(self.settings)
        rules.check_cards()
        setup = Setup(rules=rules, line_up=tuple(entrant.player() for entrant in self.players))
        return setup.edited({"seats": self.seats, "first": self.first})

    def tables(self, counts: Sequence[int] = COUNTS, seed: int = Setup.seed) -> dict[int, Table]:
        """The set-up for each number of players, or why there is none."""
        setup = replace(self.unboarded(), board=self.board.board(), seed=seed)
        return {
            count: fitted(replace(setup, line_up=setup.line_up[:count]), lambda s: s.changed({}))
            for count in counts
        }

    def playable_tables(self) -> dict[int, Setup]:
        tables = {} if self.board.problems() else self.tables()
        return {count: table for count, table in tables.items() if isinstance(table, Setup)}

    def table(self, count: int) -> Setup:
        table = self.tables([count])[count]
        if isinstance(table, str):
            raise InputError(table)
        return table

    def seating(self, table: Setup) -> Self:
        """This board under a table's rules, with its players in the first places."""
        others = self.unboarded().players[len(table.players) :]
        return self.of(self.board, table.with_players([*table.players, *others])).checked()

    def under(self, sources: Sequence[StrPath]) -> Self:
        """This board and these players' names, under these rules, as `--rules` would apply them.

        A source is never part of a request.
        """
        line_up = tuple(Entrant(name=entrant.name).player() for entrant in self.players)
        setup = Setup(line_up=line_up).edited({"rules": list(sources)})
        return self.of(self.board, setup).checked()


class Named(Message):
    """A design, and by place the people for whom its players stand, if they do."""

    design: Design
    people: list[Text] = Field(default=[], max_length=MAX_PLAYERS)

    def names(self) -> list[str]:
        """What the page calls the players. Namesakes are told apart by their places."""
        pairs = zip_longest(self.people, self.design.players)
        names = [person or entrant.name for person, entrant in pairs]
        return [
            name if names.count(name) == 1 else f"{name} {n}" for n, name in enumerate(names, 1)
        ]


def handicap_words(player: Player) -> str:
    return changes_words(dict(player.given)) if player.given else ""


def _as_text(keys: Mapping[str, object]) -> Values:
    return {key: values.as_text(value) for key, value in keys.items()}
