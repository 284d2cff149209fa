"""Taking up a game part-way: to step it from outside, or to play it out many times."""

import numba
import numpy as np

from totem_sim.engine.deal import open_streams
from totem_sim.engine.hands import draw, one
from totem_sim.engine.jit import callback
from totem_sim.engine.loop import RECORDS
from totem_sim.engine.machine import copy_record, record_at
from totem_sim.engine.position import settle
from totem_sim.engine.records import Address, Array, Record, dtype_of, field
from totem_sim.engine.state import GAME, GameState, LineUp, Tables, Workspace
from totem_sim.game.layout import MAX_PLAYERS


class Start(Record):
    game: GameState = field(GAME)
    action: int = field(np.int64)  # the seat to move plays this first, unless it is NO_ACTION
    # If so, the game is a bare position: each number gives it other streams, and the cards owed.
    is_bare: bool = field(np.uint8)
    owed: Array = field(np.uint8, MAX_PLAYERS)


START = dtype_of(Start)


@callback(numba.int64(*RECORDS, numba.int64))
def take_up(tables: Tables, line_up: LineUp, workspace: Workspace, address: Address) -> int:
    """A workspace's dealer, which begins each game from a START."""
    start, position, secrets = (
        record_at(address, START),
        workspace.game.position,
        workspace.game.secrets,
    )
    copy_record(workspace.game, start.game)
    if start.is_bare:
        open_streams(line_up, workspace.number, secrets)
        settle(tables, position)
        for seat in range(tables.seats):
            for _ in range(start.owed[seat]):
                secrets.hand[seat] += one(draw(position, secrets))
            workspace.game.outcome.hands[seat] = secrets.hand[seat]
    workspace.chosen = start.action
    return 0
