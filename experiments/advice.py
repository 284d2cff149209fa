"""How often `advise` ranks two close actions rightly, and how often its intervals hold."""

import itertools
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

import totem_sim
from totem_sim import Advice, Estimate

POSITIONS = [(5, 14), (13, 23), (0, 3), (3, 9), (2, 12)]  # game and turn, between two planners
SEEDS, SMALL_SEEDS = range(2, 10), range(10, 50)
SMALL, TRUTH = 5000, 1_500_000


def chances(advice: Advice) -> dict[str, float]:
    return {str(choice): choice.win.value or 0 for choice in advice.actions}


def holds(estimate: Estimate, truth: float) -> bool:
    return (estimate.low or 0) <= truth <= (estimate.high or 0)


def main(file: Path) -> None:
    checks = defaultdict(list)
    for game, turn in POSITIONS:
        file.write_text(totem_sim.advise(game=game, turn=turn, games=1).to_dict()["position"])
        truth = chances(totem_sim.advise(file, games=TRUTH))
        ranked = itertools.combinations(truth, 2)
        pairs = [(a, b) for a, b in ranked if 0.017 < truth[a] - truth[b] < 0.023]
        for seed in SEEDS:
            order = list(chances(totem_sim.advise(file, seed=seed)))
            checks["ranked rightly"] += [order.index(a) < order.index(b) for a, b in pairs]
        for seed in SMALL_SEEDS:
            for rank, choice in enumerate(totem_sim.advise(file, seed=seed, games=SMALL).actions):
                win, which = truth[str(choice)], "others" if rank else "first"
                checks[f"win holds, {which}"].append(holds(choice.win, win))
                checks[f"loss holds, {which}"].append(holds(choice.loss, max(truth.values()) - win))
    for name, results in checks.items():
        print(f"{name}: {mean(results):.1%} of {len(results):,}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "position.toml")
