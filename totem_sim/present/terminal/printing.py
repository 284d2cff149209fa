"""Printing results. Everything goes through `Text`, so that no user's words are read as markup."""

from collections.abc import Callable

from rich.columns import Columns
from rich.console import Console, Group
from rich.text import Text

from totem_sim.analysis.advise import Advice
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.design.designing import Designing
from totem_sim.analysis.flow import Flow
from totem_sim.analysis.par import Par
from totem_sim.analysis.placement import Placement
from totem_sim.analysis.replay import Replay
from totem_sim.output import drawing
from totem_sim.output.names import hand_words
from totem_sim.output.numbers import counted
from totem_sim.output.rules_words import rules_words
from totem_sim.output.terminal import print_table, say
from totem_sim.present import charts
from totem_sim.present.tables import tables
from totem_sim.wording import sentence
from totem_sim.wording.review import chances_words, remark

_NUMBERED = 9  # actions on the board


def print_result(console: Console, result: Result, details: bool = False) -> None:
    if result.partial:
        say(console, "PARTIAL: the run was cut short, and this is what it had measured.", "bold")
    _print_answer(console, result)
    if not result.doubt:
        _print_boards(console, result)
    for table in tables(result):
        if table:
            print_table(console, table)
    console.print()
    say(console, _provenance(result), "dim")
    if result.notice:
        say(console, result.notice)


def _print_answer(console: Console, result: Result) -> None:
    for conclusion in result.sentences():
        say(console, conclusion, "bold")
    for warning in result.warnings:
        say(console, f"Note: {warning}", "yellow")


def _print_boards(console: Console, result: Result) -> None:
    pictures, key = [], drawing.PIECES_KEY
    if isinstance(result, Placement | Flow):
        pictures = [e for e in charts.exhibits(result) if isinstance(e, charts.Picture)]
    marks: dict[str, tuple[str, str]] = {}
    if isinstance(result, Flow):
        key = "A number says how often moves end on a square; the busiest has 99."
    if isinstance(result, Advice):
        title = f"{result.to_move.capitalize()} holds {hand_words(result.hand)}"
        pictures = [charts.Picture(title, "", charts.position_scene(result))]
        ranked = reversed(list(enumerate(result.actions[:_NUMBERED], 1)))
        marks = {choice.to: (str(rank), "bold") for rank, choice in ranked if choice.to}
        key += " A number is where that action below ends."
    boards = [
        Group(
            Text(p.title, "bold"),
            drawing.drawn(result.setup.board, marks | drawing.marks_of(p.scene)),
        )
        for p in pictures
    ]
    if isinstance(result, Designing):
        boards = [Group(Text(o.name, "bold"), drawing.grid_of(o.board)) for o in result.boards]
        key = "Capitals are starts, small letters are marks, and # is the centre."
    if boards:
        console.print()
        console.print(Columns(boards, padding=(0, 3 if isinstance(result, Designing) else 6)))
        say(console, key, "dim")


def print_replay(console: Console, replay: Replay, pause: Callable[[], None]) -> None:
    say(console, drawing.PIECES_KEY, "dim")
    say(console, rules_words(replay.setup, replay.colours_by_place), "dim")
    titles = ["The deal", *(f"Turn {turn.number}: {sentence(turn)}" for turn in replay.played)]
    for number, (title, scene) in enumerate(zip(titles, replay.scenes(), strict=True)):
        marks = {square: drawing.piece(*held) for square, held in scene.loose.items()}
        marks |= {square: drawing.totem(c, scene.heights[c]) for c, square in scene.totems.items()}
        console.print()
        say(console, title, "bold")
        console.print(drawing.drawn(replay.setup.board, marks))
        for colour, hand in scene.hands.items():
            player = replay.deal[colour]["player"]
            say(console, f"{colour} ({player}) holds {hand_words(hand)}", colour)
        if replay.review and not replay.doubt:
            say(console, chances_words(replay.review, number))
            if number:
                say(console, remark(replay.review, number))
        pause()
    console.print()
    _print_answer(console, replay)
    if replay.notice:
        say(console, replay.notice)


def _provenance(result: Result) -> str:
    setup, rules = result.setup, result.rules_text()
    if isinstance(result, Par):
        return f"Board {setup.board.name}; {rules}."
    played = f" Played in {result.seconds:.1f}s." if result.jobs else ""
    games = f"{counted(result.games, 'game')}; " if hasattr(result, "games") else ""
    return (
        f"{games}{result.played_by()}; {result.board_text()}; {rules}; seed {setup.seed}. "
        f"Brackets are 95% intervals.{played}"
    )
