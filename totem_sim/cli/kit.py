"""`kit`: a design as a PDF, to print and play. Loads no numba."""

from pathlib import Path
from typing import Any

import click

from totem_sim.cli import options
from totem_sim.cli.purposes import FAMILY
from totem_sim.cli.steps import check_writable, given, tell
from totem_sim.files import is_stream


@FAMILY.command()
@click.option("--out", type=options.FILE, metavar="FILE.pdf", required=True, help="The kit.")
@options.rules
@click.option(
    "--people",
    metavar="NAMES",
    help="Who player1, player2... are, such as Ann,Bob.  [default: a rules file's people]",
)
@click.option("--language", metavar="en|fr", help="[default: en]")
@click.option("--paper", metavar="a4|letter|a3", help="[default: a4]")
@click.option("--square", metavar="MM", help="A square's side, from 15 to 60.  [default: 30]")
@click.option(
    "--parts", metavar="LIST", help="Some of rules,board,cards,pieces,log.  [default: all]"
)
def kit(out: Path, **chosen: Any) -> None:
    """Print a design to play at a table: its rules, board, cards, pieces and a log."""
    from totem_sim.kit.write import write_kit

    check_writable(out)
    write_kit(out, **given(chosen))
    if not is_stream(out):
        tell(f"Wrote {out}. Print it at 100%, on one side of the paper.")
