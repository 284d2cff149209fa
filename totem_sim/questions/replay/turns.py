"""What happened in each turn of a game, and the words for it. Nothing here is estimated."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from totem_sim.output.names import card_title
from totem_sim.output.numbers import capital, listed
from totem_sim.runner.transcript import Scene, Transcript
from totem_sim.study.measures.rollouts import NamedAction


@dataclass(frozen=True)
class PlayedTurn:
    number: int  # from 1
    colour: str
    move: NamedAction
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
        loose = self.before.loose
        return loose[self.move.to][1] if self.move.to in loose else None

    @property
    def effect_words(self) -> str:
        """Such as "sends green home". Empty, if the card did nothing else."""
        return _EFFECTS[self.effect].format(self.rival) if self.effect else ""

    @property
    def move_words(self) -> str:
        card = card_title(self.move.card)
        if self.move.to:
            return f"plays {card} to {self.move.to}"
        return "passes" if self.move.card == "pass" else f"discards {card}"

    @property
    def deeds(self) -> list[str]:
        """What the move did besides moving its totem, as in "collects a head"."""
        deeds = [f"collects a {self.collects}"] if self.collects else []
        if self.colour in self.after.arrived:
            deeds.append("reaches the centre")
        return [*deeds, self.effect_words] if self.effect else deeds

    def told(self, with_draw: bool = True) -> str:
        """The whole turn. Only its player has seen the draw."""
        deeds = [self.move_words, *self.deeds]
        if self.collects:
            deeds[1] += f" ({self.after.heights[self.colour]} of {self.complete_at})"
        if self.drew and with_draw:
            deeds.append(f"draws {card_title(self.drew)}")
        return " ".join([f"{capital(self.colour)} {listed(deeds)}.", *self._news()])

    def _news(self) -> Iterator[str]:
        """What decides who moves next, where that is not simply the player on the left."""
        after = self.after
        for colour in after.missed:
            yield f"{capital(colour)} misses a turn."
        if after.to_move and after.arrived and not self.before.arrived:
            yield "The round is played out."
        if self.rotates and after.round > self.before.round:
            yield f"Round {after.round} begins, with {after.to_move} to move."


_EFFECTS = {
    "again": "gains an extra turn",
    "skip": "takes {}'s next turn away",
    "swap": "swaps places with {}",
    "bump": "sends {} home",
}


def turns_played(transcript: Transcript, complete_at: Mapping[str, int]) -> Iterator[PlayedTurn]:
    rotates = transcript.setup.rules.turn_order == "rotating"
    steps = zip(transcript.turns(), pairwise(transcript.scenes()), strict=True)
    for number, (turn, (before, after)) in enumerate(steps, 1):
        effect = turn["effect"] or {}
        yield PlayedTurn(
            number=number,
            colour=turn["colour"],
            move=NamedAction(turn["card"], turn["to"]),
            drew=turn["drew"],
            effect=effect.get("name"),
            rival=effect.get("colour"),
            before=before,
            after=after,
            complete_at=complete_at[turn["colour"]],
            rotates=rotates,
        )
