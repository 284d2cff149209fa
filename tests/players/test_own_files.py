"""Players' files: their neighbours, their memory, and faults that could crash the process."""

import json
import logging
import subprocess
import sys

import pytest

import totem_sim
from totem_sim.engine import shortcuts
from totem_sim.players.registry import read_player

PLAIN = "    id(view)\n"  # numba cannot compile this


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("totem_sim"), "propagate", True)
    caplog.set_level(logging.INFO, "totem_sim")
    return caplog


def written(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('_in_', '/')}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return f"{folder / 'mine.py'}:play"


def turns(*players):
    return totem_sim.replay(players=players, seats="fixed", settings={"max_rounds": 9}).turns


def at(index):
    def play(view):
        id(view)
        return view.actions[index]

    return play


def test_two_players_each_get_their_own_neighbours(tmp_path, log):
    mine = "import helpers\ndef play(view):\n    return view.actions[helpers.pick()]"
    first = written(tmp_path / "a", mine=mine, helpers="def pick():\n    return 0")
    late = "def play(view):\n    from helpers.deep import pick\n    return view.actions[pick()]"
    last = written(
        tmp_path / "b",
        mine=late,
        helpers_in_deep="from .end import END\ndef pick():\n    return END",
        helpers_in_end="import helpers.deep\nEND = -1",
    )
    assert turns(first, last) == turns(at(0), at(-1))
    assert "cannot compile a/mine.py" not in log.text


def test_an_edit_to_a_neighbour_changes_the_version(tmp_path):
    entry = written(tmp_path, mine="import a", a="import b", b="X = 1", unused="")
    before = read_player(entry).version
    assert read_player(written(tmp_path, unused="X = 2")).version == before
    assert read_player(written(tmp_path, b="X = 2")).version != before


def test_a_neighbours_fault_is_placed(tmp_path):
    with pytest.raises(totem_sim.InputError, match=r"ZeroDivisionError at line 2 of a\.py"):
        turns(written(tmp_path, mine="import a", a="\n1 / 0"))


@pytest.mark.parametrize(
    ("body", "warned"),
    [
        ("seen.append(0)\n    return view.actions[len(seen) % 2 - 1]", True),
        (  # forgets at each deal, so whole games repeat on one thread
            "seen[:] = [0] if view.turn < 2 else [*seen, 0]\n"
            "    return view.actions[len(seen) % len(view.actions)]",
            True,
        ),
        ("seen.append(view.actions.pop(int(view.random() * 1.1) - 1))\n    return seen[-1]", False),
    ],
)
def test_a_player_whose_memory_sways_it_gets_one_warning(tmp_path, log, body, warned):
    entry = written(tmp_path, mine=f"seen = []\ndef play(view):\n{PLAIN}    {body}")
    totem_sim.sweep(players=[entry, "greedy"], games=2, jobs=1, vary="hand_size=3,4")
    assert log.text.count("cannot be repeated") == warned


FAULTS = """
import numba, numpy as np
from pair import ping

def dive(n):
    return 0 if n == 0 else dive(n + 1) + dive(n + 2)

def tail(n):
    if n == 0:
        return 0
    return tail(n + 1)

@numba.njit("int64(int64)")
def eager(n):
    return 0 if n == 0 else eager(n + 1) + eager(n + 2)

@numba.njit
def astray(n):
    return np.zeros(1, np.int64)[n << 40]

def finite(n):
    return 0 if n > 3000 else finite(n + 1) * 2
"""
LATE = """
import numba
@numba.njit
def late(n):
    return 0 if n == 0 else late(n + 1) + late(n + 2)
"""
PAIR = """
def ping(n):
    return 0 if n == 0 else pong(n + 1) + 1
def pong(n):
    return 0 if n == 0 else ping(n + 1) + 1
"""
TRY_ALL = """
import json, sys, totem_sim
def tried(name):
    try:
        return totem_sim.simulate(players=[name, "greedy"], first="player1", games=2).games
    except totem_sim.PlayerError as error:
        return str(error)
print(json.dumps([tried(name) for name in sys.argv[1:]]))
"""


@pytest.mark.skipif(not shortcuts.ARE_TRIED, reason="the guards are for the numba that is tried")
def test_faults_that_would_crash_compiled_code_are_the_players_errors(tmp_path):
    cases = {"dive": "", "tail": "", "ping": "", "eager": PLAIN}
    cases |= {"late": "    from later import late\n", "astray": "", "finite": ""}
    players = "".join(
        f"def by_{name}(view):\n{first}    return view.actions[{name}(view.turn + 1) // 9]\n"
        for name, first in cases.items()
    )
    written(tmp_path, mine=FAULTS + players, pair=PAIR, later=LATE)
    entries = [f"{tmp_path / 'mine.py'}:by_{name}" for name in cases]
    said = subprocess.check_output([sys.executable, "-c", TRY_ALL, *entries], timeout=300)
    *runaways, astray, finite = json.loads(said)
    assert all("game 0, turn 1" in error and "RecursionError" in error for error in runaways)
    assert "game 0, turn 1" in astray and "IndexError" in astray
    assert finite == 2  # deeper than Python goes, so it was compiled


def test_an_untried_numba_compiles_by_public_means_and_leaves_recursion_to_python(
    tmp_path, monkeypatch, log
):
    totem_sim.simulate(players=[at(0), "greedy"], games=1)  # the engine, with its shortcuts
    monkeypatch.setattr(shortcuts, "ARE_TRIED", False)
    monkeypatch.setitem(sys.modules, "totem_sim.players.own.guards", None)
    monkeypatch.delattr("totem_sim.players.own.guards", raising=False)
    players = "".join(
        f"def by_{name}(view):\n    return view.actions[{name}(view.turn + 1)]\n"
        for name in ("beyond", "ping")
    )
    beyond = "@numba.njit\ndef beyond(n):\n    return np.zeros(9, np.int64)[:1][n] * 0\n"
    entry = written(tmp_path, mine=FAULTS + beyond + players, pair=PAIR)
    with pytest.raises(totem_sim.PlayerError, match="RecursionError"):
        turns(entry.replace(":play", ":by_ping"))
    with pytest.raises(totem_sim.PlayerError, match="failed when compiled"):
        turns(entry.replace(":play", ":by_beyond"))
    assert "cannot compile mine.py:by_ping" in log.text
    assert "cannot compile mine.py:by_beyond" not in log.text
