"""Does a seat have an advantage? For 2, 3 and 4 players, at two levels of skill."""

import totem_sim

for player in ("greedy", "planner"):
    for count in (2, 3, 4):
        result = totem_sim.seats(players=[player] * count, games=200_000)
        print(f"{count} {player} players\n{result}\n{result.table.round(4)}\n")
