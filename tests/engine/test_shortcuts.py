"""The shortcuts use numba's private parts. With a newer numba, run these and widen ARE_TRIED."""

import subprocess
import sys

import numba
import numpy as np
import pytest

import totem_sim
from tests.helpers import finish, start
from totem_sim.engine import jit, shortcuts

pytestmark = pytest.mark.skipif(not shortcuts.ARE_TRIED, reason="no shortcut is taken")


def test_a_helper_is_compiled_once_and_never_to_machine_code():
    twice = jit.inlined(lambda number: 2 * number)
    assert numba.njit(lambda: twice(1) + twice(2))() == 6
    (compiled,) = twice.overloads.values()
    assert isinstance(compiled.library, shortcuts._Unfinished)


def test_cached_code_plays_without_readying_the_compiler():
    turns = totem_sim.simulate(games=50).turns.value
    code = "import sys, totem_sim; print(totem_sim.simulate(games=50).turns.value, *sys.modules)"
    printed, *loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert float(printed) == turns and "numba" in loaded and "numba.np.arraymath" not in loaded


@pytest.mark.parametrize("tried", [True, False])
def test_code_is_the_same_without_them(monkeypatch, tried):
    monkeypatch.setattr(shortcuts, "ARE_TRIED", tried)
    twice = jit.inlined(lambda number: 2 * number)
    kernel = shortcuts.kernel(lambda a: twice(a[0]), (numba.int64[::1],), cache=False, _nrt=False)
    callback = shortcuts.callback(lambda a: twice(a), numba.int64(numba.int64), cache=False)
    assert kernel(np.array([4])) == callback.ctypes(4) == 8


def test_numba_switched_off_gets_one_line():
    status, out, err = finish(start("simulate", "--games", 1, env={"NUMBA_DISABLE_JIT": "1"}))
    assert (status, out, err.count("\n")) == (2, "", 1) and "unset NUMBA_DISABLE_JIT" in err
