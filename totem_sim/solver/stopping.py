"""Ending a solve between two of its stages, once nobody wants it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class StoppedError(Exception):
    """Work was abandoned because its run is over."""


@contextmanager
def stoppable(stop: threading.Event | None) -> Iterator[None]:
    """Within this, whatever this thread solves ends soon after the event is set."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def check_stop() -> None:
    if (stop := _stop.get()) and stop.is_set():
        raise StoppedError
