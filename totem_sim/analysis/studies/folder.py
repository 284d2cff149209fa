"""The folder of a stored study: its plan, and counts that are saved every few seconds.

Each file of counts is whole in itself, and a count replaces any of the same key in an earlier file.
So the folder is sound at every moment, and whatever is lost or damaged is just played again.
"""

import gzip
import json
import logging
import operator
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from totem_sim.analysis.common.options import Effort, open_pool
from totem_sim.analysis.common.result import AnyResult, timed
from totem_sim.analysis.studies.manifest import (
    REPORT_NUMBERS,
    StudyManifest,
    report_setup,
    with_current_players,
)
from totem_sim.analysis.studies.plan import Plan, Planner, Runner
from totem_sim.errors import ClusterError, InputError, TotemError
from totem_sim.files import (
    DRAFT_SUFFIX,
    MANIFEST,
    StrPath,
    checksum,
    locked,
    undisturbed,
    user_path,
    write_file,
)
from totem_sim.game import values
from totem_sim.runner.manifest import Manifest, holds_stored, kind_of
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally, tally_chunk
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, Explained, reason_of
from totem_sim.stats.moments import Moments
from totem_sim.study.baseline import Baseline
from totem_sim.study.counting import Counts, PlacementRange
from totem_sim.version import RULES_VERSION

SAVE_SECONDS = 5
_FILES = f"counts-{'[0-9]' * 8}.json.gz"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError)
_MOST_FILES = 200  # after which they are made one
_SAMPLE_GAMES = 200


def play_into(
    folder: Path,
    planner: Planner,
    runner: Runner[AnyResult],
    options: Mapping[str, Any],
    resume: bool,
    start: Plan | None,
) -> AnyResult:
    """Play a study and store it. A new one may have a `start`."""
    # The first look is made without the lock, so that a refusal leaves nothing behind.
    stored = StudyManifest.read(folder) if holds_stored(folder, "a stored study") else None
    if stored and not resume:
        raise InputError(f"{folder} already holds a study: add --resume, or choose another folder")
    plan = with_code(planner(_plan_in(folder, stored) if stored else start))
    manifest = StudyManifest.of(plan)
    if stored:
        _check_continues(folder, stored, manifest)
    with open_pool(options) as pool, locked(folder):
        if stored != (StudyManifest.read(folder) if (folder / MANIFEST).exists() else None):
            raise InputError(f"{folder} was changed by another process just now")
        counts = _SavedCounts(folder)
        if (held := most_games(counts)) > plan.effort.games:
            raise InputError(
                f"{folder} already holds {held:,} games of a design, more than "
                f"{plan.effort.games:,}; a study can be extended, but not shortened"
            )
        manifest.samples = _sampled(pool, plan, folder, stored.samples if stored else {})
        with _resumable(folder):
            manifest.write(folder)
            try:
                result = runner(pool, plan, counts)
            finally:
                counts.save()
            counts.save(as_one=True)
            manifest.complete = True
            manifest.write(folder)
        return timed(result, pool)


def load_study(
    folder: Path, runners: Mapping[str, Runner[AnyResult]], view: Planner | None = None
) -> AnyResult:
    """A stored study's result, without playing. `runners` are by command.

    A `view` may ask other things of the same counts, such as other goals.
    """
    manifest = StudyManifest.read(folder)
    if manifest.command not in runners:
        raise InputError(f"{folder} holds a {manifest.command}: use {manifest.command} --from")
    (counts, damaged), plan = _read_counts(folder), _plan_in(folder, manifest)
    advice = f"{manifest.command} --resume, with this folder as --out, plays what is missing"
    if damaged:
        raise InputError(f"{damaged[0]} is damaged; {advice}")
    if not most_games(counts):
        raise InputError(f"{folder} holds no games yet; {advice}")
    result = runners[manifest.command](None, view(plan) if view else plan, counts)
    if manifest.complete and result.partial:
        raise InputError(f"{folder} lacks some of the games that this takes; {advice}")
    return replace(result, partial=not manifest.complete)


def is_just_read(stored: StrPath | None, options: Mapping[str, Any], out: StrPath | None) -> bool:
    """Whether a folder that is given without variants is a study, whose own answer is wanted."""
    if stored is None or not holds_study(user_path(stored)):
        return False
    given = {key for key, value in options.items() if value is not None} - {"jobs", "progress"}
    for key in given | ({"out"} if out else set()):
        flag = "set" if key == "settings" else key
        raise InputError(
            f"--from alone shows a stored study as it is, so --{flag} cannot go with it"
        )
    return True


def holds_study(folder: Path) -> bool:
    return kind_of(folder) == str(StudyManifest.model_fields["kind"].default)


def stored_start(source: StrPath) -> Plan:
    """The baseline of a stored run, study or report, as a plan without variants."""
    folder = user_path(source)
    if holds_study(folder):
        plan = _plan_in(folder, StudyManifest.read(folder))
        measures = plan.measures if plan.command == "compare" else ()
        plan = replace(plan, command="compare", variants=(), axes={}, measures=measures)
    else:
        is_report = (folder / REPORT_NUMBERS).is_file() and not (folder / MANIFEST).exists()
        setup = report_setup(folder) if is_report else Manifest.read(folder).config.setup()
        plan = Plan("compare", Baseline(setup), (), Effort(0))
    return with_current_players(plan)


def most_games(counts: Counts) -> int:
    return max((count.games for count in counts.values() if isinstance(count, Tally)), default=0)


class _SavedCounts(dict[str, Any]):
    """Counts that reach the disk every few seconds. The folder must be `locked`."""

    def __init__(self, folder: Path) -> None:
        counts, damaged = _read_counts(folder)
        super().__init__(counts)
        self._folder, self._saved_at = folder, time.monotonic()
        self._unsaved: dict[str, Any] = {}
        for path in damaged:
            logging.getLogger("totem_sim").warning(f"{path.name} is damaged: playing it again.")

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy of a result has no part in the folder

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
            entries = {key: partial(_as_json, count) for key, count in counts.items()}
            text = json.dumps(entries, separators=(",", ":"), sort_keys=True, default=operator.call)
            number = int(files[-1].name[7:15]) + 1 if files else 0
            path = self._folder / f"counts-{number:08}.json.gz"
            write_file(path, gzip.compress(text.encode(), 3, mtime=0))
            self._unsaved = {}
            for old in [*files, *self._folder.glob(f".*{DRAFT_SUFFIX}")] if as_one else ():
                old.unlink()
        self._saved_at = time.monotonic()


def _read_counts(folder: Path) -> tuple[dict[str, Any], list[Path]]:
    """All the counts that can be read, and the files that cannot."""
    counts: dict[str, Any] = {}
    damaged = []
    for path in sorted(folder.glob(_FILES)):
        try:
            entries = json.loads(gzip.decompress(path.read_bytes()))
            counts |= {key: _from_json(entry) for key, entry in entries.items()}
        except (OSError, EOFError, zlib.error, *_MALFORMED):
            damaged.append(path)
    return counts, damaged


def _as_json(count: Tally | Moments | PlacementRange | str) -> dict[str, Any]:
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
        return PlacementRange(
            entry["games"], replace(Explained(*ends), reason=reason) if reason else Estimate(*ends)
        )
    return str(entry["refused"])


def _plan_in(folder: Path, manifest: StudyManifest) -> Plan:
    try:
        return manifest.plan()
    except InputError as error:
        raise InputError(f"{folder / MANIFEST}: {error}") from None


def _setups(plan: Plan) -> Iterator[Setup]:
    """Each design whose players may be its own, at one count."""
    named = (v.changes for v in plan.variants if any(k.startswith("player") for k in v.changes))
    for changes in ({}, *named):
        designs = plan.baseline.designs(changes).values()
        yield from [design for design in designs if isinstance(design, Setup)][-1:]


def with_code(plan: Plan) -> Plan:
    """Refuse a plan whose stored players cannot play on."""
    for player in (player for setup in _setups(plan) for player in setup.players):
        if player.is_own and not player.has_code:
            raise InputError(
                f"this was played with {player.name}, and opening a folder never runs code: name "
                "that player again, with --players or in its variant"
            )
        if player.version != player.current_version:
            raise InputError(f"the player {player.name} has changed since this study was played")
    return plan


def _check_continues(folder: Path, stored: StudyManifest, now: StudyManifest) -> None:
    """Refuse unless the stored counts are of the very games that would be played now."""
    if stored.command != now.command:
        raise InputError(f"{folder} holds a {stored.command}, which {now.command} cannot continue")
    if stored.rules_version != RULES_VERSION:
        raise InputError(
            f"{folder} was played under rules version {stored.rules_version}, and this totem-sim "
            f"has version {RULES_VERSION}: it can be loaded, but not played on"
        )
    old, new = (_essence(manifest) for manifest in (stored, now))
    if changed := [key for key in old | new if old.get(key) != new.get(key)]:
        raise InputError(
            f"{folder} was played with another baseline: {', '.join(changed)} would differ. To "
            "start from its baseline, give it as --from, with a new --out"
        )


def _essence(manifest: StudyManifest) -> dict[str, Any]:
    baseline = manifest.plan().baseline
    setup = baseline.setup
    # With --for-players, the line-up has copies to spare.
    players = [(p.name.rpartition(":")[2], p.options, p.version) for p in setup.line_up]
    while (
        len(players) > 1
        and players[-1] == players[-2]
        and (baseline.for_players or setup.equal_players)
    ):
        players.pop()
    table = {"seed": setup.seed, "board": (setup.board.grid, setup.board.first_heads)}
    options = {key: values.plain(value) for key, value in setup.place_options}
    return table | {"players": players} | setup.differences() | options


def _sampled(pool: Pool, plan: Plan, folder: Path, stored: dict[str, str]) -> dict[str, str]:
    """Play some games of each user's player: it may read what no version can cover."""
    samples = dict(stored)
    for setup in _setups(plan):
        if own := dict.fromkeys(player.name for player in setup.players if player.is_own):
            with pool.stage("checking the players", 0):
                tally = pool.total(Task([Scenario(setup)], tally_chunk), range(_SAMPLE_GAMES))
            sample = checksum(json.dumps(_as_json(tally)).encode())
            if samples.setdefault(setup.fingerprint(), sample) != sample:
                raise InputError(
                    f"the games of {folder} now go differently, so {' or '.join(own)} has changed: "
                    "it may read a file or a library that has, or draw random numbers of its own"
                )
    return samples


@contextmanager
def _resumable(folder: Path) -> Iterator[None]:
    safe = "The games counted so far are safe, and --resume continues the study"
    try:
        yield
    except OSError as error:
        raise TotemError(f"{error.filename or folder}: {error.strerror}. {safe}") from error
    except ClusterError as error:
        raise ClusterError(f"{error}. {safe}") from None
