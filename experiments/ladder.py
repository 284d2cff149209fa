"""How strong is each player, at each size of table? These are the figures in docs/players.md."""

import totem_sim

PLAYERS = {"child": 100_000, "greedy": 100_000, "blocker": 60_000, "expert": 100_000}
PLAYERS |= {"master": 400_000, "search": 4000, "search:values=master": 4000}

print("| One of these among planners wins, % | Games | 2 players | 3 players | 4 players |")
print("|---|---|---|---|---|")
print("| a fair share | | 50.0 | 33.3 | 25.0 |")
for player, games in PLAYERS.items():
    cells = [f"`{player}`", f"{games:,}"]
    for rivals in (1, 2, 3):
        run = totem_sim.simulate(players=[player] + ["planner"] * rivals, games=games)
        rate, low, high = 100 * run.by_player.loc[0, ["rate", "low", "high"]]
        cells.append(f"{rate:.1f} ({low:.1f} to {high:.1f})")
    print(f"| {' | '.join(cells)} |", flush=True)
print(run.notice)
