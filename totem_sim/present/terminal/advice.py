"""What an `Advice` draws on the board, in the terminal."""

from rich.console import Console

from totem_sim.analysis.advise import Advice
from totem_sim.game.squares import square_name
from totem_sim.present.terminal import drawing
from totem_sim.present.terminal.console import say

_NUMBERED = 9


def draw(console: Console, result: Advice) -> None:
    setup, position, marks = result.setup, result.position, {}
    for rank, choice in enumerate(result.actions[:_NUMBERED], 1):
        if choice.to and choice.to not in marks:
            marks[choice.to] = (str(rank), "bold")
    for colour, seat in zip(setup.layout.colours, position.seats, strict=True):
        for kind, squares in (("head", seat.heads), ("foot", seat.feet)):
            marks |= dict.fromkeys(map(square_name, squares), drawing.piece(colour, kind))
        if seat.totem is not None:
            height = setup.handicaps[seat.player].pieces - len(seat.heads + seat.feet)
            marks[square_name(seat.totem)] = drawing.totem(colour, height)
    console.print()
    console.print(drawing.drawn(setup.board, marks))
    say(console, f"{result.to_move} holds {' '.join(result.hand)}", result.to_move)
    say(console, f"{drawing.PIECES_KEY} A number is where that action below ends.", "dim")
