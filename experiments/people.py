"""Does each person's interval hold the truth? Logs are simulated with known mistakes, and fitted.

Give a number of logs for each row, in place of 200, to be done sooner.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

import totem_sim
from totem_sim.output.numbers import percent
from totem_sim.stats.rates import wilson

LOGS = int(sys.argv[1]) if sys.argv[1:] else 200
GAMES = 500  # at each level: a tenth of the default, which can only add to the error
# The people, the sizes of their tables, and the games in a log.
ROWS = [(2, [2], 20), (3, [3], 20), (4, [4], 20), (4, [2, 3, 4], 20)]


def simulated_log(truths, sizes, games, lots, with_turns=True):
    lines = ["players;turns;winner"]
    for _ in range(games):
        names = lots.choice(list(truths), lots.choice(sizes), replace=False).tolist()
        players = [f"planner:mistakes={truths[name]}" for name in names]
        game = totem_sim.replay(players=players, seed=int(lots.integers(2**40)))
        order = [turn["colour"] for turn in game.turns[: len(names)]]
        seated = [names[players.index(game.deal[colour]["player"])] for colour in order]
        turns = len(game.turns) if with_turns else ""
        lines.append(f"{', '.join(seated)};{turns};{order.index(game.winner) + 1}")
    return "\n".join(lines)


def family(people, lots):
    """An adult, a child, and others who may be either. No two are exactly alike."""
    ranges = [(0, 0.2), (0.3, 0.6), (0, 0.6), (0, 0.6)][:people]
    names = ["adult", "child", "third", "fourth"]
    return {name: lots.uniform(*ends) for name, ends in zip(names, ranges, strict=False)}


def fitted(text, seed):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log.csv").write_text(text)
        return totem_sim.calibrate(Path(folder, "log.csv"), games=GAMES, seed=seed, jobs=1)


def share(hits):
    return percent(wilson(sum(hits), len(hits))) if hits else ""


def main():
    print("| People | Tables of | The adult | The child | Others | Width, adult | Width, child |")
    print("|---|---|---|---|---|---|---|")
    lots = np.random.default_rng(1)
    for people, sizes, games in ROWS:
        hits, widths = ({"adult": [], "child": [], "other": []} for _ in range(2))
        for seed in range(LOGS):
            truths = family(people, lots)
            for person in fitted(simulated_log(truths, sizes, games, lots), seed).people:
                kind, estimate = person.name if person.name in hits else "other", person.mistakes
                is_fitted = estimate.value is not None  # one that is not counts as a miss
                hits[kind].append(
                    is_fitted and estimate.low <= truths[person.name] <= estimate.high
                )
                widths[kind] += [estimate.high - estimate.low] if is_fitted else []
        cells = [str(people), ", ".join(map(str, sizes)), *map(share, hits.values())]
        cells += [f"{statistics.median(widths[kind]):.2f}" for kind in ("adult", "child")]
        print(f"| {' | '.join(cells)} |", flush=True)

    hits = []
    for seed in range(LOGS):
        truths = family(3, lots)
        log = simulated_log(truths, [2, 3], 20, lots, with_turns=False)
        for pair in fitted(log, seed).to_dict()["chances"]:
            players = [f"planner:mistakes={truths[pair[side]]}" for side in ("name", "against")]
            truth = totem_sim.simulate(players=players, games=4000, jobs=1).by_player.rate[0]
            hits.append(pair["rate"]["low"] <= float(truth) <= pair["rate"]["high"])
    print(f"\nFrom winners alone, the chances between three people hold in {share(hits)}.")


if __name__ == "__main__":
    main()
