"""The report in a real browser: on a laptop, on a phone, in the dark and on paper."""

import re
import shutil
import subprocess
from collections import Counter

import pytest

from tests.report.conftest import NAME

UNFOLD = "document.querySelectorAll('details').forEach((one) => (one.open = true))"
OVERFLOWING = """(selector) => [...document.querySelectorAll(selector)].filter((one) =>
    one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth
).map((one) => one.outerHTML.slice(0, 200))"""


@pytest.fixture
def opened(report, page, tmp_path):
    shutil.copy(report / "index.html", tmp_path)
    page.set_viewport_size({"width": 1366, "height": 900})
    page.goto((tmp_path / "index.html").as_uri())
    return page


def test_every_verdict_comes_before_any_detail(opened):
    title = f"TOTEM balance report: {NAME}; 2 greedy players; a 40-round limit; 2 variants"
    assert opened.inner_text("h1") == opened.title() == title
    assert opened.locator(".notice").count() == 0
    assert opened.locator(".answers article strong").count() >= 10
    assert opened.locator("nav").bounding_box()["y"] < opened.locator("#game").bounding_box()["y"]


def test_every_table_and_figure_has_its_own_caption_and_its_section_says_who_played(opened):
    opened.evaluate(UNFOLD)
    sections = opened.locator("section:not(#game):has(figure)").all()
    for section in sections:
        captions = section.locator("figcaption").all_inner_texts()
        assert len(set(captions)) == len(captions) == section.locator("figure").count()
        assert re.search(r"\d games, \w", section.locator("> .note").inner_text())
    assert len(sections) > 10
    assert opened.locator("[data-scene]").count() == opened.locator("figure .totem-board").count()


def test_a_board_shows_without_javascript(report, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((report / "index.html").as_uri())
        assert "R . g . r" in " ".join(page.inner_text("#game").split())


def test_no_figure_is_said_to_rest_on_no_games(opened):
    assert not re.search(r"(?<![\d,.])0 games", opened.content())


def test_assumptions_are_words(opened):
    opened.evaluate(f"{UNFOLD}; document.querySelectorAll('pre').forEach((one) => one.remove())")
    text = opened.inner_text("main").replace(NAME, "")
    assert "L's short leg first" in text and not re.findall(r"\w+=\w+|\w+_\w+|--\w+", text)


def test_nothing_is_clipped_on_a_laptop(opened):
    opened.evaluate(UNFOLD)
    assert not opened.evaluate(OVERFLOWING, "html, .scroller, .bars, .answers article > *, pre")
    assert not opened.locator(".hint:visible").count()


def test_only_tables_scroll_on_a_phone_and_they_keep_their_labels(opened):
    opened.set_viewport_size({"width": 390, "height": 700})
    opened.evaluate(UNFOLD)
    assert not opened.evaluate(OVERFLOWING, "html, figure, .bars, .answers article > *, pre")
    listing = opened.locator("#variants .listing").last
    listing.locator(".hint").wait_for(state="visible")
    label = listing.locator("th[scope=row]").first
    before = label.bounding_box()["x"]
    assert listing.locator(".scroller").evaluate("one => (one.scrollLeft = 200, one.scrollLeft)")
    assert label.bounding_box()["x"] == before


def test_it_follows_a_dark_scheme(opened):
    def lightness(selector, style):
        colour = opened.eval_on_selector(selector, f"one => getComputedStyle(one).{style}")
        return int(re.findall(r"\d+", colour)[1])

    for scheme, way in (("light", 1), ("dark", -1)):
        opened.emulate_media(color_scheme=scheme)
        assert way * (lightness("body", "backgroundColor") - lightness("h1", "color")) > 150
        assert way * (lightness(".cell.even", "fill") - lightness(".mark text", "fill")) > 150


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext on the PATH")
def test_every_cell_reaches_an_a4_page(opened, tmp_path):
    cells = opened.locator("th, td").all_text_contents()
    opened.pdf(path=tmp_path / "r.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "r.pdf", "-"]).decode()
    words = Counter(word for cell in cells for word in re.findall(r"\w+", cell))
    assert len(cells) > 500 and not words - Counter(re.findall(r"\w+", text))
    assert not opened.locator("details[open]").count()
