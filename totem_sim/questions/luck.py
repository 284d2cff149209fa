"""luck: what decides who wins? Each game is played again with some of its chance drawn anew."""

from collections.abc import Sequence

from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.output.exhibits import Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import capital, percent, spoken
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, exactly, reason_of, scaled, sign
from totem_sim.stats.moments import UNITS, Moments, Ratio
from totem_sim.stats.rates import difference
from totem_sim.study.measures.arrangements import Arrangements
from totem_sim.study.result import Measured, Row
from totem_sim.study.sampler import Sampler, question

# What each replay holds. Cards follow the turn order, so the first player is held throughout.
_HELD = {
    "seat": ["first"],
    "placement": ["first", "placement"],
    "cards": ["first", "deck"],
    "skill": ["first", "seating"],
}
# What each further replay draws again, with all else held.
_REDRAWN = {"cards": ["deck"], "placement": ["placement"], "choices": ["choices", "lots"]}
SOURCES = {
    "cards": "the cards",
    "placement": "where the pieces lie",
    "seat": "where you sit, and who starts",
    "skill": "the gap in skill",
    "rest": "how those combine, and the players' choices",
}
_REDRAWS = {
    "cards": "Deal the cards again",
    "placement": "Lay the pieces out again",
    "choices": "Toss again between equal moves",
    "everything": "Do all of that again",
}


class Luck(Measured):
    """The shares of the variance in who wins. They add up to 1, and none is clipped at 0."""

    shares: dict[str, Estimate]
    winner_changes: dict[str, Estimate]  # in this share of games, when that alone is drawn again

    keys = ("games", "unfinished", "shares", "winner_changes", "total_effects")
    main_column = "share"
    fewest = 200  # a share is the small difference of two rates

    @property
    def total_effects(self) -> dict[str, Estimate]:
        """The share of the variance in which each source has a part. They overlap."""
        scale = 1 / (1 - 1 / len(self.setup.players))
        return {name: scaled(self.winner_changes[name], scale) for name in _REDRAWN}

    @property
    def decider(self) -> str | None:
        """The source that clearly explains more by itself than any other, if one does."""
        sources = sorted(_HELD, key=lambda name: -(self.shares[name].value or 0))
        lead = difference(self.shares[sources[0]], self.shares[sources[1]])
        return sources[0] if sign(lead) > 0 else None

    def headline(self) -> str:
        cards, placement = self.winner_changes["cards"], self.winner_changes["placement"]
        verdict = "No one thing clearly decides most."
        if self.decider:
            verdict = f"What decides most is {SOURCES[self.decider]}."
        dealt = f"Deal the cards again, and {spoken(cards)} of games get another winner."
        laid = f"Lay the pieces out again, and {spoken(placement)} do."
        if reason := reason_of(placement):
            laid = f"Placement decides nothing, as {reason}."
        return f"{verdict} {dealt} {laid}"

    def exhibits(self) -> list[Exhibit]:
        shares = {capital(words): self.shares[name] for name, words in SOURCES.items()}
        changes = {words: self.winner_changes[name] for name, words in _REDRAWS.items()}
        chance = 100 - 100 / len(self.setup.players)
        return [
            Table(
                "What decides who wins",
                ["Source", "Decides by itself"],
                [[source, percent(share)] for source, share in shares.items()],
                "Shares of the variance. They add up to 100%, and one near 0 can fall below it.",
            ),
            Table(
                "One thing drawn again",
                ["", "Games with another winner"],
                [[redraw, percent(rate)] for redraw, rate in changes.items()],
                f"Pure chance would give {chance:.3g}%.",
            ),
            Chart("What each decides by itself", _bars(shares)),
            Chart("Games with another winner", _bars(changes), line=(chance, "pure chance")),
        ]

    def rows(self) -> list[Row]:
        return [
            {
                "source": source,
                "share": self.shares.get(source, Estimate()),
                "winner_changes": self.winner_changes.get(source, Estimate()),
            }
            for source in self.shares | self.winner_changes
        ]


@question()
def luck(sampler: Sampler) -> Luck:
    """How often the winner changes with the cards or the placement, and what each explains."""
    setup, count = sampler.setup, len(sampler.setup.players)
    if count == 1:
        raise InputError("luck needs at least two players: one alone wins every finished game")
    if setup.first.startswith("player") and setup.seats == "shuffled":
        raise InputError(
            "luck must hold who starts while it changes the seats, which "
            f"first={setup.first} forbids"
        )
    if setup.seats == "fixed" and not setup.equal_players:
        raise InputError("with unequal players and seats=fixed, skill would be counted as the seat")
    redrawn = [all_but(held) for held in _HELD.values()]
    redrawn += [all_but([]) - all_but(streams) for streams in _REDRAWN.values()]
    scenarios = [Scenario(setup), *(Scenario(setup, Draws(streams)) for streams in redrawn)]
    return sampler.sample(
        Task(scenarios, _count),
        lambda moments: _shares(moments, count).values(),
        lambda moments: _result(setup, moments),
    )


def _count(matches: Sequence[Match], games: range) -> Moments:
    original, *replays = (match.play(games)["winner"] for match in matches)
    names = [*_HELD, *(f"again.{name}" for name in _REDRAWN)]
    counts = {"unfinished": original < 0}
    for name, winner in zip(names, replays, strict=True):
        same, both = _same(name)
        counts[both] = (original >= 0) & (winner >= 0)
        counts[same] = counts[both] & (original == winner)
    return Moments.of(counts)


def _result(setup: Setup, moments: Moments) -> Luck:
    shares = _shares(moments, len(setup.players))
    # Holding the seating and the starter is drawing everything else again.
    replays = {name: f"again.{name}" for name in _REDRAWN} | {"everything": "skill"}
    changes = {name: scaled(moments.rate(_same(key)), -1, 1) for name, key in replays.items()}
    if setup.equal_players:
        shares["skill"] = exactly(0, "the players are equal")
    if reason := _why_placement_is_no_luck(setup):
        shares["placement"] = changes["placement"] = exactly(0, reason)
    games, unfinished = moments.total(UNITS), moments.total("unfinished")
    return Luck(
        setup=setup, games=games, unfinished=unfinished, shares=shares, winner_changes=changes
    )


def _why_placement_is_no_luck(setup: Setup) -> str:
    if all(len(Arrangements(setup, colour)) == 1 for colour in setup.layout.colours):
        return "every arrangement is the same game"
    if setup.rules.spite or all(player.options["spite"] for player in setup.players):
        return "a neighbour chooses every arrangement"
    return ""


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


def _bars(rates: dict[str, Estimate]) -> list[Bar]:
    return [Bar(label, scaled(rate, 100)) for label, rate in rates.items()]
