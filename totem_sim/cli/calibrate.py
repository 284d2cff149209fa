"""`calibrate`: match the players to a playtest log."""

from typing import Any

import click

import totem_sim
from totem_sim.analysis.common import defaults
from totem_sim.cli import options
from totem_sim.cli.answering import answer


@click.command()
@click.argument("log", type=options.FILE, metavar="FILE.csv")
@click.option(
    "--players", metavar="PLAYER", help="The player whose mistakes are fitted.  [default: planner]"
)
@options.table
@click.option(
    "--games",
    metavar="N",
    help=f"For each level of skill tried.  [default: {defaults.GAMES['calibrate']:,}]",
)
@options.together(options.workers, options.as_json, options.csv, options.plot)
def calibrate(**chosen: Any) -> None:
    """How well, and how fast, do your playtesters play?

    FILE.csv has a row for each game, and the columns players, turns (everybody's) or minutes or
    both, and if you like winner (a place in the turn order, from 1).
    """
    answer(totem_sim.calibrate, chosen)
