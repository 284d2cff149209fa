"""What a game's judged turns add up to: its luck, its turning point and its mistakes.

Chances are fractions, and turns count from 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from totem_sim.output.names import card_title, move_words
from totem_sim.output.numbers import spoken
from totem_sim.questions.replay.turns import PlayedTurn
from totem_sim.stats.combining import summed
from totem_sim.stats.estimate import Estimate, exactly, scaled, sign, simultaneous
from totem_sim.stats.rates import difference
from totem_sim.study.measures.turns import Alternative, Judged, Opening

NOTICEABLE = 0.02  # a smaller loss, or draw, is in the figures, and nobody is told of it
_MUFFLED = 1 / 2  # of a loss in good play: with these players it was clearly less than this


@dataclass(frozen=True)
class TurningPoint:
    turn: PlayedTurn
    cause: Literal["draw", "move", "both"]
    winner: str
    before: Estimate  # the winner's chance
    after: Estimate
    alike: tuple[int, ...]  # turns that may have done as much

    def told(self) -> str:
        turn, causes = self.turn, []
        if self.cause != "draw" or not turn.drew:
            causes.append(turn.deeds[-1] if turn.deeds else turn.move_words)
        if self.cause != "move" and turn.drew:
            causes.append(f"draws {card_title(turn.drew)}")
        return (
            f"Turn {turn.number} is the turning point: {turn.colour} {' and '.join(causes)}, "
            f"lifting {self.winner} from {spoken(self.before)} to {spoken(self.after)}."
        )


@dataclass(frozen=True)
class Mistake:
    turn: PlayedTurn
    better: Alternative
    needs_good_play: bool = False  # it shows in full only if everybody plays well from there on

    @property
    def loss(self) -> float:
        return self.better.loss.value or 0

    def why(self) -> str:
        """Such as "L to c3, to collect a head, was 15 points better"."""
        move, before = self.better.move, self.turn.before
        totems = {s: colour for colour, s in before.totems.items() if colour not in before.arrived}
        words = move_words(move)
        if move.to in before.loose:
            words += f", to collect a {before.loose[move.to][1]},"
        elif move.to in totems:
            words += f", to land on {totems[move.to]},"
        words += f" was {100 * self.loss:.0f} points better"
        return f"{words} in good play" if self.needs_good_play else words


@dataclass(frozen=True)
class Review:
    colours: Sequence[str]
    opening: Opening
    turns: Sequence[Judged]
    played: Sequence[PlayedTurn]
    winner: int | None  # a seat
    is_even: bool  # whether every player has the same chance before the deal

    def curve(self, seat: int) -> list[Estimate]:
        """After the deal, and after each turn."""
        return [self.opening.chances[seat], *(turn.chances[seat] for turn in self.turns)]

    def chances_after(self, number: int) -> dict[str, Estimate]:
        """By colour. Turn 0 is the deal."""
        chances = self.turns[number - 1].chances if number else self.opening.chances
        return dict(zip(self.colours, chances, strict=True))

    @cached_property
    def clear_losses(self) -> dict[int, Alternative]:
        """By turn, worst first."""
        return _clear_losses([turn.alternative for turn in self.turns])

    @cached_property
    def clear_losses_in_good_play(self) -> dict[int, Alternative]:
        return _clear_losses([turn.alternative_in_good_play for turn in self.turns])

    @cached_property
    def mistakes(self) -> dict[int, Mistake]:
        """The clear losses that are worth telling, by turn, worst first."""
        found = {n: Mistake(self.played[n - 1], better) for n, better in self.clear_losses.items()}
        for number, better in self.clear_losses_in_good_play.items():
            excess = difference(scaled(better.loss, _MUFFLED), self.turns[number - 1].loss)
            if number not in found or sign(excess) > 0:
                found[number] = Mistake(self.played[number - 1], better, needs_good_play=True)
        worst_first = sorted(found.items(), key=lambda pair: -pair[1].loss)
        return {number: mistake for number, mistake in worst_first if mistake.loss >= NOTICEABLE}

    @cached_property
    def turning_point(self) -> TurningPoint | None:
        """The turn that raised the winner's chances most, if it clearly did."""
        if self.winner is None:
            return None
        curve = self.curve(self.winner)
        rises = {n: difference(curve[n], curve[n - 1]) for n in range(1, len(curve))}
        clear = [n for n, rise in rises.items() if sign(simultaneous(rise, len(rises))) > 0]
        if not clear:
            return None
        top = max(clear, key=lambda n: rises[n].value or 0)
        others = [n for n, rise in rises.items() if n != top and sign(rise) > 0]
        by_draw = sign(self.turns[top - 1].luck[self.winner], (rises[top].value or 0) / 2)
        return TurningPoint(
            turn=self.played[top - 1],
            cause="draw" if by_draw > 0 else "move" if by_draw < 0 else "both",
            winner=self.colours[self.winner],
            before=curve[top - 1],
            after=curve[top],
            alike=tuple(n for n in others if sign(difference(rises[top], rises[n])) <= 0),
        )

    def losses(self, in_good_play: bool = False) -> dict[str, Estimate]:
        """By colour, over all its moves: small losses count, and so do those measured below 0."""
        return {
            colour: summed(
                turn.loss_in_good_play if in_good_play else turn.loss
                for turn in self.turns
                if turn.mover == seat
            )
            for seat, colour in enumerate(self.colours)
        }

    @cached_property
    def account(self) -> dict[str, Estimate]:
        """From a fair share to the win: five parts, and their sums `luck` and `skill`."""
        if self.winner is None:
            return {}
        fair, curve = 1 / len(self.colours), self.curve(self.winner)
        usual = self.opening.usual[self.winner]
        if self.is_even:
            usual = exactly(fair, "the players are equal")
        deal = difference(curve[0], usual)
        draws = summed([turn.luck[self.winner] for turn in self.turns])
        lots = scaled(curve[-1], -1, 1)
        luck = summed([deal, draws, lots])
        return {
            "strength": scaled(usual, 1, -fair),
            "deal": deal,
            "draws": draws,
            "lots": lots,
            "moves": scaled(summed([curve[0], draws, lots]), -1, 1),
            "luck": luck,
            "skill": scaled(luck, -1, 1 - fair),
        }

    def remark(self, number: int) -> str:
        """What there is to say of one turn, besides the chances."""
        turn, sentences = self.turns[number - 1], []
        if self.turning_point and self.turning_point.turn.number == number:
            sentences.append("This is the turning point.")
        luck = turn.luck[turn.mover]
        if sign(luck) and abs(luck.value or 0) >= NOTICEABLE:
            kind = "A lucky" if sign(luck) > 0 else "An unlucky"
            sentences.append(f"{kind} draw: {100 * (luck.value or 0):+.0f} points.")
        if mistake := self.mistakes.get(number):
            sentences.append(f"A mistake, from what {mistake.turn.colour} knew: {mistake.why()}.")
        return " ".join(sentences)


def lead_of(luck: Estimate, skill: Estimate) -> Literal["luck", "skill"] | None:
    """The two add up to a known distance, so one leads if it is clearly over half of that."""
    side = sign(luck, ((luck.value or 0) + (skill.value or 0)) / 2)
    if not side:
        return None
    return "luck" if side > 0 else "skill"


def _clear_losses(alternatives: Sequence[Alternative | None]) -> dict[int, Alternative]:
    """By turn, worst first. At most one review in 40 has a false one."""
    tested = {number: other for number, other in enumerate(alternatives, 1) if other}
    worst_first = sorted(tested, key=lambda number: -(tested[number].loss.value or 0))
    return {
        n: tested[n] for n in worst_first if sign(simultaneous(tested[n].loss, len(tested))) > 0
    }
