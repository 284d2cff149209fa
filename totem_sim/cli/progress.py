"""Showing how far a command has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout


@contextmanager
def working() -> Iterator[Callable[[int, int], None] | None]:
    """Show a progress bar on a terminal, and keep a user's player's prints off the output."""
    if not sys.stderr.isatty():
        with redirect_stdout(sys.stderr):
            yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,} of {task.total:,} games"),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    task = bar.add_task("", total=0, visible=False)

    def advance(done: int, total: int) -> None:
        if done < bar.tasks[0].completed or bar.tasks[0].finished:
            bar.reset(task)
        bar.update(task, completed=done, total=total, visible=True)

    with bar, redirect_stdout(sys.stderr):
        yield advance
