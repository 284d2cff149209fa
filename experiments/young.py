"""What does the young players' variant change? Draws reports/young.png."""

from pathlib import Path

import totem_sim

result = totem_sim.young(games=120_000)  # as in the standard report
print(result)
totem_sim.save_plot(result, Path(__file__).parent.parent / "reports" / "young.png")
