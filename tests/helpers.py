import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from hypothesis import assume
from hypothesis import strategies as st

from tests.reference import referee, twin
from totem_sim import InputError
from totem_sim.game.board import COLOURS, board_from_keys, load_board
from totem_sim.game.cards import CARDS, EFFECTS
from totem_sim.game.squares import square_name
from totem_sim.game.values import flattened
from totem_sim.runner.setup import Setup

ROOT = Path(__file__).parent.parent
# The first has no window to draw, which makes it much quicker.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)
GREEDY = ["greedy", "greedy"]


# Stored runs are cut into small parts, so that a test need not wait long for the first.
SMALL_PARTS = (
    "-c",
    "from totem_sim import cli; from totem_sim.study.store import runs as store; "
    "store.PART_GAMES = 5000; cli.main()",
)


def start(*words, env=None, program=("-m", "totem_sim"), **options):
    """The command as a process of its own."""
    command = [sys.executable, *program, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=os.environ | (env or {}), **pipes | options)


def finish(process):
    try:
        out, err = process.communicate(timeout=240)
    finally:
        process.kill()
    return process.returncode, out, err


def wait_until(condition, process):
    deadline = time.monotonic() + 240
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def near(estimate, truth):
    """Within twice the interval, which a correct estimate misses once in 10,000 seeds."""
    return abs(estimate.value - truth) <= estimate.high - estimate.low


def snapshot(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def twin_of(result):
    """A result's board and settings, as the twin takes them."""
    config = result.to_dict()["config"]
    settings = {"heads": {}, "feet": {}, "deck": {}, "card": {}, "effect": {}}
    for key, value in config["settings"].items():
        family, _, member = key.partition(".")
        if not member:
            settings[key] = value
        elif value != []:
            settings[family][member] = value
    settings["colours"] = settings["colours"] or None
    return twin.Board(config["board"]["grid"], config["board"]["first_head"]), settings


def referee_check(replay, on_turn=None, on_round=None):
    young = [colour for colour, dealt in replay.deal.items() if "young=true" in dealt["player"]]
    return referee.check_game(*twin_of(replay), replay.to_dict(), young, on_turn, on_round)


@st.composite
def boards(draw):
    random = draw(st.randoms(use_true_random=True))
    rows = random.randint(3, 16)
    columns = random.randint(-(-40 // rows), 16)
    cells = list("RGBY" + "rgby" * 7 + "#" * random.randint(1, 4))
    cells += random.choices(".x#rgby", [60, 8, 1, 1, 1, 1, 1], k=rows * columns - len(cells))
    random.shuffle(cells)
    grid = "\n".join("".join(cells[row * columns :][:columns]) for row in range(rows))
    squares = {
        row * 16 + c: cells[row * columns + c] for row in range(rows) for c in range(columns)
    }
    heads = {}
    for colour in COLOURS:
        start = square_name(next(s for s, cell in squares.items() if cell == colour[0].upper()))
        marks = [square_name(s) for s, cell in squares.items() if cell == colour[0]]
        heads[colour] = min(marks, key=lambda mark, start=start: twin.squared_distance(start, mark))
    return board_from_keys(flattened({"name": "drawn", "grid": grid, "first_head": heads}))


def any_definition(random):
    moves = []
    for shape in random.choices(["straight", "diagonal", "ell"], k=random.randint(1, 3)):
        low = random.choice([1, 1, 2, 3, 4, 15])
        sizes = ["any", low, f"{low}-{random.randint(low, 15)}"]
        size = random.choice(["2x1", "3x1", "2x3"] if shape == "ell" else sizes)
        moves.append(f"{shape}:{size}" + random.choice(["", "", ":jump"]))
    return " + ".join(moves)


@st.composite
def setups(draw, players):
    """Any valid board and mix of settings, for one to four of these players."""
    board = draw(boards() | st.sampled_from(["standard", "small"]).map(load_board))
    random = draw(st.randoms(use_true_random=True))
    count = random.randint(1, 4)
    choices = {
        "alternate": [True, False],
        "placement": ["marked", "anywhere", "mirrored" if board.is_bundled else "marked"],
        "colours": [random.sample(COLOURS, count)],
        "ell_path": ["either", "long-first", "short-first", "jump"],
        "discard": ["stuck", "free"],
        "pass_card": ["at-will", "forced"],
        "finish": ["exact", "overshoot", "overshoot"],
        "first_pickup": ["any", "nearest"],
        "hand_size": range(1, 9),
        "equal_turns": [True, False],
        "extra_cards": [random.choices(range(4), k=random.randint(1, 5))],
        "pieces": range(2, 9),
        "direction": ["any", "towards"],
        "turn_order": ["fixed", "rotating", "rotating"],
        "hit_limit": [0, 1, 1, 2],
        "hit_complete": [True, False],
        "seats": ["fixed", "shuffled"],
        "first": ["player1", "random"],
    }
    changes = {
        key: random.choice(values) for key, values in choices.items() if random.random() < 0.6
    }
    changes |= {
        f"deck.{card}": random.choice([0, 1, 3, 60]) for card in CARDS if random.random() < 0.2
    }
    if random.random() < 0.6:
        for card in [*CARDS[:-1], "zebra", "camel", "queen", "q2"]:
            if random.random() < 0.4:
                changes[f"card.{card}"] = any_definition(random)
    if random.random() < 0.6:
        for card in [*CARDS, *(key[5:] for key in changes if key.startswith("card."))]:
            if random.random() < 0.5:
                changes[f"effect.{card}"] = random.choice(EFFECTS[: 3 if card == "pass" else 5])
    pieces = changes.get("pieces", 8)
    for key in ("heads.red", "feet.red", "feet.blue"):
        if random.random() < 0.1:
            due = pieces // 2 - 1 if "heads" in key else (pieces - 1) // 2
            changes[key] = [square_name(square) for square in random.sample(board.floor, due)]
    options = ["", "", "", ":young=true", ":pieces=3", ":pieces=6:hand_size=2", ":mistakes=0.3"]
    options += [":hit_limit=1", ":hit_limit=none"]
    line_up = [random.choice(players) + random.choice(options) for _ in range(count)]
    changes |= {"players": line_up, "max_rounds": random.choice([1, 20, 70, 70])}
    try:
        return Setup(board=board, seed=random.getrandbits(64)).changed(changes)
    except InputError:
        assume(False)


def bg_stats(plays, title="TOTEM"):
    """An export. In a play's `scores`, each player's id has * if it won and ! if it started."""
    players = [{"id": n, "name": name} for n, name in enumerate(["?", "Ann", "Bob", "ann"], 1)]
    players[0]["isAnonymous"] = True
    entries = []
    for play in plays:
        scores = [
            {"playerRefId": int(score[0]), "winner": "*" in score, "startPlayer": "!" in score}
            for score in play["scores"].split()
        ]
        entries.append({"gameRefId": 7, "playerScores": scores} | play)
    games = [{"id": 7, "name": title}, {"id": 8, "name": "Chess"}]
    return json.dumps({"players": players, "games": games, "plays": entries})
