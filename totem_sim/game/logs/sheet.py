"""A playtest log as a spreadsheet saves it, with headings in English or French."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from totem_sim.errors import InputError, quoted
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.logs.entries import MAX_GAMES, MAX_NAME, LeftOut, Playtest, Playtests, name_key
from totem_sim.game.spreadsheet import Row, rows_from_header
from totem_sim.game.values import plain

_MAX_TURNS = 100_000
_LONGEST_HEADING = 200
_WORDS = {
    "players": "players joueurs joueuses participants",
    "turns": "turns tours coups",
    "minutes": "minutes minute mins min mn duration duree temps",
    "winner": "winner winners vainqueur vainqueurs gagnant gagnante gagnants",
    "rules_file": "rules_file",
}
_COLUMN_OF = {word: column for column, words in _WORDS.items() for word in words.split()}
# With one of these in its heading, a column may be in another unit.
_OTHER_UNITS = {
    "turns": {"per", "par", "each", "chacun", "/", "rounds", "manches"},
    "minutes": {"per", "par", "each", "chacun", "/", "h", "hours", "heures", "sec", "seconds"}
    | {"s", "secs", "secondes"},
}
_NOT_KNOWN = re.compile(r"[-–—?/. ]+|n[/.]?[acd]\.?|#[\w/]+[!?]?|unknown|inconnue?", re.I)
_TIME = re.compile(r"(-?\d{0,9}[.,]?\d{1,20}(?:e[+-]?\d{1,2})?) ?(?:mn|mins?|minutes?)?", re.I)


class _ColumnError(InputError):
    """A fault that is gone if these columns are not read."""

    def __init__(self, message: str, *columns: str) -> None:
        super().__init__(message)
        self.columns = columns


def read_sheet(text: str) -> Playtests:
    header = next(rows_from_header(text, _headings_known), (0, []))[1]
    if not header:
        raise InputError(
            "no header found: a row must name the columns players, and turns, minutes or winner, "
            "with commas, semicolons or tabs between"
        )
    unused: dict[str, str] = {}
    while True:
        try:
            return _read(rows_from_header(text, _headings_known), unused)
        except _ColumnError as error:
            # Beside exact headings, any other column has always been free to hold anything.
            places = [at for column in error.columns for at in _places(header, column, unused)]
            loose = [header[at] for at in places if not _is_exact(header[at])]
            if not loose or not _is_plain_header(header):
                raise InputError(str(error)) from None
            unused |= dict.fromkeys(loose, str(error))


def _read(rows: Iterator[Row], unused: dict[str, str]) -> Playtests:
    header = next(rows)[1]
    places = {}
    for column in _WORDS:
        if candidates := _places(header, column, unused):
            _check_heading(column, [header[at] for at in candidates])
            places[column] = candidates[0]
    games: list[Playtest] = []
    left_out: list[LeftOut] = []
    for number, cells in rows:
        written = {column: cells[at] for column, at in places.items() if cells[at : at + 1]}
        if any(cells[len(header) :]):
            raise InputError(
                f"row {number}: it has {len(cells)} cells, and the header {len(header)}; a cell "
                "that holds the separator, as a list of names or a decimal comma may, needs quotes"
            )
        if any(written.values()):
            games.append(_game(number, written, left_out))
        if len(games) > MAX_GAMES:
            raise InputError(f"more than the limit of {MAX_GAMES:,} games")
    others = [cell for at, cell in enumerate(header) if cell and at not in places.values()]
    columns = {column: header[at] for column, at in places.items()}
    return Playtests(games, left_out, columns, {cell: unused.get(cell, "") for cell in others})


def _is_exact(heading: str) -> bool:
    return plain(heading) in ("players", "turns", "minutes", "winner")


def _is_plain_header(cells: Sequence[str]) -> bool:
    names = set(map(plain, cells))
    return "players" in names and bool(names & {"turns", "minutes"})


def _headings_known(cells: list[str]) -> int:
    if _is_plain_header(cells):
        return len(_WORDS) + 1
    columns = set(filter(None, map(_column_of, cells)))
    return len(columns) if "players" in columns and columns - {"players", "rules_file"} else 0


def _words(heading: str) -> list[str]:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading.casefold()))
    text = re.sub(r"rules[ -]?file|fichier de regles", "rules_file", text)
    text = re.sub(r"(?<=\w)\(s\)", "s", re.sub(r"['’]s\b|(per|each) game|par partie", "", text))
    return re.findall(r"rules_file|[a-z]+|/", text)


def _column_of(heading: str) -> str | None:
    """The first of our words in a heading decides, as in "turns (all players)"."""
    words = _words(heading) if len(heading) <= _LONGEST_HEADING else []
    return next((_COLUMN_OF[word] for word in words if word in _COLUMN_OF), None)


def _places(header: Sequence[str], column: str, unused: dict[str, str]) -> list[int]:
    """Of the headings that may mean a column. An exact one comes before all others."""
    places = [at for at, cell in enumerate(header) if cell not in unused]
    exact = [at for at in places if plain(header[at]) == column]
    return exact or [at for at in places if _column_of(header[at]) == column]


def _check_heading(column: str, headings: Sequence[str]) -> None:
    if headings[1:]:
        both = " and ".join(map(quoted, headings[:2]))
        raise _ColumnError(f"the header has two columns called {column}: {both}", column)
    if _OTHER_UNITS.get(column, set()) & set(_words(headings[0])):
        raise _ColumnError(
            f"the column {quoted(headings[0])} may be in another unit; if it holds the {column} "
            f"of a whole game, everybody's together, call it {column}",
            column,
        )


def _game(row: int, written: dict[str, str], left_out: list[LeftOut]) -> Playtest:
    for column in ("turns", "minutes", "winner"):
        text = written.get(column, "")
        is_words = column == "minutes" and text and not re.search(r"\d", text)
        is_a_name = column == "winner" and text.lower() in map(name_key, _listed(written))
        if is_words or (_NOT_KNOWN.fullmatch(text) and not is_a_name):
            left_out.append(LeftOut(row, f"its {column}, given as {quoted(written.pop(column))}"))
    column = "players"
    try:
        if not written.get("players"):
            # With no exact column filled in, the row is a remark in another one.
            raise _ColumnError("players is empty", *(c for c, text in written.items() if text))
        people = _people(_listed(written))
        count = len(people) or _whole("players", written["players"], MAX_PLAYERS)
        column = "turns"
        turns = _whole("turns", written["turns"], _MAX_TURNS) if written.get("turns") else None
        column = "minutes"
        minutes = _minutes(written["minutes"]) if written.get("minutes") else None
        column = "winner"
        winner = _winner(written["winner"], people, count) if written.get("winner") else None
    except InputError as error:
        raise _ColumnError(f"row {row}: {error}", *getattr(error, "columns", [column])) from None
    return Playtest(count, turns, minutes, winner, people, written.get("rules_file", ""), row=row)


def _listed(written: dict[str, str]) -> list[str]:
    return [" ".join(name.split()) for name in written.get("players", "").strip(", ").split(",")]


def _people(names: list[str]) -> tuple[str, ...]:
    """Nobody, if the cell holds a number."""
    if all(re.fullmatch(r"[\d. -]*", name) for name in names):
        return ()
    keys = list(map(name_key, names))
    if len(names) == 1 or re.search(r" (and|et|&) ", keys[-1]):
        raise InputError(
            "players must be a number, or names with commas and nothing else between, as in "
            f"'Ann, Bob', not {quoted(', '.join(names))}"
        )
    if len(names) > MAX_PLAYERS:
        raise InputError(f"players names {len(names)} people, and the most is {MAX_PLAYERS}")
    for name, key in zip(names, keys, strict=True):
        if not key or key.isdigit() or len(name) > MAX_NAME:
            raise InputError(
                f"a name has 1 to {MAX_NAME} characters, and is no number, unlike {quoted(name)}"
            )
        if keys.count(key) > 1:
            raise InputError(f"players names {quoted(name)} twice")
    return tuple(names)


def _winner(text: str, people: Sequence[str], count: int) -> int:
    keys = list(map(name_key, people))
    if name_key(text) in keys:
        return keys.index(name_key(text)) + 1
    what = "winner, the winner's place in the turn order,"
    if people:
        what = f"winner, unless it is one of {quoted(', '.join(people))}, is a place, and"
    return _whole(what, text, count)


def _whole(what: str, text: str, most: int) -> int:
    digits = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", text)  # 1.000 might be a thousand
    if not digits or not 1 <= int(digits[1]) <= most:
        raise InputError(f"{what} must be a whole number from 1 to {most}, not {quoted(text)}")
    return int(digits[1])


def _minutes(text: str) -> float:
    if not (time := _TIME.fullmatch(text)):
        raise InputError(f"minutes must be a number, such as 12.5, not {quoted(text)}")
    return float(time[1].replace(",", "."))
