import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib

import totem_sim
from tests.helpers import GREEDY


def test_figures_saved_on_threads_are_equal_and_leave_the_style_alone(tmp_path):
    result = totem_sim.simulate(players=GREEDY, games=200)
    paths = [tmp_path / f"{number}.svg" for number in range(4)]
    with matplotlib.rc_context({"font.size": 33}), ThreadPoolExecutor(3) as threads:
        before = dict(matplotlib.rcParams.copy())
        list(threads.map(totem_sim.save_plot, [result] * 4, paths))
        assert dict(matplotlib.rcParams.copy()) == before
    assert len({path.read_bytes() for path in paths}) == 1


def test_a_notebooks_backend_does_not_stop_figures():
    code = "import os, totem_sim.output.figure.page; print(os.environ['MPLBACKEND'])"
    backend = "module://matplotlib_inline.backend_inline"
    env = os.environ | {"MPLBACKEND": backend}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).split() == [
        backend.encode()
    ]
