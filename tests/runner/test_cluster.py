import json
import os
import signal

import distributed
import pytest

import totem_sim
from tests.helpers import GREEDY, ROOT, finish, start
from totem_sim.runner import cluster


@pytest.fixture(scope="module")
def client():
    totem_sim.flow(players=GREEDY, games=1)  # compiled once, not by each worker
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**local) as workers, workers.get_client() as client:
        yield client


@pytest.mark.parametrize("name", ["simulate", "placement", "luck", "flow", "tournament"])
def test_a_cluster_gives_the_same_result_as_threads(client, name):
    analysis, options = getattr(totem_sim, name), {"players": GREEDY, "games": 5000}
    assert analysis(cluster=client, **options).nested() == analysis(**options).nested()


def test_a_users_player_travels_as_source_and_its_run_is_stored(client, tmp_path):
    options = {"players": f"{ROOT / 'examples' / 'cautious.py'}:cautious,greedy", "games": 2000}
    totem_sim.simulate(cluster=client.scheduler.address, out=tmp_path / "run", **options)
    assert totem_sim.load(tmp_path / "run").nested() == totem_sim.simulate(**options).nested()


def test_a_worker_killed_part_way_changes_nothing_and_few_chunks_are_in_flight(client):
    victims, in_flight = list(client.run(os.getpid).values())[:1], []

    def progress(done, total):
        in_flight.append(client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        if done > total / 10 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    found = totem_sim.simulate(players=GREEDY, games=1_500_000, cluster=client, progress=progress)
    assert not victims and max(in_flight) <= 16
    assert found.nested() == totem_sim.simulate(players=GREEDY, games=1_500_000).nested()


def test_a_worker_with_another_engine_is_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "VERSION", "0.0.0")
    with pytest.raises(totem_sim.InputError, match=r"worker tcp:.* another version of the engine"):
        totem_sim.simulate(players=GREEDY, cluster=client)


def test_cluster_local_from_the_command_line():
    words = ("simulate", "--players", "greedy,greedy", "--games", 3000, "--json")
    status, out, err = finish(start(*words, "--cluster", "local", "--jobs", 1))
    assert status == 0, err
    assert (
        json.loads(out)["turns"]
        == totem_sim.simulate(players=GREEDY, games=3000).to_dict()["turns"]
    )
