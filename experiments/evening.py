"""Does `handicap --even --log` hold each person's true rate? Logs are simulated with known skill.

Give a number of logs for each row, in place of 100, to be done sooner.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from people import family, share, simulated_log

import totem_sim

LOGS = int(sys.argv[1]) if sys.argv[1:] else 100
GAMES = 1000  # far fewer than the default, which the log's own doubt dwarfs
# The people, the games in a log, and whether it has their turns.
ROWS = [(2, 20, True), (3, 30, True), (3, 30, False)]


def evened(text, names, seed):
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.csv")
        log.write_text(text)
        return totem_sim.handicap(log=log, people=names, games=GAMES, seed=seed, jobs=1)


def main():
    print("| People | Games | Turns | Refused | True rates held | Median width, points |")
    print("|---|---|---|---|---|---|")
    lots = np.random.default_rng(1)
    for people, games, with_turns in ROWS:
        hits, widths, refused = [], [], 0
        for seed in range(LOGS):
            truths = family(people, lots)
            text = simulated_log(truths, [people], games, lots, with_turns)
            try:
                table = evened(text, list(truths), seed)
            except totem_sim.InputError:
                refused += 1
                continue
            players = [f"planner:mistakes={mistakes}" for mistakes in truths.values()]
            real = totem_sim.simulate(players=players, settings=table.best.settings, games=4000)
            for rate, truth in zip(table.best.rates, real.by_player.rate, strict=True):
                hits.append(rate.low <= truth <= rate.high)
                widths.append(100 * (rate.high - rate.low))
        cells = [people, games, "yes" if with_turns else "no", refused, share(hits)]
        print(f"| {' | '.join(map(str, cells))} | {statistics.median(widths):.0f} |", flush=True)


if __name__ == "__main__":
    main()
