"""A set-up made ready to play: its tables, its players' code, and its random streams."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from totem_sim.engine import state, streams
from totem_sim.engine.loop import play_games
from totem_sim.engine.streams import Draws
from totem_sim.engine.tables import Tables
from totem_sim.errors import PlayerError
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.players.support import brain
from totem_sim.runner.setup import Setup

_LOG_TURNS = 1 << 16


class StoppedError(Exception):
    """A chunk was abandoned because the run is over."""


@dataclass(frozen=True)
class Played:
    outcomes: Any  # an OUTCOME a game
    log: Any  # a LOG entry a turn, game after game; empty unless asked for


class Match:
    """Plays any games of one set-up. Threads may share it."""

    def __init__(self, setup: Setup, draws: Draws) -> None:
        self.setup, layout = setup, setup.layout
        self._brains = [brain.prepare(layout, player) for player in setup.players]
        self.tables = Tables(layout, layout.colours.index(draws.studied or layout.colours[0]))
        self._line_up = _line_up(setup, draws, self._brains)
        play_games.load()

    def stop(self) -> None:
        """End the chunks being played, within a turn of a slow player or a game of a quick one."""
        self._line_up["stop"] = True

    def play(self, games: range) -> Any:
        """The outcomes of these games."""
        return self._play(games, 0).outcomes

    def record(self, games: range) -> Played:
        """As many of these games as fit a log of bounded size, at least one."""
        return self._play(games, int(self.tables.record["max_turns"]) + _LOG_TURNS)

    def _play(self, games: range, log_size: int) -> Played:
        outcomes, log = np.zeros(len(games), state.OUTCOME), np.empty(log_size, state.LOG)
        position, secrets, turn = map(state.aligned, (state.POSITION, state.SECRETS, state.TURN))
        memory = np.zeros(MAX_PLAYERS * state.MEMORY_BYTES, np.uint8)
        records = (self.tables.record, self._line_up, position[0], secrets[0], turn[0])
        played = play_games(*records, state.address(memory), games.start, outcomes, log)
        if self._line_up["stop"]:
            raise StoppedError
        if played < 0:
            index, seat = -1 - played, turn["seat"][0]
            player = outcomes["seating"][index, seat]
            turn["stream"] = secrets["streams"][0, streams.CHOICES + seat]
            reason = self._brains[player].explain(self.tables.array, position, turn)
            raise PlayerError(
                f"game {games[index]}, turn {position['turn'][0] + 1}: "
                f"{self.setup.labels[player]}, playing {self.setup.layout.colours[seat]}, {reason}"
            )
        return Played(outcomes[:played], log[: outcomes["turns"].sum() if log_size else 0])


def placement_purpose(setup: Setup, colour: str) -> str:
    # Mirrored seats list their spots alike, so one stream gives all of them one arrangement.
    return f"placement.{setup.layout.colours[0] if setup.rules.placement == 'mirrored' else colour}"


def _line_up(setup: Setup, draws: Draws, brains: list[brain.Brain]) -> Any:
    layout, count = setup.layout, len(setup.players)
    line_up: Any = np.zeros(1, state.LINE_UP)[0]
    line_up["choose"][:count] = [b.choose for b in brains]
    line_up["own"][:count] = [b.own_address for b in brains]
    line_up["young"][:count] = [brain.is_young(layout, player) for player in setup.players]
    line_up["seating"][:count] = setup.fixed_seating
    line_up["shuffled"] = setup.seats == "shuffled"
    line_up["first_seat"] = line_up["first_player"] = state.DRAWN
    if setup.first in layout.colours:
        line_up["first_seat"] = layout.colours.index(setup.first)
    elif setup.first != "random":
        line_up["first_player"] = int(setup.first.removeprefix("player")) - 1

    purposes = dict(enumerate(streams.PURPOSES[: streams.PLACEMENT]))
    for seat, colour in enumerate(layout.colours):
        purposes[streams.PLACEMENT + seat] = placement_purpose(setup, colour)
        purposes[streams.CHOICES + seat] = f"choices.{colour}"
    repeated = draws.studied and placement_purpose(setup, draws.studied)
    for slot, purpose in purposes.items():
        line_up["keys"][slot] = draws.key(setup.seed, purpose)
        line_up["cycles"][slot] = draws.cycle - 1 if purpose == repeated else -1
    return line_up
