"""What a `Flow` draws on the board, in the terminal."""

from rich.console import Console

from totem_sim.analysis.flow import Flow
from totem_sim.game.squares import square_name
from totem_sim.present.terminal import drawing
from totem_sim.present.terminal.console import say


def draw(console: Console, result: Flow) -> None:
    visits = {square_name(s): estimate.value or 0 for s, estimate in result.squares().items()}
    most = max(visits.values()) or 1
    console.print()
    say(console, f"Moves that end on each square: 99 is the busiest, at {most:.2f} a game", "bold")
    marks = {square: (f"{99 * value / most:.0f}", "") for square, value in visits.items()}
    console.print(drawing.drawn(result.setup.board, marks))
