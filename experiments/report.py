"""Write the balance report for the standard board, and copy its pages into reports/standard."""

import shutil
import tempfile
from pathlib import Path

import totem_sim

KEPT = Path(__file__).parent.parent / "reports" / "standard"

with tempfile.TemporaryDirectory() as folder:
    for question, answer in totem_sim.write_report(folder).items():
        print(question, answer)
    shutil.rmtree(KEPT)
    shutil.copytree(folder, KEPT, ignore=shutil.ignore_patterns(".*", "*.csv", "*.json"))
