"""A kit's options, and its parts bound into one PDF."""

import io
import logging
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
)

from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath, is_stream, user_path, write_output
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import people_of
from totem_sim.kit import sheets
from totem_sim.kit.design import COUNTS, KitDesign, playable_tables
from totem_sim.kit.pen import BOLD, GREY, INK, PLAIN, Figure, Pen, Point, can_print
from totem_sim.kit.rules import rules_pages
from totem_sim.kit.sheets import FOOTER, MARGIN, PAPERS, Sheet
from totem_sim.output.teller.changes import OWN_RULES
from totem_sim.output.teller.language import LANGUAGES, Words
from totem_sim.runner.setup import Setup

PARTS = ("rules", "board", "cards", "pieces", "log")
SMALLEST_SQUARE, LARGEST_SQUARE = 15, 60
_MAX_NAME = 80
_RULER = 50  # millimetres
_TEXT_MARGIN, _BETWEEN_COLUMNS = 13, 8


def write_kit(
    out: StrPath,
    *,
    board: StrPath | None = None,
    rules: StrPath | Sequence[StrPath] | None = None,
    settings: Mapping[str, object] | None = None,
    people: str | Sequence[str] | None = None,
    language: str = "en",
    paper: str = "a4",
    square: float | str = 30,
    parts: str | Sequence[str] = PARTS,
) -> Path:
    """Write a design's playtest kit as a PDF, and return its path.

    `people` says who player1, player2... are. By default, a rules file's `people` does.
    """
    path = user_path(out)
    if path.suffix.lower() != ".pdf" and not is_stream(path):
        raise InputError(f"a kit is a PDF: name a file such as kit.pdf, not {quoted(str(out))}")
    setup = Setup().with_options({"board": board, "rules": rules, "settings": settings}, COUNTS)
    names = _people_in(rules) if people is None else values.items("people", people)
    write_output(path, kit_pdf(setup, list(map(str, names)), language, paper, square, parts))
    return path


def kit_pdf(
    setup: Setup,
    names: Sequence[str] = (),
    language: str = "en",
    paper: str = "a4",
    square: float | str = 30,
    parts: str | Sequence[str] = PARTS,
) -> bytes:
    """The same for the same input. It is for 2, 3 and 4 players, whatever the line-up."""
    size = PAPERS[values.choice("paper", paper, list(PAPERS))]
    side = values.number("square, in millimetres,", square, SMALLEST_SQUARE, LARGEST_SQUARE)
    wanted = {values.choice("part", part, PARTS) for part in values.items("parts", parts)}
    if not wanted:
        raise InputError(f"parts must name some of {','.join(PARTS)}")
    design = _design(setup, names, values.choice("language", language, LANGUAGES))
    every_sheet = {
        "board": sheets.board_sheets(design, size, side),
        "cards": sheets.card_sheets(design, size),
        "pieces": sheets.piece_sheets(design, size, side),
        "log": sheets.log_sheets(design, size),
    }
    pages = [_rules(design, size)] if "rules" in wanted else []
    for part, its_sheets in every_sheet.items():
        for number, sheet in enumerate(its_sheets if part in wanted else (), 1):
            title = design.words.say("kit.part", part)
            label = design.words.say("kit.sheet", title, number=number, of=len(its_sheets))
            pages.append(_sheet(design, sheet, label))
    return _bound(design, pages)


def _people_in(rules: Any) -> Sequence[str]:
    """Those of the last rules file that names any."""
    sources = rules if isinstance(rules, list | tuple) else [rules] if rules else []
    named = [people_of(path) for path in map(user_path, sources) if path.is_file()]
    return [name.title() for name in next(filter(None, reversed(named)), ())]


def _design(setup: Setup, names: Sequence[str], language: str) -> KitDesign:
    if len(names) > MAX_PLAYERS or any(len(name) > _MAX_NAME for name in names):
        raise InputError(f"people takes at most {MAX_PLAYERS} names of {_MAX_NAME} characters")
    words = Words(language)
    notices = [words.say("kit.reconstruction")] if setup.board.is_reconstruction else []

    def printable(name: str, stand_in: str) -> str:
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        if can_print(name):
            return name or stand_in
        note = f"Note: the kit's font cannot print {quoted(name)}, so it says {quoted(stand_in)}."
        logging.getLogger("totem_sim").warning(note)
        notices.append(words.say("kit.unprintable", stand_in))
        return stand_in

    people = [printable(name, words.player(place)) for place, name in enumerate(names)]
    name = printable(setup.board.name, words.say("kit.this_board"))
    tables = playable_tables(setup)
    if not people and any(map(_tells_people_apart, tables.values())):
        notices.append(words.say("kit.unnamed"))
    return KitDesign(setup, tables, Words(language, people), name, notices)


def _tells_people_apart(table: Setup) -> bool:
    has_own_rules = any(option in OWN_RULES for p in table.players for option, _ in p.given)
    return has_own_rules or table.seats == "fixed" or table.first.startswith("player")


Pages = tuple[PageTemplate, list[Flowable]]  # what fills one page or more, and their form


def _rules(design: KitDesign, paper: Point) -> Pages:
    width = (paper[0] - 2 * _TEXT_MARGIN - _BETWEEN_COLUMNS) / 2
    height = paper[1] - _TEXT_MARGIN - MARGIN - FOOTER
    lefts = _TEXT_MARGIN, _TEXT_MARGIN + width + _BETWEEN_COLUMNS
    frames = [_frame(left, width, height) for left in lefts]
    form = _form(design, paper, frames, design.words.say("kit.part.rules"), "")
    return form, list(rules_pages(design, width * mm))


def _sheet(design: KitDesign, sheet: Sheet, label: str) -> Pages:
    room = sheets.room(sheet.paper)
    form = _form(design, sheet.paper, [_frame(MARGIN, *room)], label, sheet.hint)
    return form, [Figure(sheet.draw, room, mm)]


def _frame(left: float, width: float, height: float) -> Frame:
    return Frame(left * mm, (MARGIN + FOOTER) * mm, width * mm, height * mm, 0, 0, 0, 0)


def _form(
    design: KitDesign, paper: Point, frames: list[Frame], label: str, hint: str
) -> PageTemplate:
    def footer(canvas: Canvas, _: object) -> None:
        pen, words, width = Pen(canvas), design.words, sheets.room(paper)[0]
        room = width - _RULER - 6
        with pen.at(MARGIN * mm, MARGIN * mm, mm):
            pen.text((0, 8.6), f"TOTEM · {design.name} · {label}", 2.9, INK, BOLD, 0, room)
            if design.setup.board.is_reconstruction:
                pen.text((0, 5), words.say("kit.reconstruction"), 2.3, GREY, PLAIN, 0, room)
            pen.text((0, 1.4), hint, 2.3, INK, PLAIN, 0, width)
            if hint:
                with pen.at(width - _RULER - 0.2, 7):
                    _ruler(pen, words.say("kit.ruler", _RULER))

    return PageTemplate(label, frames, onPage=footer, pagesize=(paper[0] * mm, paper[1] * mm))


def _ruler(pen: Pen, caption: str) -> None:
    pen.line([(0, 0), (_RULER, 0)], INK, 0.2)
    for tick in range(0, _RULER + 1, 5):
        pen.line([(tick, 0), (tick, 1.5 if tick % 10 else 3)], INK, 0.2)
    pen.text((_RULER / 2, -2), caption, 2.3, INK, room=_RULER)


def _bound(design: KitDesign, pages: list[Pages]) -> bytes:
    file, story = io.BytesIO(), list(pages[0][1])
    for form, flowables in pages[1:]:
        story += [NextPageTemplate(str(form.id)), PageBreak(), *flowables]
    BaseDocTemplate(
        file,
        pageTemplates=[form for form, _ in pages],
        title=f"TOTEM · {design.name}",
        author="",
        subject="",
        creator="totem-sim",
        lang=design.words.language,
        printScaling="None",  # so that a reader offers to print at true size
        initialFontName=PLAIN,
        invariant=True,  # no date, and no random identifier
    ).build(story)
    return file.getvalue()
