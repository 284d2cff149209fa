"""What does the young players' variant change?"""

import totem_sim

result = totem_sim.young()
print(result)
print(result.table.round(3).to_string())
