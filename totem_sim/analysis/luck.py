"""Skill or luck? Each game is played again with some random streams held and the rest changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import Result, columns, finished
from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.measures.arrangements import Arrangements
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Side, Task
from totem_sim.stats.estimate import Estimate, exactly, reason_of, scaled, sign
from totem_sim.stats.moments import UNITS, Moments, Ratio

# What each replay holds. Cards follow the turn order, so the first player is held throughout.
_HELD = {
    "seat": ["first"],
    "placement": ["first", "placement"],
    "cards": ["first", "deck"],
    "skill": ["first", "seating"],
}
# What each further replay draws again, with all else held.
_REDRAWN = {"cards": ["deck"], "placement": ["placement"], "choices": ["choices", "lots"]}
REDRAWS = {
    "cards": "deal the cards again",
    "placement": "lay the pieces out again",
    "choices": "let the players toss again between equal moves",
    "everything": "do all of that again",
}
_FEWEST = 200  # finished games; a share is the small difference of two rates
MEANINGS = {
    "seat": "the seat (turn order and colour)",
    "placement": "the placement of the pieces",
    "cards": "the order of the cards",
    "skill": "the gap in skill",
    "rest": "the rest (how those combine, and the players' choices)",
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Luck(Result):
    """The shares of the variance in who wins. They add up to 1, and none is clipped at 0."""

    games: int
    unfinished: int
    shares: dict[str, Estimate]
    winner_changes: dict[str, Estimate]  # in this share of games, when that alone is drawn again

    @property
    def total_effects(self) -> dict[str, Estimate]:
        """The share of the variance in which each source has a part. They overlap."""
        scale = 1 / (1 - 1 / len(self.setup.players))
        return {name: scaled(self.winner_changes[name], scale) for name in _REDRAWN}

    def fewest(self) -> int:
        return _FEWEST

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def sentences(self) -> list[str]:
        changes = self.winner_changes
        named = sorted(_REDRAWN, key=lambda name: -(changes[name].value or 0))
        said = []
        for name in (*named, "everything"):
            how_often = f"changes in {wording.figure(scaled(changes[name], 100), ' games')} of 100"
            if why := reason_of(changes[name]):
                how_often = f"cannot change by that: {why}"
            said.append(f"{REDRAWS[name].capitalize()}, and the winner {how_often}.")
        if not self.setup.equal_players:
            skill = self.shares["skill"]
            said.append(
                f"The gap between the players alone explains {wording.percent(skill)} of who wins."
                if sign(skill) > 0
                else "The gap between the players makes no clear difference."
            )
        return said

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"source": name, **columns("share", share, "")}
            | columns("winner_changes", self.winner_changes.get(name, Estimate()))
            for name, share in self.shares.items()
        ]

    def figures(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "unfinished": self.unfinished,
            "shares": self.shares,
            "winner_changes": self.winner_changes,
            "total_effects": self.total_effects,
        }


def luck(**options: Unpack[Options]) -> Luck:
    """How often the winner changes with the cards or the placement, and what each explains."""
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["luck"])
    if len(setup.players) == 1:
        raise InputError("luck needs at least two players: one alone wins every finished game")
    if setup.first.startswith("player") and setup.seats == "shuffled":
        raise InputError(
            "luck must hold who starts while it changes the seats, which "
            f"first={setup.first} forbids"
        )
    if setup.seats == "fixed" and not setup.equal_players:
        raise InputError("with unequal players and seats=fixed, skill would be counted as the seat")
    with open_pool(options) as pool:
        return finished(run_luck(pool, setup, effort), pool)


def run_luck(pool: Pool, setup: Setup, effort: Effort) -> Luck:
    sides = [Side(setup), *(Side(setup, Draws(all_but(held))) for held in _HELD.values())]
    sides += [Side(setup, Draws(all_but([]) - all_but(drawn))) for drawn in _REDRAWN.values()]
    count = len(setup.players)

    def result(moments: Moments) -> Luck:
        games, unfinished = moments.total(UNITS), moments.total("unfinished")
        shares = _shares(moments, count)
        # Holding the seating and the starter is drawing everything else again.
        replays = {name: f"again.{name}" for name in _REDRAWN} | {"everything": "skill"}
        changes = {name: scaled(moments.rate(_same(key)), -1, 1) for name, key in replays.items()}
        if setup.equal_players:
            shares["skill"] = exactly(0, "the players are equal")
        if all(len(Arrangements(setup, colour)) == 1 for colour in setup.layout.colours):
            shares["placement"] = changes["placement"] = exactly(
                0, "every arrangement is the same game"
            )
        return Luck(
            setup=setup, games=games, unfinished=unfinished, shares=shares, winner_changes=changes
        )

    return sample(pool, Task(sides, _count), effort, lambda m: _shares(m, count).values(), result)


def _shares(moments: Moments, players: int) -> dict[str, Estimate]:
    chance = 1 / players  # how often two unrelated games have the same winner
    scale = 1 / (1 - chance)
    seat, *others = _HELD
    shares = {seat: moments.estimate({_same(seat): scale}, -chance * scale)}
    shares |= {name: moments.estimate({_same(name): scale, _same(seat): -scale}) for name in others}
    rest = {_same(name): -scale for name in others} | {_same(seat): (len(others) - 1) * scale}
    return shares | {"rest": moments.estimate(rest, 1 + chance * scale)}


def _same(name: str) -> Ratio:
    return f"{name}.same", f"{name}.finished"


def _count(matches: Sequence[Match], games: range) -> Moments:
    original, *replays = (match.play(games)["winner"] for match in matches)
    counts = {"unfinished": original < 0}
    for name, winner in zip(
        [*_HELD, *(f"again.{name}" for name in _REDRAWN)], replays, strict=True
    ):
        same, both = _same(name)
        counts[both] = (original >= 0) & (winner >= 0)
        counts[same] = counts[both] & (original == winner)
    return Moments.of(counts)
