"""Commands for changing the game and presenting it: compare, tune and the like."""

from pathlib import Path
from typing import Any

import click

import totem_sim
from totem_sim.analysis.common import defaults
from totem_sim.cli import options
from totem_sim.cli.calibrate import title
from totem_sim.cli.progress import working
from totem_sim.cli.show import show
from totem_sim.cli.steps import answer, check_writable, given, save
from totem_sim.errors import InputError, Interrupted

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


def measure(default: str) -> options.Decorator:
    text = f"What to measure; repeatable. See `show measures`.  [default: {default}]"
    return click.option("--measure", metavar="NAME", multiple=True, help=text)


def with_tables(chosen: dict[str, Any]) -> dict[str, Any]:
    """The options, with the tables of --variants among the other variants."""
    from totem_sim.runner.variant_table import TableFile

    tables = map(TableFile, chosen.pop("variant_tables"))
    return chosen | {"variants": (*tables, *chosen["variants"])}


@click.command()
@options.variant
@options.variant_table
@measure("length, the seats' gaps, ties and skill")
@options.goals("order_gap and seating_gap within --margin")
@for_players
@seconds_per_turn
@margin
@options.playing("compare")
@options.stored_study
@options.details
def compare(**chosen: Any) -> None:
    """Which variant is better? A scorecard and a ranking, on paired games."""
    chosen = with_tables(chosen)
    asked = ("variants", "measure", "goals", "for_players", "resume", "stored")
    if not any(chosen[key] for key in asked):
        raise InputError(
            "compare needs a --variant, such as --variant young, or --variants FILE.csv"
        )
    answer(totem_sim.compare, chosen)


@click.command()
@options.vary
@measure("turns")
@for_players
@seconds_per_turn
@options.playing("sweep")
@options.stored_study
@options.details
def sweep(**chosen: Any) -> None:
    """Play every combination of some settings, --games each."""
    answer(totem_sim.sweep, chosen)


@click.command()
@options.goals("order_gap<=1, seating_gap<=1")
@click.option(
    "--for-players",
    metavar="2,3,4",
    help="Check each of these counts.  [default: 2,3,4, or the line-up if its players differ]",
)
@seconds_per_turn
@options.players()
@options.table
@click.option(
    "--games", metavar="N", help=f"The most at each count.  [default: {defaults.DECISION_CAP:,}]"
)
@options.together(options.workers, options.as_json, options.csv)
def check(**chosen: Any) -> None:
    """Does the design meet its goals? A gate for a project's CI.

    The exit status is 0 if it does, 3 if it misses one, and 4 if these games cannot decide.
    """
    status = answer(totem_sim.check, chosen).status
    raise click.exceptions.Exit({"met": 0, "missed": 3, "undecided": 4}[status])


@click.command()
@options.vary
@options.goals("order_gap and colour_gap within 0.5")
@click.option(
    "--trials", metavar="N", help=f"The most candidates to try.  [default: {defaults.TRIALS}]"
)
@click.option(
    "--out",
    type=options.FILE,
    metavar="FILE",
    help="Where to write the best rules.  [default: a new tuned-rules.toml]",
)
@click.option(
    "--out-board",
    type=options.FILE,
    metavar="FILE",
    help="Where to write the best board.  [default with --vary marks: a new tuned-board.toml]",
)
@for_players
@seconds_per_turn
@options.playing("tune", has_figure=False)
@options.details
def tune(out: Path | None, out_board: Path | None, **chosen: Any) -> None:
    """Find the smallest change of rules that meets your goals.

    `--vary marks` moves the board's marked squares too.
    """
    from totem_sim.files import unused_path

    check_writable(out or unused_path(Path("tuned-rules.toml")), holds="rules")
    check_writable(out_board, holds="board")

    def tuned(**passed: Any) -> "totem_sim.Tuning":
        result = totem_sim.tune(passed.pop("vary", ()), **passed)
        files = {}
        if out or list(result.best.settings) != ["marks"]:
            files["rules"] = out or unused_path(Path("tuned-rules.toml")), result.rules_toml()
        if out_board or "marks" in result.best.settings:
            files["board"] = out_board or unused_path(Path("tuned-board.toml")), result.board_toml()
        for holds, (path, text) in files.items():
            save(path, text.encode(), holds)
        return result

    answer(tuned, chosen)


@click.command()
@click.option(
    "--size",
    metavar="10|10x12",
    help=f"Columns by rows, in place of the shape of --board.  [default: {defaults.SIZE}]",
)
@options.goals("fair colours, a small weight of placement, and --board's length and skill")
@click.option(
    "--trials", metavar="N", help=f"The most boards to try.  [default: {defaults.BOARDS_TRIED}]"
)
@click.option(
    "--out-board",
    "out_boards",
    type=options.FILE,
    metavar="FILE",
    multiple=True,
    help="Where to write the best board; repeat it for the second and third.  "
    "[default: a new file for each]",
)
@click.option(
    "--for-players",
    metavar="2,3,4",
    help="The counts that it must suit.  [default: 2,3,4, or the line-up if its players differ]",
)
@seconds_per_turn
@options.players()
@options.table
@click.option(
    "--games",
    metavar="N",
    help=f"The best play twice so many at each count.  [default: {defaults.GAMES['design']:,}]",
)
@options.together(options.workers, options.as_json, options.csv, options.plot, options.details)
def design(out_boards: tuple[Path, ...], **chosen: Any) -> None:
    """Draw new boards that meet your goals under your rules.

    With --board, they keep its shape, holes, centre and starts.
    """
    from totem_sim.files import unused_path

    check_writable(*out_boards or [unused_path(Path("design.toml"))], holds="board")

    def write(result: "totem_sim.Designing") -> None:
        paths = out_boards or [unused_path(Path(f"{offer.name}.toml")) for offer in result.boards]
        for path, offer in zip(paths, result.boards, strict=False):
            # A board from a whole search is worth more than the best so far.
            save(unused_path(path) if result.partial else path, offer.toml.encode(), "board")

    def designed(**passed: Any) -> "totem_sim.Designing":
        try:
            result = totem_sim.design(**passed)
        except Interrupted as interrupted:
            write(interrupted.result)
            raise
        write(result)
        return result

    answer(designed, chosen)


@click.command()
@click.option(
    "--target", metavar="PERCENT", help="The win rate to aim for.  [default: a fair share]"
)
@click.option(
    "--within",
    metavar="POINTS",
    help=f"How near is near enough.  [default: {defaults.WITHIN:g}, or {defaults.EVEN_WITHIN:g} "
    "with --even]",
)
@click.option("--even", is_flag=True, help="Help every player who needs it, towards a fair share.")
@click.option(
    "--log", type=options.FILE, metavar="FILE", help="Take the players from this playtest log."
)
@click.option(
    "--people",
    metavar="NAME,NAME",
    help="Who plays, of those in --log.  [default: its usual table]",
)
@title
@click.option(
    "--out", type=options.FILE, metavar="FILE", help="Write the best help as a rules file."
)
@options.playing("handicap", defaults.FAMILY)
@options.details
def handicap(out: Path | None, **chosen: Any) -> None:
    """Find the simplest help for a weaker player, who is listed first, or for a whole table.

    It tries the young rule, starting, a bigger hand, fewer pieces, and their mixes.
    """
    check_writable(out, holds="rules")

    def helped(**passed: Any) -> "totem_sim.Handicapping | totem_sim.EvenTable":
        result = totem_sim.handicap(**passed)
        if out:
            save(out, result.rules_toml().encode(), "rules")
        return result

    answer(helped, chosen)


@click.command()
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
    from totem_sim.present.terminal.console import output, say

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


@click.command()
def measures() -> None:
    """The measures that compare and sweep show, and that tune aims at."""
    from totem_sim.measures.catalogue import MEASURES
    from totem_sim.present.terminal.console import Table, output, print_table

    rows = [[known.key, known.unit, known.meaning] for known in MEASURES.values()]
    print_table(output(), Table("Measures", ["Name", "Unit", "Meaning"], rows, labels=3))


show.add_command(measures)
COMMANDS = (compare, sweep, check, tune, design, handicap, report)
