"""Kits, read back from their PDFs."""

import io
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import pytest
from pypdf import PdfReader

from totem_sim import InputError, write_kit
from totem_sim.game.board import board_from_keys, load_board
from totem_sim.game.squares import square_name
from totem_sim.kit.write import kit_pdf
from totem_sim.output import teller
from totem_sim.runner.setup import Setup
from totem_sim.sheets.playtests import read_playtests

MM = 72 / 25.4
GENTLE = {"board": "edition", "rules": "edition", "hit_limit": 2, "hit_complete": False}
GENTLE |= {"first@3": "green", "deck.pass@2": 4, "effect.ell@4": "swap", "player2.pieces": 6}
TWELVE = {
    "card.queen": "straight:any+diagonal:any",
    "card.camel": "ell:3x1:jump",
    "card.dash": "straight:5-7",
    "card.flyer": "straight:any:jump",
    "effect.pass": "skip",
    "deck.dash": 1,
}


def holed_board():
    inner = [f"...{row}..." for row in load_board("standard").grid]
    grid = ["x" + "." * 14 + "x"] * 3 + inner + ["xx" + "." * 14] * 3
    return board_from_keys({"name": "holed", "grid": "\n".join(grid)})


DESIGNS = {"standard": {}, "gentle": GENTLE, "twelve": TWELVE, "holed": {"board": holed_board()}}


@dataclass
class Page:
    """In millimetres, from the bottom left."""

    size: tuple
    text: str
    labels: list  # (text, x, y), where each begins
    boxes: list  # (left, bottom, width, height)


def read(pdf):
    return [read_page(page) for page in PdfReader(io.BytesIO(pdf)).pages]


def read_page(page):
    labels, boxes = [], []

    def placed(x, y, m):
        return (m[0] * x + m[2] * y + m[4]) / MM, (m[1] * x + m[3] * y + m[5]) / MM

    def note(operator, operands, matrix, text_matrix):
        if operator == b"re":
            sides = (float(side) * matrix[0] / MM for side in operands[2:])
            boxes.append((*placed(*map(float, operands[:2]), matrix), *sides))
        elif operator == b"Tj":
            text = operands[0].decode("latin-1") if isinstance(operands[0], bytes) else operands[0]
            labels.append((text, *placed(*text_matrix[4:], matrix)))

    text = " ".join(page.extract_text(visitor_operand_before=note).split())
    return Page((page.mediabox.width / MM, page.mediabox.height / MM), text, labels, boxes)


@cache
def kit(design, parts, **options):
    return read(kit_pdf(Setup().edited(DESIGNS[design]), ["Ann", "Zoé"], parts=parts, **options))


def boxes_of(page, width, height):
    return [box for box in page.boxes if box[2:] == pytest.approx((width, height), abs=0.02)]


@pytest.mark.parametrize(
    ("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4)), ("a3", (297, 420))]
)
def test_cards_are_true_to_size_and_inside_the_margins(paper, size):
    pages = kit("standard", "cards,pieces,log", paper=paper)
    for page in pages:
        assert sorted(page.size) == pytest.approx(size, abs=0.01)
        for left, bottom, width, height in page.boxes:
            assert min(left, bottom, page.size[0] - left - width) > 7.9
            assert page.size[1] - bottom - height > 7.9
    # The line to cut by lies 0.3 mm outside a card.
    assert sum(len(boxes_of(page, 63.6, 88.6)) for page in pages) == 52


@pytest.mark.parametrize(
    ("design", "paper", "square", "sheets"),
    [("standard", "a4", 30, 4), ("standard", "a4", 18, 1), ("holed", "letter", 30, 6)],
)
def test_the_tiles_overlap_and_show_every_square_at_its_size(design, paper, square, sheets):
    pages, board = (
        kit(design, "board", paper=paper, square=square),
        Setup().edited(DESIGNS[design]).board,
    )
    assert len(pages) == sheets
    windows = []  # what each sheet shows, from the board's bottom left
    for number, page in enumerate(pages, 1):
        assert f"sheet {number} of {sheets}" in page.text and "50 mm" in page.text
        assert len(boxes_of(page, square, square)) == len(board.cells)
        left, bottom, width, height = page.boxes[0]  # to which the board is clipped
        assert min(left, bottom, page.size[0] - left - width, page.size[1] - bottom - height) > 8
        [whole] = boxes_of(page, square * board.columns, square * board.rows)
        x, y = left - whole[0], bottom - whole[1]
        windows.append(((x, x + width), (y, y + height)))
        assert {square_name(s) for s in board.cells} <= {label[0] for label in page.labels}
    for axis, squares in enumerate((board.columns, board.rows)):
        spans = sorted({tuple(round(end, 1) for end in window[axis]) for window in windows})
        assert spans[0][0] <= 0 and spans[-1][1] >= squares * square
        assert all(one[1] - other[0] >= 10 for one, other in pairwise(spans))


def test_each_card_has_its_copies():
    titles = Counter(label[0] for page in kit("twelve", "cards") for label in page.labels)
    rules = Setup().edited(TWELVE).rules
    named = ["Straight 1", "Straight 2", "Straight any", "L", "Diagonal 1", "Diagonal 2"]
    named += ["Diagonal any", "Pass", "Camel", "Dash", "Flyer", "Queen"]
    assert [titles[title] for title in named] == list(rules.deck)
    assert titles["Your left neighbour misses a turn"] == 8


def test_cards_for_some_counts_say_so():
    labels = Counter(label[0] for page in kit("gentle", "cards") for label in page.labels)
    assert (labels["L"], labels["Pass"]) == (16, 8)
    assert labels["With 2 or 3 players only"] == labels["With 4 players only"] == 8
    assert labels["With 3 or 4 players only"] == 4


def test_the_pieces_and_markers_are_those_that_the_rules_need():
    [plain], [gentle] = kit("standard", "pieces"), kit("gentle", "pieces")
    assert [plain.text.count(sign) for sign in "♥♣♦★"] == [8] * 4
    for page, counts in ((plain, [0, 0, 0]), (gentle, [1, 4, 4])):
        labels = Counter(label[0] for label in page.labels)
        assert [labels[marker] for marker in ("Starts", "Safe", "Hit")] == counts


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("design", DESIGNS)
def test_two_pages_hold_all_that_the_teller_says(design, language):
    pages = kit(design, "rules", language=language, paper="letter")
    assert len(pages) <= 2
    told = Setup().edited(DESIGNS[design]), ["Ann", "Zoé"], language, (2, 3, 4)
    parts = teller.how_to_play(*told)
    lines = [line for name, part in parts.items() if name != "cards" for line in part.lines]
    footer = r"TOTEM · \S+ · (Rules|Règles)( (This|Ce) [^:]*:[^.]*\.)?"
    printed = " ".join(re.sub(footer, "", " ".join(page.text for page in pages)).split())
    for line in lines + teller.differences(told[0], None, *told[1:]):
        assert " ".join(line.split()) in printed


def test_only_a_reconstruction_carries_the_notice():
    assert all("reconstruction" in page.text for page in kit("standard", "board", square=18))
    assert not any("reconstruction" in page.text for page in kit("gentle", "cards"))


@pytest.mark.parametrize(("language", "nobody"), [("en", "nobody"), ("fr", "personne")])
def test_calibrate_reads_the_log_as_it_is_headed(language, nobody):
    [page] = kit("standard", "log", language=language)
    row = Counter(round(y) for _, _, y in page.labels).most_common(1)[0][0]
    headings = [text for text, _, y in page.labels if round(y) == row]
    assert nobody in page.text
    rows = [",".join(headings), "Ann,Bob,Cy,,Bob,90,21", f"Ann,Bob,,,{nobody},30,9"]
    log = read_playtests("\n".join(rows).encode())
    [game] = log.games
    assert (game.people, game.winner, game.turns, game.minutes) == (("Ann", "Bob", "Cy"), 2, 90, 21)


def test_names_stay_text_or_are_named_as_unprintable(caplog):
    setup = Setup().edited({f"player{n}.young": True for n in (1, 2, 3, 4)})
    names = ["<b>A&b</b>", "Дима", "明", "דנה"]
    text = " ".join(page.text for page in read(kit_pdf(setup, names, parts="rules")))
    for name in ("<b>A&b</b>", "Дима", "Player 3", "Player 4"):
        assert f"{name} may collect" in text
    assert text.count("could not be printed") == 2 and "明" in caplog.text


def test_a_count_that_cannot_play_is_left_out(caplog):
    pages = read(kit_pdf(Setup().edited({"colours": "red,green"}), parts="rules,pieces"))
    assert "for 2 players" in pages[0].text and "not for 3 players" in caplog.text
    assert [pages[-1].text.count(sign) for sign in "♥♣♦★"] == [8, 8, 0, 0]


def test_a_rules_file_names_its_people(tmp_path):
    (tmp_path / "us.toml").write_text('people = ["Ann", "Bob", "Cy"]\nplayer3.hand_size = 5')
    out = write_kit(tmp_path / "kit.pdf", rules=tmp_path / "us.toml", parts=["rules"])
    assert "Cy has a hand of 5 cards" in " ".join(page.text for page in read(out.read_bytes()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"square": 14}, "from 15 to 60"),
        ({"square": "big"}, "from 15 to 60"),
        ({"paper": "a5"}, "paper"),
        ({"language": "de"}, "language"),
        ({"parts": "rules,dice"}, "dice"),
        ({"parts": ""}, "parts must name"),
        ({"people": "a,b,c,d,e"}, "at most 4"),
        ({"settings": {"pieces@1": 4}}, "pieces@1"),
        ({"settings": {"deck.dragon": 4}}, "no such card"),
        ({"out": "kit.toml"}, "is a PDF"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        write_kit(**{"out": "kit.pdf"} | options)
    assert not list(tmp_path.iterdir())


def test_the_command_gives_the_same_vectors_and_embedded_fonts_without_numba(tmp_path):
    program = (
        "import sys; from totem_sim.cli import run; status = run(sys.argv[1:]); "
        "sys.exit(status or 'numba' in sys.modules)"
    )
    out = tmp_path / "kit.pdf"
    options = ["--out", out, "--language", "fr", "--rules", "edition", "--set", "pieces@4=6"]
    subprocess.run([sys.executable, "-c", program, "kit", *options], check=True)
    setup = Setup().edited({"rules": "edition", "pieces@4": 6})
    assert out.read_bytes() == kit_pdf(setup, language="fr")
    for page in PdfReader(out).pages:
        assert not page.images
        for font in page["/Resources"]["/Font"].values():
            assert "/FontFile2" in font.get_object()["/FontDescriptor"]
