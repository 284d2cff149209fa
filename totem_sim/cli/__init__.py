"""The `totem-sim` command. Commands parse, call one analysis and print; they do no arithmetic."""

import contextlib
import io
import logging
import os
import signal
import sys
from typing import NoReturn

import click

from totem_sim.cli import design, play, questions, show
from totem_sim.errors import InputError, TotemError
from totem_sim.version import VERSION

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="totem-sim")
def commands() -> None:
    """A Monte Carlo strategy analyser for the board game TOTEM.

    Start with `totem-sim simulate`, or `totem-sim report --out balance`. The bundled boards are
    reconstructions: the published board is not known.
    """


for _command in (*play.COMMANDS, *questions.COMMANDS, *design.COMMANDS, show.show):
    commands.add_command(_command)


def main() -> NoReturn:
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
