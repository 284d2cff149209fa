"""The sheets of an .xlsx or .ods file."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from totem_sim.errors import InputError

MAX_CELLS = 2_000_000  # from A1 to each sheet's last row and column, the empty ones included
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, RuntimeError)
# calamine would take an error such as #REF!, or a formula without its value, for an empty cell.
_AS_TEXT = {
    rb' t="e"(?=[^<>]{0,99}>)': rb' t="str"',
    rb'office:string-value="" calcext:value-type="error"': rb"",
    rb'(<c r="\w+")(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>': (
        rb'\1 t="str"><v>=\2</v></c>'
    ),
}


def sheets_in(content: bytes, max_bytes: int) -> list[Sequence[Sequence[object]]]:
    """Each sheet's rows of values, from A1."""
    try:
        book = CalamineWorkbook.from_filelike(_measured(content, max_bytes))
        sheets = map(book.get_sheet_by_name, book.sheet_names)
        return [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except InputError:
        raise
    except (*_DAMAGE, ValueError, LookupError, EOFError):
        raise InputError("it is damaged, or no workbook; save it as .xlsx, .ods or CSV") from None


def _measured(content: bytes, max_bytes: int) -> io.BytesIO:
    """The workbook without its pictures, if it is within the limits.

    calamine lays out every cell up to the farthest, and ends the process if memory runs out.
    """
    too_large = InputError(f"unpacked, it is larger than the limit of {max_bytes // 1024:,} KiB")
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(repacked, "w") as target:
        parts = {
            part.filename: part
            for part in source.infolist()
            if part.filename.endswith((".xml", ".rels", "mimetype"))
        }
        if sum(part.file_size for part in parts.values()) > max_bytes:
            raise too_large
        extent = _Extent()
        for name in sorted(parts, key=lambda name: "sharedstrings" not in name.lower()):
            with source.open(name) as part:
                xml = part.read(max_bytes)
            if xml and name != "mimetype":
                extent.add(xml)
            if extent.characters > max_bytes:
                raise too_large
            for pattern, text in _AS_TEXT.items():
                xml = re.sub(pattern, text, xml)
            target.writestr(name, xml)
    repacked.seek(0)
    return repacked


class _Extent:
    """What a workbook's sheets come to, with repeated cells and shared texts written out."""

    def __init__(self) -> None:
        self.cells = self.characters = 0
        self._shared_lengths: list[int] = []
        self._row = self._height = self._width = 0

    def add(self, xml: bytes) -> None:
        for _, element in ElementTree.iterparse(io.BytesIO(xml)):
            tag = element.tag.rpartition("}")[2]
            if tag == "si":
                self._shared_lengths.append(_length(element))
                element.clear()
            elif tag in ("row", "table-row"):
                self._add_row(element)
                element.clear()
            elif tag in ("sheetData", "table"):
                self.cells += self._height * self._width
                self._row = self._height = self._width = 0

    def _add_row(self, row: ElementTree.Element) -> None:
        row_copies = int(row.get(f"{_TABLE}number-rows-repeated", 1))
        self._row = int(row.get("r", self._row + row_copies))
        column = 0
        for cell in row:
            copies = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            column, number = _place(cell.get("r", "")) or (column + copies, self._row)
            if len(cell) or cell.get(_VALUE_TYPE):
                self._height, self._width = max(self._height, number), max(self._width, column)
                length = _length(cell)
                if cell.get("t") == "s":
                    length = self._shared_lengths[int("".join(cell.itertext()))]
                self.characters += length * copies * row_copies
        if self.cells + self._height * self._width > MAX_CELLS:
            raise InputError(
                f"a sheet reaches row {self._height:,} and column {self._width:,}, which is past "
                f"the limit of {MAX_CELLS:,} cells; delete what lies far from the table"
            )


def _length(element: ElementTree.Element) -> int:
    return sum(map(len, element.itertext()))


def _place(name: str) -> tuple[int, int] | None:
    """The column and the row of a cell such as C4."""
    if not name:
        return None
    letters, column = name.rstrip("0123456789"), 0
    for letter in letters[:9].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column, int(name[len(letters) :])
