"""Players' files: their neighbours, their memory, and faults that could crash the process."""

import logging
import runpy
import shutil
import subprocess
import sys

import pytest

import totem_sim
from tests.helpers import ROOT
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
    totem_sim.luck(players=[entry, "greedy"], games=2, jobs=1)  # which plays several matches
    assert log.text.count("cannot be repeated") == warned


RECURSIVE = """
import pair
def dive(n):
    return 0 if n == 0 else dive(n + 1) + dive(n + 2)
def by_itself(view):
    return view.actions[dive(1)]
def by_turns(view):
    return view.actions[pair.ping(1)]
def finite(view):
    return view.actions[pair.ping(-2) - 3]
"""
PAIR = """
def ping(n):
    return 0 if n == 0 else pong(n + 1) + 1
def pong(n):
    return 0 if n == 0 else ping(n + 1) + 1
"""


def test_a_player_that_recurses_runs_as_plain_python_and_cannot_crash(tmp_path, log):
    entry = written(tmp_path, mine=RECURSIVE, pair=PAIR).removesuffix("play")
    for name in ("by_itself", "by_turns"):
        with pytest.raises(totem_sim.PlayerError, match=r"game 0, turn .*RecursionError"):
            turns(entry + name)
    assert turns(entry + "finite") == turns(at(-1))
    assert "finite (ping calls itself), so it runs as plain Python" in log.text


def test_a_neighbours_helper_is_compiled_with_bounds_checks(tmp_path, log):
    far = "import numpy as np\ndef distance(n):\n    return np.zeros(1, np.int64)[n << 40]"
    mine = "import far\ndef play(view):\n    return view.actions[far.distance(view.distance(0, 1))]"
    with pytest.raises(totem_sim.PlayerError, match=r"IndexError at line 3 of far\.py"):
        turns(written(tmp_path, mine=mine, far=far))
    assert "cannot compile" not in log.text


CACHED = f"""
from numba import njit
@njit("int64(int64)", cache=True)
def last(count):
    return count - 1
def play(view):
{PLAIN}    return view.actions[last(len(view.actions))]
"""


def test_a_helper_that_the_user_compiled_and_cached_is_left_alone(tmp_path):
    entry = written(tmp_path, mine=CACHED)
    expected = turns(at(-1))
    assert turns(entry) == expected and not list(tmp_path.rglob("*.nbi"))
    subprocess.run([sys.executable, "-c", "import mine"], cwd=tmp_path, check=True)
    assert list(tmp_path.rglob("*.nbi"))
    assert turns(entry.replace("mine.py", f"../{tmp_path.name}/mine.py")) == expected

    names = {"__name__": "mine"}
    exec(CACHED.replace(", cache=True", ""), names)
    compiled = dict(names["last"].overloads)
    assert turns(names["play"]) == expected and names["last"].overloads == compiled


@pytest.mark.parametrize("kind", ["file", "function"])
def test_a_run_of_the_first_release_resumes_until_its_player_changes(kind, tmp_path, monkeypatch):
    """That release wrote the fixture: never make it again."""
    shutil.copytree(ROOT / "tests" / "fixtures" / "own-players-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def resumed(games):
        player = "mine.py:play" if kind == "file" else runpy.run_path("mine.py")["play"]
        options = {"players": [player, "greedy"], "games": games}
        found = totem_sim.simulate(out=kind, resume=True, **options)
        assert found.to_dict()["turns"] == totem_sim.simulate(**options).to_dict()["turns"]

    resumed(4)
    edited = tmp_path / ("aid.py" if kind == "file" else "mine.py")
    edited.write_text(edited.read_text().replace("-1", "0").replace("{1, 2}", "{0, 3}"))
    with pytest.raises(totem_sim.InputError, match="has changed"):
        resumed(5)
