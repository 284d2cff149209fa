"""`show`: a board, the settings, the cards or the players. Loads no numba."""

from pathlib import Path
from typing import Any

import click

from totem_sim.cli import options
from totem_sim.cli.purposes import START
from totem_sim.cli.steps import check_writable, given, save
from totem_sim.files import STDOUT

_as_file = options.together(
    click.option("--out", type=options.FILE, metavar="FILE", help="Write a file to start from."),
    click.option("--toml", is_flag=True, help="Print that file."),
)


@START.group()
def show() -> None:
    """Print a board, the settings, the cards, the players or the measures."""


@show.command()
@click.argument("name", default="standard")
@_as_file
def board(name: str, out: Path | None, toml: bool) -> None:
    """A board with square names.

    It is standard, quarters, large, small, edition, family, random:N or a file.
    """
    from totem_sim.game.board import COLOURS, load_board
    from totem_sim.game.squares import square_name
    from totem_sim.output.drawing import BOARD_KEY, board_of
    from totem_sim.output.exhibits import Picture, Table
    from totem_sim.output.terminal import output, print_table, say

    shown = load_board(name)
    if out or toml:
        _write(out, shown.to_toml(), "board")
        return
    console = output()
    say(console, f"{shown.name}: {shown.rows} rows by {shown.columns} columns", "bold")
    say(console, shown.description)
    console.print()
    console.print(board_of(Picture("", shown)))
    rows = [
        [
            colour,
            square_name(shown.start(index)),
            square_name(shown.first_heads[index]),
            " ".join(square_name(s) for s in shown.marks(index) if s != shown.first_heads[index]),
        ]
        for index, colour in enumerate(COLOURS)
    ]
    headers = ["Colour", "Start", "First head", "Other marks"]
    print_table(console, Table("Squares", headers, rows, BOARD_KEY, labels=len(headers)))


@show.command()
@click.argument("name", default="standard")
@_as_file
def rules(name: str, out: Path | None, toml: bool) -> None:
    """The settings and their meanings, under standard, young, up-to, edition, family or a file."""
    from totem_sim.game.rules import Rules, keys_at, load_rules, settings_in
    from totem_sim.game.values import as_text
    from totem_sim.output.terminal import output, say
    from totem_sim.runner.rule_set import COUNTS
    from totem_sim.runner.setup import rules_file

    keys = load_rules(name)
    shown = Rules().changed(settings_in(keys_at(keys, None)))
    for count in COUNTS:
        Rules().changed(settings_in(keys_at(keys, count))).check_cards()
    table = {key: value for key, value in keys.items() if key not in shown.settings}
    if out or toml:
        _write(out, rules_file(shown, table), "rules")
        return
    console = output()
    for key, setting in shown.settings.items():
        if setting.meaning:
            console.print()
            say(console, f"{setting.meaning} Values: {setting.allowed}.")
        say(console, f"  {key}={as_text(shown.value(key))}", "bold")
    if table:
        console.print()
        say(console, "Who starts, who sits where, players' options, and rules for one count.")
    for key, value in table.items():
        say(console, f"  {key}={as_text(value)}", "bold")


@show.command()
@click.argument("name", required=False)
@options.rules
def cards(name: str | None, **chosen: Any) -> None:
    """Where each card goes, under some rules."""
    from rich.columns import Columns
    from rich.text import Text

    from totem_sim.game.picture import CARD_KEY, card_picture
    from totem_sim.output.terminal import output, say
    from totem_sim.runner.setup import Setup

    shown = Setup().edited({"rules": name or []}).with_options(given(chosen)).rules
    shown.check_cards()
    pictures = [
        Text.assemble(
            (f"{card} ({copies})\n", "bold"),
            (f"{definition.replace('+', chr(10) + '+ ') or 'stays'}\n", "dim"),
            f"{card_picture(definition, shown.ell_path, effect)}\n",
        )
        for card, definition, copies, effect in zip(
            shown.cards, shown.card, shown.deck, shown.effect, strict=True
        )
    ]
    console = output()
    console.print(Columns(pictures, padding=(0, 4)))
    say(console, f"{CARD_KEY} Copies in the deck are in brackets.")


@show.command()
def players() -> None:
    """The players and their options."""
    from totem_sim.game.values import as_text
    from totem_sim.output.terminal import output, say
    from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN, DEFAULT_PLAYER

    console = output()
    for name, strategy in BUILT_IN.items():
        default = " The default." if name == DEFAULT_PLAYER else ""
        say(console, f"{name:<9}{strategy.summary}{default}")
        for key, option in strategy.options.items():
            words = f"{name}:{key}={as_text(option.default)} sets the {option.meaning}."
            say(console, f"{'':<9}{words}", "dim")
    console.print()
    say(console, "Any player takes these options, as in greedy:young=true:pieces=6:")
    for key, option in ANY_PLAYER.items():
        say(console, f"  {key:<11}The {option.meaning}.")
    say(console, "FILE.py:FUNCTION is a player of your own; see docs/players.md.")


def _write(out: Path | None, text: str, holds: str) -> None:
    check_writable(out, holds=holds)
    save(out or STDOUT, text.encode(), holds)


@show.command()
def measures() -> None:
    """The measures that compare and sweep show, and that tune aims at."""
    from totem_sim.output.exhibits import Table
    from totem_sim.output.terminal import output, print_table
    from totem_sim.study.measures.catalogue import MEASURES

    rows = [[known.key, known.unit, known.meaning] for known in MEASURES.values()]
    print_table(output(), Table("Measures", ["Name", "Unit", "Meaning"], rows, labels=3))
