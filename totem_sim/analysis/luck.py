"""Skill or luck? Each game is played again with some random streams held and the rest changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import Result, columns, finished
from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Side, Task
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.moments import UNITS, Moments, Ratio

# What each replay holds. Cards follow the turn order, so the first player is held throughout.
_HELD = {
    "seat": ["first"],
    "placement": ["first", "placement"],
    "cards": ["first", "deck"],
    "skill": ["first", "seating"],
}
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

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def sentences(self) -> list[str]:
        if any(share.value is None for share in self.shares.values()):
            return ["Too few games finished to split the luck."]
        sources = [name for name in _HELD if name != "skill" or not self.setup.equal_players]
        named = sorted(sources, key=lambda name: -(self.shares[name].value or 0))
        parts = [f"{MEANINGS[name]} {wording.percent(self.shares[name])}" for name in named]
        parts[0] = parts[0].replace(MEANINGS[named[0]], f"{MEANINGS[named[0]]} explains")
        return [
            f"Of the variance in who wins, {wording.listed(parts)}.",
            f"That leaves {wording.percent(self.shares['rest'])} to {MEANINGS['rest']}.",
        ]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"source": name, **columns("share", share, "")} for name, share in self.shares.items()
        ]

    def figures(self) -> dict[str, Any]:
        return {"games": self.games, "unfinished": self.unfinished, "shares": self.shares}


def luck(**options: Unpack[Options]) -> Luck:
    """Split the variance in who wins among seat, placement, cards, skill and the rest."""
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
    count = len(setup.players)

    def result(moments: Moments) -> Luck:
        games, unfinished = moments.total(UNITS), moments.total("unfinished")
        return Luck(setup=setup, games=games, unfinished=unfinished, shares=_shares(moments, count))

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
    for name, winner in zip(_HELD, replays, strict=True):
        same, both = _same(name)
        counts[both] = (original >= 0) & (winner >= 0)
        counts[same] = counts[both] & (original == winner)
    return Moments.of(counts)
