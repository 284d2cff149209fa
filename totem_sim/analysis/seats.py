"""Does a seat have an advantage?"""

from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import columns, finished, kept
from totem_sim.analysis.common.scorecard import skill_hides_seats
from totem_sim.analysis.common.summary import Simulation
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import GROUPINGS, Tally, tally_chunk
from totem_sim.runner.task import Side, Task
from totem_sim.stats.estimate import Estimate, sign
from totem_sim.stats.rates import Verdict, difference, gap, verdicts, wilson
from totem_sim.stats.stopping import verdict_looks


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Seats(Simulation):
    """A simulation, with verdicts on its seats."""

    margin: float
    looks: int = 1

    @property
    def verdict(self) -> dict[str, Verdict]:
        return _verdicts(self.setup, self.tally, self.margin, self.looks)

    def starts(self) -> list[tuple[str, int, list[Estimate], Estimate]]:
        """For each colour that started: its finished games, each colour's rate, and their gap."""
        by_start = self.tally.seats.sum(axis=0).tolist()
        return [
            (colour, sum(wins), [wilson(count, sum(wins)) for count in wins], gap(wins))
            for colour, wins in zip(self.setup.layout.colours, by_start, strict=True)
            if sum(wins)
        ]

    def best_start(self) -> tuple[str | None, Estimate]:
        """The colour whose start makes the game clearly fairer than another's does, and its gap.

        It is chosen on the even games and measured on the odd ones.
        """
        choosing, measuring = self.tally.seats.tolist()
        started = [seat for seat, wins in enumerate(choosing) if sum(wins)]
        if len(started) < 2:
            return None, Estimate()
        ranked = sorted(started, key=lambda seat: gap(choosing[seat]).value or 0)
        best, worst = gap(measuring[ranked[0]]), gap(measuring[ranked[-1]])
        if sign(difference(worst, best)) <= 0:
            return None, Estimate()
        return self.setup.layout.colours[ranked[0]], best

    def sentences(self) -> list[str]:
        if not self.games:
            return super().sentences()
        said = [self.judgement(by) for by in self.verdict]
        colour, between = self.best_start()[0], f"Between {wording.line_up(self.setup)}"
        if colour:
            left = next(gap for first, _, _, gap in self.starts() if first == colour)
            said.append(
                f"{between}, {colour} should start: no colour is then further than "
                f"{wording.points(left)} from a fair share. Other players may need another starter."
            )
        elif self.setup.first == "random":
            said.append(f"{between}, it makes no clear difference which colour starts.")
        return said

    def judgement(self, by: str) -> str:
        """One grouping's verdict in words."""
        entries, equal = self.entries(by), 1 / len(self.setup.players)
        subject = {
            "order": "Turn order is",
            "colour": "The colours are",
            "player": "The line-up is",
        }
        margin = f"{self.margin:g} point{'' if self.margin == 1 else 's'}"
        verdict = {
            "fair": f"{subject[by]} fair to within {margin}",
            "unfair": f"{subject[by]} unfair by more than {margin}",
            "undecided": f"{subject[by]} undecided at a margin of {margin}",
        }[self.verdict[by]]
        if sign(self.gap(by)) <= 0:
            return (
                f"{verdict}: there is no clear difference, the largest being "
                f"{wording.points(self.gap(by))}."
            )
        ranked = sorted(entries, key=lambda entry: -entry[1])
        best, worst = (
            f"the {wording.ORDINALS[name - 1]} player" if by == "order" else name
            for name, _, _ in (ranked[0], ranked[-1])
        )
        return (
            f"{verdict}: {best} wins {wording.percent(ranked[0][2])} and {worst} "
            f"{wording.percent(ranked[-1][2])}, where a fair share is {100 * equal:.3g}%."
        )

    def both(self) -> list[dict[str, Any]]:
        """Each colour's rate at each place in the turn order."""
        colours = self.setup.layout.colours
        return [
            {
                "colour": colour,
                "order": (seat - colours.index(first)) % len(colours) + 1,
                "first": first,
                "games": games,
                "wins": int(self.tally.seats[:, colours.index(first), seat].sum()),
                "rate": rates[seat],
            }
            for first, games, rates, _ in self.starts()
            for seat, colour in enumerate(colours)
        ]

    def rows(self) -> list[dict[str, Any]]:
        return super().rows() + [
            {
                "by": "colour and order",
                "name": f"{cell['colour']} {cell['order']}",
                "wins": cell["wins"],
            }
            | columns("rate", cell["rate"], "")
            for cell in self.both()
        ]

    def figures(self) -> dict[str, Any]:
        colour, left = self.best_start()
        return super().figures() | {
            "verdict": self.verdict,
            "margin": self.margin,
            "looks": self.looks,
            "by_colour_and_order": self.both(),
            "should_start": {"colour": colour, "gap": left},
        }


def seats(
    *, margin: float = defaults.MARGIN, until_decided: bool = False, **options: Unpack[Options]
) -> Seats:
    """Judge whether every seat wins within `margin` percentage points of a fair share.

    `until_decided` stops as soon as there are verdicts; `games` is then the cap.
    """
    setup, margin = read_setup(options), values.number("margin", margin, 0.001, 50)
    effort = Effort.read(
        options, defaults.DECISION_CAP if until_decided else defaults.GAMES["seats"]
    )
    if until_decided and effort.precision is not None:
        raise InputError("give until-decided or precision, not both")
    check_seats(setup)
    with open_pool(options) as pool:
        if until_decided:
            return finished(_until_decided(pool, setup, margin, effort.games), pool)
        return finished(run_seats(pool, setup, effort, margin), pool)


def check_seats(setup: Setup) -> None:
    if len(setup.players) == 1:
        raise InputError("seats needs at least two players: one alone wins every finished game")
    if skill_hides_seats(setup):
        fixed = "seats=fixed" if setup.seats == "fixed" else f"first={setup.first}"
        raise InputError(
            f"with unequal players and {fixed}, a difference in skill would be read as a seat "
            "effect; leave that option out, or use simulate"
        )


def run_seats(pool: Pool, setup: Setup, effort: Effort, margin: float = defaults.MARGIN) -> Seats:
    def result(tally: Tally) -> Seats:
        return Seats(setup=setup, tally=tally, margin=margin, warnings=_caveats(setup))

    return sample(pool, Task([Side(setup)], tally_chunk), effort, Tally.all_rates, result)


def _until_decided(pool: Pool, setup: Setup, margin: float, cap: int) -> Seats:
    task, looks = Task([Side(setup)], tally_chunk), verdict_looks(cap)
    tally = Tally.empty(len(setup.players))

    def result(*notes: str) -> Seats:
        warnings = _caveats(setup) + notes
        return Seats(setup=setup, tally=tally, margin=margin, looks=len(looks), warnings=warnings)

    pool.meter.expect(cap)
    with kept(pool, result):
        for look in looks:
            tally = pool.total(task, range(tally.games, look), tally)
            if not tally.finished or "undecided" not in result().verdict.values():
                return result()
    return result(f"Still undecided at the cap of {cap:,} games; --games raises it.")


def _verdicts(setup: Setup, tally: Tally, margin: float, looks: int) -> dict[str, Verdict]:
    judged = GROUPINGS[:2] if setup.equal_players else GROUPINGS
    found = verdicts([tally.wins(by) for by in judged], margin / 100, looks)
    return dict(zip(judged, found, strict=True))


def _caveats(setup: Setup) -> tuple[str, ...]:
    if setup.first in setup.layout.colours or (setup.first != "random" and setup.seats == "fixed"):
        return ("One colour always starts, so turn order and colour cannot be told apart.",)
    return ()
