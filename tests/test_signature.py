"""Game i of a seed must stay the same game, or stored runs would resume as something else.

If a signature changes on purpose, raise that player's version in the registry (or RULES_VERSION,
if greedy's has changed), and put both here.
"""

import pytest

from tests.signature import GRUDGES, HOUSE_RULES, signature
from totem_sim.players.support.roster import BUILT_IN
from totem_sim.version import RULES_VERSION

# By player: the rules version, the player's version, and its signatures without and with effects.
SIGNATURES = {
    "random": (1, 1, "64e00327e95b", "a1c4df47a07d"),
    "child": (1, 1, "9a7445c443c9", "db911cd7230c"),
    "greedy": (1, 1, "d259cd75a6fe", "0717bd3c026d"),
    "planner": (1, 1, "bf74d058b44f", "08fb5b9e1d97"),
    "blocker": (1, 1, "3fdabbe9dbc4", "ce3f3ce2b499"),
    "expert": (1, 1, "0ac7065707e1", "8ec7d5b20a3d"),
    "master": (1, 1, "e54dd8e31c3e", "43775e4ef4a5"),
    "search": (1, 1, "be95e4b1aeb0", "9a0a5599395d"),
}
BULLIES = {"planner": "e76d02da70d2", "blocker": "debb2d336fe2"}


@pytest.mark.parametrize("player", BUILT_IN)
def test_play_changes_only_with_a_version(player):
    signatures = signature(player), signature(player, HOUSE_RULES)
    assert (RULES_VERSION, BUILT_IN[player].version, *signatures) == SIGNATURES.get(player)


@pytest.mark.parametrize("player", BULLIES)
def test_and_so_does_picking_on_somebody_under_a_limit_of_hits(player):
    assert signature(player, GRUDGES) == BULLIES[player]
