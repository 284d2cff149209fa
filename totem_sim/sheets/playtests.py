"""A log of real games: a spreadsheet, or an export of BG Stats."""

import os
import re
import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath, read_bytes, user_path
from totem_sim.game import values
from totem_sim.game.board import BUNDLED, Board, load_board
from totem_sim.game.rules import NAMED_RULES, read_rules_file
from totem_sim.sheets.entries import (
    GUEST,
    MAX_GAMES,
    LeftOut,
    LoggedRules,
    Playtest,
    Playtests,
    name_key,
)
from totem_sim.sheets.headings import is_log_header
from totem_sim.sheets.log_rows import read_games
from totem_sim.sheets.sheet import decoded, read_sheet

TITLE = "Totem"
MAX_BYTES = 32 * 2**20
MAX_PEOPLE, MAX_RULES_FILES, MAX_BOARDS = 1000, 30, 30
_EXPORT = re.compile(rb'\W{0,3}?[\s\0]*\{[\s\0]*["}]')  # JSON, after any byte order mark
_MAX_MINUTES = 999
_ABSURD = 5  # times the median pace, or that part of it


def load_playtests(source: StrPath, title: str = TITLE) -> Playtests:
    """A log's file, with the rules files and boards beside it that it names."""
    path = user_path(source)
    return read_playtests(read_bytes(path, limit=MAX_BYTES), str(path), title, path.parent)


def read_playtests(
    content: str | bytes, name: str = "the log", title: str = TITLE, folder: Path | None = None
) -> Playtests:
    """A log's content. Without a folder no file is opened, so games that name one are left out."""
    content = content if isinstance(content, bytes) else content.encode(errors="replace")
    try:
        log = _with_first_spellings(_parsed(content, str(title)))
        log = _without_absurd_times(_with_rules(_with_boards(log, folder), folder))
        if not any(g.turns or g.minutes or (g.people and g.winner) for g in log.games):
            causes = [f"row {entry.row} loses {entry.reason}" for entry in sorted(log.left_out)[:1]]
            causes += [f"{quoted(c)} is not used ({why})" for c, why in log.unused.items() if why]
            fault = "no game has its turns, its minutes, or names and a winner filled in"
            raise InputError("; ".join([fault, *causes[:4]]))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return replace(log, name=Path(name).name, left_out=sorted(log.left_out))


def _parsed(content: bytes, title: str) -> Playtests:
    if len(content) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 1024:,} KiB")
    if _EXPORT.match(content):
        from totem_sim.sheets.bgstats import read_export  # pydantic is slow to import

        return read_export(decoded(content)[0], title)
    return read_games(read_sheet(content, is_log_header, MAX_GAMES, MAX_BYTES).blocks)


def _with_first_spellings(log: Playtests) -> Playtests:
    spellings: dict[str, str] = {}
    respelt = {}
    for name in dict.fromkeys(name for game in log.games for name in game.people):
        respelt[name] = spellings.setdefault(name_key(name), name)
    if len(spellings.keys() - {GUEST}) > MAX_PEOPLE:
        raise InputError(f"more than the limit of {MAX_PEOPLE:,} people")
    games = [replace(g, people=tuple(map(respelt.__getitem__, g.people))) for g in log.games]
    return replace(log, games=games)


def _with_boards(log: Playtests, folder: Path | None) -> Playtests:
    first_rows = {game.board: game.row for game in reversed(log.games) if game.board}
    sources = {name: _board_source(name, folder) for name in first_rows}
    if not any(sources.values()):
        columns, unused = dict(log.columns), dict(log.unused)
        if "board" in columns:
            unused[columns.pop("board")] = "no cell names a bundled board, or a file beside the log"
        games = [replace(game, board="") if game.board else game for game in log.games]
        return replace(log, games=games, columns=columns, unused=unused)
    if len(sources) > MAX_BOARDS:
        raise InputError(f"more than the limit of {MAX_BOARDS} boards")
    boards: dict[str, Board] = {}
    for name, source in sources.items():
        if source is None:
            raise InputError(
                f"row {first_rows[name]}: the board {quoted(name)} is neither a file beside the "
                f"log nor one of {', '.join(BUNDLED)}"
            )
        boards[name] = load_board(source)
    return replace(log, boards=boards)


def _board_source(name: str, folder: Path | None) -> str | Path | None:
    if values.plain(name) in map(values.plain, BUNDLED):
        return name
    if folder is None:
        return None
    return _file_beside(folder, name) or _file_beside(folder, f"{name}.toml")


def _file_beside(folder: Path, name: str) -> Path | None:
    """The file of this name in the log's folder, or below it."""
    way = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    if way.anchor or ".." in way.parts:
        return None
    path = folder.joinpath(*way.parts)
    return path if os.path.isfile(path) else None  # noqa: PTH113 (Path's own fails on a long name)


def _with_rules(log: Playtests, folder: Path | None) -> Playtests:
    first_rows = {game.rules_file: game.row for game in reversed(log.games) if game.rules_file}
    if len(first_rows) > MAX_RULES_FILES:
        raise InputError(f"more than the limit of {MAX_RULES_FILES} rules files")
    rules = {}
    for name, row in first_rows.items():
        with _in_row(row):
            if logged := _logged_rules(name, folder):
                rules[name] = logged
    log = replace(log, rules=rules)
    games, left_out = [], list(log.left_out)
    first_at_table: dict[tuple[str, frozenset[str]], Playtest] = {}
    for game in log.games:
        if game.rules_file in rules:
            earlier = first_at_table.setdefault((game.rules_file, frozenset(game.people)), game)
            with _in_row(game.row):
                _check_who_is_helped(log, game, earlier)
        elif game.rules_file:
            reason = f"the game, as its rules file {quoted(game.rules_file)} is not at hand"
            left_out.append(LeftOut(game.row, reason))
            continue
        games.append(game)
    return replace(log, games=games, left_out=left_out)


@contextmanager
def _in_row(row: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"row {row}: {error}") from None


def _logged_rules(name: str, folder: Path | None) -> LoggedRules | None:
    if values.plain(name) in map(values.plain, NAMED_RULES):
        return LoggedRules({"rules": name}, ())
    if folder is None:
        return None
    if not (path := _file_beside(folder, name)):
        raise InputError(f"rules_file names {quoted(name)}, and no such file is beside the log")
    return LoggedRules(*read_rules_file(path, holds=None))  # a record, which no output may replace


def _check_who_is_helped(log: Playtests, game: Playtest, earlier: Playtest) -> None:
    rules, options = log.rules[game.rules_file], log.options_by_place(game)
    if game.people and rules.people:
        if not set(map(name_key, game.people)) & set(map(name_key, rules.people)):
            people = quoted(", ".join(rules.people))
            raise InputError(f"{quoted(game.rules_file)} is for {people}, and none of them plays")
    elif game.people:
        before = dict(zip(earlier.people, log.options_by_place(earlier), strict=True))
        if before != dict(zip(game.people, options, strict=True)):
            raise InputError(
                f"the people are in another order than in row {earlier.row}, so it is not clear "
                f"whom {quoted(game.rules_file)} helps; add a first line to it that names its "
                'player1, player2 and so on, as in people = ["Ann", "Bob"]'
            )


def _without_absurd_times(log: Playtests) -> Playtests:
    """A timer left on, or never started. A game without turns goes by its minutes a player."""
    reasons = {}
    for game in log.games:
        if game.minutes is not None and not 0 < game.minutes <= _MAX_MINUTES:
            reasons[game.row] = f"its time, {game.minutes:g} minutes"
    timed = [game for game in log.games if game.minutes and game.row not in reasons]
    measures: dict[str, Callable[[Playtest], int | None]] = {
        "turn": lambda game: game.turns,
        "player": lambda game: game.players,
    }
    for unit, size_of in measures.items():
        paces = [(g, 60 * (g.minutes or 0) / size) for g in timed if (size := size_of(g))]
        median = statistics.median(pace for _, pace in paces) if paces else 0
        for game, pace in paces:
            is_judged_here = unit == "turn" or not game.turns
            if is_judged_here and not median / _ABSURD <= pace <= median * _ABSURD:
                reasons[game.row] = (
                    f"its time, {game.minutes:g} minutes, which is {pace:,.0f} seconds a {unit} "
                    f"where {median:,.0f} is usual"
                )
    games = [replace(game, minutes=None) if game.row in reasons else game for game in log.games]
    left_out = [*log.left_out, *(LeftOut(row, reason) for row, reason in reasons.items())]
    return replace(log, games=games, left_out=left_out)
