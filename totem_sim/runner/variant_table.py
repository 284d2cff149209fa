"""A table of variants, one a row: a CSV file or a DataFrame. Reading one runs no code."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, read_text, user_path
from totem_sim.game import values
from totem_sim.game.board import BUNDLED
from totem_sim.game.generated import read_name
from totem_sim.game.rules import NAMED_RULES, SETTINGS, setting_for
from totem_sim.game.spreadsheet import Row, rows_from_header
from totem_sim.runner.setup import TABLE_KEYS, Setup
from totem_sim.runner.variants import MAX_VARIANTS, Variant, read_value, variant_of

MAX_TABLE_BYTES = 4 * 2**20
_TEXTS = ("name", "note")
_PLAYER_KEY = re.compile(r"player\d(\.\w+)?")
# A spreadsheet saves a ticked cell in the language of its user.
_TRUTHS = dict.fromkeys(("vrai", "wahr", "verdadero", "vero", "waar"), "true")
_TRUTHS |= dict.fromkeys(("faux", "falsch", "falso", "onwaar"), "false")


@dataclass(frozen=True)
class TableFile:
    """A file that is a table of variants, whatever its name ends in."""

    path: StrPath


def read_table(source: Any, host: Setup, check: Callable[[Variant], None]) -> list[Variant]:
    """Cells are tried on `host`, and whole rows by `check`. One error names all that is wrong."""
    if isinstance(source, TableFile):
        path = user_path(source.path)
        title, folder = str(path), path.parent
        rows = rows_from_header(read_text(path, limit=MAX_TABLE_BYTES), known_headings)
    else:
        title, folder, rows = "the table of variants", Path(), _frame_rows(source)
    try:
        return _variants(list(itertools.islice(rows, MAX_VARIANTS + 2)), folder, host, check)
    except InputError as error:
        raise InputError(f"{title}: {error}") from None


def _variants(
    rows: list[Row], folder: Path, host: Setup, check: Callable[[Variant], None]
) -> list[Variant]:
    if not rows:
        raise InputError("no header found: a row must name columns such as name and hand_size")
    (header_number, header), *body = rows
    if not 1 <= len(body) <= MAX_VARIANTS:
        raise InputError(f"it must have 1 to {MAX_VARIANTS:,} variants below its header")
    keys = [key_of(heading) for heading in header]
    faults = [f"row {header_number}, {fault}" for fault in _header_faults(header, keys)]
    variants: list[Variant] = []
    row_of_name: dict[str, int] = {}
    for number, cells in body:
        filled = {k: cell for k, cell in zip(keys, cells, strict=False) if cell and _is_key(k)}
        typed, wrong = _read_cells(filled, folder, host)
        row_faults = [f"column {header[keys.index(key)]}: {why}" for key, why in wrong.items()]
        for column, cell in enumerate(cells):
            if cell and not "".join(keys[column : column + 1]):
                row_faults.append(f"column {column + 1}: {quoted(cell)} has no heading")
        faults += [f"row {number}, {fault}" for fault in row_faults]
        try:
            variant = variant_of(typed | {key: filled[key] for key in _TEXTS if key in filled})
            earlier = row_of_name.setdefault(variant.name.casefold(), number)
            if earlier != number and (variant.is_named or not row_faults):
                faults.append(
                    f"row {number}, column name: row {earlier} is {quoted(variant.name)} too"
                )
            if not row_faults:
                check(variant)
            variants.append(variant)
        except InputError as error:
            faults.append(f"row {number}: {error}")
    if faults:
        raise InputError(f"{len(faults):,} faults. " * (len(faults) > 1) + ". ".join(faults))
    return variants


def _read_cells(
    cells: dict[str, str], folder: Path, host: Setup
) -> tuple[dict[str, object], dict[str, str]]:
    """The values of a row's good cells, and what is wrong with each of the others."""
    typed, wrong = {}, {}
    # A player's options depend on who plays.
    for key in sorted(cells.keys() - _TEXTS, key=lambda key: (key != "players", "." in key, key)):
        try:
            value = cell_value(key, cells[key], folder)
            edited = host.edited({key: read_value(key, value)})
            edited.players  # noqa: B018
            typed[key], host = value, edited
        except InputError as error:
            wrong[key] = str(error)
    return {key: typed[key] for key in cells if key in typed}, wrong


def cell_value(key: str, cell: str, folder: Path) -> object:
    if key.startswith("player") and ".py" in cell.lower():
        raise InputError("a table names only built-in players; give your own with --variant")
    if key in ("board", "rules"):
        names = map(values.plain, NAMED_RULES if key == "rules" else BUNDLED)
        is_ours = values.plain(cell) in names or (key == "board" and read_name(cell))
        return cell if is_ours else folder / user_path(cell)
    if (setting := setting_for(key)) and setting.is_list:
        return cell
    if key.endswith(".mistakes") and (share := re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", cell)):
        return str(float(share[1].replace(",", ".")) / 100)
    if not key.endswith(".mistakes") and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise InputError(f"{quoted(cell)} may be thousands or a decimal; write it without the mark")
    if key != "players" and re.fullmatch(r"\d*,\d+", cell):
        return cell.replace(",", ".")
    return _TRUTHS.get(cell.lower(), cell)


def key_of(heading: str) -> str:
    return values.plain(heading).replace(" ", "_")


def _is_key(key: str) -> bool:
    return key in (*_TEXTS, *TABLE_KEYS) or bool(setting_for(key) or _PLAYER_KEY.fullmatch(key))


def known_headings(cells: Iterable[str]) -> int:
    return sum(_is_key(key_of(cell)) for cell in cells)


def _header_faults(header: list[str], keys: list[str]) -> Iterator[str]:
    for column, (heading, key) in enumerate(zip(header, keys, strict=True)):
        if key and not _is_key(key):
            yield f"column {heading}: {unknown('key', key, [*_TEXTS, *TABLE_KEYS, *SETTINGS])}"
        elif key and key in keys[:column]:
            yield f"column {heading}: there are two of that name"


def _frame_rows(frame: Any) -> Iterator[Row]:
    """Rows are numbered as in the file that `to_csv` would write."""
    if values.plain(frame.index.name) == "name":
        frame = frame.reset_index()
    yield 1, list(map(str, frame.columns))
    rows = zip(frame.itertuples(index=False), frame.isna().itertuples(index=False), strict=True)
    for number, (row, blanks) in enumerate(rows, 2):
        cells = ["" if blank else _text(cell) for cell, blank in zip(row, blanks, strict=True)]
        if any(cells):
            yield number, cells


def _text(cell: object) -> str:
    # A column of whole numbers with a blank in it holds floats.
    return f"{cell:.12g}" if isinstance(cell, float) else values.as_text(cell).strip()
