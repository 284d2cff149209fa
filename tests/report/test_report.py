import errno
import json
import os
import shlex
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import totem_sim
from tests.helpers import GREEDY, snapshot
from totem_sim.game.board import load_board
from totem_sim.report.sections import disagreements

NAME = "=1+1 <script>alert(1)</script> $x^$ [b]"
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    board = tmp_path_factory.mktemp("board") / "board.toml"
    text = load_board("standard").to_toml().replace('"standard"', f'"{NAME}"')
    board.write_text(text.replace("Reconstruction, not the published board", "Mine"))
    settings = {"max_rounds": 30}
    return {
        "players": GREEDY,
        "games": 600,
        "board": board,
        "settings": settings,
        "variants": ["hand_size=4"],
    }


@pytest.fixture(scope="module")
def report(tmp_path_factory, options):
    folder = tmp_path_factory.mktemp("report")
    totem_sim.write_report(folder, **options)
    return folder


@pytest.fixture
def page():
    """A browser page that fails the test on a console error, a dialog or a network request."""
    if not CHROMIUM:
        pytest.skip("there is no Chromium on the PATH")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on(
            "request",
            lambda r: (
                r.is_navigation_request() or r.url.startswith("data:") or faults.append(r.url)
            ),
        )
        yield page
        browser.close()
    assert not faults


def test_the_page_works_alone_in_a_browser(report, options, page, tmp_path):
    shutil.copy(report / "index.html", tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    assert page.inner_text("h1") == f"TOTEM balance report: {NAME}"
    assert page.locator(".notice").count() == 0
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 9
    assert page.locator("#games button").count() == 5
    page.click("text=The shortest")
    game = int(page.inner_text("#command").split()[-1])
    replay = totem_sim.replay(
        game, **{key: options[key] for key in ("players", "board", "settings")}
    )
    for number, scene in enumerate(replay.scenes()):
        squares = page.eval_on_selector_all(".totem", "all => all.map(one => one.dataset.square)")
        assert squares == list(scene.totems.values())
        cards = page.locator(".card:not(.played)").all_inner_texts()
        assert cards == [card for hand in scene.hands.values() for card in hand]
        assert page.input_value("#slider") == str(number)
        page.keyboard.press("ArrowRight")
    assert page.inner_text("#told").endswith(replay.answer)
    page.fill("#slider", "3")
    assert page.inner_text("#told").startswith("Turn 3 of")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_replay_writes_the_same_viewer(run, page, tmp_path):
    assert (
        run("replay", "--players", "greedy,greedy", "--game", 4, "--html", tmp_path / "g.html")[0]
        == 0
    )
    page.goto((tmp_path / "g.html").as_uri())
    page.click("#next")
    page.keyboard.press("End")
    assert page.inner_text("#told").endswith(totem_sim.replay(4, players=GREEDY).answer)
    assert "reconstruction" in page.inner_text(".notice")


def test_a_boards_name_stays_text(report):
    figure = ElementTree.parse(report / "luck.svg")
    assert NAME in " ".join(" ".join(figure.getroot().itertext()).split())
    assert set(pd.read_csv(report / "seats-2.csv").played_on) == {f"'{NAME}"}
    assert (
        "\\<script\\>alert(1)\\</script\\> \\$x^\\$ \\[b\\]" in (report / "report.md").read_text()
    )


def test_each_command_gives_its_numbers_exactly(report, run, monkeypatch):
    monkeypatch.chdir(report)
    numbers = json.loads((report / "report.json").read_text())
    assert len(numbers["commands"]) == 12
    for name, command in numbers["commands"].items():
        assert command in (report / "report.md").read_text()
        found = json.loads(run(*shlex.split(command)[1:], "--json")[1])
        del found["run"]
        assert found == numbers["results"][name], command


def test_the_same_seed_gives_the_same_files(report, options, tmp_path):
    totem_sim.write_report(tmp_path, jobs=3, **options)
    assert snapshot(tmp_path) == snapshot(report)


def test_a_failed_or_interrupted_report_leaves_the_previous_one_whole(
    report, options, tmp_path, monkeypatch
):
    folder, writes = shutil.copytree(report, tmp_path / "report"), []

    def interrupt(done, total):
        if total > 1000:
            raise KeyboardInterrupt

    def filling(file):
        writes.append(file)
        if len(writes) > 5:
            raise OSError(errno.ENOSPC, "No space")

    with pytest.raises(KeyboardInterrupt):
        totem_sim.write_report(folder, **options | {"seed": 2, "progress": interrupt})
    monkeypatch.setattr(os, "fsync", filling)
    with pytest.raises(OSError, match="No space"):
        totem_sim.write_report(folder, **options | {"seed": 2, "games": 2})
    assert snapshot(folder) == snapshot(report)


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(totem_sim.InputError, match="something other than a report"):
        totem_sim.write_report(tmp_path)
    assert snapshot(tmp_path) == {"index.html": b"mine"}


def test_it_is_said_when_two_levels_of_skill_disagree():
    variants = ["pass_card=forced", "young"]
    levels = [
        totem_sim.compare(variants, players=[p] * 2, games=20_000) for p in ("greedy", "expert")
    ]
    about_length = [said for said in disagreements(*levels) if "changes length" in said]
    assert len(about_length) == 1 and "pass_card=forced" in about_length[0]


def test_options_that_fit_only_some_of_a_reports_runs(tmp_path):
    options = {"players": ["child"] * 4, "first": "green", "settings": {"max_rounds": 28}}
    answers = totem_sim.write_report(tmp_path, games=60, variants=["player1.mistakes=0"], **options)
    assert "do not finish" in answers["How long is a game?"]
    assert "second level of skill was not measured" in answers["What do the variants change?"]
