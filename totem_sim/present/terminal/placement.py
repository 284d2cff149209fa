"""What a `Placement` draws on the board, in the terminal."""

from rich.columns import Columns
from rich.console import Console, Group
from rich.text import Text

from totem_sim.analysis.common import wording
from totem_sim.analysis.placement import Placement
from totem_sim.game.squares import square_name
from totem_sim.present.terminal import drawing
from totem_sim.present.terminal.console import say


def draw(console: Console, result: Placement) -> None:
    layout, colour = result.setup.layout, result.colour
    seat, boards = layout.seats[layout.colours.index(colour)], []
    for title, end in result.ends().items():
        heads, feet = end.placed
        marks = {square_name(s): drawing.piece(colour, "head") for s in (seat.first_head, *heads)}
        marks |= {square_name(s): drawing.piece(colour, "foot") for s in feet}
        marks[square_name(seat.start)] = drawing.totem(colour, 1)
        caption = Text(f"{title}: {wording.percent(end.rate)}", "bold")
        boards.append(Group(caption, drawing.drawn(layout.board, marks)))
    if boards:
        console.print()
        console.print(Columns(boards, padding=(0, 6)))
        letter = colour[0]
        say(console, f"{letter.upper()}1 is the start, {letter}h a head, {letter}f a foot.", "dim")
