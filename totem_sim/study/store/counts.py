"""A study's counts on disk.

Each file is whole in itself, and a count replaces any of the same key in an earlier file. Whatever
is lost or damaged is just played again.
"""

import gzip
import json
import operator
import time
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from totem_sim.files import DRAFT_SUFFIX, undisturbed, write_file
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import Estimate, Explained, reason_of
from totem_sim.stats.moments import Moments
from totem_sim.study.counting import PlacementRange

SAVE_SECONDS = 5
_FILES = f"counts-{'[0-9]' * 8}.json.gz"
_MOST_FILES = 200  # after which they are made one
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class StoredCounts(dict[str, Any]):
    """What a folder holds. Whatever `update` adds reaches it within seconds, so it must be held."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._saved_at = folder, time.monotonic()
        self._unsaved: dict[str, Any] = {}
        self.damaged: list[Path] = []
        for path in sorted(folder.glob(_FILES)):
            try:
                entries = json.loads(gzip.decompress(path.read_bytes()))
                super().update({key: _from_json(entry) for key, entry in entries.items()})
            except (OSError, EOFError, zlib.error, *_MALFORMED):
                self.damaged.append(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy of a result has no part in the folder

    @property
    def most_games(self) -> int:
        return max((count.games for count in self.values() if isinstance(count, Tally)), default=0)

    def update(self, counts: Any) -> None:  # type: ignore[override]
        with undisturbed():
            super().update(counts)
            self._unsaved |= counts
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self.save()

    def save(self, as_one: bool = False) -> None:
        files = sorted(self._folder.glob(_FILES))
        as_one = as_one or len(files) >= _MOST_FILES
        if self._unsaved or (as_one and len(files) > 1):
            counts = self if as_one else self._unsaved
            # Each is made into lists only as it is written, which saves much memory.
            entries = {key: partial(as_json, count) for key, count in counts.items()}
            text = json.dumps(entries, separators=(",", ":"), sort_keys=True, default=operator.call)
            number = int(files[-1].name[7:15]) + 1 if files else 0
            path = self._folder / f"counts-{number:08}.json.gz"
            write_file(path, gzip.compress(text.encode(), 3, mtime=0))
            self._unsaved = {}
            if as_one:
                for old in [*files, *self._folder.glob(f".*{DRAFT_SUFFIX}")]:
                    old.unlink()
        self._saved_at = time.monotonic()


def as_json(count: Tally | Moments | PlacementRange | str) -> dict[str, Any]:
    if isinstance(count, Tally):
        lengths = np.flatnonzero(count.lengths)
        arrays = count.seats, count.players, lengths, count.lengths[lengths]
        return {"games": count.games, "tally": [array.tolist() for array in arrays]}
    if isinstance(count, Moments):
        return {"names": count.names, "products": count.products.tolist()}
    if isinstance(count, PlacementRange):
        ends = list(count.estimate.to_dict().values())
        return {"games": count.games, "range": ends, "reason": reason_of(count.estimate)}
    return {"refused": count}


def _from_json(entry: dict[str, Any]) -> Tally | Moments | PlacementRange | str:
    if "tally" in entry:
        seats, players, lengths, games = (np.array(part, np.int64) for part in entry["tally"])
        histogram = np.zeros(lengths.max(initial=-1) + 1, np.int64)
        histogram[lengths] = games
        return Tally(entry["games"], seats, players, histogram)
    if "products" in entry:
        return Moments(tuple(entry["names"]), np.array(entry["products"], np.int64))
    if "range" in entry:
        ends, reason = entry["range"], entry["reason"]
        estimate = replace(Explained(*ends), reason=reason) if reason else Estimate(*ends)
        return PlacementRange(entry["games"], estimate)
    return str(entry["refused"])
