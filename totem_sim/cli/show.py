"""`show`: a board, the settings, or the players. Loads no numba."""

import click

_toml = click.option("--toml", is_flag=True, help="Print a file to start from.")


@click.group()
def show() -> None:
    """Print a board, the settings or the players."""


@show.command()
@click.argument("name", default="standard")
@_toml
def board(name: str, toml: bool) -> None:
    """A board with its square names: standard, quarters, large, small or a file."""
    from totem_sim.game.board import COLOURS, load_board
    from totem_sim.game.squares import square_name
    from totem_sim.present.terminal.console import Table, output, print_table, say
    from totem_sim.present.terminal.drawing import bare_board

    shown = load_board(name)
    if toml:
        click.echo(shown.to_toml().encode(), nl=False)  # TOML is UTF-8 on any terminal
        return
    console = output()
    say(console, f"{shown.name}: {shown.rows} rows by {shown.columns} columns", "bold")
    say(console, shown.description)
    console.print()
    console.print(bare_board(shown))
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
    note = "Capitals are starts, small letters are marks, and # is the centre."
    print_table(console, Table("Squares", headers, rows, note, labels=len(headers)))


@show.command()
@click.argument("name", default="standard")
@_toml
def rules(name: str, toml: bool) -> None:
    """The settings and their meanings, under standard, young or a rules file."""
    from totem_sim.game.rules import SETTINGS, Rules, load_rules, settings_in
    from totem_sim.game.values import as_text
    from totem_sim.present.terminal.console import output, say

    shown = Rules().changed(settings_in(load_rules(name)))
    if toml:
        click.echo(shown.to_toml(), nl=False)
        return
    console = output()
    for key, setting in SETTINGS.items():
        if setting.meaning:
            console.print()
            say(console, f"{setting.meaning} Values: {setting.allowed}.")
        say(console, f"  {key}={as_text(shown.value(key))}", "bold")


@show.command()
def players() -> None:
    """The players and their options."""
    from totem_sim.game.values import as_text
    from totem_sim.players.support.roster import BUILT_IN, DEFAULT_PLAYER, YOUNG
    from totem_sim.present.terminal.console import output, say

    console = output()
    for name, strategy in BUILT_IN.items():
        say(console, f"{name:<9}{strategy.summary}{' The default.' * (name == DEFAULT_PLAYER)}")
        for key, option in strategy.options.items():
            say(
                console,
                f"{'':<9}{name}:{key}={as_text(option.default)} sets the {option.meaning}.",
                "dim",
            )
    console.print()
    say(console, f"Any player takes young=true, as in greedy:young=true: {YOUNG.meaning}.")
    say(console, "FILE.py:FUNCTION is a player of your own; see docs/players.md.")


show.add_command(rules, "settings")
