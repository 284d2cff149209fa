"""What is it worth to understand an effect? These are the figures in docs/players.md.

On the same deals, one of some planners that ignore effects is replaced by one that heeds them.
"""

import totem_sim

GAMES = {2: 1_000_000, 4: 2_000_000}

print("| The effect of `ell` | 2 players | 4 players |\n|---|---|---|")
for effect in ("again", "skip", "swap", "bump"):
    cells = [f"`{effect}`"]
    for count, games in GAMES.items():
        comparison = totem_sim.compare(
            [{"player1": "planner"}],
            players=["planner:lacks=effects"] * count,
            settings={"effect.ell": effect},
            measure="player1",
            games=games,
        )
        gain = comparison.variants[0].by_player[0]
        cells.append(f"{100 * gain.value:.2f} ({100 * gain.low:.2f} to {100 * gain.high:.2f})")
    print(f"| {' | '.join(cells)} |", flush=True)
print(comparison.notice)
