"""The games in the rows of a playtest log."""

import difflib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from totem_sim.errors import InputError, quoted
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.values import plain
from totem_sim.sheets.entries import MAX_NAME, LeftOut, Playtest, Playtests, name_key
from totem_sim.sheets.headings import UNITS, Heading, advice_on, is_label_of_sums, read_heading
from totem_sim.sheets.sheet import Block, SheetRow, folded

_MAX_TURNS = 100_000
_NOT_KNOWN = re.compile(r"[-–—?/. ]+|n[/.]?[acd]\.?|#[\w/]+[!?]?|unknown|inconnue?", re.I)
_NOBODY = re.compile(
    r"\W*(nobody|no[ -]one|none|abandon(ed|ne|nee)?|unfinished|not finished|personne|aucune?"
    r"|inachevee?|(non|pas) (finie?|terminee?))\b"
)
_NUMBER = re.compile(r"[\d., -]*")
_TIME = re.compile(r"(-?\d{0,9}[.,]?\d{1,20}(?:e[+-]?\d{1,2})?)\s?([a-z]*)\.?")
_BETWEEN_NAMES = re.compile(r",? (?:and|et) |,? ?&|,", re.I)

Value = TypeVar("Value")


class _CellError(InputError):
    """A fault that is gone if these columns are not read."""

    def __init__(self, message: str, *columns: str) -> None:
        super().__init__(message)
        self.columns = columns


def read_games(blocks: Sequence[Block]) -> Playtests:
    if not blocks:
        raise InputError(
            "no header found: a row must name the columns players, and turns, minutes or winner, "
            "with commas, semicolons or tabs between"
        )
    games, left_out = [], []
    columns: dict[str, str] = {}
    unused: dict[str, str] = {}
    for block in blocks:
        part = _read_block(block)
        games += part.games
        left_out += part.left_out
        for column, heading in part.columns.items():
            columns.setdefault(column, heading)
        unused |= part.unused
    return Playtests(games, left_out, columns, unused)


def _read_block(block: Block) -> Playtests:
    header = block.header.cells
    exact = set(map(plain, header)) & {"players", "turns", "minutes", "winner"}
    unreadable: dict[str, str] = {}
    while True:
        try:
            return _Reader(block, unreadable).read()
        except _CellError as error:
            # Beside exact headings, a column with any other heading is free to hold anything.
            loose = [
                cell
                for cell in header
                if (heading := read_heading(cell))
                and heading.column in set(error.columns) - exact
                and cell not in unreadable
            ]
            if not loose or "players" not in exact or not exact & {"turns", "minutes"}:
                raise InputError(str(error)) from None
            unreadable |= dict.fromkeys(loose, str(error))


@dataclass
class _Reader:
    block: Block
    unreadable: dict[str, str]  # headings, each with its fault
    places: dict[str, int] = field(default_factory=dict)  # of each column that is read
    left_out: list[LeftOut] = field(default_factory=list)

    def read(self) -> Playtests:
        header = self.block.header.cells
        self._find_columns()
        unused = {
            cell: self._why_unused(cell)
            for place, cell in enumerate(header)
            if cell and place not in self.places.values()
        }
        if not self.places.keys() & {"players", "player1"}:
            advice = "".join(f"; for {quoted(c)}, {why}" for c, why in unused.items() if why)
            raise InputError(f"row {self.block.header.number} has no column players{advice}")
        rows = self._finished([row for row in self.block.rows if self._is_game(row)])
        games = list(map(self._game, rows))
        columns = {column: header[place] for column, place in self.places.items()}
        return Playtests(games, self.left_out, columns, unused)

    def _find_columns(self) -> None:
        header = self.block.header.cells
        candidates: dict[str, list[int]] = {}
        for place, cell in enumerate(header):
            if cell not in self.unreadable and (heading := read_heading(cell)):
                candidates.setdefault(heading.column, []).append(place)
        for column, places in candidates.items():
            places = [place for place in places if plain(header[place]) == column] or places
            if column == "players":  # where one column counts them, and another names them
                places = list(filter(self._has_words, places)) or places
            if places[1:]:
                both = " and ".join(quoted(header[place]) for place in places[:2])
                raise _CellError(f"the header has two columns called {column}: {both}", column)
            self.places[column] = places[0]
        seats = self._seat_columns()
        if "players" in self.places and seats:  # "Player 1" may then hold a score, or an age
            is_named = self._has_words(self.places["players"])
            if is_named or not self._has_words(self.places[seats[0]]):
                self.places = {c: place for c, place in self.places.items() if c not in seats}

    def _seat_columns(self) -> list[str]:
        return sorted(column for column in self.places if column[-1].isdigit())

    def _has_words(self, place: int) -> bool:
        """Whether most of a column is not numbers."""
        cells = [row.cells[place] for row in self.block.rows if any(row.cells[place : place + 1])]
        return 2 * sum(not _NUMBER.fullmatch(cell) for cell in cells) > len(cells)

    def _why_unused(self, cell: str) -> str:
        if cell in self.unreadable:
            return self.unreadable[cell]
        return "another column says that" if read_heading(cell) else advice_on(cell)

    def _cell(self, row: SheetRow, column: str) -> str:
        place = self.places.get(column, len(row.cells))
        return row.cells[place] if place < len(row.cells) else ""

    def _is_game(self, row: SheetRow) -> bool:
        width = len(self.block.header.cells)
        if any(row.cells[width:]):
            raise InputError(
                f"row {row.number}: it has {len(row.cells)} cells, and the header {width}; a cell "
                "that holds the separator, as a list of names or a decimal comma may, needs quotes"
            )
        written = [cell for column in self.places if (cell := self._cell(row, column))]
        label = next((cell for cell in row.cells if not _NUMBER.fullmatch(cell)), "")
        if written and is_label_of_sums(label):
            self.left_out.append(LeftOut(row.number, f"the row, labelled {quoted(label)}"))
            return False
        if written == [label] == row.cells[:1] and len(_names(label)) == 1:
            self.left_out.append(LeftOut(row.number, f"the row, which only says {quoted(label)}"))
            return False
        return bool(written)

    def _finished(self, rows: list[SheetRow]) -> list[SheetRow]:
        abandoned = {row.number for row in rows if self._nobody_won(row)}
        winners = [self._cell(row, "winner") for row in rows if row.number not in abandoned]
        most_have_one = 2 * winners.count("") < len(winners)
        finished = []
        for row in rows:
            if row.number in abandoned:
                self.left_out.append(LeftOut(row.number, "the game, as it was not finished"))
            elif most_have_one and not self._cell(row, "winner"):
                reason = "the game, as it has no winner; write ? if it was finished"
                self.left_out.append(LeftOut(row.number, reason))
            else:
                finished.append(row)
        return finished

    def _nobody_won(self, row: SheetRow) -> bool:
        return bool(_NOBODY.match(folded(self._cell(row, "winner")))) and not self._names_winner(
            row
        )

    def _names_winner(self, row: SheetRow) -> bool:
        return name_key(self._cell(row, "winner")) in map(name_key, self._listed(row))

    def _listed(self, row: SheetRow) -> list[str]:
        """The names at the table, or else what stands for their number."""
        seated = [" ".join(self._cell(row, column).split()) for column in self._seat_columns()]
        names = [name for name in seated if name.strip("-–—/") and name.lower() != "n/a"]
        return names or _names(self._cell(row, "players"))

    def _game(self, row: SheetRow) -> Playtest:
        listed = self._listed(row)
        if listed == [""]:
            filled = [column for column in self.places if self._cell(row, column)]
            raise _CellError(f"row {row.number}: players is empty", *filled)
        first = next(iter(self._seat_columns()), "players")
        people = self._parsed(row, first, lambda _: _people(listed))
        count = len(people) or self._parsed(row, first, lambda _: _count(listed))
        heading = self.block.header.cells[self.places.get("minutes", 0)]
        unit = (read_heading(heading) or Heading("minutes")).unit
        turns = self._figure(row, "turns", lambda text: _whole("turns", text, _MAX_TURNS))
        minutes = self._figure(row, "minutes", lambda text: _minutes(text, unit))
        winners = self._figure(row, "winner", lambda text: _winners(text, people, count)) or []
        if winners[1:]:
            self.left_out.append(LeftOut(row.number, f"its winner, as it has {len(winners)}"))
        winner = winners[0] if len(winners) == 1 else None
        rules_file, board = self._cell(row, "rules_file"), self._cell(row, "board")
        return Playtest(count, turns, minutes, winner, people, rules_file, board, row=row.number)

    def _figure(self, row: SheetRow, column: str, read: Callable[[str], Value]) -> Value | None:
        """None, if the cell is empty or says that nobody knows."""
        text = self._cell(row, column)
        if not text:
            return None
        is_in_words = column == "minutes" and not re.search(r"\d", text)
        is_unknown = _NOT_KNOWN.fullmatch(text) and not (
            column == "winner" and self._names_winner(row)
        )
        if is_in_words or is_unknown:
            self.left_out.append(LeftOut(row.number, f"its {column}, given as {quoted(text)}"))
            return None
        return self._parsed(row, column, read)

    def _parsed(self, row: SheetRow, column: str, read: Callable[[str], Value]) -> Value:
        try:
            return read(self._cell(row, column))
        except InputError as error:
            cell = row.cell_name(self.places[column])
            raise _CellError(f"row {row.number}: {error} (cell {cell})", column) from None


def _names(cell: str) -> list[str]:
    if "," not in cell:  # one on each line of the cell, perhaps
        cell = cell.replace("\n", ",")
    return [name.strip() for name in _BETWEEN_NAMES.split(" ".join(cell.split()).strip(", "))]


def _count(listed: list[str]) -> int:
    text = re.sub(r" ?(players?|joueurs?)$", "", ",".join(listed), flags=re.I)
    return _whole("players", text, MAX_PLAYERS)


def _people(names: list[str]) -> tuple[str, ...]:
    """Nobody, if the cell holds a number."""
    if all(map(_NUMBER.fullmatch, names)) or (len(names) == 1 and names[0][0].isdigit()):
        return ()
    if len(names) == 1:
        raise InputError(
            "players must be a number, or names with commas between, as in 'Ann, Bob', not "
            f"{quoted(names[0])}"
        )
    if len(names) > MAX_PLAYERS:
        raise InputError(f"players names {len(names)} people, and the most is {MAX_PLAYERS}")
    keys = list(map(name_key, names))
    for name, key in zip(names, keys, strict=True):
        if not key or key.isdigit() or len(name) > MAX_NAME:
            raise InputError(
                f"a name has 1 to {MAX_NAME} characters, and is no number, unlike {quoted(name)}"
            )
        if keys.count(key) > 1:
            raise InputError(f"players names {quoted(name)} twice")
    return tuple(names)


def _winners(text: str, people: Sequence[str], count: int) -> list[int]:
    """Their places."""
    with suppress(InputError):  # a name may hold "&", and a place may be written 1,0
        return [_place(text, people, count)]
    return sorted({_place(name, people, count) for name in _names(re.sub("[/+]", ",", text))})


def _place(winner: str, people: Sequence[str], count: int) -> int:
    keys = list(map(name_key, people))
    if name_key(winner) in keys:
        return keys.index(name_key(winner)) + 1
    if not people or _NUMBER.fullmatch(winner):
        return _whole("winner, the winner's place in the turn order,", winner, count)
    [nearest] = difflib.get_close_matches(name_key(winner)[:MAX_NAME], keys, n=1, cutoff=0)
    raise InputError(
        f"the winner {quoted(winner)} is not one of that game's players; did you mean "
        f"{quoted(people[keys.index(nearest)])}?"
    )


def _whole(what: str, text: str, most: int) -> int:
    digits = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", text)  # 1.000 might be a thousand
    if not digits or not 1 <= int(digits[1]) <= most:
        raise InputError(f"{what} must be a whole number from 1 to {most}, not {quoted(text)}")
    return int(digits[1])


def _minutes(text: str, unit: float) -> float:
    """A unit in the cell outranks the heading's."""
    time = _TIME.fullmatch(text.lower())
    if not time or (time[2] and time[2] not in UNITS):
        raise InputError(f"minutes must be a number, such as 12.5, not {quoted(text)}")
    return float(time[1].replace(",", ".")) * UNITS.get(time[2], unit)
