"""A CSV file as a spreadsheet saves it: any separator, and perhaps a title above its header."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from totem_sim.errors import InputError

_SEPARATORS = ",;\t"
_TITLE_ROWS = 1000  # the header must come within so many
# Where a cell may start. A spreadsheet that splits at semicolons or tabs ignores our quotes.
_BEFORE_FORMULA = re.compile(r"""(^|[;\t\n])(?=[ "]*[=+@-])""")
_APOSTROPHE = re.compile(r"""(^|[;\t\n])'(?=[ "]*[=+@-])""")

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


def kept_as_text(cell: str) -> str:
    """What a spreadsheet would run as a formula gets an apostrophe, which reading takes off."""
    return _BEFORE_FORMULA.sub(r"\1'", cell)


def rows_from_header(text: str, headings: Callable[[list[str]], int]) -> Iterator[Row]:
    """The header, and each row below it that is not blank; nothing if there is no header.

    The header is the first row in which `headings` knows the most cells, by any separator.
    """
    most, header, separator = 0, 0, ""
    for candidate in _SEPARATORS:
        with suppress(csv.Error):
            reader = csv.reader(io.StringIO(text), delimiter=candidate, skipinitialspace=True)
            for number, cells in enumerate(itertools.islice(reader, _TITLE_ROWS), 1):
                if (known := headings(cells)) > most:
                    most, header, separator = known, number, candidate
    if not most:
        return
    lines = io.StringIO(text)
    for _ in itertools.islice(csv.reader(lines, delimiter=separator), header - 1):
        pass
    # Strict, as a quote that is never closed would swallow the rows below it without a word.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = header - 1
    try:
        for number, cells in enumerate(reader, header):
            if any(cell.strip() for cell in cells):
                yield number, [_APOSTROPHE.sub(r"\1", cell.strip()) for cell in cells]
    except csv.Error as error:
        raise InputError(f"row {number + 1}: {error}; is a quote out of place?") from None
