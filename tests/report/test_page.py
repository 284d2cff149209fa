"""The report in a real browser: on a laptop, on a phone, in the dark and on paper."""

import io
import re
import shutil
import unicodedata
from collections import Counter

import pypdf
import pytest

from tests.report.conftest import NAME

OVERFLOWING = """(selector) => [...document.querySelectorAll(selector)].filter((one) =>
    one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth
).map((one) => one.outerHTML.slice(0, 200))"""


@pytest.fixture
def opened(report, page, tmp_path):
    shutil.copy(report / "index.html", tmp_path)
    page.set_viewport_size({"width": 1366, "height": 900})
    page.goto((tmp_path / "index.html").as_uri())
    return page


def words_in(text):
    return Counter(re.findall(r"\w+", unicodedata.normalize("NFKC", text)))


def test_the_first_page_is_the_whole_story_and_the_rest_is_short(opened):
    assert opened.inner_text("h1") == opened.title() and NAME in opened.title()
    links = opened.eval_on_selector_all("#summary a", "all => all.map(one => one.hash.slice(1))")
    assert links == ["table", "seats", "placement", "young", "luck", "bullies", "variants"]
    assert all(opened.locator(f"section#{key}").count() == 1 for key in links)
    advice, figures = opened.locator("#summary table").all()
    assert advice.locator("td:first-child").all_inner_texts() == ["2", "3", "4"]
    assert figures.locator("th").all_inner_texts() == ["", "Greedy players", "Children"]
    assert not opened.locator("section:not(#commands, #watch) :text('totem-sim ')").count()
    opened.evaluate("document.querySelectorAll('.table').forEach((one) => one.remove())")
    assert len(opened.inner_text("#summary").split()) <= 250
    assert len(opened.inner_text("main").split()) <= 3500


def test_every_kind_of_exhibit_is_drawn(opened):
    for drawn in (".table td", ".chart .bar", ".curves circle", ".picture .totem-board"):
        assert opened.locator(drawn).count()
    assert not re.search(r"(?<![\d,.])0 games", opened.content())


def test_a_board_shows_without_javascript(report, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((report / "index.html").as_uri())
        assert "R . g . r" in " ".join(page.inner_text("#game").split())


def test_nothing_is_clipped_on_a_laptop(opened):
    assert not opened.evaluate(OVERFLOWING, "html, .scroller, figure, pre")
    assert not opened.locator(".hint:visible").count()


def test_a_phone_opens_on_an_answer_and_only_its_tables_scroll(opened):
    opened.set_viewport_size({"width": 390, "height": 660})
    answer = opened.locator("#summary dd").first.bounding_box()
    assert answer["y"] + answer["height"] < 660
    assert not opened.evaluate(OVERFLOWING, "html, figure, pre, #summary .scroller")
    listing = opened.locator("#seats .table").first
    listing.locator(".hint").wait_for(state="visible")
    label = listing.locator("td").first
    before = label.bounding_box()["x"]
    assert listing.locator(".scroller").evaluate("one => (one.scrollLeft = 200, one.scrollLeft)")
    assert label.bounding_box()["x"] == before


def test_it_follows_a_dark_scheme(opened):
    def lightness(selector, style):
        colour = opened.eval_on_selector(selector, f"one => getComputedStyle(one).{style}")
        return int(re.findall(r"\d+", colour)[1])

    for scheme, way in (("light", 1), ("dark", -1)):
        opened.emulate_media(color_scheme=scheme)
        paper = lightness("body", "backgroundColor")
        assert way * (paper - lightness("h1", "color")) > 150
        assert way * (paper - lightness(".plot text", "fill")) > 150
        assert way * (lightness(".cell.even", "fill") - lightness(".mark text", "fill")) > 150


def test_every_cell_reaches_an_a4_page_and_the_first_page_is_one_sheet(opened):
    pdf = pypdf.PdfReader(io.BytesIO(opened.pdf(format="A4")))
    sheets = [sheet.extract_text() for sheet in pdf.pages]
    cells = opened.locator("th, td").all_text_contents()
    assert len(cells) > 400 and not words_in(" ".join(cells)) - words_in(" ".join(sheets))
    assert not words_in(opened.inner_text("#summary")) - words_in(sheets[0])
    assert "Is your table even?" not in sheets[0] and len(sheets) <= 10
    # Text that runs off the right edge is still in the file, so the layout is checked too.
    opened.emulate_media(media="print")
    opened.set_viewport_size({"width": 688, "height": 900})  # A4 within its margins
    assert not opened.evaluate(OVERFLOWING, "html, .scroller, pre")
