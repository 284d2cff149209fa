"""A log of real games: a spreadsheet, or an export of BG Stats."""

import os
import re
from pathlib import Path, PureWindowsPath
from statistics import median

from totem_sim.errors import InputError, quoted
from totem_sim.files import StrPath, read_bytes, user_path
from totem_sim.game import values
from totem_sim.game.board import BUNDLED, load_board
from totem_sim.game.rules import NAMED_RULES, read_rules_file
from totem_sim.sheets.entries import GUEST, MAX_GAMES, LoggedRules, Playtest, Playtests, name_key
from totem_sim.sheets.headings import is_log_header
from totem_sim.sheets.log_rows import read_games
from totem_sim.sheets.sheet import decoded, read_sheet

TITLE = "Totem"
MAX_BYTES = 32 * 2**20
MAX_PEOPLE, MAX_RULES_FILES, MAX_BOARDS = 1000, 30, 30
_EXPORT = re.compile(rb'\W{0,3}?[\s\0]*\{[\s\0]*["}]')  # JSON, after any byte order mark
_MAX_MINUTES = 999
_ABSURD = 5  # times the usual time, or that part of it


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
        log = _parsed(content, str(title))
        _use_first_spellings(log)
        _open_boards(log, folder)
        _open_rules(log, folder)
        _drop_absurd_times(log)
        log.name, log.left_out = Path(name).name, sorted(log.left_out)
        if not any(g.turns or g.minutes or (g.people and g.winner) for g in log.games):
            causes = [f"row {entry.row} loses {entry.reason}" for entry in log.left_out[:1]]
            causes += [f"{quoted(c)} is not used ({why})" for c, why in log.unused.items() if why]
            fault = "no game has its turns, its minutes, or names and a winner filled in"
            raise InputError("; ".join([fault, *causes[:4]]))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return log


def _parsed(content: bytes, title: str) -> Playtests:
    if len(content) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 1024:,} KiB")
    if _EXPORT.match(content):
        from totem_sim.sheets.bgstats import read_export  # pydantic is slow to import

        return read_export(decoded(content)[0], title)
    return read_games(read_sheet(content, is_log_header, MAX_GAMES, MAX_BYTES).blocks)


def _use_first_spellings(log: Playtests) -> None:
    spellings: dict[str, str] = {}
    for game in log.games:
        game.people = tuple(spellings.setdefault(name_key(name), name) for name in game.people)
    if len(spellings.keys() - {GUEST}) > MAX_PEOPLE:
        raise InputError(f"more than the limit of {MAX_PEOPLE:,} people")


def _open_boards(log: Playtests, folder: Path | None) -> None:
    first_rows = {game.board: game.row for game in reversed(log.games) if game.board}
    sources = {name: _board_source(name, folder) for name in first_rows}
    if not any(sources.values()):
        for game in log.games:
            game.board = ""
        if heading := log.columns.pop("board", ""):
            log.unused[heading] = "no cell names a bundled board, or a file beside the log"
        return
    if len(sources) > MAX_BOARDS:
        raise InputError(f"more than the limit of {MAX_BOARDS} boards")
    for name, source in sources.items():
        if source is None:
            raise InputError(
                f"row {first_rows[name]}: the board {quoted(name)} is neither a file beside the "
                f"log nor one of {', '.join(BUNDLED)}"
            )
        log.boards[name] = load_board(source)


def _board_source(name: str, folder: Path | None) -> str | Path | None:
    if values.plain(name) in map(values.plain, BUNDLED):
        return name
    return folder and (_file_beside(folder, name) or _file_beside(folder, f"{name}.toml"))


def _file_beside(folder: Path, name: str) -> Path | None:
    """The file of this name in the log's folder, or below it."""
    way = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    if way.anchor or ".." in way.parts:
        return None
    path = folder.joinpath(*way.parts)
    return path if os.path.isfile(path) else None  # noqa: PTH113 (Path's own fails on a long name)


def _open_rules(log: Playtests, folder: Path | None) -> None:
    if len({game.rules_file for game in log.games} - {""}) > MAX_RULES_FILES:
        raise InputError(f"more than the limit of {MAX_RULES_FILES} rules files")
    first_at_table: dict[tuple[str, frozenset[str]], Playtest] = {}
    for game in (game for game in log.games if game.rules_file):
        name = game.rules_file
        try:
            if rules := log.rules.get(name) or _logged_rules(name, folder):
                log.rules[name] = rules
                earlier = first_at_table.setdefault((name, frozenset(game.people)), game)
                _check_who_is_helped(log, game, earlier)
            else:
                log.leave_out(game.row, f"a game whose rules file {quoted(name)} is not at hand")
        except InputError as error:
            raise InputError(f"row {game.row}: {error}") from None
    log.games = [game for game in log.games if not game.rules_file or game.rules_file in log.rules]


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


def _drop_absurd_times(log: Playtests) -> None:
    """A timer left on, or never started. A game without turns goes by its minutes a player."""
    timed = [(g, g.minutes) for g in log.games if g.minutes and 0 < g.minutes <= _MAX_MINUTES]
    a_turn = median([minutes / game.turns for game, minutes in timed if game.turns] or [0])
    a_player = median([minutes / game.players for game, minutes in timed] or [0])
    for game in log.games:
        usual = a_turn * game.turns if game.turns else a_player * game.players
        least, most = usual / _ABSURD, min(usual * _ABSURD, _MAX_MINUTES)
        if game.minutes is not None and not (game.minutes and least <= game.minutes <= most):
            hint = f", where about {usual:.3g} would be usual" if usual else ""
            log.leave_out(game.row, f"its time, {game.minutes:g} minutes{hint}")
            game.minutes = None
