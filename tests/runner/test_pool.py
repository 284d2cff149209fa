import os
from concurrent.futures import Future

import pytest

from totem_sim.runner import pool
from totem_sim.runner.task import Task
from totem_sim.runner.threads import Threads


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 16),
        ({"cpu.max": ""}, 16),
        ({"cpu.max": "5 0"}, 16),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_a_containers_quota_limits_the_cores(files, cores, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(pool, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    assert pool.usable_cores() == cores


@pytest.mark.parametrize("overhead", [0, 0.08, 2])
def test_chunks_outgrow_their_fixed_cost(overhead, monkeypatch):
    def submit(_, games):
        future = Future()
        future.set_result((len(games), overhead + len(games) * 1e-4))
        return future

    monkeypatch.setattr(Threads, "submit", submit)
    with pool.Pool(jobs=2) as playing:
        sizes = [size for _, size in playing.chunks(Task([], None), range(10**7))]
    assert sum(sizes) == 10**7
    assert len(sizes) * overhead < 1000  # the games themselves take that many seconds
