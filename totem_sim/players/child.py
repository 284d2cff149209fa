"""`child` sees one move ahead and heads for the nearest piece, when it is paying attention.

On a share `mistakes` of its turns it plays any legal action instead, even past a piece that it
could have taken. So it is `greedy` at 0 and `random` at 1.
"""

import numpy as np

from totem_sim.engine.choices import any_action, nearest_actions
from totem_sim.engine.jit import Record, callback
from totem_sim.engine.machine import record_at
from totem_sim.engine.state import PLAYER, record
from totem_sim.engine.streams import below
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain

_CHILD = record(mistakes=np.int64)  # out of _CERTAIN
_CERTAIN = 1 << 30


@callback(PLAYER)
def choose(tables: Record, position: Record, turn: Record, own: int) -> int:
    if below(turn.stream, 0, _CERTAIN) < record_at(own, _CHILD).mistakes:
        return any_action(turn.legal, turn.stream, 0)
    return any_action(nearest_actions(tables, position, turn.seat, turn.legal), turn.stream, 0)


def prepare(layout: Layout, player: Player) -> Brain:
    return Brain.of(choose, np.array([(round(player.options["mistakes"] * _CERTAIN),)], _CHILD))
