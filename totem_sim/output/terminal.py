"""Prose, tables and boards in a terminal. All is `Text`, so no user's words are read as markup."""

import sys
import textwrap
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Console, Group
from rich.table import Table as RichTable
from rich.text import Text

from totem_sim.errors import printable
from totem_sim.files import STDOUT, claimed_outputs
from totem_sim.output import drawing
from totem_sim.output.exhibits import Exhibit, Picture, Table

_GAP = 2  # between columns
WIDTH = 100  # at most, on any terminal and in a pipe
_PLAIN_SIGNS = str.maketrans({"✓": "+", "✗": "x", "±": "~"})


def output() -> Console:
    """Where the answer goes: standard output, unless a file such as `--csv -` has taken that."""
    stream = sys.stderr if STDOUT in claimed_outputs() else sys.stdout
    console = Console(file=stream, highlight=False)
    console.width = min(console.width, WIDTH) if stream.isatty() else WIDTH
    return console


def say(console: Console, words: str, style: str = "") -> None:
    for line in textwrap.wrap(
        _spelt(console, words), console.width, break_on_hyphens=False, break_long_words=False
    ):
        console.print(Text(line, style), soft_wrap=True)


def _spelt(console: Console, words: str) -> str:
    """A terminal without these signs would print "?" for each, which means too close to call."""
    return printable(words.translate(_PLAIN_SIGNS) if console.options.ascii_only else words)


def print_exhibits(console: Console, exhibits: Sequence[Exhibit]) -> None:
    """The tables, and then the boards side by side. Charts are left to figures and pages."""
    for exhibit in exhibits:
        if isinstance(exhibit, Table):
            print_table(console, exhibit)
    pictures = [exhibit for exhibit in exhibits if isinstance(exhibit, Picture)]
    if pictures:
        boards = [
            Group(Text(_spelt(console, picture.title), "bold"), drawing.board_of(picture))
            for picture in pictures
        ]
        console.print()
        console.print(Columns(boards, padding=(0, _GAP)))
        say(console, " ".join(dict.fromkeys(map(drawing.key_of, pictures))), "dim")


def print_table(console: Console, table: Table) -> None:
    console.print()
    say(console, table.title, "bold")
    headers, *rows = ([_spelt(console, c) for c in row] for row in (table.headers, *table.rows))
    _print_grid(console, headers, rows, table.labels)
    say(console, f"{table.note} {table.hint}".strip(), "dim")


def _print_grid(
    console: Console, headers: Sequence[str], rows: Sequence[Sequence[str]], labels: int
) -> None:
    """Fit the terminal without ever cutting a word or a figure."""
    room = console.width - _GAP * (len(headers) - 1)
    widths, shown = _widths([headers, *rows], None), rows
    if rows and sum(widths) > room:
        # Words wrap, and each interval goes under its value.
        shown = [[*row[:labels], *(c.replace(" (", "\n(") for c in row[labels:])] for row in rows]
        words, lines = _widths([headers, *shown], " "), _widths(shown, "\n")
        widths = words[:labels] + list(map(max, words[labels:], lines[labels:]))
        for n in range(labels):
            widths[n] = max(widths[n], min(lines[n], widths[n] + room - sum(widths)))
    if sum(widths) > room and len(headers) > labels + 1:
        # Then the figures are dealt out over two tables.
        middle = (labels + len(headers) + 1) // 2
        for part in (slice(labels, middle), slice(middle, None)):
            top, *body = ([*row[:labels], *row[part]] for row in (headers, *rows))
            _print_grid(console, top, body, labels)
        return
    padding = (0, _GAP - 1, 0, 0)
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=padding, pad_edge=False)
    grid.width = sum(widths) + _GAP * (len(widths) - 1)
    for index, (header, width) in enumerate(zip(headers, widths, strict=True)):
        grid.add_column(Text(header), justify="left" if index < labels else "right", width=width)
    for row in shown:
        grid.add_row(*map(Text, row))
    console.print(grid, crop=False)


def _widths(rows: Sequence[Sequence[str]], breaks: str | None) -> list[int]:
    """Each column's width, if its cells break at every `breaks`."""
    return [
        max(
            cell_len(part)
            for cell in column
            for part in (cell.replace("\n", breaks).split(breaks) if breaks else [cell])
        )
        for column in zip(*rows, strict=True)
    ]
