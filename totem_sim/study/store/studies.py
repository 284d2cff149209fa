"""A stored study: its last request, and every count that any request has played."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, quoted
from totem_sim.files import MANIFEST, checksum, user_path
from totem_sim.game.values import as_text
from totem_sim.output.numbers import listed
from totem_sim.players.registry import Player
from totem_sim.runner.config import Config
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import tally_chunk
from totem_sim.runner.task import Scenario, Task
from totem_sim.runner.variant_table import is_table
from totem_sim.runner.variants import Variant, told_apart
from totem_sim.shell import command_line
from totem_sim.study.baseline import Baseline
from totem_sim.study.request import Command, Request
from totem_sim.study.result import AnyResult
from totem_sim.study.sampler import OPTIONS, Sampler
from totem_sim.study.scorecard import Scorecard
from totem_sim.study.store import Run
from totem_sim.study.store.counts import StoredCounts, as_json
from totem_sim.study.store.folder import (
    OWN_OPTIONS,
    check_can_play,
    check_same_design,
    keys_from_rules,
    named_again,
    plays_differently,
)
from totem_sim.study.store.study_manifest import StudyManifest

Options = Mapping[str, Any]
_REPORT_NUMBERS = "report.json"
_SAMPLE_GAMES = 200
_log = logging.getLogger("totem_sim")


def with_folders(
    sampler: Sampler, options: Options, start: Request, run: Run[AnyResult]
) -> AnyResult:
    """As `study`, where `--out` or `--from` is given."""
    if "stored" in options:
        source = user_path(options["stored"])
        if StudyManifest.is_in(source) and "variants" not in options:
            return load_study(source, start.command, options, run)
        start = _start_from(source, start.command)
    if "out" in options:
        return _play_into(user_path(options["out"]), sampler, options, start, run)
    request = _playable(start.with_options(options), options)
    sampler.effort = request.effort
    return run(sampler, request, {})


def load_study(folder: Path, command: Command, options: Options, run: Run[AnyResult]) -> AnyResult:
    """Without playing. Other things may be asked of the same counts, such as other goals."""
    for key in options.keys() & {*OPTIONS, "out"} - {"jobs", "progress"}:
        flag = "set" if key == "settings" else key
        raise InputError(
            f"--from alone shows a stored study as it is, so --{flag} cannot go with it"
        )
    manifest = StudyManifest.read(folder)
    if manifest.command != command:
        raise InputError(f"{folder} holds a {manifest.command}: use {manifest.command} --from")
    stored, counts = manifest.request(folder), StoredCounts(folder)
    request = stored.with_options(options).checked({})
    to_play = _resuming(folder, request, options)
    advice = f"To play what is missing, run: {to_play}"
    if counts.damaged:
        raise InputError(f"{counts.damaged[0]} is damaged. {advice}")
    if not counts.most_games:
        raise InputError(f"{folder} holds no games yet. {advice}")
    is_whole = manifest.complete and not options.keys() & {"goals", "measure", "for_players"}
    result = run(None, replace(request, to_play=to_play, is_whole=is_whole), counts)
    # Any games at another count are left from an earlier request, with another effort.
    has_new_count = bool({*request.baseline.counts} - {*stored.baseline.counts})
    if manifest.complete and (result.partial or has_new_count):
        raise InputError(f"{folder} lacks some of the games that this takes. {advice}")
    return replace(result, partial=not manifest.complete)


def _resuming(folder: Path, request: Request, options: Options) -> str:
    """The command that makes a stored study into this request."""
    words = ["totem-sim", request.command, "--out", str(folder), "--resume"]
    for goal in request.goals if options.get("goals") else ():
        words += ["--goal", goal]
    for name in ("measure", "for_players", "seconds_per_turn", "margin"):
        if options.get(name):
            words += [f"--{name.replace('_', '-')}", as_text(options[name])]
    return command_line(words)


def _play_into(
    folder: Path, sampler: Sampler, options: Options, start: Request, run: Run[AnyResult]
) -> AnyResult:
    seen = StudyManifest.to_continue(folder, options.get("resume", False))
    request = _resumed(folder, seen, options, start) if seen else start.with_options(options)
    manifest = StudyManifest.of(_playable(request, options))
    from_rules: Sequence[str] = () if "stored" in options else OWN_OPTIONS
    if seen:
        from_rules = seen.from_rules
    manifest.from_rules = keys_from_rules(options, from_rules, request.baseline.setup)
    sampler.effort = request.effort
    with sampler.stage("checking the players", 0):
        manifest.samples = _sampled(sampler.pool, request, folder, seen.samples if seen else {})
    with manifest.replacing(seen, folder):
        counts = StoredCounts(folder)
        manifest.check_extends(counts.most_games, folder)
        if seen and manifest.precision:
            for columns in Scorecard(request.designs(), [], counts).by_count.values():
                tables = [(column.setup, column.tally) for column in columns if column.setup]
                manifest.check_precision_extends(sampler.pool, tables, folder)
        for path in counts.damaged:
            _log.warning(f"{path.name} is damaged: playing it again.")
        if seen and request.command == "compare":
            _note_gone([variant.name for variant in seen.variants], request)
        manifest.write(folder)
        try:
            result = run(sampler, request, counts)
        finally:
            counts.save()
        counts.save(as_one=True)
        manifest.complete = True
        manifest.write(folder)
    return result


def _resumed(folder: Path, seen: StudyManifest, options: Options, source: Request) -> Request:
    """The stored request, with each option that is given now in its place."""
    if seen.command != source.command:
        raise InputError(f"{folder} holds a {seen.command}, which {source.command} cannot continue")
    stored = seen.request(folder)
    then = stored.baseline.setup
    if "stored" in options:
        start = source.baseline
        options = {"for_players": stored.baseline.for_players or None, **options}
    else:
        start = replace(stored.baseline, setup=seen.start_for(options, then))
    request = replace(stored, baseline=start).with_options(options)
    now = request.baseline.setup
    now = replace(now, line_up=named_again(then.line_up, now.line_up))
    check_same_design(folder, then, now, any_count=True)
    request = replace(request, baseline=replace(request.baseline, setup=now))
    if "variants" not in options:
        return request
    # A table, or a sweep's values, are the whole list.
    adds = request.command == "compare" and not any(map(is_table, options["variants"]))
    return replace(request, variants=_merged(stored.variants, request, adds))


def _merged(stored: Sequence[Variant], request: Request, adds: bool) -> tuple[Variant, ...]:
    """A variant replaces a stored one of its name if the user named both, or they are one game."""
    namesakes: dict[tuple[str, bool], list[int]] = {}
    for place, old in enumerate(stored):
        namesakes.setdefault((old.stem, old.is_named), []).append(place)
    variants = dict(enumerate(stored)) if adds else {}
    for place, variant in enumerate(request.variants, len(stored)):
        unclaimed = namesakes.get((variant.stem, variant.is_named), [])
        for old_place in unclaimed:
            old = stored[old_place]
            again = _with_stored_players(old, variant)
            if variant.is_named or _are_one_game(request.baseline, old, again):
                unclaimed.remove(old_place)
                variant = again
                if adds:
                    place, variant = old_place, replace(again, name=old.name)
                break
        variants[place] = variant
    return tuple(told_apart(list(variants.values())))


def _are_one_game(baseline: Baseline, one: Variant, other: Variant) -> bool:
    def games(variant: Variant) -> list[str]:
        designs = baseline.designs(variant.changes).values()
        return [design.setup.fingerprint() if design.setup else "" for design in designs]

    return one.changes == other.changes or games(one) == games(other)


def _with_stored_players(old: Variant, variant: Variant) -> Variant:
    changes = dict(variant.changes)
    for key in changes.keys() & old.changes.keys():
        then: Any = old.changes[key]
        now: Any = changes[key]
        if key == "players":
            changes[key] = list(named_again(then, now))
        elif isinstance(now, Player):
            (changes[key],) = named_again([then], [now])
    return replace(variant, changes=changes)


def _note_gone(stored: Sequence[str], request: Request) -> None:
    names = {variant.name for variant in request.variants}
    if gone := [quoted(name) for name in stored if name not in names]:
        _log.warning(f"Note: the study no longer has {listed(gone, most=10)}. The games are kept.")


def _start_from(folder: Path, command: Command) -> Request:
    """The design of a stored study, run or report. Its built-in players become today's."""
    if StudyManifest.is_in(folder):
        start = StudyManifest.read(folder).request(folder)
        measures = start.measures if start.command == "compare" else ()
        goals = start.goals if command == "compare" else ()
        start = replace(start, variants=(), axes={}, measures=measures, goals=goals)
    elif (folder / _REPORT_NUMBERS).is_file() and not (folder / MANIFEST).exists():
        start = Request(command, Baseline(_report_setup(folder / _REPORT_NUMBERS)))
    else:
        from totem_sim.study.store.runs import RunManifest  # pyarrow is slow to import

        start = Request(command, Baseline(RunManifest.read(folder).setup(folder)))
    setup = start.baseline.setup
    line_up = tuple(p if p.is_own else replace(p, stored_version=None) for p in setup.line_up)
    setup = replace(setup, line_up=line_up, rules_version=Setup.rules_version)
    return replace(start, command=command, baseline=replace(start.baseline, setup=setup))


def _report_setup(path: Path) -> Setup:
    try:
        numbers = json.loads(path.read_bytes())
        # An older report has its design only in its runs.
        runs = (numbers, *(numbers["results"].get(name, {}) for name in ("table", "flow")))
        config = next(run["config"] for run in runs if "config" in run)
        return Config(**{k: v for k, v in config.items() if k in Config.model_fields}).setup()
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        raise InputError(f"{path} is damaged, or is not a report's") from None


def _playable(request: Request, options: Options) -> Request:
    for _, setup in _line_ups(request):
        check_can_play(setup.players)
    return request.checked(options)


def _line_ups(request: Request) -> Iterator[tuple[str, Setup]]:
    """The baseline's tables, and those of each variant that names players, with its name."""
    for variant in (Variant("", {}), *request.variants):
        has_player = any(isinstance(value, Player) for value in variant.changes.values())
        if not variant.name or has_player or "players" in variant.changes:
            for design in request.baseline.designs(variant.changes).values():
                if design.setup:
                    yield variant.name, design.setup


def _sampled(pool: Pool, request: Request, folder: Path, stored: dict[str, str]) -> dict[str, str]:
    """Play some games of each user's player, which is how it is known to be the same."""
    samples = dict(stored)
    for name, setup in _line_ups(request):
        if any(player.is_own for player in setup.players):
            tally = pool.total(Task([Scenario(setup)], tally_chunk), range(_SAMPLE_GAMES))
            sample = checksum(json.dumps(as_json(tally)).encode())
            # Two functions of one name have one version, unless release 1 gave them theirs.
            is_ambiguous = any(p.function and p.version == p.current_version for p in setup.players)
            key = setup.fingerprint(name if is_ambiguous else "")
            if samples.setdefault(key, sample) != sample:
                raise plays_differently(f"a game of {folder}", setup.players)
    return samples
