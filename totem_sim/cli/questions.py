"""Commands that each answer one question about the game."""

from typing import Any

import click

import totem_sim
from totem_sim.analysis.common import defaults
from totem_sim.cli import options
from totem_sim.cli.design import margin, seconds_per_turn
from totem_sim.cli.steps import answer


@click.command()
@margin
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
@seconds_per_turn
@click.option(
    "--weaker",
    metavar="PLAYER",
    help="The weaker player whose chances are measured.  [default: greedy, or child "
    "against greedy]",
)
@click.option(
    "--for-players", metavar="2,3,4", help="The counts that get a scorecard.  [default: 2,3,4]"
)
@options.playing("young")
@options.details
def young(**chosen: Any) -> None:
    """What does the young players' variant change, and for whom is it enough?"""
    answer(totem_sim.young, chosen)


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
@click.option(
    "--boards",
    metavar="N",
    help="Try so many generated boards, a quarter of them lopsided, in place of the other readings "
    f"and players; at most {defaults.MAX_BOARDS:,}.",
)
@options.playing("robustness")
def robustness(**chosen: Any) -> None:
    """Do the findings hold on other boards, readings and players?"""
    answer(totem_sim.robustness, chosen)


COMMANDS = (seats, placement, young, luck, flow, robustness)
