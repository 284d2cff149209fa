import datetime
import io
import zipfile

import openpyxl
import pytest

from totem_sim import InputError
from totem_sim.sheets.headings import is_log_header
from totem_sim.sheets.playtests import read_playtests
from totem_sim.sheets.sheet import read_sheet

HEADER = ["players", "turns", "minutes"]
CSV = 'players,turns,minutes\n"Zoé, Mum",50,12.5\n2,44,\n'
EMPTY = '<table:table-cell table:number-columns-repeated="16000"/>'


def xlsx(*sheets, **cells):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for name, value in cells.items():
        sheet[name] = value
    book.save(content)
    return content.getvalue()


def ods_row(values, copies=1, before=""):
    cells = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        if isinstance(value, str)
        else f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        for value in values
    )
    start = f'<table:table-row table:number-rows-repeated="{copies}">'
    return f"{start}{before}{cells}{EMPTY}</table:table-row>"


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest", "calcext")
    )
    table = f'<table:table table:name="Log">{"".join(rows)}{ods_row([], 10**6)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        document = f"<office:document-content {spaces}>{body}</office:document-content>"
        archive.writestr("content.xml", document)
    return content.getvalue()


def test_a_workbook_is_read_as_its_text_from_the_first_sheet_with_a_header():
    rows = [["Our games"], [], HEADER, ["Zoé, Mum", 50, 12.5], [2, 44]]
    for content in (xlsx([["Players", "Ann"]], rows, [HEADER, [4, 9]]), ods(*map(ods_row, rows))):
        games = read_playtests(content).games
        assert games == read_playtests(CSV).games and [game.row for game in games] == [4, 5]


@pytest.mark.parametrize(
    "value", [datetime.time(0, 12), datetime.date(2026, 5, 1), datetime.timedelta(0, 750), "=B2/4"]
)
def test_what_is_no_number_is_refused_by_its_cell(value):
    with pytest.raises(InputError, match=r"row 2: minutes must be a number.*cell C2"):
        read_playtests(xlsx([HEADER, [2, 50, value]]))


def test_a_formulas_error_is_not_an_empty_cell():
    error = (
        '<table:table-cell office:value-type="string" office:string-value="" '
        'calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>'
    )
    header = ["turns", "players", "minutes"]
    books = xlsx([header, ["#REF!", 2, 9]]), ods(ods_row(header), ods_row([2, 9], before=error))
    for content in books:
        assert "#REF!" in read_playtests(content).left_out[0].reason


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xlsx([HEADER, [2, 50]], XFD1048576="x"), "row 1,048,576 and column 16,384"),
        (ods(ods_row(HEADER), ods_row([2, 50], 10**9)), "limit of 2,000,000 cells"),
        (ods(ods_row(HEADER), ods_row([2, 50], 1001)), "limit of 1,000 rows"),
        (ods(ods_row(HEADER), " " * 2**20), "unpacked, it is larger"),
        (ods(ods_row(HEADER), ods_row(["x" * 2000], 900)), "unpacked, it is larger"),
        (xlsx([HEADER])[:-99], "damaged"),
        (b"\xd0\xcf\x11\xe0", "save it as a plain .xlsx"),
    ],
    ids=range(7),
)
def test_a_workbook_that_cannot_be_held_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_sheet(content, is_log_header, max_rows=1000, max_bytes=2**20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_text_file_can_be_written_back_as_it_was(encoding, separator):
    content = "Été\r\nplayers|turns|note\r\n2|50|'=1\r\n".replace("|", separator).encode(encoding)
    sheet = read_sheet(content, is_log_header, 9, 999)
    [block] = sheet.blocks
    rows = [row.cells for row in (*block.titles, block.header, *block.rows)]
    assert rows[-1][-1] == "=1" and sheet.form.content(rows) == content
