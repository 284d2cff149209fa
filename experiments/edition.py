"""Do our two editions still meet their goals? Those of play follow from today's game."""

import sys

import totem_sim

EDITION = {"board": "edition", "rules": "edition"}
FAMILY = {"board": "family", "rules": "family"}
FAIRNESS = ["order_gap<=1", "seating_gap<=1", "placement_gap<=15", "ties<=0"]
# These are slower a game and need far fewer, so they are checked apart.
PLAY = [
    *("interaction@2>=3", "interaction@3>=3.3", "interaction@4>=5.9"),
    *("turns@2=33.3..44.8", "turns@3=49.8..67.1", "turns@4=68.4..92.4"),
    *("skill@2>=32.9", "skill@3>=37.8", "skill@4>=31.8"),
]
GENTLENESS = ["ganging_up@4<=6", "ganging_up@3<=4.8", "complete_hits<=0"]  # under half of EDITION's
FALLIBLE = ("planner:mistakes=0.2", "child")
FALLIBLE_FAIRNESS = ["order_gap<=1.5", "seating_gap<=1.5"]

CHECKS = [
    *((EDITION, goals, "planner") for goals in (FAIRNESS, PLAY)),
    *((FAMILY, goals, "planner") for goals in (FAIRNESS, PLAY, GENTLENESS)),
    *((FAMILY, FALLIBLE_FAIRNESS, player) for player in FALLIBLE),
]

if __name__ == "__main__":
    statuses = set()
    for design, goals, player in CHECKS:
        check = totem_sim.check(goals, players=player, for_players=(2, 3, 4), **design)
        print(f"{design['board']}, between {player} players: {check}\n{check.table.round(2)}\n")
        statuses.add(check.status)
    sys.exit(statuses != {"met"})
