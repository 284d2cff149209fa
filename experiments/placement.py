"""How much does the random placement decide? Under both editions' wording, and the young rule."""

import totem_sim

for settings in ({"placement": "marked"}, {"placement": "anywhere"}, {"alternate": False}):
    result = totem_sim.placement(settings=settings, games=300_000)
    print(f"{settings}\n{result}\n{result.table.round(3).to_string(max_rows=20)}\n")
