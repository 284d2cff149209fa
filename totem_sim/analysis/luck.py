"""Skill or luck? Each game is played again with some random streams held and the rest changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import Result, columns, timed
from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.findings.evidence import Finding, unfinished_of
from totem_sim.findings.play import Redraws, SkillShare
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, exactly, scaled
from totem_sim.stats.moments import UNITS, Moments, Ratio
from totem_sim.study import defaults
from totem_sim.study.measures.arrangements import Arrangements

# What each replay holds. Cards follow the turn order, so the first player is held throughout.
_HELD = {
    "seat": ["first"],
    "placement": ["first", "placement"],
    "cards": ["first", "deck"],
    "skill": ["first", "seating"],
}
# What each further replay draws again, with all else held.
_REDRAWN = {"cards": ["deck"], "placement": ["placement"], "choices": ["choices", "lots"]}
_FEWEST = 200  # finished games; a share is the small difference of two rates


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

    def conclude(self) -> Sequence[Finding]:
        changes, skill = self.winner_changes, self.shares["skill"]
        if unfinished := unfinished_of(len(self.setup.players), self.games, self.unfinished):
            return [unfinished]
        sources = [*sorted(_REDRAWN, key=lambda name: -(changes[name].value or 0)), "everything"]
        redraws = Redraws(
            tuple(self.setup.labels), tuple((name, changes[name]) for name in sources)
        )
        return [redraws] if self.setup.equal_players else [redraws, SkillShare(skill)]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"source": name, **columns("share", share, "")}
            | columns("winner_changes", self.winner_changes.get(name, Estimate()))
            for name, share in self.shares.items()
        ]

    def json_keys(self) -> dict[str, Any]:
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
        return timed(run_luck(pool, setup, effort), pool)


def run_luck(pool: Pool, setup: Setup, effort: Effort) -> Luck:
    scenarios = [
        Scenario(setup),
        *(Scenario(setup, Draws(all_but(held))) for held in _HELD.values()),
    ]
    scenarios += [
        Scenario(setup, Draws(all_but([]) - all_but(drawn))) for drawn in _REDRAWN.values()
    ]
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
        elif setup.rules.spite or all(player.options["spite"] for player in setup.players):
            shares["placement"] = changes["placement"] = exactly(
                0, "a neighbour chooses every arrangement"
            )
        return Luck(
            setup=setup, games=games, unfinished=unfinished, shares=shares, winner_changes=changes
        )

    return sample(
        pool, Task(scenarios, _count), effort, lambda m: _shares(m, count).values(), result
    )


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
