"""The versions of a design that were saved, as a table of variants that `compare` reads.

A row is a whole design: its board's file, the standard rules, its line-up, and a cell for each
setting that differs. `compare` refuses a design that cannot be played, so drafts are kept apart.
"""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from totem_sim.errors import InputError, printable, quoted
from totem_sim.files import MAX_FILE_BYTES, read_bytes, write_files
from totem_sim.game.board import MAX_NAME
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import load_rules
from totem_sim.game.values import as_text
from totem_sim.lab.design import TOO_LARGE, Blueprint, Message, Sketch
from totem_sim.lab.uploads import named_board
from totem_sim.players.registry import read_built_in
from totem_sim.runner.variant_table import cell_value, is_variants_header, key_of, keyed_cells
from totem_sim.sheets.sheet import SheetRow, read_sheet
from totem_sim.study.scorecard import BASELINE

_BOARDS = "versions"
_BLANK = "name,note,board,rules".encode("utf-8-sig")  # without the mark, Excel garbles accents
# To `compare`, any heading that starts with "note" is text.
_PEOPLE = [f"note_player{number}" for number in range(1, MAX_PLAYERS + 1)]


class Version(Message):
    name: str
    note: str
    design: Blueprint | None = None
    fault: str = ""  # why there is no design
    changes: str = ""  # since the version before


class _VersionFile:
    """One table, which is written back as its owner saved it: titles, headings and separator."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = read_bytes(path) if path.exists() else b""
        content = content if content.strip() else _BLANK
        try:
            sheet = read_sheet(content, is_variants_header, MAX_FILE_BYTES, MAX_FILE_BYTES)
            if not sheet.form or not sheet.blocks:
                raise InputError("it needs CSV text, with headings such as name and board")
        except InputError as error:
            raise InputError(f"{path.name} cannot be read: {error}") from None
        self._blocks, self._form = sheet.blocks, sheet.form

    def rows(self) -> Iterator[dict[str, str]]:
        return (_keyed(block.header, row) for block in self._blocks for row in block.rows)

    def add(self, cells: Mapping[str, str]) -> None:
        block = self._blocks[-1]
        headings, last = block.header.cells, (block.rows or [block.header])[-1]
        width = max(len(row.cells) for row in (block.header, *block.rows))
        headings += [""] * (width - len(headings))  # a remark may stand under no heading
        row = [""] * width
        for key, cell in cells.items():
            if key not in map(_column, headings):
                headings.append(key)
                row.append("")
            row[list(map(_column, headings)).index(key)] = cell
        block.rows.append(SheetRow(last.number + 1, row))

    def remove(self, name: str) -> bool:
        for block in self._blocks:
            for row in block.rows:
                if _name(_keyed(block.header, row)) == name:
                    row.cells.clear()
                    return True
        return False

    def content(self) -> bytes:
        rows = {r.number: r.cells for b in self._blocks for r in (*b.titles, b.header, *b.rows)}
        lines = [rows.get(number, [""] * 2) for number in range(1, max(rows) + 1)]
        content = self._form.content(filter(None, lines))
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"the journal would be {TOO_LARGE}")
        return content


class Journal:
    """Its writers must hold the project's lock."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.path = folder, folder / "versions.csv"
        self._drafts = folder / "drafts.csv"

    def stamp(self) -> str:
        """It changes with the tables, and with any file that a row may name."""
        stamps = []
        for pattern in ("*.csv", "*.toml", "*/*.toml"):
            for path in sorted(self._folder.glob(pattern)):
                with suppress(OSError):  # another program has just removed it
                    stamps.append((path.stat().st_mtime_ns, path.stat().st_size))
        return str(stamps)

    def versions(self) -> list[Version]:
        """The drafts and then the others, each oldest first."""
        versions = list(map(self._version, self._rows()))
        earlier, since = Blueprint(), "the standard game"
        for version in versions:
            if version.design:
                changes = ". ".join(version.design.changes_from(earlier))
                version.changes = f"Since {since}: {changes}." if changes else f"As {since}."
                earlier, since = version.design, f"“{version.name}”"
        return versions

    def add(self, name: str, note: str, design: Blueprint) -> None:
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
        cells = {"name": name, "note": printable(" ".join(note.split())), "board": board}
        # A blank cell would be the baseline's.
        cells |= {
            "rules": "standard",
            "line_up": as_text(list(map(str, design.unboarded().line_up))),
        }
        cells |= {key: cell for key, cell in design.set_keys().items() if not _is_in_line_up(key)}
        table = _VersionFile(self.path if design.playable_tables() else self._drafts)
        table.add(cells | dict(zip(_PEOPLE, design.people, strict=False)))
        contents = {
            self._folder / board: design.board.to_toml().encode(),
            table.path: table.content(),
        }
        (self._folder / _BOARDS).mkdir(exist_ok=True)
        write_files(contents)

    def ensure(self, design: Blueprint, title: str) -> str:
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
        for table in self._tables():
            if table.remove(name):
                write_files({table.path: table.content()})

    def _tables(self) -> list[_VersionFile]:
        return [_VersionFile(self._drafts), _VersionFile(self.path)]

    def _rows(self) -> list[dict[str, str]]:
        return [row for table in self._tables() for row in table.rows()]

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
                start = {key: value for key, value in start.items() if not key.startswith("player")}
                start |= _player_keys(line_up)
            people = [row.get(heading, "") for heading in _PEOPLE]
            version.design = Blueprint.from_set_keys(sketch, {**start, **keys}, people)
        except InputError as error:
            version.fault = str(error)
        return version

    def _holds(self, path: Path) -> bool:
        with suppress(OSError):
            return path.is_file() and path.resolve().is_relative_to(self._folder)
        return False


def _column(heading: str) -> str:
    return heading if heading in _PEOPLE else key_of(heading)


def _keyed(header: SheetRow, row: SheetRow) -> dict[str, str]:
    people = {h: cell for h, cell in zip(header.cells, row.cells, strict=False) if h in _PEOPLE}
    return people | keyed_cells(["" if h in _PEOPLE else h for h in header.cells], row)


def _keys(row: dict[str, str]) -> dict[str, str]:
    return {key: cell for key, cell in row.items() if key not in ("name", "note", *_PEOPLE)}


def _name(row: dict[str, str]) -> str:
    return row.get("name") or " ".join(f"{key}={cell}" for key, cell in _keys(row).items())


def _is_in_line_up(key: str) -> bool:
    return key.startswith("player") and "@" not in key


def _player_keys(line_up: object) -> dict[str, object]:
    keys: dict[str, object] = {}
    for number, player in enumerate(read_built_in("line_up", line_up), 1):
        keys[f"player{number}"] = player.name
        keys |= {f"player{number}.{option}": value for option, value in player.given}
    return keys
