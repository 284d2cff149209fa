"""Measure speed and memory, and print the tables of docs/performance.md.

Run it in a clone, on an idle Linux or macOS machine with a C compiler. Name some parts, or none.
Figures against the last release are for checking a change, and no page has them.
Things that are compared run turn about, and a ratio is the median of the rounds' ratios.
"""

import importlib.util
import itertools
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import pandas as pd

import totem_sim
from totem_sim.engine.streams import Draws
from totem_sim.game.board import load_board
from totem_sim.game.cards import CARDS
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.solver import solitaire

HERE = Path(__file__).parent
ROUNDS = 7
GAMES = {"greedy": 400_000, "random": 20_000, "child": 200_000, "planner": 80_000}
GAMES |= {"expert": 80_000, "master": 80_000, "blocker": 8000, "search": 100}
RELEASE = "959bade"
# Plays what it is told to, line by line, with whichever totem_sim its path leads to.
WORKER = """import json, sys, time, totem_sim
for line in sys.stdin:
    start = time.process_time()
    totem_sim.simulate(jobs=1, **json.loads(line))
    print(time.process_time() - start, flush=True)"""
TWELVE_KINDS = {
    "card.queen": "straight:any+diagonal:any",
    "card.camel": "ell:3x1:jump",
    "card.leap": "straight:2-5:jump",
    "card.zebra": "ell:3x2+diagonal:3",
}
# A child's peak memory starts from its parent's, so commands are started by a small process.
LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
SINGLE_SETTINGS = """alternate=false placement=anywhere placement=mirrored colours=red,green
    ell_path=long-first ell_path=short-first ell_path=jump discard=free pass_card=forced
    finish=overshoot first_pickup=nearest hand_size=1 hand_size=8 deck.pass=0 deck.pass=60
    deck.straight_any=60 deck.diagonal_any=60 heads.red=c2,d2,d3 equal_turns=true
    extra_cards=3,3 turn_order=rotating""".split()  # noqa: SIM905


def turn_about(*measures, rounds=ROUNDS):
    """For each measure: its median, and the median of its ratio to the first."""
    taken = [[measure() for measure in measures] for _ in range(rounds)]
    return [
        (statistics.median(r[n] for r in taken), statistics.median(r[n] / r[0] for r in taken))
        for n in range(len(measures))
    ]


def table(title, headers, rows):
    print(f"\n{title}\n\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def turns_of(run):
    unfinished = run.unfinished * run.setup.rules.max_rounds * len(run.setup.players)
    return (run.turns.value or 0) * (run.games - run.unfinished) + unfinished


def ours(player, count, games, jobs=1, **options):
    """A measure of nanoseconds a turn, through the public function. One core's is in CPU time."""

    def measure():
        start = time.process_time()
        run = totem_sim.simulate(players=[player] * count, games=games, jobs=jobs, **options)
        return (time.process_time() - start if jobs == 1 else run.seconds) * 1e9 / turns_of(run)

    return measure


def yardstick(scratch, count):
    program, board = scratch / "yardstick", scratch / "standard.toml"
    if not program.exists():
        subprocess.run(
            ["cc", "-O3", "-march=native", "-o", program, HERE / "yardstick.c"], check=True
        )
        board.write_text(load_board("standard").to_toml())
    words = [program, board, str(count), str(160_000 // count)]

    def measure():
        """It times itself by the clock, so allow for any time in which it had no core."""
        start, used = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        nanoseconds = json.loads(subprocess.check_output(words))["ns_per_turn"]
        used = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - used
        return nanoseconds * used / (time.perf_counter() - start)

    return measure


def command(*words, **environment):
    """Seconds from start to exit, and peak megabytes."""
    line = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "totem_sim", *map(str, words)]
    seconds, peak = map(float, subprocess.check_output(line, env=os.environ | environment).split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def released(scratch):
    """The environment in which Python finds the last release."""
    folder = scratch / "release"
    if not folder.exists():
        archive = ["git", "archive", "-o", scratch / "release.tar", RELEASE, "totem_sim"]
        subprocess.run(archive, cwd=HERE.parent, check=True)
        shutil.unpack_archive(scratch / "release.tar", folder)
    return {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def release(scratch):
    def measure(worker, player, count, games, settings):
        def once():
            options = {"players": [player] * count, "games": games // count, "settings": settings}
            print(json.dumps(options), file=worker.stdin, flush=True)
            return float(worker.stdout.readline())

        return once

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    start, rows = [sys.executable, "-c", WORKER], []
    anywhere = {"placement": "anywhere"}
    cases = [("planner", count, rules) for rules in ({}, anywhere) for count in (2, 4)]
    cases += [("greedy", 4, {}), *((player, 2, {}) for player in GAMES if player != "planner")]
    cases += [
        (p, 2, rules) for p in ("greedy", "planner") for rules in ({"hand_size": 8}, TWELVE_KINDS)
    ]
    with (
        subprocess.Popen(start, env=os.environ | released(scratch), **pipes) as old,
        subprocess.Popen(start, **pipes) as new,
    ):
        for player, count, settings in cases:
            both = (
                measure(worker, player, count, GAMES[player] // 2, settings)
                for worker in (old, new)
            )
            _, (_, ratio) = turn_about(*both, rounds=15)
            rules = " ".join(f"{key}={value}" for key, value in settings.items()) or "standard"
            rules = "12 kinds of card" if settings is TWELVE_KINDS else rules
            rows.append([player, str(count), rules, f"{1 / ratio:.2f}"])
    table("One core, in CPU time", ["Player", "Players", "Rules", "Speed, × release"], rows)


def beside_release(scratch, title, words, rounds):
    """Time a command on all cores. `words` gives it for a round's number; round 0 compiles."""

    def measure(**environment):
        numbers = iter(range(rounds + 1))
        command(*words(next(numbers)), **environment)
        return lambda: command(*words(next(numbers)), **environment)[0]

    (before, _), (now, ratio) = turn_about(measure(**released(scratch)), measure(), rounds=rounds)
    row = [f"{before:.1f}", f"{now:.1f}", f"{ratio:.2f}"]
    table(title, ["Release, seconds", "Seconds", "× release"], [row])


def boards(scratch):
    names = ",".join(f"random:{seed}" for seed in range(50))
    words = ["sweep", "--vary", f"board={names}", "--games", 5000, "--json"]
    beside_release(scratch, "A sweep of 50 boards, 5,000 planner games each", lambda _: words, 5)


def study(scratch):
    """A stored study from start to exit, beside the time that its threads spend on games."""
    rows = itertools.product(range(2, 7), range(4, 14), ("fixed", "rotating"))
    variants = pd.DataFrame(rows, columns=["hand_size", "deck.pass", "turn_order"])
    options = {"for_players": "2,3,4", "games": 20_000, "jobs": 2}
    in_games, play = [], Match._play

    def timed(*arguments):
        start = time.thread_time()
        played = play(*arguments)
        in_games.append(time.thread_time() - start)
        return played

    def seconds(variants, folder):
        start = time.perf_counter()
        totem_sim.compare(variants, out=scratch / folder, resume=True, **options)
        return time.perf_counter() - start

    totem_sim.compare(["hand_size=1"], games=100)  # so that it is compiled
    with mock.patch.object(Match, "_play", timed):
        whole, alone = seconds(variants, "hundred"), sum(in_games) / 2
    mixed = variants.sample(35, random_state=1)
    first, more = seconds(mixed[:30], "thirty"), seconds(mixed[30:], "thirty")
    table(
        "Studies at three counts, with 20,000 planner games, confirmation included",
        ["", "Seconds", "As a multiple of"],
        [
            ["100 variants", f"{whole:.0f}", f"its games alone: {whole / alone:.2f}"],
            ["5 more, after 30", f"{more:.0f}", f"the first 30: {more / first:.2f}"],
        ],
    )


def report(scratch):
    def words(number):
        out = tempfile.mkdtemp(dir=scratch)
        return ["report", "--effort", "quick", "--board", f"random:{100 + number}", "--out", out]

    beside_release(scratch, "A quick report on a new board", words, 3)


def effects(scratch):
    decks = [("`ell`", ["ell"]), ("every card that moves", CARDS[:-1])]
    rows = []
    for player in ("greedy", "planner", "expert"):
        for title, cards in decks:
            row = [player, title]
            for count in (2, 4):
                rules = [
                    dict.fromkeys((f"effect.{card}" for card in cards), e)
                    for e in ("none", "skip", "bump")
                ]
                games = GAMES[player] // 5 // count
                _, *others = turn_about(*(ours(player, count, games, settings=r) for r in rules))
                row += [f"{1 / ratio:.2f}" for _, ratio in others]
            rows.append(row)
    headers = [f"`{effect}`, {count} players" for count in (2, 4) for effect in ("skip", "bump")]
    table("Speed a turn, × the same deck without effects", ["Player", "On", *headers], rows)


def set_ups(scratch):
    """What a planner needs before its first game, in CPU time."""
    series = {
        "Another generated board": [{"board": f"random:{seed}"} for seed in range(50)],
        "Another deck": [{"deck.pass": copies} for copies in range(9, 39)],
        "Another rule that leaves the moves alone": [{"max_rounds": n} for n in range(100, 130)],
    }
    Match(Setup(), Draws())
    rows = []
    for title, changes in series.items():
        setups, start = [Setup().changed(change) for change in changes], time.process_time()
        for setup in setups:
            Match(setup, Draws())
        rows.append([title, f"{(time.process_time() - start) * 1e3 / len(setups):.1f}"])
    table("A new set-up", ["For two planners", "Milliseconds"], rows)


def players(scratch):
    rows = []
    for count in (2, 4):
        measures = {"yardstick.c": yardstick(scratch, count)}
        measures |= {name: ours(name, count, n // count) for name, n in GAMES.items()}
        timings = dict(zip(measures, turn_about(*measures.values()), strict=True))
        rows += [
            [name, str(count), f"{time:,.0f}", f"{ratio:.2f}", f"{1 / ratio:.2f}"]
            for name, (time, ratio) in timings.items()
        ]
    table(
        "One core, standard board",
        ["Player", "Players", "ns a turn", "Time, × yardstick", "Speed, × yardstick"],
        rows,
    )


def turn(scratch):
    """Where greedy's time goes, by taking parts of the game away."""
    no_slides = {"deck.straight_any": 0, "deck.diagonal_any": 0}
    measures = {
        "A whole game": ours("greedy", 2, 150_000),
        "Without the two sliding cards": ours("greedy", 2, 150_000, settings=no_slides),
        "Without scoring: `random` players": ours("random", 2, 10_000),
    }
    one_round = ours("greedy", 2, 1_000_000, settings={"max_rounds": 1})
    *timings, (short, _) = turn_about(*measures.values(), one_round)
    rows = [[name, f"{time:.0f}"] for name, (time, _) in zip(measures, timings, strict=True)]
    length = totem_sim.simulate(players="greedy,greedy").turns.value
    rows.append(
        [
            "Dealing and counting alone, spread over a game",
            f"{2 * (short - timings[0][0]) / length:.0f}",
        ]
    )
    table("Two greedy players", ["", "ns a turn"], rows)


def threads(scratch):
    rows = []
    for count in (2, 4):
        _, (_, ratio) = turn_about(
            *(ours("greedy", count, 1_200_000 // count, jobs) for jobs in (1, 2))
        )
        rows.append([str(count), f"{1 / ratio:.2f}"])
    table("Two threads", ["Greedy players", "Speed, × one thread"], rows)


def cliffs(scratch):
    # The large board, with two more squares on every side.
    grid = [f"..{row}.." for row in load_board("large").grid]
    (scratch / "16x16.toml").write_text(
        'name = "16x16"\ngrid = """\n' + "\n".join(["." * 16] * 2 + grid + ["." * 16] * 2) + '"""'
    )
    rows = []
    for player, games in (("greedy", 20_000), ("planner", 4000)):
        for board in ("standard", "quarters", "large", "small", scratch / "16x16.toml"):
            ratios = {}
            for setting in ["hand_size=3", *SINGLE_SETTINGS]:
                changed = ours(player, 2, games, board=board, settings=dict([setting.split("=")]))
                try:
                    ratios[setting] = turn_about(ours(player, 2, games), changed, rounds=3)[1][1]
                except totem_sim.InputError:  # the fixed heads do not fit this board
                    continue
            worst = max(ratios, key=ratios.get)
            rows.append(
                [
                    player,
                    Path(board).stem,
                    f"{ratios['hand_size=3']:.2f}",
                    f"{ratios['placement=anywhere']:.2f}",
                    f"{ratios[worst]:.2f}",
                    f"`{worst}`",
                ]
            )
    table(
        "Time a turn, × the standard board and rules",
        ["Player", "Board", "Standard rules", "`placement=anywhere`", "Worst", "Under"],
        rows,
    )


def waiting(scratch):
    def seconds(*words, is_cold=False, **environment):
        def measure():
            cache = scratch / ("cache-release" if environment else "cache")
            if is_cold:
                shutil.rmtree(cache, ignore_errors=True)
            return command(*words, TOTEM_SIM_CACHE=str(cache), **environment)[0]

        return measure

    rows = []
    for title, words, is_cold in [
        ("The first run, which compiles", ["simulate", "--games", 1000], True),
        ("1,000 games, once compiled", ["simulate", "--games", 1000], False),
        ("`--help`", ["--help"], False),
    ]:
        both = (seconds(*words, is_cold=is_cold, **where) for where in (released(scratch), {}))
        _, (time_taken, ratio) = turn_about(*both, rounds=3 if is_cold else ROUNDS)
        rows.append([title, f"{time_taken:.2f}", f"{ratio:.2f}"])
    layout = totem_sim.par(rules="young").setup.table_of(4).layout  # the solver is now compiled
    rivals = set().union(*map(layout.sites, layout.seats[1:]))
    for player, clutter in (("expert", ()), ("master", rivals)):
        with mock.patch.dict(os.environ, TOTEM_SIM_CACHE=str(scratch / "solutions")):
            solitaire._solution.cache_clear()
            start = time.perf_counter()
            solitaire.solve(layout, layout.seats[0], False, clutter)
        rows.append(
            [f"Solving one colour for `{player}`", f"{time.perf_counter() - start:.2f}", ""]
        )
    table("Waiting", ["For", "Seconds", "× release"], rows)


def sweep(scratch):
    def timed(analysis, **options):
        def measure():
            start = time.perf_counter()
            result = analysis(players="greedy,greedy", **options)
            runs = [point.result for point in result.points] if "vary" in options else [result]
            return (time.perf_counter() - start) * 1e9 / sum(map(turns_of, runs))

        return measure

    points = timed(totem_sim.sweep, vary=["hand_size=1..5", "deck.pass=3..12"], games=100_000)
    _, (_, ratio) = turn_about(timed(totem_sim.simulate, games=5_000_000), points, rounds=3)
    table(
        "A sweep",
        ["50 points of 100,000 games", "Time a turn, × one run of 5 million"],
        [["greedy, all cores", f"{ratio:.2f}"]],
    )


def scale(scratch):
    command("simulate", "--players", "greedy,greedy", "--games", 1)  # so that it is compiled
    rows = []
    for games in (3_000_000, 30_000_000):
        for folder in (None, scratch / f"run-{games}"):
            words = ["simulate", "--players", "greedy,greedy", "--games", games, "--json"]
            seconds, megabytes = command(*words, *["--out", folder] * bool(folder))
            size = (
                f"{sum(p.stat().st_size for p in folder.iterdir()) / games:.1f}" if folder else ""
            )
            rows.append(
                [
                    f"{games:,}",
                    "played and stored" if folder else "played",
                    f"{seconds:.1f}",
                    f"{megabytes:.0f}",
                    size,
                ]
            )
        seconds, megabytes = command("simulate", "--from", folder, "--json")
        rows.append([f"{games:,}", "read back", f"{seconds:.1f}", f"{megabytes:.0f}", ""])
    table(
        "Two greedy players, all cores", ["Games", "", "Seconds", "Peak MB", "Bytes a game"], rows
    )


def open_spiel(scratch):
    if not importlib.util.find_spec("pyspiel"):
        print('\nOpenSpiel is left out: pip install ".[benchmark]" adds it.')
        return
    import pyspiel

    game = pyspiel.load_game("maedn", {"players": 4})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def maedn():
        states, start = [game.new_initial_state() for _ in range(300)], time.perf_counter()
        for seed, state in enumerate(states):
            pyspiel.evaluate_bots(state, bots, seed)
        seconds = time.perf_counter() - start
        return seconds * 1e9 / sum(a.player >= 0 for state in states for a in state.full_history())

    names = ["TOTEM, `random` players", "OpenSpiel's `maedn` (a different game), C++ random bots"]
    timings = turn_about(ours("random", 4, 4000), maedn)
    table(
        "Four random players",
        ["Engine", "ns a move"],
        [[n, f"{t:,.0f}"] for n, (t, _) in zip(names, timings, strict=True)],
    )


PARTS = {
    part.__name__: part
    for part in (
        *(players, turn, effects, threads, cliffs, waiting, set_ups, sweep, study, scale),
        *(open_spiel, release, boards, report),
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"unknown part {unknown.pop()}: choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(folder))
