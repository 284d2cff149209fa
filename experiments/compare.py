"""What do the other readings and the house rules change? The answer can depend on skill."""

import totem_sim

VARIANTS = ["pass_card=forced", "discard=free", "equal_turns=true", "extra_cards=0,1"]

for player in ("greedy", "expert"):
    result = totem_sim.compare(VARIANTS, players=[player] * 2)
    print(f"Two {player} players\n{result}\n{result.table.round(4).to_string()}\n")
