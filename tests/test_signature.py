"""Game i of a seed must stay the same game, or stored runs would resume as something else.

If a signature changes on purpose, raise that player's version in the registry (or RULES_VERSION,
if greedy's has changed), and put both here.
"""

import json
import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.signature import HOUSE_RULES, signature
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


@pytest.mark.parametrize("player", BUILT_IN)
def test_play_changes_only_with_a_version(player):
    signatures = signature(player), signature(player, HOUSE_RULES)
    assert (RULES_VERSION, BUILT_IN[player].version, *signatures) == SIGNATURES.get(player)


def test_a_cpu_without_wide_vectors_and_without_a_writable_cache_plays_the_same_games(tmp_path):
    (tmp_path / "file").touch()
    plain = {"NUMBA_CPU_NAME": "generic", "TOTEM_SIM_CACHE": str(tmp_path / "file" / "cache")}
    command = [sys.executable, "-m", "tests.signature"]
    found = json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | plain))
    assert found == {player: SIGNATURES[player][2] for player in ("greedy", "planner", "expert")}
