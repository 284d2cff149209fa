"""A table of variants, one a row: a spreadsheet or a DataFrame. Reading one runs no code."""

import difflib
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath, read_bytes, user_path
from totem_sim.game import values
from totem_sim.game.board import BUNDLED
from totem_sim.game.generated import read_name
from totem_sim.game.rules import NAMED_RULES, SETTINGS, setting_for
from totem_sim.runner.setup import TABLE_KEYS, Setup
from totem_sim.runner.variants import MAX_VARIANTS, Variant, read_value, variant_of
from totem_sim.sheets.sheet import (
    SUFFIXES,
    Block,
    CsvForm,
    IsHeader,
    SheetRow,
    cell_text,
    folded,
    read_sheet,
)

MAX_TABLE_BYTES = 4 * 2**20
_TEXTS = ("name", "note")
_NAMES = (*_TEXTS, *TABLE_KEYS, *SETTINGS, "player1", "player1.young", "player1.mistakes")
_PLAYER_KEY = re.compile(r"player\d(\.\w+)?")
# A spreadsheet saves a ticked cell in the language of its user.
_TRUTHS = dict.fromkeys(("true", "yes", "oui", "vrai", "wahr", "verdadero", "vero", "waar"), "true")
_TRUTHS |= dict.fromkeys(("false", "no", "non", "faux", "falsch", "falso", "onwaar"), "false")


@dataclass(frozen=True)
class TableFile:
    """A file that is a table of variants, whatever its name ends in."""

    path: StrPath


def is_table(given: object) -> bool:
    """Whether this is a table of variants, and not one variant."""
    if isinstance(given, str | Path):
        return str(given).lower().endswith(SUFFIXES)
    return isinstance(given, TableFile) or hasattr(given, "itertuples")


def read_table(source: Any, host: Setup, check: Callable[[Variant], None]) -> list[Variant]:
    """Cells are tried on `host`, and whole rows by `check`. One error names all that is wrong."""
    if hasattr(source, "itertuples"):
        title, folder, content = "the table of variants", Path(), _frame_as_csv(source)
    else:
        path = user_path(source.path if isinstance(source, TableFile) else source)
        title, folder, content = str(path), path.parent, read_bytes(path, limit=MAX_TABLE_BYTES)
    try:
        sheet = read_sheet(content, is_variants_header, 2 * MAX_VARIANTS, MAX_TABLE_BYTES)
        return _variants(sheet.blocks, folder, host, check)
    except InputError as error:
        raise InputError(f"{title}: {error}") from None


def _variants(
    blocks: list[Block], folder: Path, host: Setup, check: Callable[[Variant], None]
) -> list[Variant]:
    if not blocks:
        raise InputError("no header found: a row must name columns such as name and hand_size")
    rows = [(block.header.cells, row) for block in blocks for row in block.rows]
    if not 1 <= len(rows) <= MAX_VARIANTS:
        raise InputError(f"it must have 1 to {MAX_VARIANTS:,} variants below its header")
    faults = [fault for block in blocks for fault in _header_faults(block.header)]
    variants: list[Variant] = []
    row_of_name: dict[str, int] = {}
    for header, row in rows:
        keys, row_faults = _read_row(header, row, folder, host)
        faults += [f"row {row.number}, {fault}" for fault in row_faults]
        try:
            variant = variant_of(keys)
            earlier = row_of_name.setdefault(variant.name.casefold(), row.number)
            if earlier != row.number and (variant.is_named or not row_faults):
                faults.append(
                    f"row {row.number}, column name: row {earlier} is {quoted(variant.name)} too"
                )
            if not row_faults:
                check(variant)
            variants.append(variant)
        except InputError as error:
            faults.append(f"row {row.number}: {error}")
    if len(faults) > 1:
        faults.insert(0, f"{len(faults):,} faults")
    if faults:
        raise InputError(". ".join(faults).replace("?.", "?"))
    return variants


def _read_row(
    header: list[str], row: SheetRow, folder: Path, host: Setup
) -> tuple[dict[str, object], list[str]]:
    """A row's keys, and what is wrong with its other cells."""
    cells = {key: cell for key, cell in keyed_cells(header, row).items() if _is_key(key)}
    typed: dict[str, object] = dict(cells)
    wrong = {}
    # A player's options depend on who plays.
    for key in sorted(cells.keys() - _TEXTS, key=lambda key: (key != "players", "." in key, key)):
        try:
            typed[key] = cell_value(key, cells[key], folder)
            edited = host.edited({key: read_value(key, typed[key])})
            edited.players  # noqa: B018
            host = edited
        except InputError as error:
            wrong[key] = str(error)
            del typed[key]
    faults = []
    for place, (key, cell) in enumerate(itertools.zip_longest(map(key_of, header), row.cells)):
        if key in wrong:
            faults.append(f"column {header[place]}: {wrong[key]} (cell {row.cell_name(place)})")
        elif cell and not key:
            faults.append(f"column {place + 1}: {quoted(cell)} has no heading")
    return typed, faults


def keyed_cells(header: list[str], row: SheetRow) -> dict[str, str]:
    """A row's filled cells by their keys, with all of its notes as one."""
    filled = [(key_of(h), cell) for h, cell in zip(header, row.cells, strict=False) if h and cell]
    cells = dict(filled)
    if "note" in cells:
        cells["note"] = "; ".join(cell for key, cell in filled if key == "note")
    return cells


def cell_value(key: str, cell: str, folder: Path) -> object:
    key = key.partition("@")[0]
    if key.startswith("player") and ".py" in cell.lower():
        raise InputError("a table names only built-in players; give your own with --variant")
    if key in ("board", "rules"):
        names = map(values.plain, NAMED_RULES if key == "rules" else BUNDLED)
        is_ours = values.plain(cell) in names or (key == "board" and read_name(cell))
        return cell if is_ours else folder / user_path(cell)
    if (setting := setting_for(key)) and setting.is_list:
        if re.fullmatch(r"\d*\.\d+", cell):
            raise InputError(
                f"{cell} is a fraction, not a list; type 0,1 in a cell formatted as text"
            )
        return cell
    if key.endswith(".mistakes") and (share := re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", cell)):
        return str(float(share[1].replace(",", ".")) / 100)
    if not key.endswith(".mistakes") and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise InputError(f"{quoted(cell)} may be thousands or a decimal; write it without the mark")
    if key != "players" and re.fullmatch(r"\d*,\d+", cell):
        return cell.replace(",", ".")
    return _TRUTHS.get(cell.lower(), cell)


def key_of(heading: str) -> str:
    key = re.sub(r"_*([@.])_*", r"\1", "_".join(values.plain(folded(heading)).split()))
    if key.startswith("note"):
        return "note"
    return "name" if key == "nom" else re.sub(r"^player_(?=\d)", "player", key)


def _is_key(key: str) -> bool:
    if key in (*_TEXTS, *TABLE_KEYS):
        return True
    key = re.sub(r"@\d+$", "", key)
    return key in TABLE_KEYS or bool(setting_for(key) or _PLAYER_KEY.fullmatch(key))


def is_variants_header(cells: list[str]) -> IsHeader:
    keys = [key_of(cell) for cell in cells if cell]
    known = set(filter(_is_key, keys))
    if not known:
        return IsHeader.NO
    if any(key in _TRUTHS or key.isdigit() for key in keys):
        return IsHeader.PERHAPS
    if len(known - {"note"}) > 1:
        return IsHeader.SURELY
    # A word such as "Rules" or "Notes" may be a title, but hand_size or a misspelling is not.
    has_setting = bool(set(keys) - {*_TEXTS, *TABLE_KEYS})
    is_all_near = all(key in known or _nearest(key, cutoff=0.8) for key in keys)
    return IsHeader.SURELY if has_setting and is_all_near else IsHeader.PERHAPS


def _nearest(key: str, cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(key[:60], _NAMES, n=1, cutoff=cutoff)), None)


def _header_faults(header: SheetRow) -> Iterator[str]:
    keys = list(map(key_of, header.cells))
    for place, (heading, key) in enumerate(zip(header.cells, keys, strict=True)):
        column = f"row {header.number}, column {heading[:60]}"
        if key and not _is_key(key):
            yield (
                f"{column}: no setting has that name, and the nearest is {_nearest(key, cutoff=0)} "
                "(a column of remarks is called note)"
            )
        elif key not in ("", "note") and key in keys[:place]:
            yield f"{column}: there are two of that name"


def _frame_as_csv(frame: Any) -> bytes:
    if key_of(str(frame.index.name)) == "name":
        frame = frame.reset_index()
    rows = frame.astype(object).where(frame.notna(), "").itertuples(index=False)
    return CsvForm().content(list(map(cell_text, row)) for row in (frame.columns, *rows))
