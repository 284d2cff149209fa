"""The `totem-sim` command. Commands parse, call one analysis and print; they do no arithmetic."""

import contextlib
import errno
import gc
import io
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn, TextIO

import click

from totem_sim.cli import (  # noqa: F401 (each adds its commands to a purpose)
    begin,
    compare,
    family,
    improve,
    measure,
    play,
    show,
)
from totem_sim.cli.purposes import PURPOSES
from totem_sim.errors import InputError, TotemError, note_repeats, printable
from totem_sim.files import sparing_inputs
from totem_sim.version import VERSION

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _Commands(click.Group):
    """What holds for every command."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.commands))
        for purpose in PURPOSES:
            rows = [
                (name.ljust(widest), command.get_short_help_str(limit=200))
                for name, command in purpose.commands.items()
            ]
            with formatter.section(str(purpose.name)):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        note_repeats(_single_options(ctx, command, words))
        return name, command, words

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with sparing_inputs():
                return super().invoke(ctx)
        except EOFError as error:  # click would take it for Ctrl-C
            raise TotemError(f"a file or a connection ended too soon: {error!r}") from error


def _single_options(
    parent: click.Context, command: click.Command | None, words: list[str]
) -> list[str]:
    """Each use, in these words, of an option that keeps only one value."""
    if isinstance(command, click.Group) and words:
        return _single_options(parent, command.get_command(parent, words[0]), words[1:])
    if command is None:
        return []
    lenient = click.Context(command, parent, resilient_parsing=True)  # faults come later
    *_, uses = command.make_parser(lenient).parse_args(list(words))
    return [
        use.opts[0]
        for use in uses
        if isinstance(use, click.Option) and not (use.is_flag or use.multiple)
    ]


@click.group(
    cls=_Commands,
    commands=[command for purpose in PURPOSES for command in purpose.commands.values()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="totem-sim")
def commands() -> None:
    """A Monte Carlo strategy analyser for the board game TOTEM.

    Start with `totem-sim lab`, or `totem-sim report --out balance`. The bundled boards but
    `edition` and `family` are reconstructions: the published board is not known.
    """


def main() -> NoReturn:
    # Loading libraries and compiling make many objects and little garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signals: list[int] = []

    def interrupt(number: int, _: object) -> None:
        signals.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    sys.stdout, sys.stderr = _outlasting_its_reader(sys.stdout), _outlasting_its_reader(sys.stderr)
    log = logging.getLogger("totem_sim")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        status = run(sys.argv[1:])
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


class _Pipe(io.FileIO):
    """A reader who leaves early, as `head` does, costs the messages and nothing else."""

    _is_lost = False

    def write(self, data: Any, /) -> int:
        if not self._is_lost:
            try:
                return super().write(data)
            except OSError as error:
                self._is_lost = True  # so a full disk is reported once, and not again at exit
                if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's
                    raise
        return len(data)


def _outlasting_its_reader(stream: TextIO | None) -> TextIO:
    if stream is None:  # closed before we started
        stream = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    elif not stream.isatty():
        pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(pipe, stream.encoding, line_buffering=stream is sys.stderr)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")  # a board's name may not fit the terminal
    return stream


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        # A command that ends with `ctx.exit(status)` gives that status here.
        status = commands.main(arguments, "totem-sim", standalone_mode=False)
        sys.stdout.flush()  # a full disk must be noticed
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
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    click.echo(f"Error: {printable(' '.join(message.split()))}", err=True)
    return status


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, as a progress bar takes standard error over to print above itself.
        print(printable(record.getMessage()), file=sys.stderr, flush=True)
