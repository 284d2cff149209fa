"""Commands that search for better rules or a better board."""

from pathlib import Path
from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.purposes import IMPROVE
from totem_sim.cli.steps import answer, check_writable, save
from totem_sim.errors import Interrupted
from totem_sim.study import defaults


@IMPROVE.command()
@options.vary
@options.goals("order_gap and colour_gap within 0.5")
@click.option(
    "--trials", metavar="N", help=f"The most candidates to try.  [default: {defaults.TRIALS}]"
)
@click.option(
    "--out",
    type=options.FILE,
    metavar="FILE",
    help="Where to write the best rules.  [default: a new tuned-rules.toml]",
)
@click.option(
    "--out-board",
    type=options.FILE,
    metavar="FILE",
    help="Where to write the best board.  [default with --vary marks: a new tuned-board.toml]",
)
@options.for_players
@options.seconds_per_turn
@options.playing("tune", has_figure=False)
def tune(out: Path | None, out_board: Path | None, **chosen: Any) -> None:
    """Find the smallest change of rules that meets your goals.

    `--vary marks` moves the board's marked squares too.
    """
    from totem_sim.files import unused_path

    check_writable(out or unused_path(Path("tuned-rules.toml")), holds="rules")
    check_writable(out_board, holds="board")

    def tuned(**passed: Any) -> "totem_sim.Tuning":
        result = totem_sim.tune(passed.pop("vary", ()), **passed)
        files = {}
        if out or list(result.best.settings) != ["marks"]:
            files["rules"] = out or unused_path(Path("tuned-rules.toml")), result.rules_toml()
        if out_board or "marks" in result.best.settings:
            files["board"] = out_board or unused_path(Path("tuned-board.toml")), result.board_toml()
        for holds, (path, text) in files.items():
            save(path, text.encode(), holds)
        return result

    answer(tuned, chosen)


@IMPROVE.command()
@click.option(
    "--size",
    metavar="10|10x12",
    help=f"Columns by rows, in place of the shape of --board.  [default: {defaults.SIZE}]",
)
@options.goals("fair colours, a small weight of placement, and --board's length and skill")
@click.option(
    "--trials", metavar="N", help=f"The most boards to try.  [default: {defaults.BOARDS_TRIED}]"
)
@click.option(
    "--out-board",
    "out_boards",
    type=options.FILE,
    metavar="FILE",
    multiple=True,
    help="Where to write the best board; repeat it for the second and third.  "
    "[default: a new file for each]",
)
@click.option(
    "--for-players",
    metavar="2,3,4",
    help="The counts that it must suit.  [default: 2,3,4, or the line-up if its players differ]",
)
@options.seconds_per_turn
@options.players()
@options.table
@click.option(
    "--games",
    metavar="N",
    help=f"The best play twice so many at each count.  [default: {defaults.GAMES['design']:,}]",
)
@options.together(options.workers, options.as_json, options.csv, options.plot, options.details)
def design(out_boards: tuple[Path, ...], **chosen: Any) -> None:
    """Draw new boards that meet your goals under your rules.

    With --board, they keep its shape, holes, centre and starts.
    """
    from totem_sim.files import unused_path

    check_writable(*out_boards or [unused_path(Path("design.toml"))], holds="board")

    def write(result: "totem_sim.Designing") -> None:
        paths = out_boards or [unused_path(Path(f"{offer.name}.toml")) for offer in result.boards]
        for path, offer in zip(paths, result.boards, strict=False):
            # A board from a whole search is worth more than the best so far.
            save(unused_path(path) if result.partial else path, offer.toml.encode(), "board")

    def designed(**passed: Any) -> "totem_sim.Designing":
        try:
            result = totem_sim.design(**passed)
        except Interrupted as interrupted:
            write(interrupted.result)
            raise
        write(result)
        return result

    answer(designed, chosen)
