"""Playing chunks on this machine's threads."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from totem_sim.runner.match import Match
from totem_sim.runner.task import Task, interruptibly, play_chunk, prepare


class Threads:
    chunk_seconds = 0.08

    def __init__(self, jobs: int) -> None:
        self.size = jobs
        self._pool = ThreadPoolExecutor(jobs, "totem-sim")
        self._matches: list[Match] = []
        self._stop = threading.Event()

    def start(self, task: Task[Any]) -> None:
        self._task, self._matches, self._stop = task, [], threading.Event()
        try:
            interruptibly(partial(prepare, task, self._matches, self._stop, self._pool.map))
        except KeyboardInterrupt:
            self.abandon()
            raise

    def submit(self, games: range) -> Future[Any]:
        return self._pool.submit(play_chunk, self._task, self._matches, games)

    def abandon(self) -> None:
        self._stop.set()
        for match in self._matches:
            match.stop()

    def close(self) -> None:
        # No waiting: a user's player may never return.
        self._pool.shutdown(wait=False, cancel_futures=True)
