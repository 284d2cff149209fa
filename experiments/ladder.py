"""How strong is each player, and does blocking pay? These are the figures in docs/players.md."""

import totem_sim

MATCHES = [
    ("greedy,child", 200_000),
    ("planner,greedy", 200_000),
    ("expert,greedy", 400_000),
    ("expert,planner", 200_000),
    ("blocker,planner", 200_000),
    ("search,expert", 10_000),
    ("search,planner", 10_000),
]

for players, games in MATCHES:
    print(f"{games:,} games. {totem_sim.tournament(players=players, games=games).answer}")
for player in ("blocker", "expert", "search"):
    games = 4000 if player == "search" else 100_000
    result = totem_sim.simulate(players=f"{player},planner,planner,planner", games=games)
    print(f"{games:,} games. {result.answer}")
print(result.notice)
