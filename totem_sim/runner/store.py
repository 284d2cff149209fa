"""The folder of a stored run.

A part is written whole under a hidden name, renamed, and only then listed in the manifest, so the
folder is sound at every moment. A part that a crash left unlisted is played again.
"""

import hashlib
import logging
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from totem_sim.errors import ClusterError, InputError
from totem_sim.files import (
    DRAFT_SUFFIX,
    MANIFEST,
    claimed_outputs,
    refuse_in_stored_run,
    undisturbed,
    write_file,
)
from totem_sim.files import locked as locked
from totem_sim.game import values
from totem_sim.runner import rows
from totem_sim.runner.manifest import Manifest, Part
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import Scenario, Task
from totem_sim.version import RULES_VERSION

PART_GAMES = 1 << 19
PART_SECONDS = 10  # the most play that a crash can lose
CHECK_GAMES, CHECK_SECONDS = 2000, 5  # the most that is played again, to check a player
_PARTS = f"part-{'[0-9]' * 13}.parquet"


class StoredRun:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        for output in claimed_outputs():
            refuse_in_stored_run(output, folder)
        try:
            self.setup = manifest.config.setup()
        except InputError as error:
            raise InputError(f"{folder / MANIFEST}: {error}") from None

    @classmethod
    def open(cls, folder: Path) -> "StoredRun":
        return cls(folder, Manifest.read(folder))

    def content(self, part: Part) -> bytes | None:
        """A part's file, or None if it is missing or damaged. Parquet itself would not notice."""
        path = self.folder / part.name
        data = path.read_bytes() if path.is_file() else b""
        return data if hashlib.sha256(data).hexdigest() == part.sha256 else None

    def tally(self) -> Tally:
        """Count the stored games, a part at a time."""
        colours = self.setup.layout.colours
        total = Tally.empty(len(colours))
        for part in self.manifest.parts:
            data = self.content(part)
            if data is None:
                raise InputError(
                    f"{self.folder / part.name} is missing or damaged; "
                    "simulate --resume with this folder as --out plays it again"
                )
            total += Tally.of(part.games, rows.decoded(data, colours), len(colours))
        return total

    def check_playable(self, setup: Setup) -> None:
        """Refuse unless this set-up, played now, gives the very games that are stored."""
        for player in setup.players:
            if player.is_own and not player.has_code:
                raise InputError(
                    f"{self.folder} was played with {player.name}, and a stored run never runs "
                    "code: name the line-up again with --players"
                )
        if self.setup.rules_version != RULES_VERSION:
            raise InputError(
                f"{self.folder} was played under rules version {self.setup.rules_version}, and "
                f"this totem-sim has version {RULES_VERSION}: it can be loaded, but not played on"
            )
        then, now = (values.flattened(s.to_dict()) for s in (self.setup, setup))
        then["players"], now["players"] = (_line_up(s) for s in (self.setup, setup))
        passed_over = ("player_versions", "board.description", "board.reconstruction")
        changed = [
            key for key in then | now if then.get(key) != now.get(key) and key not in passed_over
        ]
        if changed:
            changes = dict.fromkeys(_change_text(key, self.setup, setup) for key in changed)
            raise InputError(f"{self.folder} was played with other settings: {'; '.join(changes)}")
        for old, new in zip(self.setup.players, setup.players, strict=True):
            if not new.plays_as_stored(old.version):
                raise InputError(
                    f"the player {old.name} has changed since {self.folder} was played"
                )

    def check_repeats(self, pool: Pool, setup: Setup) -> None:
        """Play some stored games again: a user's player may read what no version can cover."""
        own = dict.fromkeys(player.name for player in setup.players if player.is_own)
        if not own:
            return
        task = Task([Scenario(setup)], rows.rows_chunk)
        pool.ready(task)
        deadline = time.monotonic() + CHECK_SECONDS
        for part in self.manifest.parts:
            games = part.games[: max(CHECK_GAMES - part.start, 0)]
            if not games or (data := self.content(part)) is None:
                continue
            stored = {row["game"]: row for row in rows.first_rows(data, len(games))}
            with closing(pool.chunks(task, games)) as chunks:
                for chunk, (_, table) in chunks:
                    for row in rows.first_rows(rows.encoded([table]), len(chunk)):
                        if not stored[row["game"]].items() <= row.items():
                            raise InputError(
                                f"game {row['game']} of {self.folder} now goes differently, so "
                                f"{' or '.join(own)} has changed: it may read a file or a library "
                                "that has, or draw random numbers of its own"
                            )
                    if time.monotonic() > deadline:
                        return


class RunWriter:
    """Adds games to a stored run. The folder must be `locked`."""

    def __init__(self, setup: Setup, pool: Pool) -> None:
        self._pool = pool
        self.task = Task([Scenario(setup)], rows.rows_chunk)
        self._waiting: list[Any] = []
        self._saved_at = time.monotonic()

    def attach(self, run: StoredRun) -> None:
        """Take up a run: clear away what a crash left, and play damaged parts again."""
        self._run = run
        # An older run may know a user's player by a weaker hash, or by an absolute path.
        setup, config = self.task.scenarios[0].setup, run.manifest.config
        config.players, config.player_versions = setup.labels, [p.version for p in setup.players]
        self.save()
        folder, parts = self._run.folder, self._run.manifest.parts
        listed = {part.name for part in parts}
        for path in [
            *folder.glob(f".*{DRAFT_SUFFIX}"),
            *folder.glob(_PARTS),
        ]:
            if path.name not in listed:
                path.unlink()
        if not parts:
            # So that pandas finds the columns. The first part takes this file's place.
            self._write(0, [rows.no_rows(run.setup.layout.colours)])
        for index, part in enumerate(parts):
            if self._run.content(part) is None:
                logging.getLogger("totem_sim").warning(f"{part.name} is damaged: playing it again.")
                chunks = [table for _, (_, table) in self._pool.chunks(self.task, part.games)]
                parts[index] = self._write(part.start, chunks)
                self._run.manifest.write(folder)
        self.tally = run.tally()

    def extend(self, games: range) -> None:
        """Play and store more games, and count them in `tally`. Ctrl-C loses none of those."""
        try:
            with closing(self._pool.chunks(self.task, games)) as chunks:
                for _, (tally, table) in chunks:
                    with undisturbed():
                        self._waiting.append(table)
                        self.tally += tally
                        is_full = sum(map(len, self._waiting)) >= PART_GAMES
                        if is_full or time.monotonic() - self._saved_at > PART_SECONDS:
                            self.save()
        except KeyboardInterrupt:
            self.save()
            raise
        except ClusterError as error:
            self.save()
            raise ClusterError(
                f"{error}. The games stored so far are safe, and --resume continues the run"
            ) from None

    def save(self, complete: bool = False) -> None:
        manifest = self._run.manifest
        with undisturbed():
            waiting, self._waiting = self._waiting, []
            if waiting:
                manifest.parts.append(self._write(manifest.stored, waiting))
            manifest.complete = complete
            manifest.write(self._run.folder)
        self._saved_at = time.monotonic()

    def _write(self, start: int, chunks: list[Any]) -> Part:
        data = rows.encoded(chunks)
        stop = start + sum(map(len, chunks))
        part = Part(start=start, stop=stop, sha256=hashlib.sha256(data).hexdigest())
        write_file(self._run.folder / part.name, data)
        return part


def _line_up(setup: Setup) -> list[tuple[str, dict[str, Any]]]:
    # A user's file may have moved; its version says whether it is the same player.
    return [(player.name.rpartition(":")[2], player.options) for player in setup.players]


def _change_text(key: str, then: Setup, now: Setup) -> str:
    if key.startswith("board."):
        same_name = then.board.name == now.board.name
        return (
            "its board differs"
            if same_name
            else f"board was {then.board.name}, not {now.board.name}"
        )
    held = (values.flattened(setup.to_dict()).get(key, "") for setup in (then, now))
    old, new = (values.as_text(value) or "unset" for value in held)
    return f"{key.removeprefix('settings.')} was {old}, not {new}"
