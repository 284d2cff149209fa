"""A design as the page holds it, and the only way from a request to a set-up.

`Setup.edited` reads keys that name files, so no key of a request is ever handed to it. Boards come
as grids, settings go to a `RuleSet`, and players must be built in. No value has a limit of its
own here: the command line's readers judge each.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from totem_sim.errors import InputError, printable
from totem_sim.files import MAX_FILE_BYTES, StrPath, read_text, user_path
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
from totem_sim.game.rules import NAMED_RULES, read_rules_file, toml_line
from totem_sim.output import teller
from totem_sim.output.numbers import capital
from totem_sim.output.teller.changes import OWN_RULES
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import BUILT_IN, DEFAULT_PLAYER
from totem_sim.runner.rule_set import RuleSet
from totem_sim.runner.setup import Setup
from totem_sim.study import scorecard
from totem_sim.study.defaults import COUNTS

TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1024} KiB"
LINE_UP_COMMENT = "# For --players"
_PLAYER_KEY = re.compile(rf"player([1-{MAX_PLAYERS}])(?:\.([^@]+))?")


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


class Blueprint(Message):
    """A design in the making. A table of n takes the first n of `players`."""

    board: Sketch = Field(default_factory=lambda: Sketch.of(load_board("standard")))
    settings: Values = {}  # with `seats`, `first`, and any KEY@N
    players: list[Entrant] = Field(
        default=[Entrant()] * MAX_PLAYERS, min_length=MAX_PLAYERS, max_length=MAX_PLAYERS
    )
    people: list[Text] = []  # the names of those for whom the first players stand

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, given: Any) -> Any:
        """It had `seats` and `first` beside the settings."""
        if not isinstance(given, dict) or not isinstance(given.get("settings", {}), dict):
            return given
        design = dict(given)
        table = {key: design.pop(key) for key in ("seats", "first") if key in design}
        changed = {key: value for key, value in table.items() if value != getattr(RuleSet, key)}
        return design | {"settings": design.get("settings", {}) | changed}

    @classmethod
    def of(cls, board: Sketch, setup: Setup, people: Sequence[str] = ()) -> Self:
        """With all else from a set-up of four. Each value is in its standard spelling."""
        players = replace(setup, rule_set=replace(setup.rule_set, for_players=())).players
        return cls(
            board=board,
            settings=_as_text(setup.design_keys()),
            players=[Entrant(name=p.name, options=_as_text(dict(p.given))) for p in players],
            people=_without_blanks(people),
        )

    @property
    def counts(self) -> tuple[int, ...]:
        """People who are named play together, and no stranger joins them."""
        return (min(len(self.people), MAX_PLAYERS),) if self.people[1:] else COUNTS

    @property
    def names(self) -> list[str]:
        """What the page calls the players. Namesakes are told apart by their places."""
        kinds = [capital(entrant.name) for entrant in self.players]
        names = [*self.people, *kinds[len(self.people) :]][:MAX_PLAYERS]
        playing = names[: self.counts[-1]]
        return [
            f"{name} {n}" if playing.count(name) > 1 else name for n, name in enumerate(names, 1)
        ]

    def edited(self, **fields: object) -> Self:
        return self.model_copy(update=fields).checked()

    def checked(self) -> Self:
        """As its files would be read back. A value that they could not hold is refused."""
        design = self.of(self.board.checked(), self.unboarded(), self.people)
        for text in design.files().values():
            _fitting_a_file(text)
        return design

    def files(self) -> dict[str, str]:
        """The text of its board file and of its rules file."""
        setup, names = self.unboarded(), [entrant.name for entrant in self.players]
        lines = []
        if set(names) != {DEFAULT_PLAYER} or any(player.given for player in setup.players):
            # A rules file names no player, so that it can name no code.
            lines.append(f"{LINE_UP_COMMENT} {values.as_text(names[: self.counts[-1]])}")
        if self.people:
            lines.append(toml_line("people", self.people))
        return {"board": self.board.to_toml(), "rules": "\n".join([*lines, setup.to_toml()])}

    def set_keys(self) -> dict[str, str]:
        """The rules and the players, as `--set` takes them. Most that are standard are left out."""
        keys = _as_text({"seats": RuleSet.seats, "first": RuleSet.first, **self.settings})
        for number, entrant in enumerate(self.players, 1):
            if entrant.name != DEFAULT_PLAYER:
                keys[f"player{number}"] = entrant.name
            keys |= _as_text({f"player{number}.{k}": v for k, v in entrant.options.items()})
        return {key: str(value) for key, value in keys.items()}

    @classmethod
    def from_set_keys(
        cls, board: Sketch, keys: Mapping[str, object], people: Sequence[str] = ()
    ) -> Self:
        """The reverse of `set_keys`."""
        players = [Entrant() for _ in range(MAX_PLAYERS)]
        design = cls(board=board, players=players, people=list(people))
        for key, value in keys.items():
            text = values.as_text(value)
            if not (player := _PLAYER_KEY.fullmatch(key)):
                design.settings[key] = text
            elif player[2]:
                players[int(player[1]) - 1].options[player[2]] = text
            else:
                players[int(player[1]) - 1].name = text
        return design.checked()

    def unboarded(self) -> Setup:
        """All but the board, with each value checked alone."""
        rule_set = RuleSet()
        for key in sorted(self.settings, key=lambda key: "@" in key):
            rule_set = rule_set.with_key(key, self.settings[key])
        for count in COUNTS:
            rule_set.at(count).settings.check_cards()
        return Setup(rule_set=rule_set, line_up=tuple(entrant.player() for entrant in self.players))

    def setup(self) -> Setup:
        """With all four players, and its parts not yet checked against each other."""
        return replace(self.unboarded(), board=self.board.board())

    def tables(self, counts: Sequence[int] = ()) -> dict[int, scorecard.Design]:
        """The set-up for each of its numbers of players, or why there is none."""
        setup = self.setup()
        return {
            count: scorecard.Design(replace(setup, line_up=setup.line_up[:count])).changed({})
            for count in counts or self.counts
        }

    def playable_tables(self) -> dict[int, Setup]:
        tables = {} if self.board.problems() else self.tables()
        return {count: table.setup for count, table in tables.items() if table.setup}

    def table(self, count: int) -> Setup:
        return scorecard.first_setup(self.tables([count]).values())

    def seating(self, table: Setup) -> Self:
        """This board under a table's rules, with its players in the first places."""
        others = self.unboarded().players[len(table.players) :]
        return self.of(self.board, table.with_players([*table.players, *others]), self.people)

    def under(self, sources: Sequence[StrPath]) -> Self:
        """This board and these kinds of player, under these rules, as `--rules` would apply them.

        The people stay, unless a file names others. A source is never part of a request.
        """
        line_up = tuple(Entrant(name=entrant.name).player() for entrant in self.players)
        setup, people = Setup(line_up=line_up).edited({"rules": list(sources)}), self.people
        for source in sources:
            if values.plain(source) not in map(values.plain, NAMED_RULES):
                people = list(read_rules_file(user_path(source), "rules")[1]) or people
        return self.of(self.board, setup, people).checked()

    def changes_from(self, before: "Blueprint") -> list[str]:
        """In a few words each."""
        if self.board.problems() or before.board.problems():
            lines = ["Another board"] if self.board != before.board else []
            old, new = before.unboarded(), self.unboarded()
        else:
            lines, old, new = [], before.setup(), self.setup()
        if self.people != before.people:
            lines.append(f"For {', '.join(self.people) or 'anybody'}")
        return lines + teller.differences(new, old, self.people, counts=self.counts)


def download_name(kind: str, text: str) -> str:
    # A browser renames a second board.toml, and a command would then read the older design.
    return f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.toml"


def help_of(player: Player) -> str:
    """The rules that are its own, without its skill."""
    own = [(option, value) for option, value in player.given if option in OWN_RULES]
    return teller.help_words(own) if own else ""


def _without_blanks(people: Sequence[str]) -> list[str]:
    names = [" ".join(printable(name).split()) for name in people]
    while names and not names[-1]:
        names.pop()
    return [name or f"Player {number}" for number, name in enumerate(names, 1)]


def _as_text(keys: Mapping[str, object]) -> Values:
    return {key: values.as_text(value) for key, value in keys.items()}
