"""Commands that each answer one question about a design."""

from pathlib import Path
from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.purposes import MEASURE
from totem_sim.cli.steps import answer, given
from totem_sim.errors import InputError
from totem_sim.study import defaults


@MEASURE.command()
@options.margin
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


@MEASURE.command()
@click.option(
    "--colour", metavar="COLOUR", help="Whose pieces to study.  [default: the first in play]"
)
@options.playing("placement")
def placement(**chosen: Any) -> None:
    """How much does the placement of the pieces decide?"""
    answer(totem_sim.placement, chosen)


@MEASURE.command()
@options.playing("luck")
def luck(**chosen: Any) -> None:
    """What decides who wins: seat, placement, cards or skill?"""
    answer(totem_sim.luck, chosen)


@MEASURE.command()
@options.playing("flow")
def flow(**chosen: Any) -> None:
    """How do games go: leads, comebacks, blocking, cards, squares?"""
    answer(totem_sim.flow, chosen)


@MEASURE.command()
@options.seconds_per_turn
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
def young(**chosen: Any) -> None:
    """What does the young players' variant change, and for whom is it enough?"""
    answer(totem_sim.young, chosen)


@MEASURE.command()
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


@MEASURE.command()
@options.playing("simulate")
@click.option("--out", type=options.FILE, metavar="DIR", help="Store one row a game, as Parquet.")
@click.option("--resume", is_flag=True, default=None, help="Continue or extend the run in --out.")
@options.stored_run
def simulate(stored: Path | None, **chosen: Any) -> None:
    """Play games: who wins, and how long they last."""
    if stored is None:
        answer(totem_sim.simulate, chosen)
        return
    outputs = {key: chosen.pop(key) for key in ("as_json", "csv", "plot", "details")}
    for key in given(chosen).keys() - {"jobs"}:
        flag = "set" if key == "settings" else key
        raise InputError(f"--from summarises a stored run as it is, so --{flag} cannot go with it")
    answer(lambda: totem_sim.load(stored), outputs, plays=False)
