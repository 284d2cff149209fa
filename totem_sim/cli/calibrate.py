"""`calibrate`: match the players to a playtest log."""

from typing import Any

import click

import totem_sim
from totem_sim.analysis.common import defaults
from totem_sim.cli import options
from totem_sim.cli.steps import answer

title = click.option(
    "--title", metavar="NAME", help="The game's name in an export of BG Stats.  [default: Totem]"
)


@click.command()
@click.argument("log", type=options.FILE, metavar="FILE")
@title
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

    FILE is an export of BG Stats, or a CSV file with a row for each game. Its columns are players
    (a number, or names in turn order) and any of turns (everybody's), minutes, winner (a name or a
    place) and rules_file. With names, each person is fitted.
    """
    answer(totem_sim.calibrate, chosen)
