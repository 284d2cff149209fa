"""A scorecard's columns, and what they say in a designer's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.summary import Simulation
from totem_sim.measures.measure import Measure
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, sign
from totem_sim.stats.rates import Verdict, difference, verdicts

BASELINE = "baseline"
SEATS = {"order": "turn order", "colour": "colour"}
_WORDS = {"unfair": "unfair", "undecided": "too close to call", "fair": "fair"}


@dataclass(frozen=True, eq=False)
class Column:
    """One design at one player count. Figures are in the catalogue's units."""

    variant: str
    players: int
    run: Simulation | None  # None if it was not played
    unfit: str  # why it cannot be, if so
    values: dict[str, Estimate]
    differences: dict[str, Estimate]  # from the baseline
    margin: float

    @property
    def skill_test(self) -> tuple[str, int]:
        """Whose skill is measured, and among how many."""
        return self.run.setup.labels[0] if self.run else "", self.players

    @property
    def is_judged(self) -> bool:
        return bool(self.run and not self.run.doubt and self.players > 1)

    @property
    def verdict(self) -> dict[str, Verdict]:
        """As `seats` gives it. Where skill would be read as a seat's, there is none to give."""
        if not self.run or not self.is_judged or skill_hides_seats(self.run.setup):
            return dict.fromkeys(SEATS, "undecided")
        found = verdicts([self.run.tally.wins(by) for by in SEATS], self.margin / 100)
        return dict(zip(SEATS, found, strict=True))

    def ends(self, by: str) -> str:
        """The best seat and the worst."""
        assert self.run
        ranked = sorted(self.run.entries(by), key=lambda entry: -entry[1])
        best, worst = (
            (f"the {wording.ORDINALS[n - 1]} player" if by == "order" else n, rate.value or 0)
            for n, _, rate in (ranked[0], ranked[-1])
        )
        return f"{best[0]} wins {best[1]:.1%}, {worst[0]} {worst[1]:.1%}"


def skill_hides_seats(setup: Setup) -> bool:
    return not setup.equal_players and (setup.seats == "fixed" or setup.first.startswith("player"))


def line(columns: Sequence[Column], baseline: Sequence[Column], measures: Sequence[Measure]) -> str:
    """Whether one design's seats are fair at each count, what it improves and what it costs."""
    name, several = columns[0].variant, len(columns) > 1
    said = _seats(columns)
    for column in columns:
        if column.unfit or (column.run and column.run.doubt):
            why = column.run.doubt if column.run else f"It cannot be played: {column.unfit}."
            said.append(wording.led_by(_with([column], True).capitalize(), why) if several else why)
    if columns is not baseline:
        if all(
            a.run and b.run and a.run.setup.plays_like(b.run.setup)
            for a, b in zip(baseline, columns, strict=True)
        ):
            return f"{name} is the baseline itself, and changes nothing."
        said += effects(baseline, columns, measures)
    return (
        f"{'Baseline' if columns is baseline else f'With {name}'}: {' '.join(said)}" if said else ""
    )


def fairest(designs: Sequence[Sequence[Column]]) -> str:
    """Which design has the fairest seats over all the counts, or that none is fair."""
    rivals = [[column for column in design if column.players > 1] for design in designs]
    judged = [
        design
        for design in rivals
        if design
        and all(c.run and c.is_judged and not skill_hides_seats(c.run.setup) for c in design)
    ]
    if len(judged) < 2:
        return ""
    best, second, *_ = ranked = sorted(judged, key=lambda design: _widest(design).value or 0)
    fair = [design for design in ranked if _verdicts(design) == {"fair"}]
    everywhere = " at every count" if len(best) > 1 else ""
    if len(fair) > 1:
        others = wording.listed([_name(design) for design in fair[1:]])
        is_clear = sign(difference(_widest(fair[1]), _widest(fair[0]))) > 0
        lead = "" if is_clear else ", though not clearly ahead"
        return f"The fairest is {_name(fair[0])}{lead}. Also fair{everywhere}: {others}."
    if fair:
        return f"The fairest is {_name(fair[0])}, the only one shown to be fair{everywhere}."
    is_sure = all("unfair" in _verdicts(design) for design in judged)
    said = f"None is {'fair' if is_sure else 'clearly fair'}{everywhere}."
    if sign(difference(_widest(second), _widest(best))) > 0:
        off = wording.points(_widest(best))
        said += f" The nearest is {_name(best)}, whose worst seat is {off} from a fair share."
    cures = [[d for d in ranked if _cures(d, rivals[0], by)] for by in SEATS]
    if all(cures) and not any(design in cures[1] for design in cures[0]):
        order, colour = (_name(cure[0]) for cure in cures)
        return f"{said} Try {order} (for turn order) together with {colour} (for colour)."
    return said if is_sure else f"{said} More games would tell."


def _cures(design: Sequence[Column], baseline: Sequence[Column], by: str) -> bool:
    was, now = ({column.verdict[by] for column in columns} for columns in (baseline, design))
    return "unfair" in was and "unfair" not in now and "fair" in now


def _seats(columns: Sequence[Column]) -> list[str]:
    judged, several, said = [c for c in columns if c.is_judged], len(columns) > 1, []
    if any(column.run and skill_hides_seats(column.run.setup) for column in judged):
        return ["Seats cannot be judged, as unequal players keep their places."]
    if len(all_ := _verdicts(judged)) == 1 and "unfair" not in all_:
        return [f"Seats are {_WORDS[all_.pop()]} {_with(judged, several)}".strip() + "."]
    for by, noun in SEATS.items():
        clauses = []
        for verdict, word in _WORDS.items():
            if found := [column for column in judged if column.verdict[by] == verdict]:
                clauses.append(f"{word} {_with(found, several)}".strip())
            if found and verdict == "unfair":
                worst = max(found, key=lambda column: _widest([column], [by]).value or 0)
                at = f"with {worst.players}, " if len(found) > 1 else ""
                clauses[-1] += f" ({at}{worst.ends(by)})"
        if clauses:
            said.append(f"{noun.capitalize()} is {', and '.join(clauses)}.")
    return said


def effects(
    baseline: Sequence[Column], columns: Sequence[Column], measures: Sequence[Measure]
) -> list[str]:
    """Each clear change that a designer might notice, at the count where it is largest."""
    both, several = zip(baseline, columns, strict=True), len(columns) > 1
    pairs = [pair for pair in both if all(c.run and not c.run.doubt for c in pair)]
    if not pairs:
        return []
    found: dict[int, list[str]] = {1: [], -1: [], 0: []}
    for measure in measures:
        key = measure.key
        if measure.above_fair and any(old.skill_test != new.skill_test for old, new in pairs):
            continue  # one player's help, or one more rival, is no reward for skill
        for way, verb in ((1, "rises"), (-1, "falls")):
            moved = [pair for pair in pairs if sign(pair[1].differences[key]) == way]
            sizes = [abs(new.differences[key].value or 0) for _, new in moved]
            if max(sizes, default=0) >= measure.noticeable / 2:
                old, new = moved[sizes.index(max(sizes))]
                digits = 1 if measure.noticeable >= 1 else 2 if measure.noticeable >= 0.1 else 3
                a, b = (f"{column.values[key].value:z.{digits}f}" for column in (old, new))
                clause = f"the {measure.title} {verb} from {a} to {b}{measure.suffix}"
                found[way * measure.better].append(f"{clause} {_with([new], several)}".strip())
    leads = {1: "Better", -1: "Worse", 0: "Also"}
    said = [f"{leads[kind]}: {'; '.join(clauses)}." for kind, clauses in found.items() if clauses]
    return said or ["No change is both clear and large enough to notice."]


def _with(columns: Sequence[Column], several: bool) -> str:
    counts = wording.listed([str(column.players) for column in columns])
    return f"with {counts} player{'' if counts == '1' else 's'}" if several else ""


def _name(design: Sequence[Column]) -> str:
    return "the baseline" if design[0].variant == BASELINE else design[0].variant


def _verdicts(design: Sequence[Column]) -> set[Verdict]:
    return {verdict for column in design for verdict in column.verdict.values()}


def _widest(design: Sequence[Column], groupings: Sequence[str] = tuple(SEATS)) -> Estimate:
    gaps = [column.run.gap(by) for column in design if column.run for by in groupings]
    return max(gaps, key=lambda gap: gap.value or 0)
