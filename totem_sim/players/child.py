"""`child` is `greedy`, when it is paying attention.

On a share `mistakes` of its turns it plays any legal action instead, even past a piece that it
could have taken. Unlike other players, it draws a random number for that even if the share is 0.
"""

from totem_sim.game.layout import Layout
from totem_sim.players import greedy
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser


def prepare(layout: Layout, player: Player) -> Chooser:
    return Chooser.of(greedy.choose).erring(player)
