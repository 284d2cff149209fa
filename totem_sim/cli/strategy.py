"""Commands about how to play: advise and habits."""

from typing import Any

import click

import totem_sim
from totem_sim.analysis.common import defaults
from totem_sim.cli import options
from totem_sim.cli.play import saved_game, stored_run
from totem_sim.cli.steps import answer


@click.command()
@click.argument("position", type=options.FILE, metavar="[FILE]", required=False)
@click.option("--game", metavar="I", help="Instead of a file, a game as in replay.  [default: 0]")
@click.option("--turn", metavar="T", help="The position before this turn of it, counted from 1.")
@options.players("a planner for each colour")
@options.table
@stored_run
@saved_game
@click.option(
    "--games",
    metavar="N",
    help=f"How many to play out, in all.  [default: {defaults.GAMES['advise']:,}]",
)
@options.workers
@options.as_json
@options.csv
@options.plot
def advise(**chosen: Any) -> None:
    """What is the best move, in a position file or at a turn of a game?"""
    answer(totem_sim.advise, chosen)


@click.command()
@click.option(
    "--count-cards", is_flag=True, help="Also try counting cards, which needs the slow search."
)
@options.playing("habits")
@stored_run
def habits(**chosen: Any) -> None:
    """What is each habit worth, and each card to hold?"""
    answer(totem_sim.habits, chosen)


COMMANDS = (advise, habits)
