"""What a game's judged turns add up to: its turning point, its mistakes, and its luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.analysis.common.result import columns
from totem_sim.measures.rollouts import Move
from totem_sim.measures.turns import Judged, Opening
from totem_sim.stats.combining import summed
from totem_sim.stats.estimate import Estimate, exactly, scaled, sign, widened
from totem_sim.stats.rates import difference
from totem_sim.wording import numbers as wording

PARTS = {
    "deal": ("luck", "the seat, the pieces' places and the first hands"),
    "draws": ("luck", "the cards that everybody drew"),
    "lots": ("luck", "the lots drawn after a tie"),
    "strength": ("skill", "being the stronger player, or the weaker"),
    "moves": ("skill", "anybody's moves that were better or worse than usual"),
}
_SLIGHT = 0.05  # of the way to a win; tossing between equal moves can do as much
_WORST = ("The worst mistake was", "Next came", "Then came")


@dataclass(frozen=True)
class Review:
    """Turns are numbered from 1."""

    colours: Sequence[str]
    opening: Opening
    turns: list[Judged]
    played: list[Move]
    winner: int | None  # a seat
    is_even: bool  # whether every player has the same chance before the deal

    @cached_property
    def mistakes(self) -> list[int]:
        """The turns with a clear loss, worst first. At most one review in 40 has a false one."""
        tested = {n: turn.loss for n, turn in enumerate(self.turns, 1) if turn.rival}
        clear = [n for n, loss in tested.items() if sign(widened(loss, len(tested))) > 0]
        return sorted(clear, key=lambda n: -(tested[n].value or 0))

    def better(self, number: int) -> Move | None:
        return self.turns[number - 1].rival if number in self.mistakes else None

    def chances(self, seat: int) -> list[Estimate]:
        """After the deal, and after each turn."""
        return [self.opening.chances[seat], *(turn.chances[seat] for turn in self.turns)]

    @cached_property
    def turning_points(self) -> list[int]:
        """The turn that clearly raised the winner's chances most, then those that may have."""
        if self.winner is None:
            return []
        curve = self.chances(self.winner)
        rises = {n: difference(curve[n], curve[n - 1]) for n in range(1, len(curve))}
        clear = [n for n, rise in rises.items() if sign(widened(rise, len(rises))) > 0]
        if not clear:
            return []
        top = max(clear, key=lambda n: rises[n].value or 0)
        others = [n for n, rise in rises.items() if n != top and sign(rise) > 0]
        return [top, *(n for n in others if sign(difference(rises[top], rises[n])) <= 0)]

    @property
    def turning_point(self) -> int | None:
        return self.turning_points[0] if self.turning_points else None

    @cached_property
    def losses(self) -> dict[str, Estimate]:
        """By colour, over all its moves: small losses count, and so do those measured below 0."""
        return {
            colour: summed([turn.loss for turn in self.turns if turn.mover == seat])
            for seat, colour in enumerate(self.colours)
        }

    @cached_property
    def account(self) -> dict[str, Estimate]:
        """What took the winner from a fair share to the win: the PARTS, `luck` and `skill`."""
        if self.winner is None:
            return {}
        fair, curve = 1 / len(self.colours), self.chances(self.winner)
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

    def sentences(self) -> list[str]:
        return [*self._luck(), *self._turning(), *self._errors()]

    def remark(self, number: int) -> str:
        """The figures of one turn in words. Turn 0 is the deal."""
        chances = (wording.percent(self.chances(seat)[number]) for seat in range(len(self.colours)))
        said = f"Chances: {', '.join(map(' '.join, zip(self.colours, chances, strict=True)))}."
        if not number:
            return said
        turn = self.turns[number - 1]
        if sign(luck := turn.luck[turn.mover]):
            said += f" The draw was worth {wording.points(luck, signed=True)}."
        if better := self.better(number):
            said += f" Better was {better}, by {wording.points(turn.loss)}."
        return said

    def turn_figures(self, number: int) -> dict[str, Any]:
        turn, better = self.turns[number - 1], self.better(number)
        return {
            "chances": dict(zip(self.colours, turn.chances, strict=True)),
            "loss": turn.loss,
            "luck": turn.luck[turn.mover],
            "better": better and better._asdict(),
        }

    def turn_columns(self, number: int) -> dict[str, Any]:
        turn = self.turns[number - 1]
        row: dict[str, Any] = {}
        for colour, chance in zip(self.colours, turn.chances, strict=True):
            row |= columns(f"{colour}_chance", chance)
        card, to = self.better(number) or (None, None)
        row |= columns("loss", turn.loss) | columns("luck", turn.luck[turn.mover])
        return row | {"better_card": card, "better_to": to}

    def json_keys(self) -> dict[str, Any]:
        return {
            "opening": dict(zip(self.colours, self.opening.chances, strict=True)),
            "turning_point": self.turning_point,
            "mistakes": self.mistakes,
            "losses": self.losses,
            "account": self.account or None,
        }

    def _luck(self) -> list[str]:
        if self.winner is None:
            return []
        luck, skill = self.account["luck"], self.account["skill"]
        fair, winner = 100 / len(self.colours), self.colours[self.winner]
        lead = sign(scaled(luck, 2), 1 - fair / 100)
        if lead > 0 and sign(skill, -_SLIGHT) < 0:
            verdict = "Luck won it, against the run of skill"
        elif lead < 0 and sign(luck, -_SLIGHT) < 0:
            verdict = "Skill won it, against the run of luck"
        elif lead:
            verdict = f"It was mostly {'luck' if lead > 0 else 'skill'}"
        else:
            verdict = "Whether luck or skill did more is too close to call"
        return [
            f"{verdict}: of the {100 - fair:.0f} points from a fair {fair:.0f}% chance to the win, "
            f"the deal and the cards gave {winner} {wording.figure(scaled(luck, 100))}, and skill "
            f"gave {wording.figure(scaled(skill, 100))}."
        ]

    def _turning(self) -> list[str]:
        if self.winner is None:
            return []
        winner = self.colours[self.winner]
        if not self.turning_points:
            return [f"No single turn clearly raised {winner}'s chances."]
        number, *alike = self.turning_points
        turn = self.turns[number - 1]
        before, after = self.chances(self.winner)[number - 1 : number + 1]
        rise = (after.value or 0) - (before.value or 0)
        by_draw = sign(turn.luck[self.winner], rise / 2)
        cause = {1: "draw", 0: "move and draw", -1: "move"}[by_draw]
        said = (
            f"The turning point was turn {number}, where {self.colours[turn.mover]}'s {cause} took "
            f"{winner} from {wording.percent(before)} to {wording.percent(after)}"
        )
        if alike:
            turns = wording.listed([str(n) for n in alike])
            said += f"; turn{'s' if alike[1:] else ''} {turns} may have done as much"
        return [f"{said}."]

    def _errors(self) -> list[str]:
        if not self.mistakes:
            return ["No move was clearly a mistake."]
        said = []
        for lead, number in zip(_WORST, self.mistakes, strict=False):
            turn = self.turns[number - 1]
            said.append(
                f"{lead} {self.colours[turn.mover]}'s at turn "
                f"{number}: {self.played[number - 1]} gave away {wording.points(turn.loss)} "
                f"against {turn.rival}."
            )
        return said
