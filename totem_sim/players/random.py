"""`random` takes any legal action, each as likely as the next."""

from totem_sim.engine.choices import any_action
from totem_sim.engine.jit import Record, callback
from totem_sim.engine.state import PLAYER
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player
from totem_sim.players.support.brain import Brain


@callback(PLAYER)
def choose(tables: Record, position: Record, turn: Record, own: int) -> int:
    return any_action(turn.legal, turn.stream, 0)


def prepare(layout: Layout, player: Player) -> Brain:
    return Brain.of(choose)
