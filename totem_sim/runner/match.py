"""A set-up made ready to play: its tables, its players' code, and its random streams."""

import copy
import logging
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from totem_sim.engine import state, streams
from totem_sim.engine.lanes import CARD_OF, LANES
from totem_sim.engine.loop import play_games
from totem_sim.engine.records import Array, address, new, zeros
from totem_sim.engine.resume import Start, take_up
from totem_sim.engine.state import HUMAN, NO_ACTION, LineUp, Workspace
from totem_sim.engine.streams import Draws
from totem_sim.engine.tables import TableSet, in_slots, limit_of, opening_slots
from totem_sim.errors import PlayerError
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.position import Position
from totem_sim.players.own.view import Action
from totem_sim.players.support import chooser
from totem_sim.runner.setup import Setup
from totem_sim.runner.starts import start_at
from totem_sim.solver.spite import worst_arrangement
from totem_sim.solver.stopping import StoppedError as StoppedError
from totem_sim.solver.stopping import stoppable

_LOG_TURNS = 1 << 16
_GRACE_SECONDS = 0.3  # for a player to answer, once its run has been stopped


@dataclass(frozen=True)
class Played:
    outcomes: Array  # an OUTCOME for each game that ended
    log: Array  # a LOG entry a turn, game after game; empty unless asked for
    workspace: Workspace  # as play left it


class Match:
    """Plays any games of one set-up. Threads may share it."""

    def __init__(
        self,
        setup: Setup,
        draws: Draws,
        humans: Collection[int] = (),
        stop: threading.Event | None = None,
    ) -> None:
        """Play pauses when one of the `humans`, who are places in the line-up, is to move.

        Setting `stop` ends what must first be solved, with a StoppedError.
        """
        self.setup, self._draws, layout = setup, draws, setup.layout
        with stoppable(stop):
            self._choosers = [
                chooser.Chooser(HUMAN) if place in humans else chooser.prepare(layout, player)
                for place, player in enumerate(setup.players)
            ]
            self._line_up = _line_up(setup, draws, self._choosers)
        self.tables = TableSet(layout, layout.colours.index(draws.studied or layout.colours[0]))
        self._busy: dict[int, tuple[LineUp, Workspace]] = {}
        self._stopped: list[bool] = []  # shared with its copies, as `_busy` is
        play_games.load()

    def stop(self) -> None:
        """End the chunks being played, within a turn of a slow player or a game of a quick one."""
        self._stopped.append(True)
        for line_up, _ in list(self._busy.values()):
            line_up["stop"] = True
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._busy and time.monotonic() < deadline:
            time.sleep(0.005)
        for _, workspace in list(self._busy.values())[:1]:
            logging.getLogger("totem_sim").warning(
                f"{self._blame(workspace)} had not yet answered."
            )

    def play(self, games: range) -> Array:
        """The outcomes of these games."""
        return self._play(games, 0).outcomes

    def record(self, games: range) -> Played:
        """As many of these games as fit a log of bounded size, at least one."""
        return self._play(games, int(self.tables.record["max_turns"]) + _LOG_TURNS)

    def step(self, game: int, start: Start | None) -> Played:
        """One game, from its deal or a start, until it ends or a human is to move."""
        return self._play(range(game, game + 1), int(self.tables.record["max_turns"]), start)

    def roll_out(self, position: Position, games: range, action: Action | None = None) -> Array:
        """The outcomes of playing on from a position, after an action if one is given.

        A number decides the unknown hands, the pile and the players' streams, whatever the action.
        """
        start = start_at(self.setup, position)
        if action is not None:
            start["action"] = self.actions(self.paused().step(0, start).workspace)[action]
        return self._play(games, 0, start).outcomes

    def actions(self, workspace: Workspace) -> dict[Action, int]:
        """The legal actions where play has paused, with the engine's number for each."""
        turn, numbers = workspace["turn"], {}
        ends = self.tables.record["destination"][
            workspace["game"]["position"]["totem"][turn["seat"]]
        ]
        in_use = ((2 * int(turn["own_kinds"]) + 1) >> np.arange(len(turn["legal"]))) & 1
        masks = (turn["legal"] * in_use[:, None]).reshape(-1, 1)
        for number in np.flatnonzero((masks >> np.arange(LANES)) & 1).tolist():
            action = Action(int(CARD_OF[number]), int(ends[number]))
            assert action not in numbers, "two lanes have one card and destination"
            numbers[action] = number
        return numbers

    def paused(self) -> "Match":
        """These games, with a human in every seat."""
        match = self._copy()
        match._line_up["choose"] = HUMAN
        return match

    def placed_as(self, game: int) -> "Match":
        """These games, but with the studied colour placed in every one as it is in this one."""
        match, keys = self._copy(), self._line_up["keys"]
        for slot in _studied_slots(self.setup, self._draws):
            match._line_up["keys"][slot] = streams.key_for_game(int(keys[slot]), game)
            match._line_up["cycles"][slot] = 0
        return match

    def apart(self) -> "Match":
        """These games, to be stopped or played on whatever becomes of this match."""
        match = self._copy()
        match._busy, match._stopped, match._line_up["stop"] = {}, [], False
        return match

    def _copy(self) -> "Match":
        match = copy.copy(self)
        match._line_up = copy.copy(self._line_up)
        return match

    def _play(self, games: range, log_size: int, start: Start | None = None) -> Played:
        outcomes, log = zeros(len(games), state.OUTCOME), zeros(log_size, state.LOG)
        memory = np.empty((2, (MAX_PLAYERS + 1) * state.MEMORY_BYTES), np.uint8)
        alike = {"log": address(log) if log_size else 0, "log_size": log_size, "chosen": NO_ACTION}
        if start is not None:
            alike |= {"dealer": take_up.load().address, "start": address(start)}
        workspace = other = new(state.WORKSPACE, memory=address(memory[0]), **alike)
        # A log lists games in order, and an own player's first fault is the one to name.
        if not log_size and not any(player.is_own for player in self.setup.players):
            other = new(state.WORKSPACE, memory=address(memory[1]), **alike)
        self._busy[id(workspace)] = self._line_up, workspace
        try:
            self._line_up["stop"] |= bool(self._stopped)
            records = self.tables.record, self._line_up, workspace, other
            played = play_games(*records, games.start, outcomes)
        finally:
            del self._busy[id(workspace)]
        if self._stopped:
            raise StoppedError
        if played < 0:
            self._check_paused(workspace)
        return Played(outcomes[: max(played, 0)], log[: workspace["logged"]], workspace)

    def _check_paused(self, workspace: Workspace) -> None:
        game, turn = workspace["game"], workspace["turn"]
        player = game["outcome"]["seating"][turn["seat"]]
        if self._line_up["choose"][player] != HUMAN:
            turn["stream"] = game["secrets"]["streams"][streams.CHOICES + turn["seat"]]
            reason = self._choosers[player].explain(self.tables.record, game["position"], turn)
            raise PlayerError(f"{self._blame(workspace)} {reason}")

    def _blame(self, workspace: Workspace) -> str:
        position = workspace["game"]["position"]
        seat = position["to_move"]
        player = self.setup.labels[workspace["game"]["outcome"]["seating"][seat]]
        colour = self.setup.layout.colours[seat]
        return (
            f"game {workspace['number']}, turn {position['turn'] + 1}: {player}, playing {colour},"
        )


def placement_purpose(setup: Setup, colour: str) -> str:
    # Mirrored seats list their spots alike, so one stream gives all of them one arrangement.
    return f"placement.{setup.layout.colours[0] if setup.rules.placement == 'mirrored' else colour}"


def _purposes(setup: Setup) -> dict[int, str]:
    purposes = dict(enumerate(streams.PURPOSES[: streams.PLACEMENT]))
    for seat, colour in enumerate(setup.layout.colours):
        purposes[streams.PLACEMENT + seat] = placement_purpose(setup, colour)
        purposes[streams.CHOICES + seat] = f"choices.{colour}"
    return purposes


def _studied_slots(setup: Setup, draws: Draws) -> list[int]:
    studied = draws.studied and placement_purpose(setup, draws.studied)
    return [slot for slot, purpose in _purposes(setup).items() if purpose == studied]


def _line_up(setup: Setup, draws: Draws, choosers: list[chooser.Chooser]) -> LineUp:
    line_up = new(state.LINE_UP, first_seat=state.DRAWN, first_player=state.DRAWN, cycles=-1)
    for place, (ready, handicap) in enumerate(zip(choosers, setup.handicaps, strict=True)):
        line_up["choose"][place], line_up["own"][place] = ready.choose, ready.own_address
        line_up["mistakes"][place], line_up["young"][place] = ready.mistakes, handicap.young
        line_up["complete_at"][place] = handicap.pieces
        line_up["slots"][place] = opening_slots(handicap.pieces)
        line_up["hand_size"][place] = handicap.hand_size
        line_up["hit_limit"][place] = limit_of(handicap)
    line_up["seating"][: len(choosers)] = setup.fixed_seating
    line_up["shuffled"] = setup.seats == "shuffled"
    if setup.first in setup.layout.colours:
        line_up["first_seat"] = setup.layout.colours.index(setup.first)
    elif setup.first != "random":
        line_up["first_player"] = int(setup.first.removeprefix("player")) - 1
    for slot, purpose in _purposes(setup).items():
        line_up["keys"][slot] = draws.key(setup.seed, purpose)
    line_up["cycles"][_studied_slots(setup, draws)] = draws.cycle - 1
    _note_spite(line_up, setup, draws)
    return line_up


def _note_spite(line_up: LineUp, setup: Setup, draws: Draws) -> None:
    for seat, player, neighbour in setup.spites:
        if setup.layout.colours[seat] != draws.studied:
            heads, feet = worst_arrangement(setup.layout, seat, setup.handicaps[player])
            first_head = setup.layout.seats[seat].first_head
            line_up["is_spited"][seat, player, neighbour] = True
            line_up["worst"][seat, player] = in_slots((first_head, *heads), feet)
