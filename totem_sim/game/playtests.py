"""A designer's log of real games: a CSV file, as a spreadsheet saves it."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath, read_text
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.values import plain

MAX_ROWS = 100_000
_MAX_BYTES = 32 * 2**20
_MAX_TURNS = 100_000
_MAX_MINUTES = 999  # so that 1,234 can only be a decimal
_TITLE_LINES = 1000  # the header must come within so many
_COLUMNS = ("players", "turns", "minutes", "winner")


@dataclass(frozen=True, slots=True)
class Playtest:
    """One game. What was not written down is None."""

    players: int
    turns: int | None
    minutes: float | None
    winner: int | None  # a place in the turn order, from 1


def load_playtests(source: StrPath) -> list[Playtest]:
    path = Path(source)
    text = read_text(path, limit=_MAX_BYTES)
    try:
        games = list(itertools.islice(_games(text), MAX_ROWS + 1))
        if len(games) > MAX_ROWS:
            raise InputError(f"more than the limit of {MAX_ROWS:,} games")
        if not any(game.turns or game.minutes for game in games):
            raise InputError("no game has its turns or its minutes filled in")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return games


def _games(text: str) -> Iterator[Playtest]:
    header, rows = _header(text)
    places = {name: header.index(name) for name in _COLUMNS if name in header}
    for name in places:
        if header.count(name) > 1:
            raise InputError(f"the header has two columns called {name}")
    for number, cells in rows:
        written = {name: cells[at].strip() for name, at in places.items() if at < len(cells)}
        try:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"it has {len(cells)} cells, and the header {len(header)}; a cell that holds "
                    "the separator, as a decimal comma may, needs quotes"
                )
            if any(written.values()):
                yield _game(written)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None


def _header(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header's names, and the rows below. The separator is the one that gives a header."""
    lines = io.StringIO(text)
    for number, line in enumerate(itertools.islice(lines, _TITLE_LINES), 1):
        for separator in ",;\t":
            try:
                names = [plain(cell) for _, row in _rows([line], separator, 0) for cell in row]
            except InputError:  # a title, or another separator
                continue
            if "players" in names and ("turns" in names or "minutes" in names):
                return names, _rows(lines, separator, number)
    raise InputError(
        "no header found: a row must name the columns players, and turns or minutes or both, "
        "with commas, semicolons or tabs between"
    )


def _rows(lines: Iterable[str], separator: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its number."""
    # Strict, as a quote that is never closed would swallow the games below it without a word.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = above
    try:
        for number, cells in enumerate(reader, above + 1):
            if cells:
                yield number, cells
    except csv.Error as error:
        raise InputError(f"row {number + 1}: {error}; is a quote out of place?") from None


def _game(written: dict[str, str]) -> Playtest:
    players = _whole(written, "players", 1, MAX_PLAYERS)
    if players is None:
        raise InputError("players is empty")
    turns, minutes = _whole(written, "turns", 1, _MAX_TURNS), _minutes(written.get("minutes", ""))
    return Playtest(players, turns, minutes, _whole(written, "winner", 1, players))


def _whole(written: dict[str, str], name: str, low: int, high: int) -> int | None:
    if not (text := written.get(name)):
        return None
    found = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", text)  # 1.000 might be a thousand
    if not found or not low <= int(found[1]) <= high:
        meaning = ", the winner's place in the turn order," if name == "winner" else ""
        raise InputError(
            f"{name}{meaning} must be a whole number from {low} to {high}, not {quoted(text)}"
        )
    return int(found[1])


def _minutes(text: str) -> float | None:
    if not text:
        return None
    is_number = re.fullmatch(r"[0-9]{0,9}[.,]?[0-9]{1,20}([eE][+-]?[0-9]{1,2})?", text)
    minutes = float(text.replace(",", ".")) if is_number else 0
    if not 0 < minutes <= _MAX_MINUTES:
        raise InputError(
            f"minutes must be a number above 0 and up to {_MAX_MINUTES}, such as 12.5, "
            f"not {quoted(text)}"
        )
    return minutes
