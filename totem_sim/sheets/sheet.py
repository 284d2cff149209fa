"""A table as people save it: CSV, TSV or a workbook, perhaps with titles and several headers."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from totem_sim.errors import InputError
from totem_sim.game.values import as_text

SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods")
_SEPARATORS = ",;\t"
_TITLE_ROWS = 1000  # the first header must come within so many
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Where a cell may start. A spreadsheet that splits at semicolons or tabs ignores our quotes.
_BEFORE_FORMULA = re.compile(r"""(^|[;\t\n])(?=[ "]*[=+@-])""")
_APOSTROPHE = re.compile(r"""(^|[;\t\n])'(?=[ "]*[=+@-])""")


class IsHeader(IntEnum):
    NO = 0
    PERHAPS = 1  # it may as well be a title, so it is the header only if no row surely is
    SURELY = 2


HeaderTest = Callable[[list[str]], IsHeader]


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]

    def cell_name(self, place: int) -> str:
        """Such as C4."""
        letters = ""
        while place >= 0:
            letters = chr(ord("A") + place % 26) + letters
            place = place // 26 - 1
        return f"{letters}{self.number}"


@dataclass(frozen=True)
class Block:
    """A header, with the rows that it heads. Blank rows are in neither list."""

    titles: list[SheetRow]
    header: SheetRow
    rows: list[SheetRow] = field(default_factory=list)


@dataclass(frozen=True)
class CsvForm:
    """How a text file was saved, so that it can be written again in the same way."""

    separator: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"
    has_mark: bool = False  # a byte order mark

    def content(self, rows: Iterable[Sequence[str]]) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.newline)
        writer.writerows(map(kept_as_text, row) for row in rows)
        mark = "\ufeff" if self.has_mark else ""
        try:
            return (mark + text.getvalue()).encode(self.encoding)
        except UnicodeEncodeError:  # Windows-1252 has few letters
            return text.getvalue().encode("utf-8-sig")


@dataclass(frozen=True)
class Spreadsheet:
    blocks: list[Block]  # none, if no header was found
    form: CsvForm | None = None  # None for a workbook


def kept_as_text(cell: str) -> str:
    """What a spreadsheet would run as a formula gets an apostrophe, which reading takes off."""
    return _BEFORE_FORMULA.sub(r"\1'", cell)


def cell_text(value: object) -> str:
    # A whole number is stored as a float. A date or a time keeps its marks, so it is no number.
    return f"{value:.12g}" if isinstance(value, float) else as_text(value).strip()


def folded(text: str) -> str:
    """Without letter case and accents."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())


def decoded(content: bytes) -> tuple[str, CsvForm]:
    from bs4 import UnicodeDammit  # slow to import

    reading = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = reading.unicode_markup or ""
    form = CsvForm(
        newline="\r\n" if "\r\n" in text else "\n",
        encoding=reading.original_encoding or "utf-8",
        has_mark=reading.detector.sniffed_encoding is not None,
    )
    return text, form


def read_sheet(content: bytes, is_header: HeaderTest, max_rows: int, max_bytes: int) -> Spreadsheet:
    """A file's table, whatever the file is called. `max_bytes` limits a workbook, unpacked."""
    if content.startswith(_OLD_OFFICE):
        raise InputError("it is an .xls workbook, or has a password; save it as a plain .xlsx")
    if content.startswith(_ZIP):
        from totem_sim.sheets.workbook import sheets_in  # slow to import

        sheets = sheets_in(content, max_bytes)
        best = max(sheets, key=lambda rows: _first_header(_as_text(rows), is_header)[0], default=[])
        header = _first_header(_as_text(best), is_header)[1]
        return Spreadsheet(_blocks(_as_text(best), header, is_header, max_rows))
    text, form = decoded(content)
    headers = {s: _first_header(_text_rows(text, s), is_header) for s in _SEPARATORS}
    separator = max(headers, key=lambda s: (headers[s][0], len(headers[s][1].cells)))
    header = headers[separator][1]
    rows = _text_rows(text, separator, titles=header.number - 1)
    return Spreadsheet(
        _blocks(rows, header, is_header, max_rows), replace(form, separator=separator)
    )


def _as_text(rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
    return (list(map(cell_text, values)) for values in rows)


def _text_rows(text: str, separator: str, titles: int = _TITLE_ROWS) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline=None)
    lenient = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    yield from itertools.islice(lenient, titles)
    # Strict, as a quote that is never closed would swallow the rows below it without a word.
    yield from csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _filled(rows: Iterable[list[str]]) -> Iterator[SheetRow]:
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            if "".join(cells).strip():
                yield SheetRow(number, list(map(_as_typed, cells)))
    except csv.Error as error:
        raise InputError(f"row {number + 1}: {error}; is a quote out of place?") from None


def _as_typed(cell: str) -> str:
    return _APOSTROPHE.sub(r"\1", cell.strip()) if "'" in cell else cell.strip()


def _first_header(rows: Iterable[list[str]], is_header: HeaderTest) -> tuple[IsHeader, SheetRow]:
    best, header = IsHeader.NO, SheetRow(1, [])
    with suppress(InputError):  # the separator may be the wrong one
        for row in _filled(itertools.islice(rows, _TITLE_ROWS)):
            if (verdict := is_header(row.cells)) > best:
                best, header = verdict, row
            if best is IsHeader.SURELY:
                break
    return best, header


def _blocks(
    rows: Iterable[list[str]], header: SheetRow, is_header: HeaderTest, max_rows: int
) -> list[Block]:
    if not header.cells:
        return []
    blocks = [Block([], header)]
    count = 0
    for row in _filled(rows):
        if row.number < header.number:
            blocks[0].titles.append(row)
        elif row.number > header.number:
            count += 1
            if count > max_rows:
                raise InputError(f"more than the limit of {max_rows:,} rows")
            if is_header(row.cells) is IsHeader.SURELY:
                blocks.append(Block(_take_title(blocks[-1]), row))
            else:
                blocks[-1].rows.append(row)
    return blocks


def _take_title(block: Block) -> list[SheetRow]:
    """The title of the next block: words alone in the first column, below a blank row."""
    if len(block.rows) < 2 or len(block.header.cells) < 2:
        return []
    before, last = block.rows[-2:]
    is_alone = not any(last.cells[1:]) and last.number > before.number + 1
    return [block.rows.pop()] if is_alone and not last.cells[0].isdigit() else []
