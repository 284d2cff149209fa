"""Commands that each answer one question about the game."""

from typing import Any

import click

import totem_sim
from totem_sim.analysis.common import defaults
from totem_sim.cli import options
from totem_sim.cli.answering import answer
from totem_sim.errors import InputError


@click.command()
@click.option(
    "--margin",
    metavar="POINTS",
    help=f"How far from an equal share is still fair.  [default: {defaults.MARGIN:g}]",
)
@click.option(
    "--until-decided",
    is_flag=True,
    help="Stop once there are verdicts; --games is then the cap, by default "
    f"{defaults.DECISION_CAP:,}.",
)
@options.playing("seats")
def seats(**chosen: Any) -> None:
    """Does a seat have an advantage?"""
    answer(totem_sim.seats, chosen)


@click.command()
@click.option(
    "--colour", metavar="COLOUR", help="Whose pieces to study.  [default: the first in play]"
)
@options.playing("placement")
def placement(**chosen: Any) -> None:
    """How much does the placement of the pieces decide?"""
    answer(totem_sim.placement, chosen)


@click.command()
@click.option(
    "--seconds-per-turn",
    metavar="S",
    help=f"For the length in minutes.  [default: {defaults.SECONDS_PER_TURN:g}]",
)
@click.option(
    "--weaker",
    metavar="PLAYER",
    help="The weaker player whose chances are measured.  [default: greedy, or child "
    "against greedy]",
)
@options.playing("young")
def young(**chosen: Any) -> None:
    """What does the young players' variant change?"""
    answer(totem_sim.young, chosen)


@click.command()
@options.variant
@options.playing("compare")
def compare(**chosen: Any) -> None:
    """What do variants change, on paired games?"""
    if not chosen["variants"]:
        raise InputError("compare needs a --variant, such as --variant young")
    answer(totem_sim.compare, chosen)


@click.command()
@options.playing("luck")
def luck(**chosen: Any) -> None:
    """What decides who wins: seat, placement, cards or skill?"""
    answer(totem_sim.luck, chosen)


@click.command()
@options.playing("flow")
def flow(**chosen: Any) -> None:
    """How do games go: leads, comebacks, blocking, cards, squares?"""
    answer(totem_sim.flow, chosen)


@click.command()
@options.playing("robustness")
def robustness(**chosen: Any) -> None:
    """Do the findings hold on other boards, readings and players?"""
    answer(totem_sim.robustness, chosen)


COMMANDS = (seats, placement, young, compare, luck, flow, robustness)
