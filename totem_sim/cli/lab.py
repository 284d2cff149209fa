"""`lab`: the page in the browser."""

import importlib.util
import threading
import time
import webbrowser

import click

from totem_sim.errors import missing_extra

PORT = 8642  # a browser keeps the design by port, so it is the same every time


@click.command()
@click.option(
    "--board", metavar="NAME|FILE", help="The board to start from.  [default: as you left it]"
)
@click.option(
    "--rules", metavar="NAME|FILE", multiple=True, help="The rules; several apply in order."
)
@click.option("--port", metavar="N", default=str(PORT), help=f"[default: {PORT}]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def lab(board: str | None, rules: tuple[str, ...], port: str, no_browser: bool) -> None:
    """Draw a board, change a rule, see the balance, and play.

    Serves one page, to this machine only, and opens it in the browser.
    """
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise missing_extra("the lab", "lab", "fastapi", "uvicorn")
    from totem_sim.game import values
    from totem_sim.game.board import load_board
    from totem_sim.game.rules import load_rules
    from totem_sim.lab.design import Design, Sketch
    from totem_sim.lab.server import serving

    keys = {key: value for source in rules for key, value in load_rules(source).items()}
    opening = Design(board=Sketch.of(load_board(board or "standard"))).under(keys)
    number = values.integer("port", port, 0, 65535)
    with serving(opening if board or rules else None, number) as address:
        click.echo(f"The lab is at {address} (Ctrl-C stops it).")
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(1)
