"""What does the young players' variant change?"""

import totem_sim

result = totem_sim.young()
print(result)
for pair in result.grid:
    print(pair.child, "against", pair.adult, pair.standard, pair.young, pair.verdict)
print(result.table.round(3).to_string())
