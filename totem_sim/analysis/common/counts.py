"""The player counts that `--for-players` names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from totem_sim.analysis.common import defaults
from totem_sim.analysis.common.options import Effort, edited_setup
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.measures.sheet import Design, fitted
from totem_sim.players.registry import read_line_up
from totem_sim.runner.setup import Changes, Setup

Counts = int | str | Sequence[int] | None
Tables = Mapping[int, Design]  # by count. A set-up's parts are not yet checked against each other


def read_tables(options: Mapping[str, Any], for_players: Counts) -> Tables:
    """The options' set-up; or for each count, copies of its first player under those options."""
    if for_players is None:
        setup = edited_setup(options)
        return {len(setup.line_up): setup}
    listed = values.items("for-players", for_players) or [for_players]
    counts = [values.integer("for-players", count, 1, MAX_PLAYERS) for count in listed]
    settings = options.get("settings") or {}
    players = options.get("players") or 2
    if isinstance(settings, Mapping):
        settings = values.flattened(settings)
        players = settings.pop("players", players)
    first, *others = read_line_up(players)
    if not all(player.plays_like(first) for player in others):
        raise InputError(
            "--for-players copies the first player, so the others of --players would be dropped; "
            "name one, and any that differ as in --set player2=child"
        )
    rest = {**options, "players": None, "settings": settings}

    def table(base: Setup) -> Setup:
        setup = edited_setup(rest, base)
        setup.players  # noqa: B018 (a rules file may name a player whom this count lacks)
        return setup

    tables = {count: fitted(Setup(line_up=(first,) * count), table) for count in counts}
    first_setup(tables.values())
    return tables


def changed(table: Design, changes: Changes) -> Design:
    return fitted(table, lambda setup: setup.changed(changes))


def reseeded(table: Design, seed: int) -> Design:
    return fitted(table, lambda setup: replace(setup, seed=seed))


def first_setup(designs: Iterable[Design]) -> Setup:
    """The first that can be played. If none can, the last one's reason is the error."""
    for design in designs:
        if isinstance(design, Setup):
            return design
    raise InputError(design)


def read_effort(options: Mapping[str, Any], command: str, for_players: Counts) -> Effort:
    usual = defaults.GAMES[command]
    return Effort.read(options, min(usual, defaults.GAMES_A_COUNT) if for_players else usual)


def check_line_up_stays(keys: Iterable[str], for_players: Counts) -> None:
    if for_players is not None and "players" in keys:
        raise InputError("--for-players sets the line-ups, so players cannot be changed as well")
