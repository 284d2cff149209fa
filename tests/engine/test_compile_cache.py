import os
import shutil
import subprocess
import sys

import numba
import numpy as np
import pytest

from tests.helpers import ROOT
from totem_sim import cache
from totem_sim.engine import jit, streams


def test_an_edit_to_a_callee_in_another_file_is_never_missed(tmp_path):
    engine = shutil.copytree(ROOT / "totem_sim", tmp_path / "totem_sim") / "engine"
    callee = "from totem_sim.engine.jit import inlined\n@inlined\ndef number():\n    return {}"
    (engine / "caller.py").write_text(
        "from totem_sim.engine import callee, jit\n"
        "@jit.kernel(())\ndef answer():\n    return callee.number()"
    )
    code = (
        "import logging; from totem_sim.engine.caller import answer; "
        "logging.basicConfig(level=logging.INFO); print(answer())"
    )

    def answer():
        env = os.environ | {"TOTEM_SIM_CACHE": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True, check=True
        )
        return int(done.stdout), b"Compiling" in done.stderr

    (engine / "callee.py").write_text(callee.format(1))
    assert [answer(), answer()] == [(1, True), (1, False)]
    (engine / "callee.py").write_text(callee.format(22))
    assert answer() == (22, True)


def test_an_edit_made_while_running_is_noticed(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "totem_sim" / "engine", tmp_path / "engine")
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    assert cache.is_unedited("engine")
    (tmp_path / "engine" / "legal.py").write_text("")
    assert not cache.is_unedited("engine")


def emptied(content):
    return b""


def zeroed(content):
    middle = len(content) // 2
    return content[:middle] + bytes(4096) + content[middle + 4096 :]


def headless(content):
    return content[:-60] + bytes(38) + content[-22:]


@pytest.mark.parametrize("damage", [emptied, zeroed, headless])
def test_damaged_code_is_compiled_again(tmp_path, monkeypatch, damage):
    def is_compiled_anew():
        entry_point = jit.kernel((numba.uint64[::1],))(streams.next_fraction._function)
        assert entry_point(np.zeros(1, np.uint64)) == expected
        return not entry_point.load().stats.cache_hits

    expected = streams.next_fraction(np.zeros(1, np.uint64))
    monkeypatch.setenv("TOTEM_SIM_CACHE", str(tmp_path))
    assert [is_compiled_anew(), is_compiled_anew()] == [True, False]
    (archive,) = tmp_path.glob("*/*")
    archive.write_bytes(damage(archive.read_bytes()))
    assert [is_compiled_anew(), is_compiled_anew()] == [True, False]


def test_nodes_with_unlike_processors_share_no_file(monkeypatch):
    ours = jit._machine()
    monkeypatch.setattr(jit.llvm, "get_host_cpu_name", lambda: "another")
    assert jit._machine.__wrapped__() != ours


def test_an_edit_in_a_subfolder_is_noticed(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "totem_sim" / "players", tmp_path / "players")
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    assert cache.is_unedited("players")
    (tmp_path / "players" / "support" / "ratings.py").write_text("")
    assert not cache.is_unedited("players")
