"""`master` is an expert that knows where its rivals' pieces may lie.

Each stage of the game is solved a second time, with a piece on every square where a rival's may
be. Part of the delay is added to the exact values, so a turn costs no more than the expert's.
"""

from totem_sim.game.layout import Layout, Seat
from totem_sim.game.squares import Square
from totem_sim.players import expert
from totem_sim.players.registry import Player
from totem_sim.players.support.chooser import Chooser
from totem_sim.players.support.effects import heedful
from totem_sim.players.support.ratings import Judge


def prepare(layout: Layout, player: Player) -> Chooser:
    return heedful(judge(layout, player).chooser(), layout, player)


def judge(layout: Layout, player: Player) -> Judge:
    return expert.judge(layout, player, lambda seat: _rivals_sites(layout, seat))


def _rivals_sites(layout: Layout, seat: Seat) -> set[Square]:
    return set().union(*(layout.sites(rival) for rival in layout.seats if rival != seat))
