"""Searching, as people do it."""

import threading
import time

from playwright.sync_api import expect

from tests.lab.conftest import lab_on
from tests.lab.using import assert_accessible, enter, measured, press, project_of, wait_for
from totem_sim.lab import searches

RULES = "Find house rules that make this design fair"
LOG = "players,winner\n" + '"Ann,<b>Bo</b>",Ann\n' * 18 + '"Ann,<b>Bo</b>",<b>Bo</b>\n' * 4
TOUCH = {"viewport": {"width": 1024, "height": 768}, "has_touch": True}


def suggested(page):
    wait_for(page, "#after .figures")


def test_each_search_from_an_empty_folder_and_a_restart(visit, tmp_path):
    (log := tmp_path / "games.csv").write_text(LOG)
    with lab_on(tmp_path / "project") as address:
        page = visit(address, **TOUCH)
        press(page, "Rules")
        enter(page, "pieces", "3")
        start = project_of(page)["design"]
        measured(page)
        expect(page.locator("#next-step button")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name=RULES).tap()
        suggested(page)
        expect(page.locator("#before")).to_contain_text("Turn order is unfair")
        assert project_of(page)["design"] == start
        page.get_by_role("button", name="Accept").tap()
        assert project_of(page)["design"] != start
        press(page, "↶ Undo")
        assert project_of(page)["design"] == start

        press(page, "Improve")
        assert_accessible(page)
        press(page, "Suggest a better board")
        press(page, "Board 2")
        page.reload()
        suggested(page)
        assert page.inner_html("#after .picture") != page.inner_html("#before .picture")
        assert page.evaluate("document.documentElement.scrollWidth") == 1024
        assert_accessible(page)
        press(page, "Accept")
        board = project_of(page)["design"]["board"]
        assert board["grid"] != start["board"]["grid"] and board["reconstruction"]

        press(page, "Improve")
        page.set_input_files("#log-file", log)
        suggested(page)
        expect(page.locator("#outcome")).to_contain_text("<b>Bo</b> builds a totem of 2")
        press(page, "Accept")
        evened = project_of(page)["design"]
        page.close()

    with lab_on(tmp_path / "project") as address:
        page = visit(address)
        expect(page.locator("#verdict li").first).to_contain_text("and <b>Bo</b> wins")
        assert project_of(page)["design"] == evened and evened["board"] == board
        press(page, "↶ Undo")
        expect(page.locator("#verdict")).not_to_contain_text("Ann")
        page.close()


def test_a_search_outlasts_another_tab_and_ends_with_cancel(visit, folder, monkeypatch, unscored):
    may_end, ended, even = threading.Event(), threading.Semaphore(0), searches.run_even

    def held(run, *rest):
        try:
            with run.stage("waiting", 0):
                while not may_end.is_set():
                    run.check()
                    time.sleep(0.02)
            return even(run, *rest)
        finally:
            ended.release()

    monkeypatch.setattr(searches, "run_even", held)
    (folder / "rules.toml").write_text("pieces = 3\nplayer1.mistakes = 0.4")
    one, two = visit(), visit()
    press(one, "Improve")
    press(one, "Even out this table")
    expect(one.locator("#searching")).to_contain_text("Waiting")
    press(one, "Cancel")
    assert ended.acquire(timeout=60)

    press(one, "Even out this table")
    enter(two, "board-name", "attic")
    design = project_of(two)["design"]
    may_end.set()
    expect(one.locator("#outcome")).to_contain_text("Planner 1")
    expect(one.locator("#outcome")).to_contain_text("design has changed since this search began")
    press(one, "Discard")
    assert project_of(one)["design"] == design
