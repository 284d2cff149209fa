"""A stored run: a row for each game, in parts.

A part is written whole under a hidden name, renamed, and only then listed in the manifest. A part
that a crash left unlisted is played again.
"""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pydantic

from totem_sim.errors import ClusterError, InputError
from totem_sim.files import (
    DRAFT_SUFFIX,
    checksum,
    claimed_outputs,
    refuse_in_stored_run,
    undisturbed,
    write_file,
)
from totem_sim.output.numbers import counted
from totem_sim.runner import rows
from totem_sim.runner.config import Config
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import Scenario, Task
from totem_sim.study.result import AnyResult
from totem_sim.study.sampler import Sampler
from totem_sim.study.store.folder import (
    OWN_OPTIONS,
    Manifest,
    blaming_manifest,
    check_can_play,
    check_same_design,
    keys_from_rules,
    named_again,
    plays_differently,
)

PART_GAMES = 1 << 19
PART_SECONDS = 10  # the most play that a crash can lose
CHECK_GAMES, CHECK_SECONDS = 2000, 5  # the most that is played again, to check a player
_PARTS = f"part-{'[0-9]' * 13}.parquet"


class Part(pydantic.BaseModel, extra="forbid"):
    start: pydantic.NonNegativeInt
    stop: pydantic.NonNegativeInt
    sha256: str

    @property
    def games(self) -> range:
        return range(self.start, self.stop)

    @property
    def name(self) -> str:
        return f"part-{self.start:013}.parquet"

    def content(self, folder: Path) -> bytes | None:
        """None if its file is missing or damaged. Parquet itself would not notice."""
        path = folder / self.name
        data = path.read_bytes() if path.is_file() else b""
        return data if checksum(data) == self.sha256 else None


class RunManifest(Manifest):
    kind: str = "totem-sim run"
    config: Config
    parts: list[Part] = pydantic.Field(default_factory=list)

    @property
    def stored(self) -> int:
        return self.parts[-1].stop if self.parts else 0

    def setup(self, folder: Path) -> Setup:
        with blaming_manifest(folder):
            return self.config.setup(self.from_rules)

    def tally(self, folder: Path) -> Tally:
        """Count the stored games, a part at a time."""
        colours = self.setup(folder).layout.colours
        total = Tally.empty(len(colours))
        for part in self.parts:
            data = part.content(folder)
            if data is None:
                raise InputError(
                    f"{folder / part.name} is missing or damaged; "
                    "simulate --resume with this folder as --out plays it again"
                )
            total += Tally.of(part.games, rows.decoded(data, colours), len(colours))
        return total

    @pydantic.model_validator(mode="after")
    def _parts_follow_on(self) -> Self:
        if [part.start for part in self.parts] != [0, *(p.stop for p in self.parts)][:-1]:
            raise ValueError("its parts do not follow one another")
        return self


def load_run(folder: Path, summary: Callable[..., AnyResult]) -> AnyResult:
    """Without playing. `summary` takes the keywords `setup`, `tally`, `notes` and `partial`."""
    manifest = RunManifest.read(folder)
    tally = manifest.tally(folder)
    notes = manifest.effort.shortfall(tally.all_rates()) if manifest.complete else ()
    setup = manifest.setup(folder)
    return summary(setup=setup, tally=tally, notes=notes, partial=not manifest.complete)


def stored_setup(folder: Path, options: Mapping[str, Any], game: int | None = None) -> Setup:
    """A run's set-up, fit to play. Options may name its players again, but change nothing."""
    manifest = RunManifest.read(folder)
    if game is not None and game >= manifest.stored:
        held = counted(manifest.stored, "game")
        raise InputError(f"{folder} has no game {game}: it holds {held}, counted from 0")
    stored = manifest.setup(folder)
    setup = _as_stored(folder, stored, stored.with_options(options))
    with Pool(1) as pool:
        _check_repeats(folder, manifest, setup, pool)
    return setup


def play_into(
    sampler: Sampler, folder: Path, resume: bool, summary: Callable[..., AnyResult]
) -> AnyResult:
    """Start or continue a stored run. `summary` is as in `load_run`."""
    seen, options = RunManifest.to_continue(folder, resume), sampler.options
    for output in claimed_outputs():
        refuse_in_stored_run(output, folder)
    if seen:
        stored = seen.setup(folder)
        setup = _as_stored(folder, stored, seen.start_for(options, stored).with_options(options))
    else:
        setup = sampler.setup
    effort = sampler.effort if not seen or options.keys() & {"games", "precision"} else seen.effort
    manifest = RunManifest(
        config=Config(**setup.to_dict()),
        games=effort.games,
        precision=effort.precision,
        from_rules=keys_from_rules(options, seen.from_rules if seen else OWN_OPTIONS, setup),
    )
    if seen:
        manifest.written_by, manifest.parts = seen.written_by, list(seen.parts)
    manifest.check_extends(manifest.stored, folder)
    with sampler.stage("checking the players", 0):
        _check_repeats(folder, manifest, setup, sampler.pool)
    if seen and effort.precision and effort != seen.effort:
        manifest.check_precision_extends(sampler.pool, [(setup, seen.tally(folder))], folder)
    writer = _PartWriter(folder, manifest, setup, sampler.pool)
    with manifest.replacing(seen, folder):
        writer.mend()
        sampler.so_far = lambda: summary(setup=setup, tally=writer.tally)
        for games in effort.steps(sampler.pool, lambda: writer.tally.all_rates(), manifest.stored):
            writer.extend(games)
        writer.save(complete=True)
    notes = effort.shortfall(writer.tally.all_rates())
    return summary(setup=setup, tally=writer.tally, notes=notes)


class _PartWriter:
    """Adds games to a stored run. The folder must be held from `mend` on."""

    def __init__(self, folder: Path, manifest: RunManifest, setup: Setup, pool: Pool) -> None:
        self._folder, self._manifest, self._pool = folder, manifest, pool
        self._colours = setup.layout.colours
        self._task = Task([Scenario(setup)], rows.rows_chunk)
        self._waiting: list[Any] = []
        pool.ready(self._task)  # a player may yet refuse, and the folder is still untouched

    def mend(self) -> None:
        """Clear away what a crash left, play damaged parts again, and count what is stored."""
        folder, parts = self._folder, self._manifest.parts
        self.save()
        listed = {part.name for part in parts}
        for path in [*folder.glob(f".*{DRAFT_SUFFIX}"), *folder.glob(_PARTS)]:
            if path.name not in listed:
                path.unlink()
        if not parts:
            # So that pandas finds the columns. The first part takes this file's place.
            self._write(0, [rows.no_rows(self._colours)])
        for index, part in enumerate(parts):
            if part.content(folder) is None:
                logging.getLogger("totem_sim").warning(f"{part.name} is damaged: playing it again.")
                chunks = [table for _, (_, table) in self._pool.chunks(self._task, part.games)]
                parts[index] = self._write(part.start, chunks)
                self.save()
        self.tally = self._manifest.tally(folder)

    def extend(self, games: range) -> None:
        """Play and store more games, and count them in `tally`. Ctrl-C loses none of those."""
        try:
            with closing(self._pool.chunks(self._task, games)) as chunks:
                for _, (tally, table) in chunks:
                    with undisturbed():
                        self._waiting.append(table)
                        self.tally += tally
                        is_full = sum(map(len, self._waiting)) >= PART_GAMES
                        if is_full or time.monotonic() - self._saved_at > PART_SECONDS:
                            self.save()
        except (KeyboardInterrupt, ClusterError):
            self.save()
            raise

    def save(self, complete: bool = False) -> None:
        manifest = self._manifest
        with undisturbed():
            waiting, self._waiting = self._waiting, []
            if waiting:
                manifest.parts.append(self._write(manifest.stored, waiting))
            manifest.complete = complete
            manifest.write(self._folder)
        self._saved_at = time.monotonic()

    def _write(self, start: int, chunks: list[Any]) -> Part:
        data = rows.encoded(chunks)
        part = Part(start=start, stop=start + sum(map(len, chunks)), sha256=checksum(data))
        write_file(self._folder / part.name, data)
        return part


def _as_stored(folder: Path, stored: Setup, setup: Setup) -> Setup:
    setup = replace(setup, line_up=named_again(stored.line_up, setup.line_up))
    check_can_play(setup.line_up)
    check_same_design(folder, stored, setup)
    return setup.changed({})


def _check_repeats(folder: Path, manifest: RunManifest, setup: Setup, pool: Pool) -> None:
    """Play some stored games again, which is how a user's player is known to be the same."""
    if not any(player.is_own for player in setup.players):
        return
    task = Task([Scenario(setup)], rows.rows_chunk)
    pool.ready(task)
    deadline = time.monotonic() + CHECK_SECONDS
    for part in manifest.parts:
        games = part.games[: max(CHECK_GAMES - part.start, 0)]
        if not games or (data := part.content(folder)) is None:
            continue
        stored = {row["game"]: row for row in rows.first_rows(data, len(games))}
        with closing(pool.chunks(task, games)) as chunks:
            for chunk, (_, table) in chunks:
                for row in rows.first_rows(rows.encoded([table]), len(chunk)):
                    if not stored[row["game"]].items() <= row.items():
                        raise plays_differently(f"game {row['game']} of {folder}", setup.players)
                if time.monotonic() > deadline:
                    return
