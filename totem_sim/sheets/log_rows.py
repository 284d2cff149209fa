"""The games in the rows of a playtest log."""

import difflib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from totem_sim.errors import InputError, quoted
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.values import plain
from totem_sim.sheets.entries import MAX_NAME, Playtest, Playtests, name_key
from totem_sim.sheets.headings import UNITS, advice_on, is_label_of_sums, read_heading
from totem_sim.sheets.sheet import Block, SheetRow, folded

_MAX_TURNS = 100_000
_SEATS = tuple(f"player{place}" for place in range(1, 10))
_WHO = (*_SEATS, "players")
_NOT_KNOWN = re.compile(r"[-–—?/. ]+|n[/.]?[acd]\.?|#[\w/]+[!?]?|unknown|inconnue?", re.I)
_NOBODY = re.compile(
    r"\W*(nobody|no[ -]one|none|abandon(ed|ne|nee)?|unfinished|not finished|personne|aucune?"
    r"|inachevee?|(non|pas) (finie?|terminee?))\b"
)
_NUMBER = re.compile(r"[\d., -]*")
_TIME = re.compile(r"(-?\d{0,9}[.,]?\d{1,20}(?:e[+-]?\d{1,2})?)\s?([a-z]*)\.?")
_BETWEEN_NAMES = re.compile(r",? (?:and|et) |,? ?&|,", re.I)

Cells = dict[str, str]  # a row's filled cells, by column
Names = tuple[str, ...]


class _CellError(InputError):
    """A fault that is gone if these columns are not read."""

    def __init__(self, message: str, *columns: str) -> None:
        super().__init__(message)
        self.columns = columns


def read_games(blocks: Sequence[Block]) -> Playtests:
    if not blocks:
        raise InputError(
            "no header found: a row must name the columns players, and turns, minutes or winner, "
            "with commas, semicolons or tabs between"
        )
    log = Playtests([])
    for part in map(_read_block, blocks):
        log.games += part.games
        log.left_out += part.left_out
        log.columns = part.columns | log.columns
        log.unused |= part.unused
    return log


def _read_block(block: Block) -> Playtests:
    """Beside exact headings, a column with any other heading is free to hold anything."""
    header = block.header.cells
    exact = set(map(plain, header)) & {"players", "turns", "minutes", "winner"}
    columns = {cell: heading.column for cell in header if (heading := read_heading(cell))}
    unused = {c: "another column says that" if c in columns else advice_on(c) for c in header if c}
    while True:
        try:
            return _read_columns(block, _places(block, columns), unused)
        except _CellError as error:
            loose = [cell for cell in columns if columns[cell] in set(error.columns) - exact]
            if not loose or "players" not in exact or not exact & {"turns", "minutes"}:
                raise
            for cell in loose:
                del columns[cell]
                unused[cell] = str(error)


def _places(block: Block, columns: Mapping[str, str]) -> dict[str, int]:
    """Where each column is read, given the column that each heading stands for."""
    header, places = block.header.cells, {}
    for column in dict.fromkeys(columns.values()):
        found = [place for place, cell in enumerate(header) if columns.get(cell) == column]
        found = [place for place in found if plain(header[place]) == column] or found
        if column == "players" and found[1:]:  # one may count them, and another name them
            found = [place for place in found if _has_words(block, place)] or found
        if found[1:]:
            both = " and ".join(quoted(header[place]) for place in found[:2])
            raise _CellError(f"the header has two columns called {column}: {both}", column)
        places[column] = found[0]
    seats = [places[seat] for seat in _SEATS if seat in places]
    has_both = seats and "players" in places  # "Player 1" may then hold a score, or an age
    if has_both and (_has_words(block, places["players"]) or not _has_words(block, seats[0])):
        return {column: place for column, place in places.items() if column not in _SEATS}
    return places


def _has_words(block: Block, place: int) -> bool:
    """Whether most of a column is not numbers."""
    cells = [row.cells[place] for row in block.rows if any(row.cells[place : place + 1])]
    return 2 * sum(not _NUMBER.fullmatch(cell) for cell in cells) > len(cells)


def _read_columns(block: Block, places: Mapping[str, int], unused: Mapping[str, str]) -> Playtests:
    log = Playtests([])
    log.columns = {column: block.header.cells[place] for column, place in places.items()}
    log.unused = {cell: why for cell, why in unused.items() if cell not in log.columns.values()}
    if not places.keys() & {"players", "player1"}:
        advice = "".join(f"; for {quoted(cell)}, {why}" for cell, why in log.unused.items() if why)
        raise InputError(f"row {block.header.number} has no column players{advice}")
    heading = read_heading(log.columns.get("minutes", ""))
    rows = _game_rows(block, places, log)
    most_have_a_winner = 2 * sum("winner" in cells for _, cells in rows) > len(rows)
    for row, cells in rows:
        if most_have_a_winner and "winner" not in cells:
            log.leave_out(row.number, "a game with no winner; write ? if it was finished")
            continue
        try:
            log.games.append(_game(row.number, cells, heading.unit if heading else 1, log))
        except _CellError as error:
            cell = row.cell_name(next(places[c] for c in error.columns if c in places))
            raise _CellError(f"row {row.number}: {error} (cell {cell})", *error.columns) from None
    return log


def _game_rows(
    block: Block, places: Mapping[str, int], log: Playtests
) -> list[tuple[SheetRow, Cells]]:
    """All but the sums, the remarks and the abandoned games."""
    rows, width = [], len(block.header.cells)
    for row in block.rows:
        if any(row.cells[width:]):
            raise InputError(
                f"row {row.number}: it has {len(row.cells)} cells, and the header {width}; a cell "
                "that holds the separator, as a list of names or a decimal comma may, needs quotes"
            )
        padded = row.cells + [""] * (width - len(row.cells))
        cells = {column: padded[place] for column, place in places.items() if padded[place]}
        if not cells:
            continue
        label = next((cell for cell in row.cells if not _NUMBER.fullmatch(cell)), "")
        is_remark = list(cells.values()) == [label] == row.cells[:1] and len(_names(label)) == 1
        if is_remark or is_label_of_sums(label):
            log.leave_out(row.number, f"{quoted(label)}, which is no game")
        elif _NOBODY.match(folded(cells.get("winner", ""))) and not _names_winner(cells):
            log.leave_out(row.number, "a game that was not finished")
        else:
            rows.append((row, cells))
    return rows


def _game(row: int, cells: Cells, unit: float, log: Playtests) -> Playtest:
    listed = _listed(cells)
    if listed == ("",):
        raise _CellError("players is empty", *_WHO, *cells)
    count, people = _table(listed)
    known = {column: cells[column] for column in ("turns", "minutes", "winner") if column in cells}
    for column, text in list(known.items()):
        is_in_words = column == "minutes" and not any(map(str.isdigit, text))
        is_unknown = is_in_words or _NOT_KNOWN.fullmatch(text)
        if is_unknown and not (column == "winner" and _names_winner(cells)):
            log.leave_out(row, f"its {column}, given as {quoted(known.pop(column))}")
    turns = _whole(known["turns"], _MAX_TURNS, "turns") if "turns" in known else None
    minutes = _minutes(known["minutes"], unit) if "minutes" in known else None
    winners = _winners(known["winner"], people, count) if "winner" in known else []
    if len(winners) > 1:
        log.leave_out(row, f"its winner, as it has {len(winners)}")
    winner = winners[0] if len(winners) == 1 else None
    rules_file, board = cells.get("rules_file", ""), cells.get("board", "")
    return Playtest(count, turns, minutes, winner, people, rules_file, board, row=row)


def _listed(cells: Cells) -> Names:
    """The names at the table, or else what stands for their number."""
    seated = [" ".join(cells[seat].split()) for seat in _SEATS if seat in cells]
    names = tuple(name for name in seated if name.strip("-–—/") and name.lower() != "n/a")
    return names or _names(cells.get("players", ""))


def _names_winner(cells: Cells) -> bool:
    """Somebody may be called Nobody, or Nc."""
    return name_key(cells["winner"]) in map(name_key, _listed(cells))


@lru_cache(maxsize=1024)
def _names(cell: str) -> Names:
    if "," not in cell:  # one on each line of the cell, perhaps
        cell = cell.replace("\n", ",")
    return tuple(map(str.strip, _BETWEEN_NAMES.split(" ".join(cell.split()).strip(", "))))


@lru_cache(maxsize=1024)
def _table(listed: Names) -> tuple[int, Names]:
    """How many played, and who, if they are named."""
    if all(map(_NUMBER.fullmatch, listed)) or (len(listed) == 1 and listed[0][0].isdigit()):
        count = re.sub(r" ?(players?|joueurs?)$", "", ",".join(listed), flags=re.I)
        return _whole(count, MAX_PLAYERS, "players"), ()
    if len(listed) == 1:
        fault = "players must be a number, or names with commas between, as in 'Ann, Bob'"
        raise _CellError(f"{fault}, not {quoted(listed[0])}", *_WHO)
    if len(listed) > MAX_PLAYERS:
        fault = f"players names {len(listed)} people, and the most is {MAX_PLAYERS}"
        raise _CellError(fault, *_WHO)
    keys = list(map(name_key, listed))
    for name, key in zip(listed, keys, strict=True):
        if not key or key.isdigit() or len(name) > MAX_NAME:
            fault = f"a name has 1 to {MAX_NAME} characters, and is no number"
            raise _CellError(f"{fault}, unlike {quoted(name)}", *_WHO)
        if keys.count(key) > 1:
            raise _CellError(f"players names {quoted(name)} twice", *_WHO)
    return len(listed), listed


def _winners(text: str, people: Names, count: int) -> list[int]:
    """Their places."""
    with suppress(InputError):  # a name may hold "&", and a place may be written 1,0
        return [_place(text, people, count)]
    return sorted({_place(name, people, count) for name in _names(re.sub("[/+]", ",", text))})


def _place(winner: str, people: Names, count: int) -> int:
    keys = list(map(name_key, people))
    if name_key(winner) in keys:
        return keys.index(name_key(winner)) + 1
    if not people or _NUMBER.fullmatch(winner):
        return _whole(winner, count, "winner", ", the winner's place in the turn order,")
    [nearest] = difflib.get_close_matches(name_key(winner)[:MAX_NAME], keys, n=1, cutoff=0)
    fault = f"the winner {quoted(winner)} is not one of that game's players"
    raise _CellError(f"{fault}; did you mean {quoted(people[keys.index(nearest)])}?", "winner")


def _whole(text: str, most: int, column: str, meaning: str = "") -> int:
    digits = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", text)  # 1.000 might be a thousand
    if not digits or not 1 <= int(digits[1]) <= most:
        fault = f"{column}{meaning} must be a whole number from 1 to {most}, not {quoted(text)}"
        raise _CellError(fault, *(_WHO if column == "players" else [column]))
    return int(digits[1])


def _minutes(text: str, unit: float) -> float:
    """A unit in the cell outranks the heading's."""
    time = _TIME.fullmatch(text.lower())
    if not time or (time[2] and time[2] not in UNITS):
        raise _CellError(f"minutes must be a number, such as 12.5, not {quoted(text)}", "minutes")
    return float(time[1].replace(",", ".")) * UNITS.get(time[2], unit)
