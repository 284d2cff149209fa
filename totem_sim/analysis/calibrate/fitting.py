"""Playing at more and more mistakes, until games take as long as a log's."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, Unpack

from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.analysis.calibrate.log import Log, Tables
from totem_sim.analysis.common import defaults
from totem_sim.analysis.common.options import Effort, Options, edited_setup, open_pool
from totem_sim.analysis.common.playouts import position_notes
from totem_sim.analysis.common.result import on_interrupt, timed
from totem_sim.analysis.simulate import run_simulation
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game.playtests import load_playtests
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.matching import Groups, excess, matching_level
from totem_sim.wording import numbers as wording

_LEVELS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)
_GUESSES = (0, 0.25, 0.5)  # shown where a log has no turns
_CLOSER = 8  # times the games, at the fitted level: a seat's edge is small
_LONG = 0.5  # from these mistakes on, games are so long that fewer are played
_CLEARLY_PAST = -1.5  # an `excess` beyond the interval's end, with room to interpolate


def calibrate(log: StrPath, **options: Unpack[Options]) -> Calibration:
    """Fit the `mistakes`, and the seconds a turn, at which players match a playtest log.

    The players are copies of the line-up's first. `games` are played at each level tried.
    """
    if options.get("precision") is not None:
        raise InputError("calibrate takes games, not precision: the log sets how precise it is")
    setup, games = edited_setup(options), Effort.read(options, defaults.GAMES["calibrate"]).games
    logged = Log(Path(log).name, load_playtests(log))
    for count in logged.counts:
        _table(setup, count, 0)
    with open_pool(options) as pool, on_interrupt(pool, lambda: None):
        result = _calibration(pool, setup, logged, games)
        return timed(replace(result, notes=position_notes(_warnings(setup, logged))), pool)


def _calibration(pool: Pool, setup: Setup, log: Log, games: int) -> Calibration:
    mistakes, levels = Estimate(), list(_GUESSES)
    outside: Literal["faster", "slower"] | None = None
    if log.lengths:
        with pool.stage("trying levels of skill", 1 / 2):
            tried = _tried(pool, setup, log, games)
        levels = [0]
        if tried:
            mistakes = matching_level(log.logs, tried)
            if mistakes.value is not None:
                levels = [round(mistakes.value, 3)]
            elif excess(log.logs, tried[0]) < 0:
                outside = "faster"
            else:
                outside, levels = "slower", [max(tried)]
    played = {}
    for level in levels:
        with pool.stage("playing like the log's tables", 1 / 2 / len(levels)):
            played[level] = _played(pool, setup, log.counts, level, _CLOSER * games // len(levels))
    shown = played[levels[0]][log.counts[0]].setup
    return Calibration(setup=shown, log=log, mistakes=mistakes, outside=outside, levels=played)


def _tried(pool: Pool, setup: Setup, log: Log, games: int) -> dict[float, Groups]:
    """Lengths at each level, until they are clearly above the log's or too few games finish."""
    tried: dict[float, Groups] = {}
    for level in _LEVELS:
        with pool.stage("", 1 / len(_LEVELS)):
            tables = _played(pool, setup, list(log.lengths), level, games)
        if any(run.doubt for run in tables.values()):
            break
        tried[level] = log.simulated(tables)
        if excess(log.logs, tried[level]) < _CLEARLY_PAST:
            break
    return tried


def _played(pool: Pool, setup: Setup, counts: list[int], mistakes: float, games: int) -> Tables:
    effort, tables = Effort(-(-games // 4) if mistakes > _LONG else games), {}
    for count in counts:
        with pool.stage("", 1 / len(counts)):
            tables[count] = run_simulation(pool, _table(setup, count, mistakes), effort)
    return tables


def _table(setup: Setup, count: int, mistakes: float) -> Setup:
    try:
        return setup.table_of(count).changed(
            {f"player{number}.mistakes": mistakes for number in range(1, count + 1)}
        )
    except InputError as error:
        players = wording.counted(count, "player")
        raise InputError(f"the log has games of {players}, but {error}") from None


def _warnings(setup: Setup, log: Log) -> tuple[str, ...]:
    warnings = []
    uncounted = sum(not game.turns for game in log.games)
    if log.lengths and uncounted:
        games = wording.counted(uncounted, "game")
        warnings.append(f"The fit of skill and pace leaves out {games} without turns.")
    if not setup.equal_players or "mistakes" in dict(setup.players[0].given):
        warnings.append("The first listed player is copied, with the fitted mistakes for its own.")
    return tuple(warnings)
