"""Any edit changes a player's version, and nothing else does."""

import importlib
import os
import shutil
import subprocess
import sys

import pytest

import totem_sim
from tests.helpers import ROOT
from totem_sim.players.registry import read_player

HEAD = "import collections, dataclasses, enum, functools, re, types, numpy as np\n"
# Each holds one ?, which becomes 1 and then 2.
PLAYERS = [
    "def play(v): return v in {?, 5}",
    "S = {'a?', 'b', 'c'}\ndef play(v): return v in S",
    "S = frozenset([('x', ?), 'y'])\ndef play(v): return v in S",
    "def play(v, *, w=?): return w",
    "play = functools.partial(lambda v, w: w, w=?)",
    "def f(v, w): return ?\nplay = functools.partial(f, w=0)",
    "class P:\n def __call__(self, v): return ?\nplay = P()",
    "class B:\n def f(self): return ?\nclass P(B):\n def __call__(s, v): return s.f()\nplay = P()",
    "@dataclasses.dataclass(slots=True)\nclass P:\n w: int\n def f(s, v): pass\nplay = P(?).f",
    "class C:\n @staticmethod\n def f(): return ?\ndef play(v): return C.f()",
    "class C:\n @property\n def f(s): return ?\ndef play(v): return C().f",
    "class C:\n W = ?\ndef play(v): return C.W",
    "class E(enum.Enum):\n A = ?\ndef play(v): return E.A",
    "def a(): return b()\ndef b(): return a() + ?\ndef play(v): return a()",
    "def play(v):\n def inner(): return lambda: ?\n return inner()",
    "def make(w): return lambda v: w\nplay = make(?)",
    "@functools.cache\ndef f(): return ?\ndef play(v): return f()",
    "@functools.singledispatch\ndef f(x): return ?\ndef play(v): return f(v)",
    "def play(v): return play.w\nplay.w = ?",
    "W = np.zeros(5000); W[2500] = ?\ndef play(v): return W",
    "W = types.SimpleNamespace(w=[?])\ndef play(v): return W.w",
    "W = collections.deque([?])\ndef play(v): return W",
    "W = collections.defaultdict(lambda: ?)\ndef play(v): return W",
    "W = range(?)\ndef play(v): return W",
    "W = re.compile('?')\ndef play(v): return W",
    "f = [None, min, max][?]\ndef play(v): return f(v)",
    "f = [None, np.sin, np.cos][?]\ndef play(v): return f(v)",
    "m = types.ModuleType('m'); exec('def f(): return ?', vars(m))\ndef play(v): return m.f()",
    "m = {}; exec('W = ?\\ndef f(): return W', m); f = m['f']\ndef play(v): return f()",
    "def play(v):\n try: return v\n except E?: pass",
]


def version(source, value):
    names = {"__name__": "__main__"}
    exec(HEAD + source.replace("?", value), names)
    return read_player(names["play"]).version


@pytest.mark.parametrize("source", PLAYERS)
def test_an_edit_changes_the_version_and_a_comment_does_not(source):
    assert version(source, "1") == version(f"# moved\n{source}", "1") != version(source, "2")


def test_a_version_is_the_same_in_another_process():
    code = f"from {__name__} import *; print(*(version(source, '1') for source in PLAYERS))"
    env = os.environ | {"PYTHONHASHSEED": "7"}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=env, text=True)
    assert said.split() == [version(source, "1") for source in PLAYERS]


@pytest.mark.parametrize("kind", ["file", "function"])
def test_a_run_of_the_first_release_resumes_and_then_sees_every_edit(kind, tmp_path, monkeypatch):
    """That release wrote the fixture: never make it again."""
    if kind == "function" and sys.version_info[:2] != (3, 11):
        pytest.skip("a function's version holds its byte code, which was Python 3.11's")
    shutil.copytree(ROOT / "tests" / "fixtures" / "own-players-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def resumed(games):
        player = "mine.py:play"
        if kind == "function":
            importlib.import_module("aid")
            names = {"__name__": "mine"}
            exec((tmp_path / "mine.py").read_text(), names)
            player = names["play"]
        options = {"players": [player, "greedy"], "games": games}
        found = totem_sim.simulate(out=kind, resume=True, **options)
        assert found.nested() == totem_sim.simulate(**options).nested()

    resumed(4)
    edited = tmp_path / ("aid.py" if kind == "file" else "mine.py")
    edited.write_text(edited.read_text().replace("-1", "0").replace("{1, 2}", "{0, 3}"))
    with pytest.raises(totem_sim.InputError, match="has changed since"):
        resumed(5)
