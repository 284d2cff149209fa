"""Runs that are stored as they are played."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from totem_sim.analysis.common.options import Effort, edited_setup, open_pool, read_setup
from totem_sim.analysis.common.result import on_interrupt, timed
from totem_sim.analysis.common.simulation import Simulation
from totem_sim.errors import InputError, TotemError
from totem_sim.runner.manifest import Config, Manifest, holds_stored
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.store import RunWriter, StoredRun, locked
from totem_sim.study.defaults import GAMES
from totem_sim.version import VERSION


def load_run(folder: Path) -> Simulation:
    """Summarise a stored run without playing. Memory does not grow with the run."""
    run = StoredRun.open(folder)
    tally, manifest = run.tally(), run.manifest
    notes = Effort(manifest.games, manifest.precision).shortfall(tally.all_rates())
    return Simulation(
        setup=run.setup,
        tally=tally,
        partial=not manifest.complete,
        notes=notes if manifest.complete else (),
    )


def playable_setup(run: StoredRun, options: Mapping[str, Any]) -> Setup:
    """A stored run's set-up. Options may name its players again, but not change anything."""
    setup = _named_again(run, options)
    with Pool(1) as pool:
        run.check_repeats(pool, setup)
    return setup


def _named_again(run: StoredRun, options: Mapping[str, Any]) -> Setup:
    setup = edited_setup(options, run.setup)
    run.check_playable(setup)
    return setup.changed({})


def simulate_into(folder: Path, resume: bool, options: Mapping[str, Any]) -> Simulation:
    # The first look is made without the lock, so that a refusal leaves nothing behind.
    run, setup, _ = _plan(folder, resume, options)
    with open_pool(options) as pool:
        with pool.stage("checking the players", 0):
            run.check_repeats(pool, setup)
        writer = RunWriter(setup, pool)
        pool.ready(writer.task)
        with locked(folder):
            run, locked_setup, effort = _plan(folder, resume, options)
            if locked_setup != setup:
                raise InputError(f"{folder} was changed by another process just now")
            try:
                return timed(_play(run, setup, effort, writer, pool), pool)
            except OSError as error:
                raise TotemError(
                    f"{error.filename or folder}: {error.strerror}. The games stored so far are "
                    "safe, and --resume continues the run"
                ) from error


def _plan(
    folder: Path, resume: bool, options: Mapping[str, Any]
) -> tuple[StoredRun, Setup, Effort]:
    if not holds_stored(folder, "a stored run"):
        setup, effort = read_setup(options), Effort.read(options, GAMES["simulate"])
        config = Config(**setup.to_dict())
        manifest = Manifest(written_by=VERSION, config=config, games=1, precision=None)
        return StoredRun(folder, manifest), setup, effort
    run = StoredRun.open(folder)
    if not resume:
        raise InputError(f"{folder} already holds a run: add --resume, or choose another folder")
    setup, effort = _named_again(run, options), Effort.read(options, run.manifest.games)
    if options.get("games") is None and options.get("precision") is None:
        effort = replace(effort, precision=run.manifest.precision)
    if effort.games < run.manifest.stored:
        raise InputError(
            f"{folder} already holds {run.manifest.stored:,} games, more than {effort.games:,}; "
            "a run can be extended, but not shortened"
        )
    return run, setup, effort


def _play(
    run: StoredRun, setup: Setup, effort: Effort, writer: RunWriter, pool: Pool
) -> Simulation:
    run.manifest.games, run.manifest.precision = effort.games, effort.precision
    writer.attach(run)
    with on_interrupt(pool, lambda: Simulation(setup=setup, tally=writer.tally)):
        for games in effort.steps(pool, lambda: writer.tally.all_rates(), writer.tally.games):
            writer.extend(games)
    writer.save(complete=True)
    tally = writer.tally
    return Simulation(setup=setup, tally=tally, notes=effort.shortfall(tally.all_rates()))
