"""Fitting a log: first one level of mistakes for everybody, and then one for each person."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, Unpack

from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.analysis.calibrate.log import Log
from totem_sim.analysis.calibrate.people import (
    CLOSER,
    LEVELS,
    USUAL,
    Course,
    fit_people,
    games_at,
    records_of,
)
from totem_sim.analysis.calibrate.replays import Replays, Tables, tables_of
from totem_sim.analysis.common.options import Effort, Options, edited_setup, open_pool
from totem_sim.analysis.common.result import on_interrupt, timed
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.findings.evidence import FEWEST_GAMES, Caveat, Note
from totem_sim.findings.playtests import person_of
from totem_sim.game.logs.entries import Playtests
from totem_sim.game.playtests import TITLE, load_playtests
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.matching import Groups, excess, matching_level
from totem_sim.study import defaults

_GUESSES = (0, 0.25, 0.5)  # shown where a log has no turns
_CLEARLY_PAST = -1.5  # an `excess` beyond the interval's end, with room to interpolate

Replayer = Callable[[Tables, float, int], Replays]  # so many games between equals at a level


def calibrate(log: StrPath, *, title: str = TITLE, **options: Unpack[Options]) -> Calibration:
    """Fit the `mistakes`, and the seconds a turn, at which players match a playtest log.

    Where the log has names, each person is fitted. The players are copies of the line-up's first.
    `games` are played at each level tried. `title` is the game's name in an export of BG Stats.
    """
    if options.get("precision") is not None:
        raise InputError("calibrate takes games, not precision: the log sets how precise it is")
    setup, games = edited_setup(options), Effort.read(options, defaults.GAMES["calibrate"]).games
    playtests = load_playtests(log, title)
    with open_pool(options) as pool:
        return timed(run_calibration(pool, setup, playtests, games), pool)


def run_calibration(
    pool: Pool, setup: Setup, playtests: Playtests, games: int = defaults.GAMES["calibrate"]
) -> Calibration:
    is_named = any(game.people for game in playtests.games)
    if is_named and any(not key.endswith(".mistakes") for key, _ in setup.place_options):
        raise InputError(
            "it is not clear which person a setting for player1, player2 and so on is for; name "
            "its rules file in the log's column rules_file instead"
        )
    notes = []
    if not setup.equal_players or "mistakes" in dict(setup.players[0].given):
        notes.append(Note(Caveat.FIRST_PLAYER_FITTED))
    with on_interrupt(pool, lambda: None):
        return replace(_calibration(pool, setup, playtests, games), notes=tuple(notes))


def _calibration(pool: Pool, setup: Setup, playtests: Playtests, games: int) -> Calibration:
    def replayed(tables: Tables, level: float, games: int) -> Replays:
        return Replays.play(
            pool, tables, lambda t: t.setup(setup, playtests, lambda _: level), games
        )

    log, tables = Log(playtests.games), tables_of(playtests, by_name=False)
    for table in tables:  # refuse one that cannot be played before any is
        table.setup(setup, playtests, lambda _: 0)
    with pool.stage("trying levels of skill", 0.25):
        mistakes, outside, level = _equal_level(pool, replayed, tables, games)
    records = records_of(playtests)
    people = [person_of(record, bool(log.lengths), Estimate(), None) for record in records]
    shown = setup.table_of(log.counts[0])
    shown = shown.with_players(p.with_option("mistakes", level) for p in shown.players)
    calibration = partial(
        Calibration, setup=shown, playtests=playtests, log=log, mistakes=mistakes, outside=outside
    )
    is_in_range = mistakes.value is not None or not log.lengths
    if is_in_range and games >= FEWEST_GAMES and any(record.is_known for record in records):
        with pool.stage("timing each level of skill", 0.35):
            course = Course(pool, setup, playtests, games)
        if course.curves:
            usual = level if log.lengths else USUAL
            with pool.stage("", 0.4):
                each = fit_people(pool, setup, playtests, course, usual, games)
            result = calibration(replays=each.replays, people=each.persons, rivals=each.rivals)
            return result.at_usual_table()
    is_timed = any(game.minutes for game in log.games)
    levels, played = _GUESSES if is_timed and not log.lengths else [level], {}
    for guess in levels:
        with pool.stage("playing like the log's tables", 0.75 / len(levels)):
            played[guess] = replayed(tables, guess, games_at(guess, CLOSER * games // len(levels)))
    guesses = played if len(played) > 1 else {}
    return calibration(replays=played[levels[0]], people=people, guesses=guesses)


def _equal_level(
    pool: Pool, replayed: Replayer, tables: Tables, games: int
) -> tuple[Estimate, Literal["faster", "slower"] | None, float]:
    """The mistakes of equal players, the side on which none fit, and the nearest level."""
    counted = {table: logged for table, logged in tables.items() if table.has_turns}
    log = Log([game for logged in counted.values() for game in logged])
    tried: dict[float, Groups] = {}
    for level in LEVELS if counted else ():
        with pool.stage("", 1 / len(LEVELS)):
            replays = replayed(counted, level, games_at(level, games))
        if not replays.are_enough:
            break
        tried[level] = replays.logs(log.lengths)
        if excess(log.logs, tried[level]) < _CLEARLY_PAST:
            break
    if not tried:
        return Estimate(), None, 0
    mistakes = matching_level(log.logs, tried)
    if mistakes.value is not None:
        return mistakes, None, round(mistakes.value, 3)
    if excess(log.logs, tried[0]) < 0:
        return mistakes, "faster", 0
    return mistakes, "slower", max(tried)
