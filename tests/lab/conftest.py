"""One server and one browser, for all of the lab's tests."""

import json
import shutil

import httpx
import pytest
from playwright.sync_api import sync_playwright

from totem_sim.analysis.common import defaults
from totem_sim.lab import balance
from totem_sim.lab.server import serving

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(balance, "LOOKS", (100, 600))
    monkeypatch.setattr(balance, "_FIRST_WORTH_SHOWING", 600)
    monkeypatch.setitem(defaults.GAMES, "review", 400)
    monkeypatch.setitem(defaults.REPORT_GAMES, "quick", 200)


@pytest.fixture(scope="package")
def address():
    with serving(None, 0) as address:
        yield address


class Api(httpx.Client):
    def ask(self, route, body):
        """The last result of any route, or its {"error": message}."""
        response = self.post(f"api/{route}", json=body)
        assert response.status_code < 500
        if response.headers["content-type"] == "application/json":
            return response.json()
        lines = [json.loads(line) for line in response.text.splitlines()]
        if "error" in lines[-1]:
            return lines[-1]
        return [line["result"] for line in lines if "result" in line][-1]


@pytest.fixture(scope="package")
def api(address):
    with Api(base_url=address, timeout=300, trust_env=False) as client:
        yield client


@pytest.fixture
def design(api):
    return api.ask("about", {})["standard"]


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser, address):
    """Open the page as a new user. No script may fail, and nothing may come from elsewhere."""
    faults, contexts = [], []

    def visit(at=address, **device):
        device = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"} | device
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)  # the engine may first be compiled
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda r: r.url.startswith((at, "blob:")) or faults.append(r.url))
        page.goto(at)
        page.wait_for_selector("#legend, #lacks")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
