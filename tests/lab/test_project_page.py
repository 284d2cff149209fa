"""Work that lasts: through reloads, restarts, other tabs and a full disk."""

import errno
import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import totem_sim
from tests.helpers import ROOT
from tests.lab.conftest import lab_on
from tests.lab.using import (
    assert_accessible,
    deal,
    drag,
    enter,
    grid,
    look_again,
    measured,
    play_on,
    press,
    project_of,
    wait_for,
)
from totem_sim.game.board import load_board
from totem_sim.lab import project


def test_everything_is_there_after_a_restart_on_another_port(visit, tmp_path):
    """Each section is also checked for accessibility: light before, and dark after."""
    with lab_on(tmp_path) as address:
        page = visit(address)
        measured(page)
        press(page, "Pin as baseline")
        press(page, "Journal")
        page.fill("#versionNote", "<b>untouched</b>")
        press(page, "Save this version")
        press(page, "Design")
        press(page, "Rules")
        enter(page, "pieces", "3")
        press(page, "Play")
        game = totem_sim.Game(deal(page), players="human,planner", settings={"pieces": 3})
        play_on(page, game)
        press(page, "Save game")
        expect(page.get_by_role("button", name="✓ Saved")).to_be_visible()
        kept = len(game.turns)
        assert_accessible(page)
        press(page, "Journal")
        enter(page, "versionName", "Short")
        expect(page.locator(".version").first).to_contain_text(
            "Since “Version 1”: A totem of 3 pieces"
        )
        press(page, "Design")
        press(page, "Board")
        press(page, "Start an empty grid")
        press(page, "Hole")
        drag(page, "c3")
        unfinished = grid(page)
        page.close()

    with lab_on(tmp_path) as other_address:
        page = visit(other_address)
        page.emulate_media(color_scheme="dark")
        expect(page.locator("#design-board .hole")).to_have_count(4)
        assert grid(page) == unfinished
        for _ in range(2):
            press(page, "↶ Undo")
        expect(page.locator(".baseline")).to_contain_text("baseline: A totem of 3 pieces")
        measured(page)
        assert_accessible(page)
        press(page, "Play")
        play_on(page, game)
        press(page, "Games…")
        assert_accessible(page)
        press(page, f"Open Game 1: standard turn {kept}")
        press(page, "Do not save")
        expect(page.locator("#turns li")).to_have_count(kept)
        press(page, "Journal")
        wait_for(page, ".rank")
        expect(page.locator(".rank")).to_have_count(2)
        expect(page.locator(".version .totem-board")).to_have_count(2)
        expect(page.locator(".version").last).to_contain_text("<b>untouched</b>")
        assert_accessible(page)
        press(page, "Pin as baseline: Short")
        expect(page.get_by_role("button", name="Undo")).to_have_count(0)
        page.keyboard.press("Control+z")
        assert project_of(page)["design"]["settings"] == {"pieces": "3"}
        (tmp_path / "versions/board-1.toml").write_text(load_board("small").to_toml())
        press(page, "Restore: Version 1")
        expect(page.locator("#board-name")).to_have_value("small")
        saved = project_of(page)
        assert (saved["design"]["settings"], saved["baseline"]["settings"]) == ({}, {"pieces": "3"})
        page.close()


@pytest.mark.usefixtures("unscored")
def test_typing_is_saved_through_a_reload_a_stop_and_a_full_disk(visit, tmp_path, monkeypatch):
    with lab_on(tmp_path) as address:
        page = visit(address)
        page.fill("#board-name", "")
        page.keyboard.type("the old attic")
        page.reload()
        expect(page.locator("#board-name")).to_have_value("the old attic")
        assert project_of(page) and load_board(tmp_path / "board.toml").name == "the old attic"
        press(page, "Rules")
    page.fill("#hand_size", "4")
    port = urlsplit(address).port
    expect(page.locator("#banner")).to_contain_text(f"--project {tmp_path} --port {port}")
    with lab_on(tmp_path, port):
        assert project_of(page)["design"]["settings"] == {"hand_size": "4"}
        expect(page.locator("#hand_size")).to_have_value("4")

        def full_disk(contents):
            raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(project, "write_files", full_disk)
            press(page, "Raise Hand size")
            expect(page.locator("#banner")).to_contain_text("No space left on device")
            expect(page.locator("#where")).to_contain_text("Not saved")
        look_again(page)
        assert project_of(page)["design"]["settings"] == {"hand_size": "5"}
        expect(page.locator("#banner")).to_be_empty()

        (tmp_path / "rules.toml").write_text("hand_size = five")
        look_again(page)
        expect(page.locator("#banner")).to_contain_text("rules.toml cannot be read: not valid TOML")
        press(page, "Raise Hand size")
        expect(page.locator("#notes")).to_contain_text("That was not saved")
        expect(page.locator("#hand_size")).to_have_value("5")
        press(page, "set it aside and carry on")
        expect(page.locator("#banner")).to_be_empty()
        assert (tmp_path / "rules.unreadable.toml").read_text() == "hand_size = five"
        page.close()


@pytest.mark.usefixtures("unscored")
def test_two_tabs_leave_each_other_alone(visit):
    one = visit()
    drag(one, "e1", "d1")
    moved = grid(one)
    two = visit()
    expect(two.get_by_role("button", name="↶ Undo")).to_be_disabled()
    press(two, "Rules")
    enter(two, "pieces", "6")
    assert project_of(two)["design"]["board"]["grid"] == moved
    press(one, "↶ Undo")
    design = project_of(one)["design"]
    assert (design["board"]["name"], design["settings"]) == ("standard", {"pieces": "6"})
    expect(one.get_by_role("button", name="↶ Undo")).to_be_disabled()

    press(one, "Rules")
    two.route("**/api/project", lambda route: route.fulfill(body="null"))  # it has not heard yet
    enter(one, "pieces", "7")
    project_of(one)
    enter(two, "pieces", "5")
    expect(two.locator("#notes")).to_contain_text("not saved: another tab or program has changed")
    two.unroute_all()
    look_again(two)
    expect(two.locator("#pieces")).to_have_value("7")


@pytest.mark.usefixtures("unscored")
def test_what_the_last_release_left_in_the_browser(visit):
    stored = json.loads((ROOT / "tests/fixtures/release-2/lab-storage.json").read_text())
    page = visit()
    page.evaluate("stored => void Object.assign(localStorage, stored)", stored)
    page.reload()
    expect(page.locator("#board-name")).to_have_value("Grenier d'été")
    expect(page.locator(".baseline")).to_contain_text("A hand of 4 cards")
    press(page, "Play")
    expect(page.locator("#turns li")).to_have_count(6)
    expect(page.locator("#turns")).to_contain_text("diagonal 2 to c4")
    press(page, "Design")
    press(page, "↶ Undo")
    before = project_of(page)
    page.reload()
    assert project_of(page) == before
    assert page.evaluate("localStorage['totem-lab-1']") == stored["totem-lab-1"]
    page.evaluate("localStorage.clear()")
