"""Designing, as people do it."""

import json
import shlex
import threading

import pypdf
from playwright.sync_api import expect

from tests.lab.using import (
    drag,
    enter,
    grid,
    look_again,
    measured,
    middle,
    press,
    project_of,
    wait_for,
)
from totem_sim.game.board import load_board
from totem_sim.game.rules import CARD_FIELDS, SETTINGS
from totem_sim.lab import balance
from totem_sim.output.numbers import cell
from totem_sim.report import write as report
from totem_sim.stats.estimate import Estimate

NAME = "<img src=x onerror=alert(1)> $(x) 'q\""
STANDARD = list(load_board("standard").grid)
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


def test_a_download_gives_the_same_figures_and_the_same_design(visit, run, tmp_path, monkeypatch):
    page = visit()
    drag(page, "e1", "d1")
    enter(page, "board-name", NAME)
    press(page, "Deck")
    press(page, "knight")
    expect(page.locator("#preview .jump")).to_have_count(8)
    press(page, "Add to the deck")
    expect(page.locator("#kind-knight")).to_be_visible()
    expect(page.locator("#new-name")).to_be_focused()
    press(page, "Rules")
    page.select_option("#first", "red")
    press(page, "Only 4")
    wait_for(page, "#for-counts button:last-child[aria-pressed=true]")
    enter(page, "hand_size", "4")
    expect(page.locator("#for-counts")).to_contain_text("A hand of 4 cards when 4 play")
    press(page, "Any table")
    press(page, "Players")
    page.select_option("#player3", "child")
    page.click("#player3-options summary")
    enter(page, "player3.pieces", "6")
    design = project_of(page)["design"]
    shown = measured(page)

    press(page, "Download…")
    page.keyboard.press("Control+z")
    page.get_by_label("Language").select_option("fr")
    with page.expect_download() as download:
        press(page, "Download the kit")
    assert "case Départ" in " ".join(
        pypdf.PdfReader(download.value.path()).pages[0].extract_text().split()
    )
    for kind in ("board", "rules"):
        with page.expect_download() as download:
            page.click(f"#download-{kind}")
        download.value.save_as(tmp_path / download.value.suggested_filename)
    monkeypatch.chdir(tmp_path)
    repeated = {}
    for command in page.text_content("#command").splitlines():
        status, out, err = run(*shlex.split(command)[1:], "--json")
        assert status == 0, err
        result = json.loads(out)
        assert result["config"]["board"]["name"] == NAME
        assert result["config"]["settings"]["card.knight"] == "ell:2x1:jump"
        for entry in result["scorecard"]:
            text = "exactly 0" if entry["reason"] else cell(Estimate(**entry["estimate"]))
            repeated.setdefault(entry["measure"], []).append(text)
    assert shown == repeated
    expect(page.locator("#verdict")).to_contain_text("With 3 players, the table is uneven")
    assert project_of(page)["design"] == design and design["settings"]["hand_size@4"] == "4"

    press(page, "Close")
    press(page, "Deck")
    press(page, "remove knight")
    expect(page.locator("#deck-form")).to_be_focused()
    press(page, "Rules")
    page.set_input_files("#rules-file", next(tmp_path.glob("rules-*.toml")))
    assert project_of(page)["design"] == design


def test_drawing_a_board_from_nothing(visit, monkeypatch):
    monkeypatch.setattr(balance, "LOOKS", (100,))
    page = visit()
    page.set_viewport_size({"width": 1024, "height": 768})
    for part in (page.get_by_text("Start an empty grid"), page.locator("#verdict")):
        expect(part).to_be_in_viewport(ratio=1)
    press(page, "Start an empty grid")
    enter(page, "board-name", "small")
    enter(page, "rows", "8")
    enter(page, "columns", "8")
    expect(page.locator("#design-board .cell")).to_have_count(64)
    expect(page.locator("#lacks li")).to_have_count(9)
    expect(page.locator("#figures")).to_have_count(0)
    for tool, squares in {"Start": ["a1"], "Centre": ["d4"], "Hole": ["c3"]}.items():
        press(page, tool)
        drag(page, *squares)
    press(page, "Mark")
    drag(page, "b1", "c1", "d1", "d2", "d3", "b2")
    expect(page.locator("#lacks")).to_contain_text("Green needs at least 7 marked squares")
    drag(page, "a2")
    expect(page.locator("#lacks .lack")).to_have_count(4)
    for choices in page.locator("#lacks .segments").all():
        expect(choices).to_be_in_viewport(ratio=1)
    page.get_by_role("group", name="Red's first head").get_by_text("a2").click()
    assert measured(page)["turns"]
    assert grid(page)[:4] == ["Rrrr..gG", "rr.r..gg", "..xr.x.g", "...##ggg"]
    assert project_of(page)["design"]["board"]["first_head"]["green"] == "g1"
    assert project_of(page)["design"]["board"]["name"] == "small"
    expect(page.locator("#notice")).to_have_count(0)

    drawn = grid(page)
    for _ in range(3):  # the choice, the last mark, and one whole stroke
        page.keyboard.press("Control+z")
    assert "r" not in "".join(grid(page))
    page.reload()
    for _ in range(3):
        press(page, "↷ Redo")
    assert grid(page) == drawn


def test_moving_a_mark_by_touch_and_by_keyboard(visit, unscored):
    page = visit(**TABLET, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 820
    for square in ("e1", "d1"):
        page.touchscreen.tap(*middle(page, square))
    mirrored = grid(page)
    assert (mirrored[0], mirrored[-1]) == ("R.gr.....G", "Y.....by.B")
    press(page, "↶ Undo")
    assert grid(page) == STANDARD

    page.get_by_role("switch", name="Mirror to all colours").press("Space")
    page.keyboard.press("Tab")
    for key in ("ArrowRight", "Enter", "ArrowLeft", "Enter"):  # from d1, which was tapped last
        page.keyboard.press(key)
    assert grid(page) == [mirrored[0], *STANDARD[1:]]
    expect(page.locator("#spoken")).to_have_text("d1: red mark")


def test_no_edit_makes_or_loses_anything_unasked(visit, folder, unscored):
    (folder / "rules.toml").write_text('heads.red = ["e1", "f3", "h2"]')
    page = visit()
    mirror = page.get_by_role("switch", name="Mirror to all colours")
    press(page, "Lopsided")
    expect(mirror).not_to_be_checked()
    press(page, "Standard")
    expect(mirror).to_be_checked()
    press(page, "↶ Undo")
    expect(mirror).not_to_be_checked()
    press(page, "↷ Redo")

    assert grid(page) == STANDARD
    press(page, "Lower Rows")
    expect(page.locator("#notes")).to_contain_text("Cut off: red's start, green's start, 2 painted")
    press(page, "Raise Rows")
    assert grid(page) == STANDARD
    enter(page, "columns", "12")
    assert project_of(page)["design"]["settings"] == {"heads.red": "f1,i2,g3"}
    simultaneous = "".join(grid(page))
    drag(page, "d1", "c1")
    assert "".join(grid(page)) == simultaneous.replace("R.g", "Rg.")

    odd = ["r...g", ".....", "..#..", ".....", "y...b"]
    (folder / "board.toml").write_text('name = "odd"\ngrid = """' + "\n".join(odd) + '"""')
    look_again(page)
    expect(page.locator("#rows")).to_have_value("5")
    for start, end, moved in [
        ("c3", "c2", ["r...g", "..#..", ".....", ".....", "y...b"]),
        ("a1", "c3", ["#...g", ".....", "..r..", ".....", "y...b"]),
    ]:
        expect(mirror).to_be_checked()
        drag(page, start, end)
        assert grid(page) == moved
        expect(page.locator("#notes")).to_contain_text("cannot copy that move")
        press(page, "↶ Undo")


def test_a_fault_is_shown_beside_its_cause(visit, run, tmp_path, unscored):
    page = visit()
    before = project_of(page)["design"]
    file = tmp_path / "attic.toml"
    file.write_text('name = "attic"\ngrid = "R?"')
    page.set_input_files("#board-file", file)
    said = run("show", "board", file)[2].removeprefix(f"Error: {tmp_path}/").strip()
    expect(page.locator("#board-file-fault")).to_have_text(said)
    press(page, "Rules")
    for key in SETTINGS:
        assert key.startswith(CARD_FIELDS) or page.locator(f"[id='{key}']").count() == 1
    page.fill("#hand_size", "4")
    assert project_of(page)["design"]["settings"] == {"hand_size": "4"}
    page.keyboard.type("4\n")
    said = run("simulate", "--set", "hand_size=44")[2].removeprefix("Error: ").strip()
    expect(page.locator("#hand_size-fault")).to_have_text(said)
    assert project_of(page)["design"] == before

    file.write_bytes(b"\xef\xbb\xbfHand_Size = 4\r\nplayer2.young = TRUE\r\n")
    page.set_input_files("#rules-file", file)
    expect(page.locator("#hand_size")).to_have_value("4")
    expect(page.locator(".fault")).to_have_count(0)
    assert project_of(page)["design"]["players"][1]["options"] == {"young": "true"}
    press(page, "Deck")
    page.fill("#new-name", "Élan")
    expect(page.locator("#new-card .fault")).to_contain_text("without accents")
    enter(page, "card.ell", "straight:12")
    expect(page.locator("#kind-ell .warning")).to_contain_text("can never move")


def test_the_baseline_the_maps_and_stale_figures(visit, monkeypatch):
    monkeypatch.setattr(balance, "LOOKS", (4000,))  # enough to tell placements apart
    page = visit()
    old = measured(page)
    press(page, "Pin as baseline")
    press(page, "Best placement")
    expect(page.locator("#design-board .piece.foot")).to_have_count(3)
    held = []
    page.route("**/api/{scorecard,map}", lambda route: held.append(route))
    press(page, "Rules")
    page.click("#alternate")
    expect(page.locator("#balance")).to_have_class("stale")
    expect(page.locator("#balance-status")).to_contain_text("Measuring")
    expect(page.locator("#design-board .piece.foot")).to_have_count(0)
    while len(held) < 2:
        page.wait_for_timeout(50)
    for route in held:
        route.continue_()
    page.unroute_all()
    assert measured(page)["turns"] != old["turns"]
    expect(page.locator(".effects")).to_contain_text("The mean length falls")
    press(page, "Busiest squares")
    expect(page.locator("#design-board .heat")).to_have_count(100)
    press(page, "Go back to it")
    assert measured(page) == old


def test_the_report_outlasts_an_edit_from_elsewhere(visit, folder, monkeypatch):
    may_end, write = threading.Event(), report.report_page
    monkeypatch.setattr(report, "report_page", lambda *a, **k: may_end.wait(60) and write(*a, **k))
    (folder / "rules.toml").write_text("pieces = 3\nhand_size = 1")  # quickly solved
    page = visit()
    press(page, "Small")
    press(page, "Players")
    page.select_option("#everyone", "greedy")
    expect(page.locator("#player4")).to_have_value("greedy")
    press(page, "Download…")
    with page.expect_download(timeout=400_000) as download:
        press(page, "Write the report")
        (folder / "rules.toml").write_text("pieces = 5")
        look_again(page)
        expect(page.locator("#downloads")).to_contain_text("The design has changed since")
        may_end.set()
    html = download.value.path().read_text(encoding="utf-8")
    assert "--board small" in html and "scorecard had more, 600" in html


def test_the_edition_loses_its_name_when_redrawn_and_is_no_reconstruction(visit, unscored):
    page = visit()
    press(page, "Edition")
    expect(page.get_by_role("button", name="Edition", exact=True, pressed=True)).to_be_visible()
    drag(page, "i2", "h2")
    board = project_of(page)["design"]["board"]
    assert board["name"] == "my edition" and not board["reconstruction"]
    assert "reconstruction" not in board["description"]
