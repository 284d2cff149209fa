"""Showing how far a command has come: a bar on a terminal, and plain lines in a job's log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from datetime import timedelta

from totem_sim.errors import printable
from totem_sim.runner.progress import Meter

LOG_SECONDS = 30.0


@contextmanager
def working() -> Iterator[Meter]:
    """Show progress, and keep a user's player's prints off the output."""
    watch = _Watch()
    shown = _bar(watch) if sys.stderr.isatty() else _log(watch.line)
    with shown, redirect_stdout(sys.stderr):
        yield watch.meter


class _Watch:
    def __init__(self) -> None:
        self.meter = Meter(self._note)
        # The pace counts from the first games: compiling and a resumed run's games are left out.
        self._first: tuple[float, float] | None = None

    def _note(self, done: int, total: int) -> None:
        self._first = self._first or (time.monotonic(), self.meter.share)

    def line(self) -> str:
        share, doing = self.meter.share, self.meter.doing
        line = f"{share:.1%} done"
        if self._first and share > self._first[1]:
            pace = (time.monotonic() - self._first[0]) / (share - self._first[1])
            line += f", about {timedelta(seconds=round(min(pace * (1 - share), 1e12)))} left"
        return f"{line}. {printable(doing[0].upper() + doing[1:])}." if doing else f"{line}."


@contextmanager
def _log(line: Callable[[], str]) -> Iterator[None]:
    over = threading.Event()

    def write() -> None:
        while not over.wait(LOG_SECONDS):
            print(line(), file=sys.stderr, flush=True)

    threading.Thread(target=write, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _bar(watch: _Watch) -> AbstractContextManager[object]:
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    return Live(
        get_renderable=lambda: Group(Text(watch.line()), ProgressBar(1, watch.meter.share, 40)),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
