"""The steps that commands share: pass the options on, show progress, and deliver the result."""

import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from totem_sim.cli.progress import working
from totem_sim.errors import InputError, Interrupted, note_repeats, printable
from totem_sim.files import STDOUT, claim_output, is_stream, write_output

if TYPE_CHECKING:
    from totem_sim.study.result import Result


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, as the Python API takes them."""
    from totem_sim.game.values import assignment

    keywords = {key: value for key, value in options.items() if value is not None and value != ()}
    if "settings" in keywords:
        pairs = [assignment(text) for text in keywords["settings"]]
        keywords["settings"] = dict(pairs)
        if rules := [value for key, value in pairs if key == "rules"]:
            keywords["settings"]["rules"] = rules
        note_repeats(f"--set {key}" for key, _ in pairs if key != "rules")
        for key in ("board", "players", "seats", "first"):
            if key in keywords and key in keywords["settings"]:
                logging.getLogger("totem_sim").warning(f"Note: --set {key} overrides --{key}.")
    return keywords


def with_tables(chosen: dict[str, Any]) -> dict[str, Any]:
    """The options, with the tables of --variants among the other variants."""
    from totem_sim.runner.variant_table import TableFile

    tables = map(TableFile, chosen.pop("variant_tables"))
    return chosen | {"variants": (*tables, *chosen["variants"])}


def check_writable(*paths: Path | None, holds: str | None = None) -> None:
    """Refuse an output file before the games are played, not after.

    None may replace a file that the run reads, unless both hold "rules", or both a "board".
    """
    for path in filter(None, paths):
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file")
        if not is_stream(path):
            if not path.parent.is_dir():
                raise InputError(f"{path} cannot be written: there is no folder {path.parent}")
            if not os.access(path.parent, os.W_OK):
                raise InputError(f"{path} cannot be written: its folder is read-only")
        claim_output(path, holds)


def save(path: Path, content: bytes, holds: str | None = None) -> None:
    """Write one of a command's own outputs, and say so."""
    write_output(path, content, holds)
    if not is_stream(path):
        tell(f"Wrote {path}.")


def tell(message: str) -> None:
    """A message, for standard error."""
    click.echo(printable(message), err=True)


def answer(analysis: Callable[..., "Result"], options: dict[str, Any], plays: bool = True) -> Any:
    """Run an analysis with a command's options, print its result, and return that."""
    from totem_sim.study.export import plot_kind

    as_json, csv, plot = (options.pop(key, None) for key in ("as_json", "csv", "plot"))
    details = options.pop("details", False)
    check_writable(csv, plot, STDOUT if as_json else None)
    if plot:
        plot_kind(plot)
    try:
        with working() as progress:
            result = analysis(**given(options | {"progress": progress if plays else None}))
    except Interrupted as interrupted:
        # Earlier, whole files are worth more than these would be.
        _deliver(interrupted.result, as_json, details, None, None)
        raise
    _deliver(result, as_json, details, csv, plot)
    return result


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def _deliver(
    result: "Result", as_json: bool, details: bool, csv: Path | None, plot: Path | None
) -> None:
    from totem_sim.study import export

    # Files come first, so that a reader who stops early, such as `head`, cannot cost them.
    try:
        for path, write in ((csv, export.save_csv), (plot, export.save_plot)):
            if path:
                write(result, path)
    finally:
        if as_json:
            print_json(result.to_dict())
            for warning in result.warnings:
                tell(f"Note: {warning}")
        else:
            print_result(result, details)


def print_result(result: "Result", details: bool = False) -> None:
    from totem_sim.output.terminal import output, print_exhibits, say

    console = output()
    if result.partial:
        say(console, "PARTIAL: the run was cut short, and this is what it had measured.", "bold")
    say(console, result.answer, "bold")
    for warning in result.warnings:
        say(console, f"Note: {warning}", "yellow")
    print_exhibits(console, result.shown(details))
    console.print()
    key = "" if result.is_exact else "Brackets and ± are 95% intervals."
    played = f"Played in {result.seconds:.1f}s." if result.jobs else ""
    say(console, " ".join(filter(None, (result.source, key, played))), "dim")
    say(console, result.notice)
