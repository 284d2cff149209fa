"""Long work for the page: a few runs at once, each streamed, and stopped when its reader goes."""

import asyncio
import gc
import itertools
import json
import logging
import threading
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, suppress
from typing import Any

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from totem_sim.errors import TotemError
from totem_sim.runner.match import StoppedError
from totem_sim.runner.pool import Pool
from totem_sim.runner.task import Task

MAX_RUNS = 5  # a browser opens six connections to one address, and saving needs one
_BEAT_SECONDS = 0.25
# A run's tables end up in reference cycles. They are large but few, so Python sees no hurry.
_RUNS_A_COLLECTION = 10
_PATIENT_BEATS = 2  # a new board takes the planner less than this, which is not worth a word


class Run(Pool):
    """A pool that another thread can watch and cancel."""

    def __init__(self) -> None:
        super().__init__(progress=lambda done, total: self.check())
        self.cancelled, self.preparing = False, True

    def check(self) -> None:
        if self.cancelled:
            raise StoppedError

    def cancel(self) -> None:
        self.cancelled = True
        # This waits for the players, and the caller cannot.
        threading.Thread(target=self._workers.abandon, daemon=True).start()

    def ready(self, task: Task[Any]) -> None:
        self.check()
        self.preparing = True
        super().ready(task)
        self.preparing = False
        self.check()


Work = Callable[[Run], Iterable[object]]  # it yields ever better results


class RunQueue:
    def __init__(self) -> None:
        self.wanted, self._ended = 0, itertools.count(1)
        # Compiling cannot be cut short, so a cancelled run keeps its place a while.
        self._places = threading.Semaphore(MAX_RUNS)

    async def stream(self, work: Work) -> AsyncGenerator[str, None]:
        """Lines of JSON: `result`s and `progress`, and at the end `done` or an `error`."""
        if self.wanted >= MAX_RUNS:
            refusal = f"the lab takes {MAX_RUNS} runs at once; close its other tabs, and try again"
            yield _line({"error": refusal})
            return
        self.wanted += 1
        run, loop, waited = Run(), asyncio.get_running_loop(), 0
        news: asyncio.Queue[dict[str, object]] = asyncio.Queue()

        def tell(message: dict[str, object]) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(news.put_nowait, message)

        try:
            threading.Thread(target=self._work, args=(work, run, tell), daemon=True).start()
            while True:
                try:
                    message = await asyncio.wait_for(news.get(), _BEAT_SECONDS)
                except TimeoutError:
                    waited = waited + 1 if run.preparing else 0
                    progress = {"share": run.meter.share, "doing": run.meter.doing}
                    message = {"progress": progress | {"preparing": waited > _PATIENT_BEATS}}
                yield _line(message)
                if "done" in message or "error" in message:
                    return
        finally:
            self.wanted -= 1
            run.cancel()

    def _work(self, work: Work, run: Run, tell: Callable[[dict[str, object]], None]) -> None:
        try:
            while not self._places.acquire(timeout=_BEAT_SECONDS):
                run.check()
            try:
                with run:
                    for result in work(run):
                        tell({"result": result})
            finally:
                self._places.release()
            tell({"done": True})
        except StoppedError:
            pass
        except TotemError as error:
            tell({"error": str(error)})
        except Exception:
            logging.getLogger("totem_sim").exception("A run of the lab failed.")
            tell({"error": "the run failed unexpectedly; the terminal says more"})
        if next(self._ended) % _RUNS_A_COLLECTION == 0:
            gc.collect()


class Streamed(StreamingResponse):
    """Starlette only drops a stream whose reader has gone, and its run would play on."""

    def __init__(self, lines: AsyncGenerator[str, None]) -> None:
        super().__init__(lines, media_type="application/x-ndjson")
        self._lines = lines

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._lines):
            await super().__call__(scope, receive, send)


def _line(message: dict[str, object]) -> str:
    return json.dumps(message, allow_nan=False) + "\n"
