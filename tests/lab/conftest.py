"""One server and one browser, for all of the lab's tests. Each test gets an empty project."""

import json
import shutil
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import CHROMIUM
from tests.lab.using import wait_for
from totem_sim.lab import balance, runs
from totem_sim.lab.project import Project
from totem_sim.lab.server import listen, serving
from totem_sim.study import defaults

LAPTOP = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(balance, "LOOKS", (600,))
    monkeypatch.setattr(balance, "LAST_LOOK", 6000)
    monkeypatch.setattr(runs, "_RUNS_A_COLLECTION", 1000)  # each searches all that pytest holds
    monkeypatch.setitem(defaults.GAMES, "advise", 400)
    monkeypatch.setitem(defaults.GAMES, "review", 400)
    monkeypatch.setitem(defaults.REPORT_GAMES, "quick", 200)
    monkeypatch.setitem(defaults.GAMES, "calibrate", 200)
    monkeypatch.setattr(defaults, "LAB_GAMES", {"board": 200, "rules": 2000, "even": 1000})
    monkeypatch.setattr(defaults, "LAB_BOARDS_TRIED", 3)


@pytest.fixture
def unscored(monkeypatch):
    """For tests that read no figure: each new board would first be solved."""
    monkeypatch.setattr(balance, "sharpening", lambda run, look, looks: ())


@contextmanager
def lab_on(folder, port=0):
    project = Project(folder)
    project.open(None, ())
    with listen(port) as listener, serving(project, listener) as address:
        yield address


@pytest.fixture(scope="package")
def shared_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    with lab_on(folder) as address:
        yield folder, address


@pytest.fixture
def folder(shared_lab):
    folder, project = shared_lab[0], Project(shared_lab[0])
    with project._held():
        for path in folder.glob("[!.]*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    project.open(None, ())
    return folder


@pytest.fixture
def address(shared_lab, folder):
    return shared_lab[1]


class Api(httpx.Client):
    def ask(self, route, body):
        """The last result of any route, or its {"error": message}."""
        text, kind = json.dumps(body), {"content-type": "application/json"}
        response = self.post(f"api/{route}", content=text, headers=kind)
        assert response.status_code != 500
        if response.headers["content-type"] == "application/json":
            return response.json()
        lines = [json.loads(line) for line in response.text.splitlines()]
        if "error" in lines[-1]:
            return lines[-1]
        return [line["result"] for line in lines if "result" in line][-1]


@pytest.fixture(scope="package")
def client(shared_lab):
    with Api(base_url=shared_lab[1], timeout=300, trust_env=False) as client:
        yield client


@pytest.fixture
def api(client, folder):
    return client


@pytest.fixture
def design(api):
    return api.ask("about", {})["standard"]


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        args = [
            "--disable-background-networking",
            "--disable-gpu",
            "--disable-software-rasterizer",
            "--process-per-site",
        ]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=args)


@pytest.fixture(scope="package")
def window(browser, shared_lab):
    """A new window costs twice what a new tab does, so those who can share this one."""
    context = browser.new_context(**LAPTOP)
    context.new_page().goto(f"{shared_lab[1]}icon.svg")  # keeps the tabs' one process warm
    return context


@pytest.fixture
def visit(browser, window, address):
    """Open the page in a new tab. No script may fail, or ask for anything from elsewhere."""
    faults = []
    with ExitStack() as opened:

        def visit(at=address, **device):
            """A `device` gets a window and a storage of its own."""
            context = (
                opened.enter_context(browser.new_context(**LAPTOP | device)) if device else window
            )
            page = opened.enter_context(context.new_page())
            page.set_default_timeout(120_000)  # the engine may first be compiled
            page.dialogs = []
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: page.dialogs.append(dialog.type) or dialog.dismiss())
            page.on(
                "console", lambda line: "Security Policy" in line.text and faults.append(line.text)
            )
            opened.callback(lambda: faults.extend(page.dialogs))
            page.goto(at)
            wait_for(page, "#legend, #lacks")
            return page

        yield visit
    assert not faults
