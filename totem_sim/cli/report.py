"""`report`: the balance report."""

from pathlib import Path
from typing import Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.progress import working
from totem_sim.cli.purposes import START
from totem_sim.cli.steps import given, with_tables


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
