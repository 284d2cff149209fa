"""`random` takes any legal action, each as likely as the next."""

from totem_sim.engine.choices import any_action
from totem_sim.engine.jit import callback
from totem_sim.engine.records import Address
from totem_sim.engine.state import PLAYER, Public, Tables, Turn
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser


@callback(PLAYER)
def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    return any_action(turn)


def prepare(layout: Layout, player: Player) -> Chooser:
    return Chooser.of(choose)
