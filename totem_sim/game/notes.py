"""What had to be changed to play on from a position or a saved game."""

from dataclasses import dataclass

from totem_sim.game.flaws import Flaw


@dataclass(frozen=True)
class Overruled:
    """A setting that a position decides for itself."""

    key: str
    value: str

    def __str__(self) -> str:
        subject = "who moves" if self.key == "first" else "which colours play"
        return f"The position says {subject}, so {self.key}={self.value} is not used."


@dataclass(frozen=True)
class Unsolved:
    colour: str
    player: str
    stand_in: str

    def __str__(self) -> str:
        return (
            f"{self.player} has no values for {self.colour}'s pieces as they lie, so "
            f"{self.stand_in} plays {self.colour}."
        )


@dataclass(frozen=True)
class CodeNotRun:
    player: str
    stand_in: str

    def __str__(self) -> str:
        return f"A saved game runs no code, so {self.stand_in} plays on for {self.player}."


@dataclass(frozen=True)
class LimitKept:
    place: int
    asked: int | str

    def __str__(self) -> str:
        return (
            f"Player {self.place + 1} keeps the saved game's limit of hits, so "
            f"hit_limit={self.asked} is not used."
        )


# Each has its own words, as a `Game` gives its warnings without any analysis.
GameNote = Overruled | Unsolved | CodeNotRun | LimitKept | Flaw
