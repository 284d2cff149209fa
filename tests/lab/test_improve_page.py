"""Searching, as people do it."""

import threading
import time

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.lab.using import (
    assert_accessible,
    enter,
    follow_the_blue_button,
    press,
    project_of,
    start_from,
    wait_for,
)
from totem_sim.lab import balance, searches

RULES, BOARD, EVEN = "Find fairer house rules", "Find a fairer board", "Even out the table"
TOUCH = {"viewport": {"width": 1024, "height": 768}, "has_touch": True}


@pytest.mark.parametrize(
    ("start", "first_step"),
    [
        ({"pieces": 2}, RULES),
        ({"pieces": 2, "board": "small"}, RULES),
        ({"pieces": 3, "board": "random:1:lopsided"}, BOARD),
        ({"pieces": 4, "player1": "child"}, EVEN),
        ({"pieces": 2, "max_rounds": 3}, "Find out why"),
    ],
    ids=["standard", "small", "lopsided", "family", "endless"],
)
def test_the_blue_button_ends_at_a_fair_game_or_says_why(
    start, first_step, visit, folder, monkeypatch
):
    monkeypatch.setattr(balance, "LOOKS", (2000,))
    start_from(folder, **start)
    page = visit()
    way = list(follow_the_blue_button(page))
    steps, (ending, last) = [step for _, step in way], way[-1]
    assert (steps[0], last) == (first_step, "Play it") and "Accept" in steps
    assert ending.startswith("Ever") or page.locator("#left").count()
    assert not page.locator("#figures .warning").count()  # every table still plays, and finishes
    columns = page.locator("#figures thead th").all_inner_texts()
    assert columns == (["3 players"] if EVEN in steps else ["2 players", "3 players", "4 players"])


def test_a_family_by_touch_from_a_workbook_that_is_first_refused(visit, folder, tmp_path):
    start_from(folder, pieces=3)
    page = visit(**TOUCH)
    press(page, "Journal")
    enter(page, "versionName", "Short")
    wait_for(page, ".version")
    press(page, "Design")
    press(page, "Rules")
    enter(page, "pieces", "4")
    before = project_of(page)["design"]
    press(page, "Improve")
    page.get_by_role("button", name=EVEN).tap()
    expect(page.get_by_role("button", name="Find help for them")).to_be_disabled()
    assert_accessible(page)

    book, log = openpyxl.Workbook(), tmp_path / "games.xlsx"
    for row in [("players", "winner"), *[("Ann, <b>Bo</b>", "Ann")] * 18, ("Ann, <b>Bo</b>", "Cy")]:
        book.active.append(row)
    for outcome in ("#outcome pre", '#trial[data-state="done"]'):
        book.save(log)
        page.set_input_files("#log-file", log)
        press(page, "Short")
        wait_for(page, outcome)
        book.active["B20"] = "<b>Bo</b>"
    expect(page.locator("#outcome h2")).to_contain_text("first guess")
    expect(page.locator("#changes")).to_contain_text("for <b>Bo</b>")
    page.reload()
    wait_for(page, '#trial[data-state="done"]')
    assert page.evaluate("document.documentElement.scrollWidth") == 1024
    assert_accessible(page)
    page.get_by_role("button", name="Accept").tap()
    expect(page.locator("#figures [data-player] th").last).to_contain_text("<b>Bo</b>")
    assert project_of(page)["design"]["people"] == ["Ann", "<b>Bo</b>"]

    press(page, "Players")
    enter(page, "player3-name", "Cy")
    expect(page.locator("#figures thead th")).to_have_text(["3 players"])
    for _ in range(2):
        press(page, "↶ Undo")
    assert project_of(page)["design"] == before


def test_a_search_outlasts_another_tab_and_ends_with_cancel(visit, folder, monkeypatch, unscored):
    may_end, ended = threading.Event(), threading.Semaphore(0)

    def held(design, run):
        try:
            with run.stage("waiting", 0):
                while not may_end.is_set():
                    run.check()
                    time.sleep(0.02)
            offer = searches.Offer(design=design.edited(settings={"pieces": 3}))
            return searches.Suggestion(before=design, offers=[offer])
        finally:
            ended.release()

    monkeypatch.setattr(searches, "_rules", held)
    one, two = visit(), visit()
    press(one, "Improve")
    one.get_by_role("button", name=RULES).click()  # a browser warns only one who has really clicked
    expect(one.locator("#searching")).to_contain_text("Waiting")
    one.evaluate("location.reload()")
    press(one, "Cancel")
    assert one.dialogs.pop() == "beforeunload" and ended.acquire(timeout=60)

    press(one, RULES)
    enter(two, "board-name", "attic")
    design = project_of(two)["design"]
    may_end.set()
    expect(one.locator("#changes")).to_have_text("A totem of 3 pieces")
    expect(one.locator("#outcome")).to_contain_text("design has changed since this search began")
    press(one, "Discard")
    assert project_of(one)["design"] == design
