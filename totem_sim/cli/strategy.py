"""Commands about playing well."""

from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.purposes import PLAY
from totem_sim.cli.steps import answer
from totem_sim.study import defaults


@PLAY.command()
@click.option(
    "--count-cards", is_flag=True, help="Also try counting cards, which needs the slow search."
)
@options.playing("habits")
@options.stored_run
def habits(**chosen: Any) -> None:
    """What is each habit worth, and each card to hold?"""
    answer(totem_sim.habits, chosen)


@PLAY.command()
@click.option("--colour", metavar="COLOUR", help="[default: red]")
@options.rules
@options.as_json
@options.csv
def par(**chosen: Any) -> None:
    """The expected turns for a colour alone, with perfect play."""
    answer(totem_sim.par, chosen, plays=False)


@PLAY.command()
@options.playing("tournament", defaults.ENTRANTS)
def tournament(**chosen: Any) -> None:
    """Rate players: every pair plays --games, on the same deals from both sides."""
    answer(totem_sim.tournament, chosen)
