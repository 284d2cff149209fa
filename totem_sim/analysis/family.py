"""Is it true of TOTEM, or of one board? The findings over a family of generated boards."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.findings import FINDINGS, THREE, Finding
from totem_sim.game.board import COLOURS
from totem_sim.game.generated import generated_name
from totem_sim.measures.measure import Measure
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile, sign
from totem_sim.stats.scatter import Scatter

KINDS = ("symmetric", "lopsided")
BEST_CHAIR = "best_chair"
_CHAIRS = COLOURS[:3]
_VERDICTS = {
    "whole": "True of TOTEM on every board tried, in direction and with no clear change of size",
    "direction": "True of TOTEM on every board tried, in direction but not in size",
    "board": "True of some boards only, and not of TOTEM",
    "unclear": "Clearly false on no board, but it takes more games to tell on some",
}

Found = Mapping[str, Estimate]


def _lead(seat: int, tally: Tally) -> Estimate:
    """A chair's win rate minus that of the best other chair."""
    if tally.finished < wording.FEWEST_GAMES:
        return Estimate()
    rates = [wins / tally.finished for wins in tally.wins("colour")]
    own, reach = rates.pop(seat), normal_quantile(ALPHA / len(_CHAIRS))
    leads = [
        (own - r, reach * math.sqrt((own + r - (own - r) ** 2) / tally.finished)) for r in rates
    ]
    return Estimate(*(min(lead + end * arm for lead, arm in leads) for end in (0, -1, 1)))


# Which of these is the finding depends on the chair that is best as given.
LEADS = {
    colour: Finding(
        f"{colour}'s chair being best with three",
        f"points, {colour} minus the best other",
        Measure(colour, "lead", "points", 1, "", estimate=partial(_lead, seat), source=THREE),
        0,
    )
    for seat, colour in enumerate(_CHAIRS)
}


@dataclass(frozen=True)
class Member:
    board: str
    kind: str
    seed: int
    found: Found


@dataclass(frozen=True)
class Spread:
    """A finding over the boards of one kind on which it could be measured."""

    kind: str
    scatter: Scatter
    statuses: Counter[str]
    sizes: Counter[str]


def family_boards(count: int) -> dict[str, str]:
    """The names of so many boards, a quarter of them lopsided, and their kinds."""
    lopsided = count // 4
    return {generated_name(seed + 1): KINDS[0] for seed in range(count - lopsided)} | {
        generated_name(seed + 1, True): KINDS[1] for seed in range(lopsided)
    }


def best_chair(found: Found) -> str | None:
    """The colour whose chair is clearly the best with three, if any."""
    return next((colour for colour in LEADS if sign(found[colour]) > 0), None)


@dataclass(frozen=True)
class Family:
    """Each finding on each generated board, judged against the finding as given."""

    given: Found
    bundled: Mapping[str, Found]  # by assumption
    members: list[Member]

    @cached_property
    def leader(self) -> str:
        return max(LEADS, key=lambda colour: self.given[colour].value or 0)

    @cached_property
    def findings(self) -> dict[str, Finding]:
        lead = LEADS[self.leader]
        if not best_chair(self.given):
            lead = replace(lead, title=f"{self.leader}'s chair seeming best with three")
        return FINDINGS | {BEST_CHAIR: lead}

    def estimate(self, found: Found, name: str) -> Estimate:
        return found[self.leader if name == BEST_CHAIR else name]

    def statuses(self, found: Found, name: str) -> tuple[str, str]:
        """In direction and in size. A change must stand out among so many boards."""
        given, here = self.estimate(self.given, name), self.estimate(found, name)
        finding = self.findings[name]
        tests = max(len(self.members), 1)
        return finding.status(given, here, tests), finding.size_status(given, here, tests)

    @cached_property
    def spreads(self) -> dict[str, list[Spread]]:
        spreads: dict[str, list[Spread]] = {name: [] for name in self.findings}
        for name in self.findings:
            for kind in KINDS:
                tried = [member.found for member in self.members if member.kind == kind]
                known = [found for found in tried if bounds(self.estimate(found, name))]
                if scatter := Scatter.of(self.estimate(found, name) for found in known):
                    statuses = zip(*(self.statuses(found, name) for found in known), strict=True)
                    spreads[name].append(Spread(kind, scatter, *map(Counter, statuses)))
        return spreads

    def sentences(self) -> list[str]:
        known = [
            name
            for name, spreads in self.spreads.items()
            if spreads and bounds(self.estimate(self.given, name))
        ]
        groups: dict[str, list[str]] = {verdict: [] for verdict in _VERDICTS}
        details = []
        for name in known:
            finding, given = self.findings[name], self.estimate(self.given, name)
            title = f"the absence of {finding.title}" if finding.is_absent(given) else finding.title
            groups[self.verdict(name)].append(title)
            details.append(self._chairs() if name == BEST_CHAIR else self._detail(name))
        verdicts = [
            f"{_VERDICTS[v]}: {wording.listed(named)}." for v, named in groups.items() if named
        ]
        return verdicts + details

    def to_list(self) -> list[dict[str, Any]]:
        return [
            {
                "finding": name,
                "kind": spread.kind,
                "boards": spread.statuses.total(),
                "holds_on": spread.statuses["holds"],
                "changes_on": spread.statuses["changes"],
                "size_holds_on": spread.sizes["holds"],
                "size_changes_on": spread.sizes["changes"],
                **vars(spread.scatter),
            }
            for name, spreads in self.spreads.items()
            for spread in spreads
        ]

    def verdict(self, name: str) -> str:
        """Over the bundled boards too: "whole", "direction", "board" or "unclear"."""
        tried = [*self.bundled.values(), *(member.found for member in self.members)]
        statuses, sizes = zip(*(self.statuses(found, name) for found in tried), strict=True)
        if "changes" in statuses:
            return "board"
        if set(statuses) != {"holds"}:
            return "unclear"
        return "direction" if "changes" in sizes else "whole"

    def _detail(self, name: str) -> str:
        finding, spreads = self.findings[name], self.spreads[name]
        statuses = sum((spread.statuses for spread in spreads), Counter[str]())
        sizes = sum((spread.sizes for spread in spreads), Counter[str]())
        held = f"in size on {_counted(sizes)}"
        if finding.margin is not None:
            held = f"in direction on {_counted(statuses)}, and {held}"
        ranges = " and ".join(_range(spread, finding.suffix) for spread in spreads)
        return f"{finding.claim(self.given[name])} That holds {held}. It is {ranges}."

    def _chairs(self) -> str:
        given, parts = best_chair(self.given), []
        for kind in KINDS:
            found = [m.found for m in self.members if m.kind == kind]
            best = Counter(best_chair(f) for f in found if bounds(f[self.leader]))
            shares = [f"{colour} on {best[colour]}" for colour in LEADS if best[colour]]
            if best[None]:
                shares.append(f"none clearly on {best[None]}")
            if shares:
                boards = wording.counted(best.total(), f"{kind} board")
                parts.append(f"Of {boards}, the best is {wording.listed(shares)}.")
        whose = f"{given}'s chair is best" if given else "no chair is clearly best"
        return " ".join([f"With three, {whose} as given.", *parts])


def _counted(statuses: Counter[str]) -> str:
    total, unclear = statuses.total(), statuses["unclear"]
    boards = wording.counted(total, "generated board")
    return f"{statuses['holds']} of {boards}" + (
        f" ({unclear} too close to call)" if unclear else ""
    )


def _range(spread: Spread, suffix: str) -> str:
    scatter = spread.scatter
    if spread.statuses.total() == 1:
        return f"{scatter.median:z.1f}{suffix} on the {spread.kind} board"
    if scatter.lowest == scatter.highest:
        return f"{scatter.median:z.1f}{suffix} on {spread.kind} boards, with no spread beyond noise"
    return f"{scatter.lowest:z.1f} to {scatter.highest:z.1f}{suffix} on {spread.kind} boards"
