import pytest
from playwright.sync_api import sync_playwright

import totem_sim
from tests.helpers import CHROMIUM, GREEDY
from totem_sim.game.board import load_board

NAME = "=1+1 <script>alert(1)</script> $x^$ [b]"


@pytest.fixture(scope="session")
def options(tmp_path_factory):
    """A design with all that lengthens a report: a handicap, hits, variants and a count's rule."""
    folder = tmp_path_factory.mktemp("design")
    text = load_board("standard").to_toml().replace('"standard"', f'"{NAME}"')
    (folder / "board.toml").write_text(text.replace("Reconstruction, not the published", "My"))
    (folder / "it's mine.toml").write_text("hand_size = 4")
    return {
        "players": GREEDY,
        "games": 4000,
        "board": folder / "board.toml",
        "settings": {"pieces@4": 5, "effect.ell": "bump", "player2.young": True},
        "variants": [folder / "it's mine.toml", "turn_order=rotating"],
    }


@pytest.fixture(scope="session")
def report(tmp_path_factory, options):
    folder = tmp_path_factory.mktemp("report")
    totem_sim.write_report(folder, **options)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A browser page that fails the test on a console error, a dialog or a network request."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page.on(
        "request",
        lambda r: r.is_navigation_request() or r.url.startswith("data:") or faults.append(r.url),
    )
    yield page
    page.close()
    assert not faults
