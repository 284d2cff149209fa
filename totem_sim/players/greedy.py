"""`greedy` ends each turn as near as it can, in a straight line, to a piece that it may take.

The choice is `nearest_actions` in the engine, where the game loop makes it without a call.
"""

from totem_sim.engine.state import DIRECT
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain


def prepare(layout: Layout, player: Player) -> Brain:
    return Brain(DIRECT)
