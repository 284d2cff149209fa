"""Commands that take the game to real people."""

from pathlib import Path
from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.purposes import FAMILY
from totem_sim.cli.steps import answer, check_writable, given, save, tell
from totem_sim.files import is_stream
from totem_sim.study import defaults


@FAMILY.command()
@click.argument("log", type=options.FILE, metavar="FILE")
@options.title
@click.option(
    "--players", metavar="PLAYER", help="The player whose mistakes are fitted.  [default: planner]"
)
@options.table
@click.option(
    "--games",
    metavar="N",
    help=f"For each level of skill tried.  [default: {defaults.GAMES['calibrate']:,}]",
)
@options.together(options.workers, options.as_json, options.csv, options.plot, options.details)
def calibrate(**chosen: Any) -> None:
    """How well, and how fast, do your playtesters play?

    FILE is an export of BG Stats, or a spreadsheet (CSV, .xlsx or .ods) with a row for each game.
    Its columns are players (a number, or names in turn order) and any of turns (everybody's),
    minutes, winner (a name or a place), board and rules_file. With names, each person is fitted.
    """
    answer(totem_sim.calibrate, chosen)


@FAMILY.command()
@click.option(
    "--target", metavar="PERCENT", help="The win rate to aim for.  [default: a fair share]"
)
@click.option(
    "--within",
    metavar="POINTS",
    help=f"How near is near enough.  [default: {defaults.WITHIN:g}, or {defaults.EVEN_WITHIN:g} "
    "with --even]",
)
@click.option("--even", is_flag=True, help="Help every player who needs it, towards a fair share.")
@click.option(
    "--log", type=options.FILE, metavar="FILE", help="Take the players from this playtest log."
)
@click.option(
    "--people",
    metavar="NAME,NAME",
    help="Who plays, of those in --log.  [default: its usual table]",
)
@options.title
@click.option(
    "--out", type=options.FILE, metavar="FILE", help="Write the best help as a rules file."
)
@options.playing("handicap", defaults.FAMILY)
def handicap(out: Path | None, **chosen: Any) -> None:
    """Find the simplest help for a weaker player, who is listed first, or for a whole table.

    It tries the young rule, starting, a bigger hand, fewer pieces, and their mixes.
    """
    check_writable(out, holds="rules")

    def helped(**passed: Any) -> "totem_sim.Handicapping | totem_sim.EvenTable":
        result = totem_sim.handicap(**passed)
        if out:
            save(out, result.rules_toml().encode(), "rules")
        return result

    answer(helped, chosen)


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
