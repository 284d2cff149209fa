"""Printing results. Everything goes through `Text`, so that no user's words are read as markup."""

from collections.abc import Callable

from rich.console import Console

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.par import Par
from totem_sim.analysis.replay import Replay
from totem_sim.present.finding import presenter
from totem_sim.present.tables import tables
from totem_sim.present.terminal import drawing
from totem_sim.present.terminal.console import print_table, say


def print_result(console: Console, result: Result) -> None:
    if result.partial:
        say(console, "PARTIAL: the run was cut short, and this is what it had measured.", "bold")
    for sentence in result.said():
        say(console, sentence, "bold")
    for warning in result.warnings:
        say(console, f"Note: {warning}", "yellow")
    if (boards := presenter("terminal", result)) and not result.doubt:
        boards.draw(console, result)
    for table in tables(result):
        print_table(console, table)
    console.print()
    say(console, _provenance(result), "dim")
    if result.notice:
        say(console, result.notice)


def print_replay(console: Console, replay: Replay, pause: Callable[[], None]) -> None:
    say(console, drawing.PIECES_KEY, "dim")
    titles = ["The deal", *(f"Turn {n}: {told}" for n, told in enumerate(replay.narration(), 1))]
    for number, (title, scene) in enumerate(zip(titles, replay.scenes(), strict=True)):
        marks = {square: drawing.piece(*held) for square, held in scene.loose.items()}
        marks |= {square: drawing.totem(c, scene.heights[c]) for c, square in scene.totems.items()}
        console.print()
        say(console, title, "bold")
        console.print(drawing.drawn(replay.setup.board, marks))
        for colour, hand in scene.hands.items():
            say(
                console,
                f"{colour} ({replay.deal[colour]['player']}) holds {' '.join(hand)}",
                colour,
            )
        if replay.review and not replay.doubt:
            say(console, replay.review.remark(number))
        pause()
    console.print()
    say(console, replay.answer, "bold")
    if replay.notice:
        say(console, replay.notice)


def _provenance(result: Result) -> str:
    setup, rules = result.setup, result.rules_text()
    if isinstance(result, Par):
        return f"Board {setup.board.name}; {rules}."
    played = f" Played in {result.seconds:.1f}s." if result.jobs else ""
    games = f"{wording.counted(result.games, 'game')}; " if hasattr(result, "games") else ""
    return (
        f"{games}{result.played_by()}; board {setup.board.name}; {rules}; seed {setup.seed}. "
        f"Brackets are 95% intervals.{played}"
    )
