"""Commands about playing well: the best move, how a game went, habits, par and ratings."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import totem_sim
from totem_sim.cli import options
from totem_sim.cli.progress import working
from totem_sim.cli.purposes import PLAY
from totem_sim.cli.steps import answer, check_writable, given, print_json, print_result, save, tell
from totem_sim.errors import InputError
from totem_sim.files import STDOUT
from totem_sim.study import defaults

if TYPE_CHECKING:
    from totem_sim.questions.replay.record import Replay


@PLAY.command()
@click.argument("position", type=options.FILE, metavar="[FILE]", required=False)
@click.option("--game", metavar="I", help="Instead of a file, a game as in replay.  [default: 0]")
@click.option("--turn", metavar="T", help="The position before this turn of it, counted from 1.")
@options.players("a planner for each colour")
@options.table
@options.stored_run
@options.saved_game
@click.option(
    "--games",
    metavar="N",
    help=f"How many to play out, in all.  [default: {defaults.GAMES['advise']:,}]",
)
@options.workers
@options.as_json
@options.csv
@options.plot
@options.details
def advise(**chosen: Any) -> None:
    """What is the best move, in a position file or at a turn of a game?"""
    answer(totem_sim.advise, chosen)


@PLAY.command()
@click.option("--game", metavar="I", help="Games count from 0.  [default: 0]")
@options.players()
@options.table
@options.stored_run
@options.saved_game
@click.option(
    "--review", is_flag=True, default=None, help="Add the chances, the mistakes and the luck."
)
@click.option(
    "--games",
    metavar="N",
    help=f"With --review: how many to play out from each turn.  "
    f"[default: {defaults.GAMES['review']:,}]",
)
@options.workers
@options.as_json
@options.csv
@options.plot
@options.details
@click.option(
    "--html", type=options.FILE, metavar="FILE", help="Write a viewer instead of printing."
)
@click.option("--step", is_flag=True, help="Wait for a key after each turn.")
# A run's whole command line can be reused: how much it played does not change what game I is.
@click.option("--precision", hidden=True, expose_value=False)
def replay(
    as_json: bool,
    csv: Path | None,
    plot: Path | None,
    html: Path | None,
    step: bool,
    details: bool,
    **chosen: Any,
) -> None:
    """Show one game, of a run or saved, turn by turn; or review how it was won."""
    from totem_sim.study.export import plot_kind

    if step and (html or as_json):
        raise InputError("--step is for the terminal, so --html and --json cannot go with it")
    if plot and not chosen["review"]:
        raise InputError("--plot draws a game's chances, so it needs --review")
    check_writable(csv, plot, html, STDOUT if as_json else None)
    if plot:
        plot_kind(plot)
    with working() as progress:
        work = {key: chosen.pop(key) for key in ("games", "jobs", "cluster")}
        if chosen["review"]:
            chosen |= work | {"progress": progress}
        game = totem_sim.replay(**given(chosen))
    for path, export in ((csv, totem_sim.save_csv), (plot, totem_sim.save_plot)):
        if path:
            export(game, path)
    if html:
        from totem_sim.report.pages import replay_page

        save(html, replay_page(game))
    if as_json:
        print_json(game.to_dict())
        for warning in game.warnings:
            tell(f"Note: {warning}")
    elif game.review and not html and not step:
        print_result(game, details)
    elif not html:
        _print_turns(game, step)


def _print_turns(game: "Replay", step: bool) -> None:
    from totem_sim.output import drawing, teller
    from totem_sim.output.exhibits import Picture
    from totem_sim.output.names import hand_words
    from totem_sim.output.numbers import spoken
    from totem_sim.output.terminal import output, say

    console, review = output(), None if game.doubt else game.review
    say(console, drawing.PIECES_KEY, "dim")
    say(console, teller.rules_words(game.setup, game.colours_by_place), "dim")
    titles = ["The deal", *(f"Turn {turn.number}: {turn.told()}" for turn in game.played_turns)]
    for number, (title, scene) in enumerate(zip(titles, game.scenes(), strict=True)):
        totems = [
            {"colour": colour, "square": square, "height": scene.heights[colour]}
            for colour, square in scene.totems.items()
        ]
        picture = Picture(title, game.setup.board, {"loose": scene.loose, "totems": totems})
        console.print()
        say(console, title, "bold")
        console.print(drawing.board_of(picture))
        for colour, hand in scene.hands.items():
            is_safe = game.setup.rules.has_hits and colour in scene.safe
            player = game.deal[colour]["player"] + (", safe from hits" if is_safe else "")
            say(console, f"{colour} ({player}) holds {hand_words(hand)}", colour)
        if review:
            chances = (f"{c} {spoken(rate)}" for c, rate in review.chances_after(number).items())
            say(
                console, f"Chances: {', '.join(chances)}. {review.remark(number) if number else ''}"
            )
        if step:
            _wait_for_key()
    console.print()
    say(console, game.answer, "bold")
    for warning in game.warnings:
        say(console, f"Note: {warning}", "yellow")
    say(console, game.notice)


def _wait_for_key() -> None:
    if not sys.stdin.isatty():
        return
    click.echo("Press a key for the next turn, or q to stop.", err=True)
    try:
        key = click.getchar()
    except EOFError:  # Ctrl-D
        key = "q"
    if key == "q":
        raise click.exceptions.Exit


@PLAY.command()
@click.option(
    "--count-cards", is_flag=True, help="Also try counting cards, which needs the slow search."
)
@options.playing("habits")
@options.stored_run
def habits(**chosen: Any) -> None:
    """What is each habit worth, and each card to hold?"""
    answer(totem_sim.habits, chosen)


@PLAY.command()
@click.option("--colour", metavar="COLOUR", help="[default: red]")
@options.rules
@options.as_json
@options.csv
def par(**chosen: Any) -> None:
    """The expected turns for a colour alone, with perfect play."""
    answer(totem_sim.par, chosen, plays=False)


@PLAY.command()
@options.playing("tournament", defaults.ENTRANTS)
def tournament(**chosen: Any) -> None:
    """Rate players: every pair plays --games, on the same deals from both sides."""
    answer(totem_sim.tournament, chosen)
