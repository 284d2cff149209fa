"""How far a whole analysis has come. Loads no numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

Progress = Callable[[int, int], None]  # games done, and games to do, in the present stage


@dataclass
class _Stage:
    name: str
    start: float  # these three are shares of the whole
    size: float
    used: float = 0.0  # by the stages within it that have ended
    expected: int = 0  # games, where a run grows look by look


class Meter:
    """A `Progress` that also knows the stage and the share done overall. It tells `tell` too."""

    def __init__(self, tell: Progress | None = None) -> None:
        self._tell = tell
        self._stages = [_Stage("", 0, 1)]
        self.share = 0.0

    def __call__(self, done: int, total: int) -> None:
        stage = self._stages[-1]
        part = done / max(total, stage.expected)
        self.share = stage.start + stage.used + (stage.size - stage.used) * part
        if self._tell:
            self._tell(done, total)

    @property
    def doing(self) -> str:
        return ": ".join(stage.name for stage in list(self._stages) if stage.name)

    def expect(self, games: int) -> None:
        """Say how many games the present stage is likely to take in the end."""
        self._stages[-1].expected = games

    @contextmanager
    def stage(self, name: str, share: float) -> Iterator[None]:
        """The next part of the present stage, named for people, and its share of that stage."""
        outer = self._stages[-1]
        size = min(outer.size * share, outer.size - outer.used)
        self._stages.append(_Stage(name, outer.start + outer.used, size))
        try:
            yield
        finally:
            self._stages.pop()
            outer.used += size
            self.share = outer.start + outer.used
