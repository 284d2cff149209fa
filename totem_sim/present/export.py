"""Saving a result as a table or as a figure."""

from pathlib import Path

from totem_sim.analysis.common.result import Result, frame, rounded
from totem_sim.errors import InputError
from totem_sim.files import StrPath, write_file

PLOT_KINDS = ("png", "svg", "pdf")
_FORMULA_STARTS = ("=", "+", "-", "@")


def save_csv(result: Result, path: StrPath) -> None:
    """Write a result's table, with the board in its last column."""
    write_file(path, csv_bytes(result))


def save_plot(result: Result, path: StrPath) -> None:
    """Draw a result's figure as PNG, SVG or PDF, by the file's ending."""
    from totem_sim.present.figures.choosing import plot_bytes  # matplotlib is slow to import

    write_file(path, plot_bytes(result, plot_kind(Path(path))))


def plot_kind(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in PLOT_KINDS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf")
    return kind


def csv_bytes(result: Result) -> bytes:
    boards = " / ".join(dict.fromkeys(setup.board.label for setup in result.setups()))
    extra = {"played_on": boards} | ({"partial": True} if result.partial else {})
    rows = [
        {key: _inert(cell) for key, cell in (row | extra | row).items()}
        for row in rounded(result.rows())
    ]
    return frame(rows).convert_dtypes().to_csv(index=False, lineterminator="\n").encode()


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
    )
