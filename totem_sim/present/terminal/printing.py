"""Printing results. Everything goes through `Text`, so that no user's words are read as markup."""

from collections.abc import Callable

from rich.columns import Columns
from rich.console import Console, Group
from rich.text import Text

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.flow import Flow
from totem_sim.analysis.par import Par
from totem_sim.analysis.placement import Placement
from totem_sim.analysis.replay import Replay
from totem_sim.game.squares import square_name
from totem_sim.present.tables import tables
from totem_sim.present.terminal import drawing
from totem_sim.present.terminal.console import print_table, say


def print_result(console: Console, result: Result) -> None:
    if result.partial:
        say(console, "PARTIAL: the run was cut short, and this is what it had measured.", "bold")
    for sentence in result.sentences():
        say(console, sentence, "bold")
    for warning in result.warnings:
        say(console, f"Note: {warning}", "yellow")
    if isinstance(result, Placement):
        _print_arrangements(console, result)
    for table in tables(result):
        print_table(console, table)
    if isinstance(result, Flow):
        _print_squares(console, result)
    console.print()
    say(console, _provenance(result), "dim")
    if result.notice:
        say(console, result.notice)


def print_replay(console: Console, replay: Replay, pause: Callable[[], None]) -> None:
    say(console, drawing.PIECES_KEY, "dim")
    titles = ["The deal", *(f"Turn {n}: {told}" for n, told in enumerate(replay.narration(), 1))]
    for title, scene in zip(titles, replay.scenes(), strict=True):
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
        f"{games}{wording.line_up(setup)}; board {setup.board.name}; {rules}; seed {setup.seed}. "
        f"Brackets are 95% intervals.{played}"
    )


def _print_arrangements(console: Console, result: Placement) -> None:
    layout, colour = result.setup.layout, result.colour
    seat, boards = layout.seats[layout.colours.index(colour)], []
    for title, end in zip(("Best", "Worst"), result.ends() or (), strict=False):
        heads, feet = result.arrangements[end]
        marks = {square_name(s): drawing.piece(colour, "head") for s in (seat.first_head, *heads)}
        marks |= {square_name(s): drawing.piece(colour, "foot") for s in feet}
        marks[square_name(seat.start)] = drawing.totem(colour, 1)
        caption = Text(f"{title}: {wording.percent(result.counts.measured(end))}", "bold")
        boards.append(Group(caption, drawing.drawn(layout.board, marks)))
    if boards:
        console.print()
        console.print(Columns(boards, padding=(0, 6)))
        letter = colour[0]
        say(console, f"{letter.upper()}1 is the start, {letter}h a head, {letter}f a foot.", "dim")


def _print_squares(console: Console, result: Flow) -> None:
    visits = {square_name(s): estimate.value or 0 for s, estimate in result.squares().items()}
    most = max(visits.values()) or 1
    console.print()
    say(console, f"Moves that end on each square: 99 is the busiest, at {most:.2f} a game", "bold")
    marks = {square: (f"{99 * value / most:.0f}", "") for square, value in visits.items()}
    console.print(drawing.drawn(result.setup.board, marks))
