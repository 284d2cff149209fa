"""Saving a result as a table or as a figure."""

import csv
import io
from pathlib import Path

from totem_sim.errors import InputError, printable
from totem_sim.files import StrPath, write_output
from totem_sim.output.exhibits import Table
from totem_sim.sheets.sheet import kept_as_text
from totem_sim.study.result import Result, flat, plain

PLOT_KINDS = ("png", "svg", "pdf")


def save_csv(result: Result, path: StrPath) -> None:
    """Write a result's table, with the board in its last column."""
    write_output(path, csv_bytes(result))


def save_plot(result: Result, path: StrPath) -> None:
    """Draw a result's figure as PNG, SVG or PDF, by the file's ending."""
    from totem_sim.output.figure.page import figure_bytes  # matplotlib is slow to import

    kind = plot_kind(Path(path))
    drawn = [exhibit for exhibit in result.shown() if not isinstance(exhibit, Table)]
    if not drawn and not result.doubt:
        raise InputError(f"this {type(result).__name__} has no figure")
    title = f"PARTIAL. {result.answer}" if result.partial else result.answer
    footer = f"{result.source} Thin lines are 95% intervals. {result.notice}"
    write_output(path, figure_bytes(title, drawn, footer, kind))


def plot_kind(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in PLOT_KINDS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf")
    return kind


def csv_bytes(result: Result) -> bytes:
    boards = " / ".join(dict.fromkeys(setup.board.label for setup in result.setups()))
    extra = {"played_on": boards} | ({"partial": True} if result.partial else {})
    rows, text = [flat(row, result.main_column) for row in result.rows()], io.StringIO()
    headers = dict.fromkeys(key for row in rows for key in row | extra)
    writer = csv.DictWriter(text, headers, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in (extra | row).items()} for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    cell = plain(value)
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return kept_as_text(printable(cell)) if isinstance(cell, str) else cell
