"""The `totem-sim` command. Commands parse, call one analysis and print; they do no arithmetic."""

import contextlib
import gc
import io
import logging
import os
import signal
import sys
from typing import Any, NoReturn

import click

from totem_sim.cli import calibrate, design, lab, play, questions, show, strategy
from totem_sim.errors import InputError, TotemError, note_repeats
from totem_sim.files import sparing_inputs
from totem_sim.version import VERSION

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# `--help` lists the commands by what a designer wants to do.
_PURPOSES = {
    "Start here": ("lab", "report", "show"),
    "Judge the balance": ("seats", "placement", "luck", "flow", "young"),
    "Improve the game": ("compare", "sweep", "tune", "handicap"),
    "Relate it to the real game": ("robustness", "calibrate"),
    "Learn to play it well": ("advise", "replay", "habits", "par", "tournament"),
    "Batch runs": ("simulate",),
}


class _Commands(click.Group):
    """What holds for every command."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.commands))
        for purpose, names in _PURPOSES.items():
            rows = [
                (name.ljust(widest), self.commands[name].get_short_help_str(limit=200))
                for name in names
            ]
            with formatter.section(purpose):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        note_repeats(_single_options(command, words))
        return name, command, words

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with sparing_inputs():
                return super().invoke(ctx)
        except EOFError as error:  # click would take it for Ctrl-C
            raise TotemError(f"a file or a connection ended too soon: {error!r}") from error


def _single_options(command: click.Command | None, words: list[str]) -> list[str]:
    """Each use, in these words, of an option that keeps only one value."""
    if command is None:
        return []
    context = click.Context(command, resilient_parsing=True)  # faults are reported later
    _, rest, used = command.make_parser(context).parse_args(list(words))
    names = [
        option.opts[0]
        for option in used
        if isinstance(option, click.Option)
        and option.expose_value
        and not (option.multiple or option.is_flag or option.count)
    ]
    if isinstance(command, click.Group) and rest:
        names += _single_options(command.get_command(context, rest[0]), rest[1:])
    return names


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="totem-sim")
def commands() -> None:
    """A Monte Carlo strategy analyser for the board game TOTEM.

    Start with `totem-sim lab`, or `totem-sim report --out balance`. The bundled boards are
    reconstructions: the published board is not known.
    """


for _command in (
    *play.COMMANDS,
    *strategy.COMMANDS,
    *questions.COMMANDS,
    *design.COMMANDS,
    calibrate.calibrate,
    lab.lab,
    show.show,
):
    commands.add_command(_command)


def main() -> NoReturn:
    # Loading libraries and compiling make many objects and little garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signals: list[int] = []

    def interrupt(number: int, _: object) -> None:
        signals.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a board's name may not fit the terminal
    log = logging.getLogger("totem_sim")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        status = run(sys.argv[1:])
    except SystemExit:
        # click and rich both leave this way when the reader has gone, as `head` does.
        status = INTERRUPTED if signals else 0
    except BaseException:
        # A library that is being imported may turn Ctrl-C into an error of its own.
        if not signals:
            raise
        status = INTERRUPTED
    if status == INTERRUPTED:
        click.echo("Interrupted.", err=True)
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os._exit(status)  # without waiting for the compiler, or for a player that hangs
    gc.freeze()  # or Python would search everything for garbage on its way out
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        commands.main(arguments, "totem-sim", standalone_mode=False)
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), BAD_INPUT)
    except TotemError as error:
        return _fail(str(error), BAD_INPUT if isinstance(error, InputError) else FAILED)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", FAILED)
    return 0


def _fail(message: str, status: int) -> int:
    click.echo(f"Error: {' '.join(message.split())}", err=True)
    return status


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, as a progress bar takes standard error over to print above itself.
        print(record.getMessage(), file=sys.stderr, flush=True)
