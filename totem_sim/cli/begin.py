"""Commands to start with: the lab in the browser, and the balance report."""

import importlib.util
import threading
import time
import webbrowser
from pathlib import Path
from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.progress import working
from totem_sim.cli.purposes import START
from totem_sim.cli.steps import given, with_tables
from totem_sim.errors import missing_extra
from totem_sim.files import user_path

PORT = 8642


@START.command()
@click.option(
    "--project", metavar="DIR", help="The folder that holds your work.  [default: one of its own]"
)
@click.option("--board", metavar="NAME|FILE", help="A board, in place of the project's.")
@click.option(
    "--rules",
    metavar="NAME|FILE",
    multiple=True,
    help="Rules, in place of the project's; several apply in order.",
)
@click.option("--port", metavar="N", default=str(PORT), help=f"[default: {PORT}]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def lab(
    project: str | None, board: str | None, rules: tuple[str, ...], port: str, no_browser: bool
) -> None:
    """Draw a board, change a rule, see the balance, and play.

    Serves one page, to this machine only, and opens it in the browser.
    """
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise missing_extra("the lab", "lab", "fastapi", "uvicorn")
    from totem_sim.game import values
    from totem_sim.game.board import load_board
    from totem_sim.lab.project import Project, default_folder
    from totem_sim.lab.server import listen, serving

    workspace = Project(user_path(project) if project else default_folder())
    # A port that is taken must stop the lab before it changes the project.
    with listen(values.integer("port", port, 0, 65535)) as listener:
        notes = workspace.open(load_board(board) if board else None, rules)
        with serving(workspace, listener) as address:
            click.echo(f"The lab is at {address} (Ctrl-C stops it).")
            click.echo(f"Your work is saved in {click.format_filename(workspace.folder)}")
            for note in notes:
                click.echo(note, err=True)
            if not no_browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            while True:
                time.sleep(1)


@START.command()
@click.option("--out", type=options.FILE, metavar="DIR", required=True, help="The report's folder.")
@click.option(
    "--effort",
    metavar="quick|default|thorough",
    help="Under a minute on two cores, under five, or as long as it needs.",
)
@options.variant
@options.variant_table
@options.players()
@options.table
@options.amount("by --effort")
@options.workers
@options.as_json
def report(out: Path, as_json: bool, **chosen: Any) -> None:
    """Write a balance report: one HTML page, with Markdown, JSON and CSV."""
    from totem_sim.output.terminal import output, say

    with working() as progress:
        answers = totem_sim.write_report(out, **given(with_tables(chosen) | {"progress": progress}))
    if as_json:
        click.echo((out / "report.json").read_text(encoding="utf-8"), nl=False)
        return
    console = output()
    for question, text in answers.items():
        say(console, question, "bold")
        say(console, text)
        console.print()
    say(console, f"The report is {out / 'index.html'}.")
