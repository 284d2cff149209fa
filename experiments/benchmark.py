"""Measure speed and memory, for docs/performance.md and against the last release.

    python experiments/benchmark.py [PART...] [--rounds N] [--release FOLDER]

Run it in a clone, on an idle Linux or macOS machine with a C compiler.
Things that are compared run turn about, and a ratio is the median of the rounds' ratios.
"""

import argparse
import importlib.util
import itertools
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from totem_sim.game.board import load_board
from totem_sim.game.cards import CARDS

CLONE, RELEASE = Path(__file__).resolve().parent.parent, "7970b4b"
# For a round of about a twentieth of a second, shared among the players.
GAMES = {"greedy": 60_000, "random": 4000, "child": 50_000, "planner": 16_000}
GAMES |= {"expert": 10_000, "master": 10_000, "blocker": 1600, "search": 40}
EDITION = {"board": "edition", "rules": "edition"}

# Plays what it is told to, line by line, and prints the CPU's nanoseconds a turn.
WORKER = """import json, sys, time, totem_sim
for line in sys.stdin:
    start = time.process_time()
    run = totem_sim.simulate(jobs=1, **json.loads(line))
    print((time.process_time() - start) * 1e9 / (run.games * run.turns.value), flush=True)"""
# A child's peak memory starts from its parent's, so commands are started by a small process.
LAUNCHER = """import json, resource, subprocess, sys, time
start = time.perf_counter()
printed = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True).stdout
seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([seconds, used.ru_utime + used.ru_stime, megabytes, printed]))"""
# The release's search took no folder.
LAB_SEARCH = """import inspect, pathlib
from totem_sim.lab.runs import Run
from totem_sim.lab.searches import Searching, search
folder = [pathlib.Path()] if "folder" in inspect.signature(search).parameters else []
with Run() as run:
    print(*search(*folder, Searching(design={}, kind="board"), run))"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: str


class Version:
    """A checkout of totem-sim, with a folder for its commands to write in."""

    def __init__(self, checkout, folder):
        folder.mkdir()
        self.folder, self._environment = folder, os.environ | {"PYTHONPATH": str(checkout)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._start_worker = cache(partial(self._python, subprocess.Popen, WORKER, **pipes))

    def turn(self, player, count, **options):
        """Nanoseconds a turn on one core, through the public function."""
        worker = self._start_worker()
        options |= {"players": [player] * count, "games": GAMES[player] // count}
        print(json.dumps(options), file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    def program(self, *words, **environment):
        """What Python costs with these arguments, from start to exit."""
        words = [sys.executable, *map(str, words)]
        measured = self._python(subprocess.check_output, LAUNCHER, words, environment)
        cost = Cost(*json.loads(measured))
        if not cost.printed:
            sys.exit(f"{' '.join(words)} failed")
        return cost

    def command(self, *words, **environment):
        return self.program("-m", "totem_sim", *words, **environment)

    def _python(self, start, code, words=(), environment=(), **options):
        env = self._environment | dict(environment)
        return start([sys.executable, "-c", code, *words], cwd=self.folder, env=env, **options)


class Bench:
    def __init__(self, scratch, release, rounds):
        if release is None:
            archive, release = scratch / "release.tar", scratch / "release"
            subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=CLONE, check=True)
            shutil.unpack_archive(archive, release)
        self.scratch, self._rounds = scratch, rounds
        self.old = Version(release.resolve(), scratch / "old")
        self.new = Version(CLONE, scratch / "new")

    def rounds(self, usually):
        return range(1, 1 + (self._rounds or usually))

    def turn_about(self, *measures):
        """For each measure of time: its median, and its speed as a multiple of the first's."""
        taken = [[measure() for measure in measures] for _ in (0, *self.rounds(21))][1:]
        return [
            (median(times[n] for times in taken), median(times[0] / times[n] for times in taken))
            for n in range(len(measures))
        ]

    def compile(self):
        for version in (self.old, self.new):
            version.command("compare", "--variant", "rules=edition", "--games", 20)
            version.command("report", "--effort", "quick", "--games", 20, "--out", "compiling")

    def beside_release(self, title, work, rounds):
        """Time `work(version, round)`, and return this version's costs."""
        taken = [(work(self.old, n), work(self.new, n)) for n in self.rounds(rounds)]
        rows = []
        for unit in ("seconds", "cpu_seconds", "megabytes"):
            pairs = [(getattr(old, unit), getattr(new, unit)) for old, new in taken]
            figures = (
                *map(median, zip(*pairs, strict=True)),
                median(new / old for old, new in pairs),
            )
            rows.append([unit, *(f"{figure:.2f}" for figure in figures)])
        table(title, ["", "Release", "Now", "× release"], rows)
        return [new for _, new in taken]


def table(title, headers, rows):
    print(f"\n{title}\n\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def players(bench):
    program, board = bench.scratch / "yardstick", bench.scratch / "standard.toml"
    source = CLONE / "experiments" / "yardstick.c"
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
    board.write_text(load_board("standard").to_toml())

    def yardstick(count):
        """It times itself by the clock, so allow for any time in which it had no core."""
        start, used = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        printed = subprocess.check_output([program, board, str(count), str(40_000 // count)])
        used = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - used
        return json.loads(printed)["ns_per_turn"] * used / (time.perf_counter() - start)

    headers, rows = ["Player"], [[name] for name in ("yardstick.c", *GAMES)]
    for count in (2, 4):
        ours = (partial(bench.new.turn, player, count) for player in GAMES)
        timings = bench.turn_about(partial(yardstick, count), *ours)
        headers += [f"ns a turn, {count} players", "Speed, × yardstick"]
        for row, (nanoseconds, speed) in zip(rows, timings, strict=True):
            row += [f"{nanoseconds:,.0f}", f"{speed:.2f}"]
    table("One core, on the standard board", headers, rows)


def effects(bench):
    decks = [{f"effect.{card}": e for card in CARDS[:-1]} for e in ("none", "skip", "bump")]
    rows = [["greedy"], ["planner"], ["expert"]]
    for row, count in itertools.product(rows, (2, 4)):
        measures = (partial(bench.new.turn, row[0], count, settings=deck) for deck in decks)
        row += [f"{speed:.2f}" for _, speed in bench.turn_about(*measures)[1:]]
    headers = [f"`{effect}`, {count} players" for count in (2, 4) for effect in ("skip", "bump")]
    table("Speed with an effect on every card that moves, × none", ["Player", *headers], rows)


def speeds(bench, names):
    def row(player, options):
        cells = [player, options.get("rules", "standard")]
        for count in (2, 4):
            both = (partial(v.turn, player, count, **options) for v in (bench.old, bench.new))
            _, (_, speed) = bench.turn_about(*both)
            cells.append(f"{speed:.2f}")
        return cells

    rows = itertools.starmap(row, itertools.product(names, ({}, EDITION)))
    table("Speed on one core, × release", ["Player", "Rules", "2 players", "4 players"], rows)


def planner(bench):
    speeds(bench, ["planner"])


def others(bench):
    speeds(bench, [name for name in GAMES if name != "planner"])


def start(bench):
    def work(version, _):
        return version.command("simulate", "--games", 1000)

    for version in (bench.old, bench.new):
        work(version, 0)
    bench.beside_release("1,000 games, once compiled", work, 11)


def first(bench):
    def work(version, _):
        with tempfile.TemporaryDirectory() as empty:
            return version.command("simulate", "--games", 1000, TOTEM_SIM_CACHE=empty)

    bench.beside_release("The first run, which compiles", work, 3)


def design(bench):
    def work(version, seed):
        options = "--size", 10, "--set", "turn_order=rotating", "--seed", seed
        return version.command("design", *options, "--json")

    bench.compile()
    costs = bench.beside_release("A board of 10 × 10, with a rotating start", work, 5)
    met = sum(json.loads(cost.printed)["boards"][0]["met"] is True for cost in costs)
    print(f"\nThe best board clearly meets the goals on {met} of {len(costs)} seeds.")


def lab(bench):
    bench.compile()
    bench.beside_release(
        "The lab's search for a board", lambda v, _: v.program("-c", LAB_SEARCH), 1
    )


def report(bench):
    unsolved = random.randrange(10**6)  # an earlier run's boards have their solutions in the cache

    def work(version, number):
        board = f"random:{unsolved + number}"
        return version.command("report", "--effort", "quick", "--board", board, "--out", number)

    bench.compile()
    bench.beside_release("A quick report on a new board", work, 3)


def study(bench):
    rows = itertools.product(range(2, 7), range(2, 12), range(1001, 1021))
    lines = ["hand_size,deck.pass,max_rounds", *(",".join(map(str, row)) for row in rows)]
    variants = bench.scratch / "variants.csv"
    variants.write_text("\n".join(lines))
    for version in (bench.old, bench.new):
        version.command("compare", "--variants", variants, "--games", 60, "--out", "study")
    title = "A stored study of 1,000 variants, read back"
    bench.beside_release(title, lambda v, _: v.command("compare", "--from", "study"), 3)


def memory(bench):
    def row(games, task, *words):
        cost = bench.new.command("simulate", *words)
        return [f"{games:,}", task, f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"]

    def rows():
        for games in (3_000_000, 30_000_000):
            words = "--players", "greedy,greedy", "--games", games
            yield row(games, "played", *words)
            yield row(games, "stored too", *words, "--out", f"run-{games}")
            yield row(games, "read back", "--from", f"run-{games}")

    bench.new.command("simulate", "--players", "greedy,greedy", "--games", 1)
    table("Two greedy players, all cores", ["Games", "", "Seconds", "Peak MB"], rows())


def open_spiel(bench):
    if not importlib.util.find_spec("pyspiel"):
        print('\nOpenSpiel is left out: pip install ".[benchmark]" adds it.')
        return
    import pyspiel

    game = pyspiel.load_game("maedn", {"players": 4})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def maedn():
        states, began = [game.new_initial_state() for _ in range(100)], time.process_time()
        for seed, state in enumerate(states):
            pyspiel.evaluate_bots(state, bots, seed)
        seconds = time.process_time() - began
        return seconds * 1e9 / sum(a.player >= 0 for state in states for a in state.full_history())

    (ours, _), (theirs, _) = bench.turn_about(partial(bench.new.turn, "random", 4), maedn)
    rows = [["TOTEM", f"{ours:,.0f}"], ["OpenSpiel's `maedn`, a different game", f"{theirs:,.0f}"]]
    table("Four random players", ["Engine", "ns a move"], rows)


PARTS = {
    part.__name__: part
    for part in (
        *(players, effects, memory, open_spiel),
        *(planner, others, start, first, design, lab, report, study),  # against the release
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--rounds", type=int, help="in place of each part's usual number")
    parser.add_argument("--release", type=Path, help=f"a checkout; by default, of {RELEASE}")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - PARTS.keys():
        parser.error(f"unknown part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), asked.release, asked.rounds)
        for name in asked.parts or PARTS:
            PARTS[name](bench)
