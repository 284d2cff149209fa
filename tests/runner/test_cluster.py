import importlib
import json
import os
import shutil
import signal
import site
import socket
import ssl
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager, suppress

import distributed
import httpx
import pytest
from tornado.httpserver import HTTPServer

import totem_sim
from tests.helpers import GREEDY, ROOT, SMALL_PARTS, finish, start, wait_until
from totem_sim.files import MANIFEST
from totem_sim.players.registry import read_line_up
from totem_sim.runner import cluster
from totem_sim.study.store.runs import RunManifest


@contextmanager
def client_of(workers):
    totem_sim.flow(players=GREEDY, games=1)  # compiled once, not by each worker
    local = {
        "n_workers": workers,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(**local) as started, started.get_client() as client:
        yield client


@pytest.fixture(scope="module")
def client():
    with client_of(workers=2) as client:
        yield client


@pytest.fixture(scope="module")
def lone():
    """For own players, which every worker compiles for itself."""
    with client_of(workers=1) as client:
        yield client


@pytest.mark.parametrize("name", ["simulate", "placement", "luck", "flow", "tournament"])
def test_a_cluster_gives_the_same_result_as_threads(client, name):
    analysis, options = getattr(totem_sim, name), {"players": GREEDY, "games": 5000}
    assert analysis(cluster=client, **options).nested() == analysis(**options).nested()


def test_a_users_player_travels_as_source_and_its_run_is_stored(lone, tmp_path):
    options = {"players": f"{ROOT / 'examples' / 'cautious.py'}:cautious,greedy", "games": 2000}
    totem_sim.simulate(cluster=lone.scheduler.address, out=tmp_path / "run", **options)
    assert totem_sim.load(tmp_path / "run").nested() == totem_sim.simulate(**options).nested()


def test_a_worker_killed_part_way_changes_nothing_and_few_chunks_are_in_flight(client, monkeypatch):
    monkeypatch.setattr("totem_sim.runner.pool._MOST_GAMES_A_CHUNK", 2000)
    victims, in_flight = list(client.run(os.getpid).values())[:1], []

    def tasks():
        return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def progress(done, total):
        deadline = time.monotonic() + 2  # the scheduler hears late that a chunk has been read
        while (held := tasks()) > 16 and time.monotonic() < deadline:
            time.sleep(0.01)
        in_flight.append(held)
        if done > total / 10 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    found = totem_sim.simulate(players=GREEDY, games=100_000, cluster=client, progress=progress)
    assert not victims and max(in_flight) <= 16
    assert found.nested() == totem_sim.simulate(players=GREEDY, games=100_000).nested()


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


def games_of(player, **options):
    options |= {"games": 4, "settings": {"max_rounds": 40}}
    return totem_sim.flow(players=[player, "greedy"], **options).nested()


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """A player's module and its helper's, which workers can import too."""
    name = f"player_{uuid.uuid4().hex}"
    (tmp_path / f"{name}_aid.py").write_text("STEP = 0\ndef step():\n    return STEP")
    (tmp_path / f"{name}.py").write_text(
        f"import dataclasses, enum, functools, {name}_aid as aid\n"
        f"from {name}_aid import step\n"
        "PICK = 0\n"
        "class Mood(enum.IntEnum):\n    CALM = 0\n"
        "@dataclasses.dataclass(eq=False)\nclass Picker:\n    mood: Mood = Mood.CALM\n"
        "    def __call__(self, view):\n"
        "        index = PICK + step() + 2 * aid.STEP + self.mood\n"
        "        return view.actions[index % len(view.actions)]\n"
        "@functools.cache\ndef kept():\n    return PICK\n"
        "def by_name(view):\n    return view.actions[kept() % len(view.actions)]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module(name)


def test_a_function_arrives_with_the_globals_that_it_has_here(lone, imported, tmp_path):
    lone.run(site.addsitedir, str(tmp_path))
    player = imported.Picker()
    for module, name in ((imported, "PICK"), (imported.aid, "STEP")):
        setattr(module, name, 1)
        assert games_of(player, cluster=lone) == games_of(player)
    with pytest.raises(totem_sim.InputError, match="by_name plays other games than here"):
        games_of(imported.by_name, cluster=lone)
    file = tmp_path / "elsewhere" / "mine.py"
    file.parent.mkdir()
    file.write_text(f"import {imported.__name__} as far\nplay = lambda v: v.actions[-far.PICK]")
    with pytest.raises(totem_sim.InputError, match=":play plays other games than here"):
        games_of(f"{file}:play", cluster=lone)


def test_neighbours_travel_apart_and_a_workers_warning_comes_back(lone, tmp_path, caplog):
    entries = []
    for index in ("0", "-next(calls) % 2 - 1"):
        folder = tmp_path / str(len(entries))
        folder.mkdir()
        (folder / "helpers.py").write_text(
            f"calls = iter(range(10**9))\npick = lambda: id(0) * 0 + {index}"
        )
        (folder / "mine.py").write_text(
            "import helpers\nplay = lambda v: v.actions[helpers.pick()]"
        )
        entries.append(f"{folder / 'mine.py'}:play")
    players = read_line_up(entries)
    shutil.rmtree(tmp_path)  # so that workers cannot read the files
    totem_sim.simulate(players=players, games=1, settings={"max_rounds": 20}, cluster=lone)
    (warning,) = [text for text in caplog.messages if "cannot be repeated" in text]
    assert warning.startswith("1/mine.py:play")


SCHEDULER = """
import distributed, time
quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
with distributed.LocalCluster(
    n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1", **quiet
) as cluster:
    print(cluster.scheduler_address, flush=True)
    time.sleep(300)
"""


def test_a_killed_scheduler_gives_one_line_and_the_run_resumes(tmp_path):
    folder = tmp_path / "run"
    with subprocess.Popen([sys.executable, "-c", SCHEDULER], stdout=subprocess.PIPE) as scheduler:
        try:
            address = scheduler.stdout.readline().decode().strip()
            words = ("--players", "greedy,greedy", "--games", "1e9", "--out", folder)
            process = start("simulate", *words, "--cluster", address, program=SMALL_PARTS)
            wait_until(
                lambda: (folder / MANIFEST).exists() and RunManifest.read(folder).stored, process
            )
        finally:
            scheduler.kill()
    status, _, err = finish(process)
    assert (status, err.count("\n")) == (1, 1), err
    assert "scheduler was lost" in err and "--resume" in err
    games = totem_sim.load(folder).games + 1
    assert totem_sim.simulate(out=folder, resume=True, games=games).games == games


def test_a_local_cluster_takes_no_fixed_port_serves_no_page_and_lets_nobody_else_in(monkeypatch):
    ports, listen = [], HTTPServer.listen

    def noted(server, port, **options):
        ports.append(port)
        listen(server, 0, **options)

    monkeypatch.setattr(HTTPServer, "listen", noted)
    with closing(cluster.Cluster("local", 0)) as local:
        scheduler = local._client.cluster.scheduler
        assert ports == [0] and local._client.nthreads() == {}
        page = f"http://127.0.0.1:{scheduler.http_server.port}/json/identity.json"
        assert httpx.get(page, trust_env=False).status_code == 404

        def is_greeted(context):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            with (
                socket.create_connection(("127.0.0.1", scheduler.port), timeout=30) as line,
                suppress(ssl.SSLError, ConnectionError),
                context.wrap_socket(line) as secured,
            ):
                return bool(secured.recv(1))
            return False

        own_key, other_key = (
            security.get_connection_args("client")["ssl_context"]
            for security in (scheduler.security, distributed.Security.temporary())
        )
        assert is_greeted(own_key) and not is_greeted(other_key)
        assert not is_greeted(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
