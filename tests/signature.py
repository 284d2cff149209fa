"""A hash of some games for each player."""

import hashlib
import json

from totem_sim.engine.streams import Draws
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup

_RULES = [
    {},
    {
        "board": "small",
        "finish": "overshoot",
        "equal_turns": True,
        "extra_cards": "0,1",
        "alternate": False,
    },
]


_EFFECTS = {"ell": "bump", "straight_any": "swap", "pass": "skip", "diagonal1": "again"}
HOUSE_RULES = [
    {"turn_order": "rotating", "equal_turns": True, "player1.spite": True}
    | {f"effect.{card}": effect for card, effect in _EFFECTS.items()}
]
GRUDGES = [{"rules": "edition", "hit_limit": 1, "hit_complete": False, "player1.picks_on": 2}]


def signature(player, rule_sets=_RULES):
    digest = hashlib.sha256()
    for rules in rule_sets:
        setup = Setup().changed(rules | {"players": [player, "greedy", player]})
        outcomes = Match(setup, Draws()).play(range(10 if player == "search" else 300))
        for field in ("turns", "first", "winner", "seating", "heights", "placed"):
            digest.update(json.dumps(outcomes[field].tolist()).encode())
    return digest.hexdigest()[:12]
