"""Both halves, as people use them."""

import json
import shlex
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import totem_sim
from tests.lab.using import drag, enter, grid, kept, measured, middle, press
from totem_sim.game.board import load_board
from totem_sim.game.rules import SETTINGS
from totem_sim.lab.design import Design, Sketch
from totem_sim.lab.server import serving
from totem_sim.present.tables.cells import cell
from totem_sim.stats.estimate import Estimate

NAME = "<img src=x onerror=alert(1)> $(x) 'q\""
STANDARD = list(load_board("standard").grid)
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize("is_unequal", [False, True])
def test_a_download_gives_the_same_figures(is_unequal, visit, run, tmp_path, monkeypatch):
    page = visit()
    drag(page, "e1", "d1")
    enter(page, "board-name", NAME)
    press(page, "Deck")
    press(page, "knight")
    expect(page.locator("#preview .jump")).to_have_count(8)
    press(page, "Add to the deck")
    expect(page.locator("#kind-knight")).to_be_visible()
    press(page, "Players")
    page.select_option("#first", "red")
    if is_unequal:
        page.select_option("#player3", "child")
        page.click("#player1-options summary")
        enter(page, "player1.pieces", "6")
        expect(page.locator("#player1-options summary")).to_have_text("Handicap: pieces 6")
    page.wait_for_function("() => JSON.parse(localStorage['totem-lab-1']).design.first == 'red'")
    shown = measured(page)

    press(page, "Download…")
    for kind in ("board", "rules"):
        with page.expect_download() as download:
            page.click(f"#download-{kind}")
        download.value.save_as(tmp_path / download.value.suggested_filename)
    monkeypatch.chdir(tmp_path)
    repeated = {}
    for command in page.inner_text("#command").splitlines():
        status, out, err = run(*shlex.split(command)[1:], "--json")
        assert status == 0, err
        result = json.loads(out)
        assert result["config"]["board"]["name"] == NAME
        assert result["config"]["settings"]["card.knight"] == "ell:2x1:jump"
        for entry in result["scorecard"]:
            text = "n/a" if entry["reason"] else cell(Estimate(**entry["estimate"]))
            repeated.setdefault(entry["measure"], []).append(text)
    del repeated["ties"]  # always 0 here, so the page leaves it out
    assert shown == repeated
    assert ("player3" in shown) == is_unequal


def test_drawing_a_board_from_nothing(visit):
    page = visit()
    press(page, "Start an empty grid")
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
    page.get_by_role("group", name="Red's first head").get_by_text("a2").click()
    assert measured(page)["turns"]
    assert grid(page)[:4] == ["Rrrr..gG", "rr.r..gg", "..xr.x.g", "...##ggg"]
    assert kept(page)["design"]["board"]["first_head"]["green"] == "g1"

    drawn = grid(page)
    for _ in range(3):  # the choice, the last mark, and one whole stroke
        page.keyboard.press("Control+z")
    assert "r" not in "".join(grid(page))
    page.reload()
    for _ in range(3):
        press(page, "↷ Redo")
    assert grid(page) == drawn


def test_moving_a_mark_by_touch_and_by_keyboard(visit):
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


def test_a_fault_is_shown_beside_its_cause(visit, run, tmp_path):
    page = visit()
    before = kept(page)["design"]
    file = tmp_path / "attic.toml"
    file.write_text('name = "attic"\ngrid = "R?"')
    page.set_input_files("#board-file", file)
    said = run("show", "board", file)[2].removeprefix(f"Error: {tmp_path}/").strip()
    expect(page.locator("#board-file-fault")).to_have_text(said)
    press(page, "Rules")
    for key in SETTINGS:
        assert key.startswith(("card.", "deck.")) or page.locator(f"[id='{key}']").count() == 1
    enter(page, "hand_size", "99")
    said = run("simulate", "--set", "hand_size=99")[2].removeprefix("Error: ").strip()
    expect(page.locator("#hand_size-fault")).to_have_text(said)
    assert kept(page)["design"] == before

    file.write_bytes(b"\xef\xbb\xbfHand_Size = 4\r\nplayer2.young = TRUE\r\n")
    page.set_input_files("#rules-file", file)
    expect(page.locator("#hand_size")).to_have_value("4")
    expect(page.locator(".fault")).to_have_count(0)
    assert kept(page)["design"]["players"][1]["options"] == {"young": True}


def test_the_baseline_the_maps_and_stale_figures(visit):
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
    expect(page.locator("#balance-status")).to_contain_text("Out of date")
    expect(page.locator("#design-board .piece.foot")).to_have_count(0)
    while len(held) < 2:
        page.wait_for_timeout(50)
    for route in held:
        route.continue_()
    page.unroute_all()
    assert measured(page)["turns"] != old["turns"]
    expect(page.locator("#effects")).to_contain_text("the mean length falls")
    press(page, "Busiest squares")
    expect(page.locator("#design-board .heat")).to_have_count(100)
    press(page, "Go back to it")
    assert measured(page) == old


def test_the_report(visit):
    page = visit()
    press(page, "Small")
    press(page, "Players")
    page.select_option("#everyone", "greedy")
    expect(page.locator("#player4")).to_have_value("greedy")
    press(page, "Download…")
    with page.expect_download(timeout=400_000) as download:
        press(page, "Write the report")
    report = download.value.path().read_text(encoding="utf-8")
    assert report.lower().startswith("<!doctype html>") and "--board small" in report


def play_on(page, game):
    """Make the reference game's first legal move on the page too."""
    expect(page.locator("#game")).to_have_attribute("data-state", "turn")
    hand = page.locator("#hand button").evaluate_all("cards => cards.map(c => c.dataset.card)")
    seat = game.position.seats[game.position.to_move]
    assert hand == [game.setup.rules.cards[card] for card in seat.hand]
    made = len(game.turns)
    game.push(game.legal_actions()[0])
    turn = game.turns[made]
    page.keyboard.press(str(hand.index(turn["card"]) + 1))
    if turn["to"]:
        page.mouse.click(*middle(page, turn["to"], "play-board"))
    else:
        page.click("#moves button.primary >> nth=-1")
    expect(page.locator("#turns li")).to_have_count(len(game.turns))


def deal(page):
    page.evaluate("Math.random = () => 0.000007")
    press(page, "Deal")
    return kept(page)["game"]["number"]


def test_a_game_with_a_hint_an_undo_and_a_review(visit):
    page = visit()
    press(page, "Rules")
    enter(page, "pieces", "3")
    expect(page.get_by_role("button", name="Reset Pieces")).to_be_visible()
    press(page, "Play")
    game = totem_sim.Game(deal(page), players="human,planner", settings={"pieces": 3})
    play_on(page, game)
    press(page, "↶ Undo")
    game.undo()
    expect(page.locator("#turns li")).to_have_count(len(game.turns))
    press(page, "Hint")
    expect(page.locator("#hint")).to_contain_text("best move")
    play_on(page, game)
    expect(page.locator("#hint .choice")).to_have_count(0)
    page.reload()
    while not game.over:
        play_on(page, game)
    expect(page.locator("#turn h2")).to_contain_text(f"{game.winner.capitalize()} wins")
    press(page, "Review the game")
    expect(page.locator("#review")).to_contain_text("mistake")
    page.keyboard.press("Control+z")
    assert kept(page)["game"]["isReviewed"]


def test_rivals_turns_are_shown_one_by_one(visit):
    page = visit(reduced_motion="no-preference")
    page.clock.install()
    press(page, "Players")
    page.select_option("#first", "player2")
    expect(page.get_by_role("button", name="Reset Who starts")).to_be_visible()
    press(page, "Play")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    deal(page)
    expect(page.locator("#turn h2")).to_have_text("The deal")
    page.clock.run_for(1000)
    expect(page.locator("#turns li")).to_have_count(1)
    expect(page.locator("#hand")).to_be_visible()


def test_people_at_one_screen_outlast_a_restart(visit):
    opening = Design(board=Sketch.of(load_board("small")))
    with serving(opening, 0) as address:
        page = visit(address)
        press(page, "Play")
        page.select_option("#sitter2", "human")
        game = totem_sim.Game(deal(page), board="small")
        for _ in range(2):
            expect(page.locator("#turn")).to_contain_text("Pass the screen")
            expect(page.locator("#hand")).to_have_count(0)
            press(page, f"Show {game.to_move}'s cards")
            play_on(page, game)
        press(page, "↶ Undo")
        game.undo()
        expect(page.locator("#turn")).to_contain_text(f"Pass the screen to {game.to_move}")
        press(page, "Design")
        press(page, "Large")
        expect(page.locator("#rows")).to_have_value("12")
        measured(page)
    press(page, "Play")
    press(page, f"Show {game.to_move}'s cards")
    expect(page.locator("#banner")).to_contain_text("The lab has stopped")
    with serving(opening, urlsplit(address).port):
        play_on(page, game)
        expect(page.locator("#banner")).to_be_empty()
        page.reload()
        expect(page.locator("#turns li")).to_have_count(2)
        assert kept(page)["design"]["board"]["name"] == "large"
