"""`greedy` ends each turn as near as it can, in a straight line, to a piece that it may take."""

from totem_sim.engine.choices import nearest_action
from totem_sim.engine.jit import callback
from totem_sim.engine.records import Address
from totem_sim.engine.state import DIRECT, PLAYER, Public, Tables, Turn
from totem_sim.engine.tables import has_special_actions
from totem_sim.game.layout import Layout
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser


@callback(PLAYER)
def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
    return nearest_action(tables, position, turn)


def prepare(layout: Layout, player: Player) -> Chooser:
    # Unless a card has special actions, the loop makes this choice itself, to save the call.
    needs_call = has_special_actions(layout.rules) or player.options["mistakes"]
    return Chooser.of(choose) if needs_call else Chooser(DIRECT)
