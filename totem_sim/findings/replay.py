"""What happened in one game: each turn, and how it ended. Nothing here is estimated."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from totem_sim.findings.evidence import Finding
from totem_sim.runner.transcript import Scene, Transcript
from totem_sim.study.measures.rollouts import Move


@dataclass(frozen=True)
class TurnPlayed(Finding):
    number: int  # from 1
    colour: str
    move: Move
    drew: str | None
    effect: str | None
    rival: str | None  # whom the effect hit
    before: Scene
    after: Scene
    complete_at: int  # the height of the mover's complete totem
    rotates: bool  # whether each round has another starter

    @property
    def collects(self) -> str | None:
        """Which kind of piece, if any."""
        return self.before.loose[self.move.to][1] if self.move.to in self.before.loose else None

    @property
    def arrives(self) -> bool:
        return self.colour in self.after.arrived


@dataclass(frozen=True)
class Ending(Finding):
    """With neither a winner nor anybody to move, the game reached its limit of rounds."""

    game: int
    seed: int
    turns: int
    winner: str | None
    player: str  # the winner's
    tied: tuple[str, ...]  # those who lost the lots
    to_move: str | None


def turns_played(transcript: Transcript, complete_at: dict[str, int]) -> Iterator[TurnPlayed]:
    rotates = transcript.setup.rules.turn_order == "rotating"
    steps = zip(transcript.turns(), pairwise(transcript.scenes()), strict=True)
    for number, (turn, (before, after)) in enumerate(steps, 1):
        effect = turn["effect"] or {}
        yield TurnPlayed(
            number=number,
            colour=turn["colour"],
            move=Move(turn["card"], turn["to"]),
            drew=turn["drew"],
            effect=effect.get("name"),
            rival=effect.get("colour"),
            before=before,
            after=after,
            complete_at=complete_at[turn["colour"]],
            rotates=rotates,
        )
