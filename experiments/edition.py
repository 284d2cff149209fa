"""Does the edition still meet its goals between planners? reports/proposal/edition.md sets them."""

import sys

import totem_sim

EDITION = {"board": "edition", "rules": "edition"}
FAIRNESS = ["order_gap<=1", "seating_gap<=1", "placement_gap<=15", "ties<=0"]
# These are slower a game and need far fewer, so they are checked apart.
PLAY = [
    *("interaction@2>=3", "interaction@3>=3.3", "interaction@4>=5.9"),
    *("turns@2=33.3..44.8", "turns@3=49.8..67.1", "turns@4=68.4..92.4"),
    *("skill@2>=32.9", "skill@3>=37.8", "skill@4>=31.8"),
]

if __name__ == "__main__":
    checks = [totem_sim.check(goals, **EDITION) for goals in (FAIRNESS, PLAY)]
    for check in checks:
        print(f"{check}\n{check.table.round(2)}\n")
    sys.exit(any(check.status != "met" for check in checks))
