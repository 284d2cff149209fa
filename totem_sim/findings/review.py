"""What a game's judged turns add up to: its luck, its turning point and its mistakes.

Chances are fractions, and turns count from 1. The *curve* is each colour's chance after each turn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from totem_sim.findings.evidence import Finding
from totem_sim.findings.replay import TurnPlayed
from totem_sim.stats.combining import summed
from totem_sim.stats.estimate import Estimate, exactly, scaled, sign, simultaneous
from totem_sim.stats.rates import difference
from totem_sim.study.measures.turns import Alternative, Judged, Opening

PARTS = {"deal": "luck", "draws": "luck", "lots": "luck", "strength": "skill", "moves": "skill"}
_SLIGHT = 0.05  # of the way to a win; tossing between equal moves can do as much
_UNSEEN = 1 / 4  # of a loss: a curve that clearly hides more than this needs explaining
_MUFFLED = 1 / 2  # of a loss in good play: with these players it was clearly less than this
_MOST_DESCRIBED = 3  # mistakes

Lead = Literal["luck alone", "luck", "close", "skill", "skill alone"]
# Why the curve falls by less than a mistake's loss: the hands that its player could not see, the
# curve having expected no better of that player, or the card drawn after it.
Mask = Literal["hands", "expected", "draw"]


@dataclass(frozen=True)
class LuckAndSkill(Finding):
    """What took the winner from a fair share to the win. "Alone" is in spite of the other."""

    lead: Lead
    winner: str
    players: int
    cards: Estimate  # the deal and the draws
    lots: Estimate
    skill: Estimate


@dataclass(frozen=True)
class ChancesNow(Finding):
    """Of a game that is not over."""

    chances: Mapping[str, Estimate]


@dataclass(frozen=True)
class TurningPoint(Finding):
    winner: str
    turn: TurnPlayed
    cause: Literal["draw", "move", "both"]
    before: Estimate  # the winner's chance
    after: Estimate
    better: Alternative | None  # if the move was a mistake
    use: TurnPlayed | None  # the mover's next play of the kind of card drawn
    alike: tuple[int, ...]  # turns that may have done as much


@dataclass(frozen=True)
class NoTurningPoint(Finding):
    winner: str


@dataclass(frozen=True)
class Mistake(Finding):
    rank: int  # the worst is 0
    turn: TurnPlayed
    better: Alternative
    before: Estimate  # the mover's chance on the curve
    after: Estimate
    masks: tuple[Mask, ...]  # none, if the curve shows the loss


@dataclass(frozen=True)
class MistakeInGoodPlay(Finding):
    """One that these players' games hide, such as a blunder by a player who never wins."""

    rank: int
    turn: TurnPlayed
    better: Alternative


@dataclass(frozen=True)
class NoMistake(Finding):
    even_in_good_play: bool


@dataclass(frozen=True)
class Review:
    colours: Sequence[str]
    opening: Opening
    turns: Sequence[Judged]
    played: Sequence[TurnPlayed]
    winner: int | None  # a seat
    is_even: bool  # whether every player has the same chance before the deal

    def findings(self) -> list[Finding]:
        findings: list[Finding] = []
        if self.winner is not None:
            findings.append(self._luck_and_skill(self.winner))
            findings.append(self.turning_point or NoTurningPoint(self.colours[self.winner]))
        elif not self.played or self.played[-1].after.to_move:
            findings.append(ChancesNow(self.chances_after(len(self.turns))))
        if self.turns and not self.mistakes:
            findings.append(NoMistake(even_in_good_play=not self.muffled_mistakes))
        mistakes: list[Mistake | MistakeInGoodPlay]
        mistakes = [*self.mistakes.values(), *self.muffled_mistakes.values()]
        worst = sorted(mistakes, key=lambda mistake: -(mistake.better.loss.value or 0))[
            :_MOST_DESCRIBED
        ]
        return findings + [mistake for mistake in mistakes if mistake in worst]

    def curve(self, seat: int) -> list[Estimate]:
        """After the deal, and after each turn."""
        return [self.opening.chances[seat], *(turn.chances[seat] for turn in self.turns)]

    def chances_after(self, number: int) -> dict[str, Estimate]:
        """By colour. Turn 0 is the deal."""
        chances = self.turns[number - 1].chances if number else self.opening.chances
        return dict(zip(self.colours, chances, strict=True))

    def clear_luck(self, number: int) -> Estimate | None:
        """What a turn's draw gave its player, if that is clearly something."""
        turn = self.turns[number - 1]
        return turn.luck[turn.mover] if sign(turn.luck[turn.mover]) else None

    @cached_property
    def mistakes(self) -> dict[int, Mistake]:
        """By turn, worst first."""
        mistakes: dict[int, Mistake] = {}
        for number, better in _clear_losses([turn.alternative for turn in self.turns]).items():
            judged, played = self.turns[number - 1], self.played[number - 1]
            before = self.chances_after(number - 1)[played.colour]
            after, luck = judged.chances[judged.mover], judged.luck[judged.mover]
            masks = _masks(better, before, after, luck)
            mistakes[number] = Mistake(len(mistakes), played, better, before, after, masks)
        return mistakes

    @cached_property
    def mistakes_in_good_play(self) -> dict[int, Alternative]:
        """By turn, worst first. Where everybody does play well, these are the `mistakes`."""
        return _clear_losses([turn.alternative_in_good_play for turn in self.turns])

    @cached_property
    def muffled_mistakes(self) -> dict[int, MistakeInGoodPlay]:
        """Those of good play to which `mistakes` does no justice."""
        muffled: dict[int, MistakeInGoodPlay] = {}
        for number, better in self.mistakes_in_good_play.items():
            excess = difference(scaled(better.loss, _MUFFLED), self.turns[number - 1].loss)
            if number not in self.mistakes or sign(excess) > 0:
                muffled[number] = MistakeInGoodPlay(len(muffled), self.played[number - 1], better)
        return muffled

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
        turn = self.played[top - 1]
        uses = (t for t in self.played[top:] if (t.colour, t.move.card) == (turn.colour, turn.drew))
        return TurningPoint(
            winner=self.colours[self.winner],
            turn=turn,
            cause="draw" if by_draw > 0 else "move" if by_draw < 0 else "both",
            before=curve[top - 1],
            after=curve[top],
            better=self.mistakes[top].better if top in self.mistakes else None,
            use=next(uses, None),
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
        """What took the winner from a fair share to the win: the PARTS, `luck` and `skill`."""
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

    def _luck_and_skill(self, winner: int) -> LuckAndSkill:
        account, players = self.account, len(self.colours)
        lead = lead_of(account["luck"], account["skill"])
        cards = summed([account["deal"], account["draws"]])
        return LuckAndSkill(
            lead, self.colours[winner], players, cards, account["lots"], account["skill"]
        )


def lead_of(luck: Estimate, skill: Estimate) -> Lead:
    """The two add up to a known distance, so luck leads if it is clearly over half of that."""
    side = sign(luck, ((luck.value or 0) + (skill.value or 0)) / 2)
    if side > 0:
        return "luck alone" if sign(skill, -_SLIGHT) < 0 else "luck"
    if side < 0:
        return "skill alone" if sign(luck, -_SLIGHT) < 0 else "skill"
    return "close"


def _clear_losses(alternatives: Sequence[Alternative | None]) -> dict[int, Alternative]:
    """By turn, worst first. At most one review in 40 has a false one."""
    tested = {number: other for number, other in enumerate(alternatives, 1) if other}
    worst_first = sorted(tested, key=lambda number: -(tested[number].loss.value or 0))
    return {
        n: tested[n] for n in worst_first if sign(simultaneous(tested[n].loss, len(tested))) > 0
    }


def _masks(
    better: Alternative, before: Estimate, after: Estimate, luck: Estimate
) -> tuple[Mask, ...]:
    loss, fall = better.loss.value or 0, difference(before, after)
    unseen = difference(better.loss, fall)
    if sign(unseen) <= 0 or (unseen.value or 0) <= _UNSEEN * loss:
        return ()
    # These three add up to what is unseen, so one at least is a third of it.
    expected = (better.wins_as_dealt.value or 0) - (before.value or 0)
    parts: dict[Mask, float] = {
        "hands": (unseen.value or 0) - expected - (luck.value or 0),
        "expected": expected,
        "draw": luck.value or 0,
    }
    return tuple(mask for mask, part in parts.items() if part >= sum(parts.values()) / 3)
