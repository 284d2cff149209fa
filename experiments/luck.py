"""Skill or luck? Between equals, and as the gap in skill widens."""

import totem_sim

for players in ("planner,planner", "expert,planner", "planner,greedy"):
    result = totem_sim.luck(players=players, games=100_000)
    print(f"{players}\n{result.answer}\n{result.table.round(4)}\n")
print(result.notice)
