"""The terminal itself: prose, tables, and how wide they may be. Loads no numba."""

import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

_GAP = 2  # between columns
_PROSE_WIDTH = 100
_PIPE_WIDTH = 400  # a table in a file or a pipe is never folded


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1  # how many columns, from the left, hold words and not figures


def output() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False)


def say(console: Console, words: str, style: str = "") -> None:
    width = min(console.width, _PROSE_WIDTH)
    for line in textwrap.wrap(words, width, break_on_hyphens=False, break_long_words=False):
        console.print(Text(line, style), soft_wrap=True)


def print_table(console: Console, table: Table) -> None:
    rows, room = [list(row) for row in table.rows], console.width - _GAP * (len(table.headers) - 1)
    widths = _widths([table.headers, *rows], None)
    if rows and sum(widths) > room:
        # Each interval goes under its value, and words wrap, but neither is ever cut.
        for row in rows:
            row[table.labels :] = [cell.replace(" (", "\n(") for cell in row[table.labels :]]
        words, lines = (_widths([table.headers, *rows], " "), _widths(rows, "\n"))
        widths = [
            max(word, line * (n >= table.labels))
            for n, (word, line) in enumerate(zip(words, lines, strict=True))
        ]
        widths[0] = max(widths[0], min(lines[0], widths[0] + room - sum(widths)))
    grid = RichTable(
        box=box.SIMPLE_HEAD, show_edge=False, padding=(0, _GAP - 1, 0, 0), pad_edge=False
    )
    for index, (header, width) in enumerate(zip(table.headers, widths, strict=True)):
        grid.add_column(
            Text(header), justify="left" if index < table.labels else "right", width=width
        )
    grid.width = sum(widths) + _GAP * (len(widths) - 1)
    for row in rows:
        grid.add_row(*map(Text, row))
    console.print()
    say(console, table.title, "bold")
    console.print(grid, crop=False)
    say(console, table.note, "dim")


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
