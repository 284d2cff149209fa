"""Cutting a run into chunks, and keeping the workers fed."""

import math
import os
import time
from collections import deque
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

from totem_sim.game import values
from totem_sim.runner.cluster import Cluster
from totem_sim.runner.progress import Meter, Progress
from totem_sim.runner.task import Counts, Task, Workers, awaited
from totem_sim.runner.threads import Threads

MAX_JOBS = 512
_MOST_GAMES_A_CHUNK = 1 << 16
_CGROUP = Path("/sys/fs/cgroup")
_IN_FLIGHT = 3  # chunks for each worker
_OVERHEADS_A_CHUNK = 4, 40  # at least, and if it can be
_LONGEST_SECONDS = 1  # of a chunk, as a crash loses those in flight
_MOST_GROWTH = 32


class _ChunkSizes:
    """Chunks start at one game, and grow until each takes about `seconds`.

    With many designs a chunk costs much before its first game, and they grow on to outweigh that.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._games, self._overhead = seconds, 1, math.inf
        self.is_settled = False

    def next(self, games_left: int, jobs: int) -> int:
        """They shrink towards the end, so that the workers finish together."""
        return min(self._games, max(games_left // (2 * jobs), self._games // 8, 1))

    def learn(self, games: int, seconds: float) -> None:
        self._overhead = min(self._overhead, seconds)
        least, best = (times * self._overhead for times in _OVERHEADS_A_CHUNK)
        aim = max(self._seconds, least, min(best, _LONGEST_SECONDS))
        growth = min(aim / max(seconds, 1e-9), _MOST_GROWTH)
        self._games = max(min(int(games * growth), _MOST_GAMES_A_CHUNK), 1)
        self.is_settled |= growth < 2 or self._games == _MOST_GAMES_A_CHUNK


class Pool:
    """Plays tasks. Chunks come back in order, so what has been counted is always games 0 to n."""

    def __init__(
        self, jobs: int | None = None, cluster: object = None, progress: Progress | None = None
    ) -> None:
        jobs = usable_cores() if jobs is None else values.integer("jobs", jobs, 1, MAX_JOBS)
        self._workers: Workers = Threads(jobs) if cluster is None else Cluster(cluster, jobs)
        self.meter = progress if isinstance(progress, Meter) else Meter(progress)
        self.stage = self.meter.stage
        self._task: Task[Any] | None = None
        self.seconds = 0.0  # spent playing

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    @property
    def jobs(self) -> int:
        return self._workers.size

    def ready(self, task: Task[Any]) -> None:
        """Compile and solve what a task needs. This is where a player may refuse its settings."""
        if task is not self._task:
            self._task = None
            self._workers.start(task)
            self._task, self._sizes = task, _ChunkSizes(self._workers.chunk_seconds)

    def chunks(
        self, task: Task[Counts], games: range
    ) -> Generator[tuple[range, Counts], None, None]:
        self.ready(task)
        flying: deque[tuple[range, Any]] = deque()
        rest, start = games, time.perf_counter()
        try:
            while rest or flying:
                depth = _IN_FLIGHT if self._sizes.is_settled else 1
                while rest and len(flying) < depth * self.jobs:
                    size = self._sizes.next(len(rest), self.jobs)
                    flying.append((rest[:size], self._workers.submit(rest[:size])))
                    rest = rest[size:]
                chunk, future = flying[0]
                counts, seconds = awaited(future)
                flying.popleft()
                self._sizes.learn(len(chunk), seconds)
                self.meter(chunk.stop, games.stop)
                yield chunk, counts
        finally:
            self.seconds += time.perf_counter() - start
            if rest or flying:
                self._workers.abandon()
                self._task = None

    def total(self, task: Task[Counts], games: range, so_far: Counts | None = None) -> Counts:
        """The sum of the chunks' counts."""
        total: Any = so_far
        with closing(self.chunks(task, games)) as chunks:
            for _, counts in chunks:
                total = counts if total is None else total + counts
        return total  # type: ignore[no-any-return]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container's quota. loky.cpu_count reads the same files, but its import slows every start.
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError, ZeroDivisionError):  # missing, or empty
            quota, period = " ".join((_CGROUP / name).read_text() for name in names).split()
            if quota.isdigit():  # with none, it is "max" or -1
                cores = min(cores or 1, math.ceil(int(quota) / int(period)))
    return min(cores or 1, MAX_JOBS)
