"""Options that several commands share. The Python API checks their values."""

from collections.abc import Callable
from typing import Any

import click

from totem_sim.files import user_path
from totem_sim.study import defaults

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
FILE = user_path


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def players(default: str = "2") -> Decorator:
    return click.option(
        "--players",
        metavar="LINE-UP",
        help="Such as greedy,child:mistakes=0.1,mine.py:cautious; a number means so many planners. "
        f"See `show players`.  [default: {default}]",
    )


rules = together(
    click.option(
        "--board",
        metavar="NAME|FILE",
        help="standard, quarters, large, small, edition, family, random:N[:lopsided] or a file.  "
        "[default: standard]",
    ),
    click.option(
        "--rules",
        metavar="NAME|FILE",
        multiple=True,
        help="standard, young, up-to, edition, family or a file; several apply in order.  "
        "[default: standard]",
    ),
    click.option(
        "--set",
        "settings",
        metavar="KEY=VALUE",
        multiple=True,
        help="Change a setting; repeatable. See `show rules`.",
    ),
)
table = together(
    rules,
    click.option(
        "--seats",
        metavar="shuffled|fixed",
        help="How players get their colours.  [default: shuffled]",
    ),
    click.option("--first", metavar="random|COLOUR|playerN", help="Who starts.  [default: random]"),
    click.option("--seed", metavar="S", help="From 0 to 2^64-1.  [default: 1]"),
)
workers = together(
    click.option("--jobs", metavar="N", help="Threads, or local workers.  [default: all cores]"),
    click.option("--cluster", metavar="local|ADDRESS", help="Play on Dask."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
csv = click.option("--csv", type=FILE, metavar="FILE", help="Also write the table.")
plot = click.option(
    "--plot", type=FILE, metavar="FILE", help="Also draw a .png, .svg or .pdf figure."
)
variant = click.option(
    "--variant",
    "variants",
    metavar="V",
    multiple=True,
    help="A rules name, a rules file or 'key=value key=value', on top of the baseline; repeatable.",
)
variant_table = click.option(
    "--variants",
    "variant_tables",
    type=FILE,
    metavar="FILE.csv",
    multiple=True,
    help="A spreadsheet of variants, one a row, with the columns name, note and keys of --set.",
)
details = click.option("--details", is_flag=True, help="Print every table.")
stored_study = together(
    click.option("--out", type=FILE, metavar="DIR", help="Store the study in this folder."),
    click.option(
        "--resume",
        is_flag=True,
        default=None,
        help="Continue or add to the study in --out. Options left out are the stored ones.",
    ),
    click.option(
        "--from",
        "stored",
        type=FILE,
        metavar="DIR",
        help="Show a stored study; or take the baseline from a stored run, study or report.",
    ),
)
vary = click.option(
    "--vary",
    metavar="KEY=VALUES",
    multiple=True,
    help="A,B,C or LOW..HIGH[:STEP], with / between values that are lists; repeatable.",
)
for_players = click.option(
    "--for-players",
    metavar="2,3,4",
    help="Play each of these counts, with copies of the first player. --games is then at most "
    f"{defaults.GAMES_A_COUNT:,} by default.",
)
seconds_per_turn = click.option(
    "--seconds-per-turn",
    metavar="S",
    help=f"For the length in minutes.  [default: {defaults.SECONDS_PER_TURN:g}]",
)
margin = click.option(
    "--margin",
    metavar="POINTS",
    help=f"How far from an equal share is still fair.  [default: {defaults.MARGIN:g}]",
)
stored_run = click.option("--from", "stored", type=FILE, metavar="DIR", help="Read a stored run.")
saved_game = click.option(
    "--saved", type=FILE, metavar="FILE", help="Open a game saved by the lab or Game.save."
)
title = click.option(
    "--title", metavar="NAME", help="The game's name in an export of BG Stats.  [default: Totem]"
)


def measure(default: str) -> Decorator:
    text = f"What to measure; repeatable. See `show measures`.  [default: {default}]"
    return click.option("--measure", metavar="NAME", multiple=True, help=text)


def goals(default: str) -> Decorator:
    return click.option(
        "--goal",
        "goals",
        metavar="GOAL",
        multiple=True,
        help="Such as order_gap<=1 (in quotes), minutes=10..15 or minutes@2=6..9, on any of "
        f"`show measures`; repeatable.  [default: {default}]",
    )


def amount(default: str) -> Decorator:
    return together(
        click.option(
            "--games", metavar="N", help=f"Such as 50000, 50k or 1e6.  [default: {default}]"
        ),
        click.option(
            "--precision",
            metavar="P",
            help="Instead, play until every win rate is within P points, up to "
            f"{defaults.PRECISION_CAP:,} games.",
        ),
    )


def playing(name: str, line_up: str = "2", has_figure: bool = True) -> Decorator:
    """Everything that a command which plays games takes."""
    outputs = (as_json, csv, plot) if has_figure else (as_json, csv)
    games = amount(f"{defaults.GAMES.get(name, defaults.USUAL_GAMES):,}")
    return together(players(line_up), table, games, workers, *outputs, details)
