"""The terminal itself: prose, tables, and how wide they may be. Loads no numba."""

import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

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
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(table.headers):
        grid.add_column(
            Text(header), justify="left" if index < table.labels else "right", overflow="fold"
        )
    for row in table.rows:
        grid.add_row(*map(Text, row))
    console.print()
    say(console, table.title, "bold")
    console.print(grid)
    say(console, table.note, "dim")
