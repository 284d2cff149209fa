"""Write the balance report for the standard board into reports/standard."""

from pathlib import Path

import totem_sim

answers = totem_sim.write_report(Path(__file__).parent.parent / "reports" / "standard")
for question, answer in answers.items():
    print(question, answer)
