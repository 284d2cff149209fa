"""Playing chunks on Dask. Workers get names, options and source, and compile for themselves."""

import importlib.util
import logging
import logging.handlers
import signal
import sys
import threading
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from tempfile import TemporaryDirectory
from typing import Any

from totem_sim.cache import fingerprint
from totem_sim.errors import ClusterError, InputError, missing_extra, quoted
from totem_sim.runner.match import Match
from totem_sim.runner.task import Pending, Task, interruptibly, play_chunk, prepare
from totem_sim.version import VERSION

CONNECT_SECONDS = 10
_TASKS_KEPT = 4
# Dask always opens HTTP ports, which ask for no certificate.
_NO_WEB_PAGES: dict[str, Any] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}
_log = logging.getLogger("totem_sim")

_preparing = threading.Lock()
_prepared: dict[str, tuple[Task[Any], list[Match]]] = {}  # on a worker, by task


class Cluster:
    chunk_seconds = 0.25

    def __init__(self, cluster: object, jobs: int) -> None:
        try:
            import dask
            import distributed
        except ImportError:
            raise missing_extra("--cluster", "cluster", "distributed", "cryptography") from None
        self._owned = ExitStack()
        self._pending: list[Any] = []
        self._warned: set[str] = set()
        if isinstance(cluster, distributed.Client):
            self._client = cluster
        elif not isinstance(cluster, str):
            raise InputError(
                f"cluster must be local, an address or a client, not {quoted(cluster)}"
            )
        elif cluster.strip().lower() == "local":
            if not importlib.util.find_spec("cryptography"):
                raise missing_extra("--cluster local", "cluster", "cryptography")
            # Workers import from their scratch folder, so it must not be one that others share.
            scratch = self._owned.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            self._owned.enter_context(dask.config.set(_NO_WEB_PAGES))
            local = interruptibly(lambda: _local(distributed, jobs, scratch))
            self._owned.enter_context(local)
            self._client = self._owned.enter_context(local.get_client())
        else:
            try:
                client = distributed.Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError, ImportError) as error:
                raise InputError(f"no Dask scheduler at {quoted(cluster)}: {error}") from None
            dask_log = logging.getLogger("distributed.client")  # it would repeat a loss at length
            self._owned.callback(dask_log.setLevel, dask_log.level)
            dask_log.setLevel(logging.CRITICAL)
            self._client = self._owned.enter_context(client)
        self.size = 1

    def start(self, task: Task[Any]) -> None:
        from totem_sim.runner.pickling import packed  # its library comes with Dask

        self._job = (_engine_version(), uuid.uuid4().hex, packed(task))
        with _reaching(self._client):
            if not self._client.nthreads():
                _log.info("Waiting for the cluster's first worker.")
                self._client.wait_for_workers(1)
            self._refuse_other_versions()
            # An empty chunk on each worker, so that compiling is not counted as playing.
            threads = self._client.nthreads()
            self._pending = [
                self._submit(range(0), workers=[worker], allow_other_workers=True)
                for worker in threads
            ]
            warnings = set().union(*self._client.gather(self._pending))
        for warning in sorted(warnings - self._warned):
            _log.warning(warning)
        self._warned |= warnings
        self.size = max(sum(threads.values()), 1)

    def submit(self, games: range) -> Pending[Any]:
        with _reaching(self._client):
            self._pending = [future for future in self._pending if not future.done()]
            self._pending.append(self._submit(games))
            self.size = max(sum(self._client.nthreads().values()), 1)  # workers come and go
        return _Future(self._client, self._pending[-1])

    def abandon(self) -> None:
        with suppress(ClusterError), _reaching(self._client):
            self._client.cancel(self._pending)

    def close(self) -> None:
        self._owned.close()

    def _submit(self, games: range, **placement: Any) -> Any:
        job = _Chunk(*self._job, games)
        return self._client.submit(job.play, key=f"totem-{uuid.uuid4().hex}", **placement)

    def _refuse_other_versions(self) -> None:
        try:
            versions = self._client.run(_engine_version, on_error="return")
        except OSError:
            raise
        except Exception as error:  # the scheduler could not even pass the question on
            raise InputError(f"the cluster cannot run this totem-sim: {error}") from None
        for worker, version in versions.items():
            if not isinstance(version, OSError):  # a worker that has just died is no fault
                _check_version(f"worker {worker}", version, _engine_version())


class _Future:
    def __init__(self, client: Any, future: Any) -> None:
        self._client, self._future = client, future

    def done(self) -> bool:
        return bool(self._future.done()) or self._client.status != "running"

    def result(self, timeout: float | None = None) -> Any:
        with _reaching(self._client, is_timed=timeout is not None):
            return self._future.result(timeout)


@contextmanager
def _reaching(client: Any, is_timed: bool = False) -> Iterator[None]:
    """Turn Dask's many ways of losing a cluster into one error."""
    from distributed import KilledWorker

    lost = ClusterError("the connection to the cluster's scheduler was lost")
    if client.status != "running":
        raise lost
    try:
        yield
    except KilledWorker:
        raise ClusterError("the cluster's workers died each time they played some games") from None
    except Exception as error:
        if is_timed and isinstance(error, TimeoutError):
            raise
        if isinstance(error, OSError | CancelledError) or client.status != "running":
            raise lost from error
        raise


class _Chunk:
    """One object, so that Dask does not search the task for things to compute."""

    def __init__(self, version: str, name: str, task: bytes, games: range) -> None:
        self.version, self.name, self.task, self.games = version, name, task, games

    def play(self) -> tuple[Any, float] | list[str]:
        """What `play_chunk` gives; for no games, the warnings from preparing to play."""
        _check_version("a worker", _engine_version(), self.version)  # it may have joined late
        from totem_sim.runner.pickling import unpacked

        with _preparing, _heard() as records:
            if self.name not in _prepared:
                task = unpacked(self.task)
                _prepared[self.name] = task, prepare(task)
                for old in list(_prepared)[:-_TASKS_KEPT]:
                    del _prepared[old]
            task, matches = _prepared[self.name]
        if self.games:
            return play_chunk(task, matches, self.games)
        return [record.getMessage() for record in records]


@contextmanager
def _heard() -> Iterator[Sequence[logging.LogRecord]]:
    handler = logging.handlers.BufferingHandler(sys.maxsize)
    handler.setLevel(logging.WARNING)
    _log.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        _log.removeHandler(handler)


def _local(distributed: Any, workers: int, scratch: str) -> Any:
    """Whoever joins a cluster can run code on it, so joining takes a key made for this one run."""
    if hasattr(signal, "pthread_sigmask"):
        # Ctrl-C reaches every process on the terminal. Workers inherit this thread's mask.
        resource_tracker.ensure_running()  # whose start would undo that
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        security=True,
        local_directory=scratch,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # or it still takes port 8787
        silence_logs=logging.CRITICAL,
    )


def _engine_version() -> str:
    return f"{VERSION} ({fingerprint()})"


def _check_version(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f"{worker} has another version of the engine: {theirs}, where this is {ours}; "
            "install the same totem-sim everywhere"
        )
