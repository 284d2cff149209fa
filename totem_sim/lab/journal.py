"""The versions of a design that were saved, as a table of variants that `compare` reads.

A row is a whole design: its board's file, the standard rules, its line-up, and a cell for each
setting that differs. `compare` refuses a design that cannot be played, so drafts are kept apart.
"""

import csv
import io
import itertools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from totem_sim.errors import InputError, printable, quoted
from totem_sim.files import MAX_FILE_BYTES, read_text, write_files
from totem_sim.game.board import MAX_NAME
from totem_sim.game.rules import load_rules
from totem_sim.game.spreadsheet import kept_as_text, rows_from_header
from totem_sim.game.values import as_text
from totem_sim.lab.design import TOO_LARGE, Design, Message, Sketch
from totem_sim.lab.uploads import named_board
from totem_sim.players.registry import read_built_in
from totem_sim.runner.variant_table import cell_value, key_of, known_headings
from totem_sim.study.scorecard import BASELINE

_BOARDS = "versions"

Value = TypeVar("Value")


class Version(Message):
    name: str
    note: str
    design: Design | None = None
    fault: str = ""  # why there is no design


@dataclass
class _Table:
    """The file, with whatever a spreadsheet has done to it."""

    columns: list[str] = field(default_factory=lambda: ["name", "note", "board", "rules"])
    rows: list[dict[str, str]] = field(default_factory=list)
    title: str = ""  # all that is above the header


class Journal:
    """Its writers must hold the project's lock."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.path = folder, folder / "versions.csv"
        self._drafts = folder / "drafts.csv"
        self.paths = self._drafts, self.path

    def versions(self) -> list[Version]:
        """The drafts and then the others, each oldest first."""
        return list(map(self._version, self._rows()))

    def add(self, name: str, note: str, design: Design) -> None:
        name, design, rows = " ".join(name.split()), design.checked(), self._rows()
        if not 0 < len(name) <= MAX_NAME or not name.isprintable():
            raise InputError(f"a version needs a name, of at most {MAX_NAME} characters")
        if name.casefold() in (row.get("name", "").casefold() for row in rows):
            raise InputError(f"there is already a version called {quoted(name)}")
        if name.casefold() == BASELINE:
            raise InputError(f"a study calls its own design {BASELINE}, so choose another name")
        boards = (f"{_BOARDS}/board-{number}.toml" for number in itertools.count(1))
        named = {row.get("board") for row in rows}
        board = next(b for b in boards if b not in named and not (self._folder / b).exists())
        texts = {"name": name, "note": printable(" ".join(note.split()))}
        # A blank cell would be the baseline's.
        whole = {"board": board, "rules": "standard", "line_up": as_text(design.unboarded().labels)}
        path = self.path if design.playable_tables() else self._drafts
        table = _table(path)
        table.rows.append(texts | whole | _without_players(design.set_keys()))
        table.columns += [key for key in table.rows[-1] if key not in table.columns]
        contents = {self._folder / board: design.board.to_toml().encode(), path: _csv(table)}
        (self._folder / _BOARDS).mkdir(exist_ok=True)
        write_files(contents)

    def ensure(self, design: Design, title: str) -> str:
        """The name of this design's version. If it has none, it gets one, named after `title`."""
        versions = self.versions()
        for version in versions:
            if version.design == design:
                return version.name
        taken = {version.name.casefold() for version in versions}
        names = itertools.chain([title], (f"{title} ({number})" for number in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        self.add(name, "", design)
        return name

    def remove(self, name: str) -> None:
        """Its board's file stays."""
        for path in self.paths:
            table = _table(path)
            if name in map(_name, table.rows):
                table.rows = [row for row in table.rows if _name(row) != name]
                write_files({path: _csv(table)})

    def _rows(self) -> list[dict[str, str]]:
        return [row for path in self.paths for row in _table(path).rows]

    def _version(self, row: dict[str, str]) -> Version:
        version = Version(name=_name(row), note=row.get("note", ""))
        try:
            keys = {key: cell_value(key, cell, self._folder) for key, cell in _keys(row).items()}
            board, rules = keys.pop("board", "standard"), keys.pop("rules", "standard")
            for source in (board, rules):
                if isinstance(source, Path) and not self._holds(source):
                    raise InputError(f"the project has no file {quoted(source.name)}")
            if isinstance(board, Path):
                sketch = Sketch.load(board)
            else:
                sketch = Sketch.of(named_board(str(board)))
            start = load_rules(str(rules))
            if line_up := keys.pop("line_up", None):
                start = _without_players(start) | _player_keys(line_up)
            version.design = Design.from_set_keys(sketch, {**start, **keys})
        except InputError as error:
            version.fault = str(error)
        return version

    def _holds(self, path: Path) -> bool:
        with suppress(OSError):
            return path.is_file() and path.resolve().is_relative_to(self._folder)
        return False


def _table(path: Path) -> _Table:
    text = read_text(path) if path.exists() else ""
    try:
        return _parsed(text) if text.strip() else _Table()
    except InputError as error:
        raise InputError(f"{path.name} cannot be read: {error}") from None


def _parsed(text: str) -> _Table:
    rows = list(rows_from_header(text, known_headings))
    if not rows:
        raise InputError("no row names its columns, such as name and board")
    (header_number, header), *body = rows
    columns = list(map(key_of, header))
    title = "".join(io.StringIO(text).readlines()[: header_number - 1])
    table = _Table(list(filter(None, columns)), [], title)
    if len(set(table.columns)) < len(table.columns):
        raise InputError("two of its columns have one name")
    for number, cells in body:
        pairs = itertools.zip_longest(columns, cells, fillvalue="")
        table.rows.append({column: cell for column, cell in pairs if cell})
        if "" in table.rows[-1]:
            raise InputError(f"row {number} has a cell in a column without a name")
    return table


def _csv(table: _Table) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, table.columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: kept_as_text(cell) for key, cell in row.items()} for row in table.rows)
    content = (table.title + text.getvalue()).encode()
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"the journal would be {TOO_LARGE}")
    return content


def _keys(row: dict[str, str]) -> dict[str, str]:
    return {key: cell for key, cell in row.items() if key not in ("name", "note")}


def _name(row: dict[str, str]) -> str:
    return row.get("name") or " ".join(f"{key}={cell}" for key, cell in _keys(row).items())


def _without_players(keys: Mapping[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in keys.items() if not key.startswith("player")}


def _player_keys(line_up: object) -> dict[str, object]:
    keys: dict[str, object] = {}
    for number, player in enumerate(read_built_in("line_up", line_up), 1):
        keys[f"player{number}"] = player.name
        keys |= {f"player{number}.{option}": value for option, value in player.given}
    return keys
