"""Fitting a log: first one level of mistakes for everybody, and then one for each person."""

from dataclasses import replace
from functools import partial

from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.questions.calibrate.calibration import Calibration, Side
from totem_sim.questions.calibrate.logged import LoggedGames
from totem_sim.questions.calibrate.people import fit_people, persons_in
from totem_sim.questions.calibrate.replays import (
    CLOSER,
    LEVELS,
    Replayer,
    Sittings,
    games_at,
    sittings_of,
)
from totem_sim.runner.setup import Setup
from totem_sim.sheets.entries import GUEST, Playtests
from totem_sim.sheets.playtests import TITLE, load_playtests
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.matching import Groups, excess, matching_level
from totem_sim.study.evidence import FEWEST_GAMES, doubt_of
from totem_sim.study.sampler import FIXED_OPTIONS, Sampler, question

_USUAL = 0.25  # the mistakes that are assumed where a log cannot show any
_GUESSES = (0, 0.25, 0.5)  # shown where a log has minutes, and no turns
_CLEARLY_PAST = -1.5  # an `excess` beyond the interval's end, with room to interpolate


@question(FIXED_OPTIONS)
def calibrate(sampler: Sampler, log: StrPath, *, title: str = TITLE) -> Calibration:
    """Fit the `mistakes`, and the seconds a turn, at which players match a playtest log.

    Where the log has names, each person is fitted. The players are copies of the line-up's first.
    `games` are played at each level tried. `title` is the game's name in an export of BG Stats.
    """
    return fit_log(sampler, load_playtests(log, title))


def fit_log(sampler: Sampler, playtests: Playtests) -> Calibration:
    logged, games = LoggedGames(playtests.games), sampler.effort.games
    setup = sampler.start.with_options(sampler.options, logged.counts)
    notes = _checked(setup, playtests)
    replayer = Replayer(sampler.pool, setup, playtests)
    sittings = sittings_of(playtests, by_name=False)
    replayer.setups(sittings, {GUEST: 0})  # to refuse one that cannot be played before any is
    with sampler.stage("trying levels of skill", 0.25):
        mistakes, outside, level = _equal_level(replayer, sittings, games)
    table = setup.table_of(logged.counts[0])
    calibration = partial(
        Calibration,
        setup=table.with_players(player.with_option("mistakes", level) for player in table.players),
        playtests=playtests,
        mistakes=mistakes,
        outside=outside,
        notes=notes,
    )
    persons = persons_in(playtests)
    is_in_range = mistakes.value is not None or not logged.lengths
    if is_in_range and games >= FEWEST_GAMES and not all(person.more_games for person in persons):
        with sampler.stage("", 0.75):
            fit = fit_people(replayer, persons, level if logged.lengths else _USUAL, games)
        if fit:
            return _at_usual_table(calibration(replays=fit.replays, people=fit.persons, fit=fit))
    has_minutes_alone = not logged.lengths and any(game.minutes for game in logged.games)
    levels = _GUESSES if has_minutes_alone else [level]
    played = {}
    for guess in levels:
        with sampler.stage("playing like the log's tables", 0.75 / len(levels)):
            size = games_at(guess, CLOSER * games // len(levels))
            played[guess] = replayer.replay(sittings, {GUEST: guess}, size)
    paces = {
        guess: replays.pace_to_match(logged)
        for guess, replays in played.items()
        if has_minutes_alone and not doubt_of(setup, *replays.thinnest.played)
    }
    return calibration(replays=played[levels[0]], people=persons, paces=paces)


def _checked(setup: Setup, playtests: Playtests) -> tuple[str, ...]:
    """Refuses options that a log contradicts. Returns a note on those that it replaces."""
    options = [key for n in range(1, 5) for key, _ in setup.rule_set.at(n).place_options]
    is_named = any(game.people for game in playtests.games)
    if is_named and not all(key.endswith(".mistakes") for key in options):
        raise InputError(
            "it is not clear which person a setting for player1, player2 and so on is for; name "
            "its rules file in the log's column rules_file instead"
        )
    if not setup.equal_players or "mistakes" in dict(setup.players[0].given):
        return ("The first listed player is copied, with the fitted mistakes for its own.",)
    return ()


def _equal_level(
    replayer: Replayer, sittings: Sittings, games: int
) -> tuple[Estimate, Side | None, float]:
    """The mistakes of equal players, the side on which none fit, and the nearest level."""
    sittings = {sitting: its_games for sitting, its_games in sittings.items() if sitting.has_turns}
    if not sittings:
        return Estimate(), None, 0
    logged = LoggedGames([game for its_games in sittings.values() for game in its_games])
    tried: dict[float, Groups] = {}
    for level in LEVELS:
        with replayer.pool.stage("", 1 / len(LEVELS)):
            replays = replayer.replay(sittings, {GUEST: level}, games_at(level, games))
        if replays.thinnest.finished < FEWEST_GAMES:
            break
        tried[level] = replays.logs(logged.lengths)
        if excess(logged.logs, tried[level]) < _CLEARLY_PAST:
            break
    if not tried:
        return Estimate(), None, 0
    mistakes = matching_level(logged.logs, tried)
    if mistakes.value is not None:
        return mistakes, None, round(mistakes.value, 3)
    if excess(logged.logs, tried[0]) < 0:
        return mistakes, "faster", 0
    return mistakes, "slower", max(tried)


def _at_usual_table(result: Calibration) -> Calibration:
    players = [person.like for person in result.usual_table if person.like]
    if not players:
        return result
    return replace(result, setup=result.setup.table_of(len(players)).with_players(players))
