"""Commands that set designs beside each other, or beside goals."""

from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.purposes import COMPARE
from totem_sim.cli.steps import answer, tell, with_tables
from totem_sim.errors import InputError
from totem_sim.study import defaults


@COMPARE.command()
@options.variant
@options.variant_table
@options.measure("length, the seats' gaps, ties and skill")
@options.goals("order_gap and seating_gap within --margin")
@options.for_players
@options.seconds_per_turn
@options.margin
@options.playing("compare")
@options.stored_study
def compare(**chosen: Any) -> None:
    """Which variant is better? A scorecard and a ranking, on paired games."""
    chosen = with_tables(chosen)
    asked = ("variants", "measure", "goals", "for_players", "resume", "stored")
    if not any(chosen[key] for key in asked):
        raise InputError(
            "compare needs a --variant, such as --variant young, or --variants FILE.csv"
        )
    if command := answer(totem_sim.compare, chosen).to_play:
        tell(f"To play what is missing: {command}")


@COMPARE.command()
@options.vary
@options.measure("turns")
@options.for_players
@options.seconds_per_turn
@options.playing("sweep")
@options.stored_study
def sweep(**chosen: Any) -> None:
    """Play every combination of some settings, --games each."""
    answer(totem_sim.sweep, chosen)


@COMPARE.command()
@options.goals("order_gap<=1, seating_gap<=1")
@click.option(
    "--for-players",
    metavar="2,3,4",
    help="Check each of these counts.  [default: 2,3,4; or that of --players, if it is a number, "
    "one player or unequal players]",
)
@options.seconds_per_turn
@options.players()
@options.table
@click.option(
    "--games", metavar="N", help=f"The most at each count.  [default: {defaults.DECISION_CAP:,}]"
)
@options.together(options.workers, options.as_json, options.csv)
def check(**chosen: Any) -> None:
    """Does the design meet its goals? A gate for a project's CI.

    The exit status is 0 if it does, 3 if it misses one, and 4 if these games cannot decide.
    """
    status = answer(totem_sim.check, chosen).status
    raise click.exceptions.Exit({"met": 0, "missed": 3, "undecided": 4}[status])
