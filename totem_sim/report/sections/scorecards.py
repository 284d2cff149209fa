"""Designs beside the baseline: the house rules that the report tries, and the user's variants."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.scorecard import BASELINE, SEATS, Column
from totem_sim.analysis.compare import Comparison
from totem_sim.present.figures.choosing import figure_of
from totem_sim.present.tables.cells import NOTHING, cell
from totem_sim.present.terminal.console import Table
from totem_sim.present.words import changes_words, reworded
from totem_sim.report.parts import (
    Advice,
    Answer,
    Bar,
    Chart,
    Listing,
    Section,
    capital,
    not_measured,
    notes_of,
    played,
    unanswered,
)
from totem_sim.report.study import Study
from totem_sim.stats.estimate import Estimate, scaled, sign
from totem_sim.stats.rates import difference

Design = Sequence[Column]  # one design, at each count

_VARIANTS = "What do the variants change?"
_GAPS = [f"{by}_gap" for by in SEATS]
_HEADINGS = {
    "turns": "Length, turns",
    "first_player": "The starter wins, %",
    "order_gap": "Gap by turn order, points",
    "colour_gap": "Gap by colour, points",
    "placement_gap": "Best minus worst arrangement, points",
    "ties": "Ties, %",
    "skill": "Change in the reward for skill, points",
}
# A measure, the way in which a change of it is a cost, the least worth a word, and that word.
_COSTS = (
    ("ties", 1, 1, "lots decide {up_to}{new:.0f}% of games"),
    ("unfinished", 1, 0.01, "more games never end"),
    ("order_gap", 1, 1, "turn order matters more"),
    ("colour_gap", 1, 1, "colour matters more"),
    ("skill", -1, 1.5, "skill wins {up_to}{change:.0f} points less"),
    ("turns", 1, 1.5, "games are {up_to}{change:.0f} turns longer"),
    ("turns", -1, 2, "games are {up_to}{change:.0f} turns shorter"),
)


def words_of(study: Study) -> dict[str, str]:
    """Each design's name in words."""
    rules = study.setup.rules
    named = {name: changes_words(c, rules) or "no change" for name, c in study.changes.items()}
    return named | {BASELINE: "the rules as they are"}


def worst(design: Design, keys: Sequence[str]) -> tuple[Column, Estimate] | None:
    """The count at which the largest of these measures is largest, and its figure there."""
    found = [(c, c.values[key]) for c in design if c.is_judged for key in keys]
    known = [pair for pair in found if pair[1].value is not None]
    return max(known, key=lambda pair: pair[1].value or 0, default=None)


def best_design(found: Comparison, keys: Sequence[str]) -> Design | None:
    """The design whose worst figure is the least, if that is clearly less than the baseline's."""
    baseline, *others = found.designs
    before, judged = worst(baseline, keys), sum(column.is_judged for column in baseline)
    scored = [
        (after[1], design)
        for design in others
        if sum(column.is_judged for column in design) >= judged and (after := worst(design, keys))
    ]
    if not before or not scored:
        return None
    figure, design = min(scored, key=lambda pair: pair[0].value or 0)
    return design if sign(difference(before[1], figure, tests=len(scored))) > 0 else None


def costs(design: Design, *certain: str) -> str:
    """What a design clearly makes worse or changes, at the count where it does so most."""
    said = list(certain)
    for key, way, least, words in _COSTS:
        moved = [c for c in design if sign(c.differences.get(key, Estimate())) == way]
        change = max((abs(column.differences[key].value or 0) for column in moved), default=0)
        if change >= least:
            new = max(column.values[key].value or 0 for column in moved)
            said.append(words.format(up_to="up to " if design[1:] else "", new=new, change=change))
    return f"{'; '.join(said) or 'none that these games show'}."


def scorecard(
    title: str, found: Comparison, names: Mapping[str, str], keys: Sequence[str] = ()
) -> Listing:
    """Designs down and measures across, so that any number of designs fits the page."""
    keys, labels = keys or found.keys, {measure.key: measure.label for measure in found.measures}
    rows = [
        [f"{column.players} players: {names[column.variant]}"]
        + [_score(column, key) for key in keys]
        for card in found.cards.values()
        for column in card
    ]
    note = (
        "* clearly differs from the first row of its player count. A gap is the largest distance "
        "of a win rate from a fair share."
    )
    if "skill" in keys:
        note += " The reward for skill is what one such player wins among weaker ones."
    unfit = (column.unfit for card in found.cards.values() for column in card if column.unfit)
    note += "".join(f" n/a: {why}." for why in dict.fromkeys(unfit))
    headers = ["Rules", *(_HEADINGS.get(key, labels[key]) for key in keys)]
    return Listing(Table(title, headers, rows, note), played(found.games, found.played_by(), "row"))


def _score(column: Column, key: str) -> str:
    if column.run and column.run.doubt:
        return NOTHING
    star = "* " if sign(column.differences[key]) else ""
    if key == "skill":  # the ladder measures the reward itself, on other games
        is_baseline = column.variant == BASELINE
        return "" if is_baseline else star + cell(column.differences[key], signed=True)
    return star + cell(column.values[key]).replace("exactly ", "")


def gap_chart(title: str, found: Comparison, names: Mapping[str, str], *keys: str) -> Chart:
    """Each design at its worst count."""
    bars = [
        Bar(capital(names[design[0].variant]), figure[1], "" if index else "muted")
        for index, design in enumerate(found.designs)
        if (figure := worst(design, keys))
    ]
    who = played(found.games, found.played_by(), "design and count")
    return Chart(title, who, bars, "", (found.margin, "the limit of fair"))


def variants(study: Study) -> Section | None:
    if why := study.left_out.get("compare-1"):
        return not_measured("variants", _VARIANTS, why)
    if not study.variants:
        return None
    # The line-up's own count was played first.
    levels = [replace(level, cards=dict(sorted(level.cards.items()))) for level in study.variants]
    first, *second = levels
    names = words_of(study)
    quoted = {name: f"“{words}”" for name, words in names.items() if name != BASELINE}
    if second:
        clashes = disagreements(first, second[0])
    else:
        clashes = [f"A second level of skill was not measured: {study.left_out['compare-2']}."]
    said = [f"Between {first.played_by()}:", *first.said(), *notes_of(first)]
    said += clashes or ["A second level of skill does not clearly disagree about any variant."]
    title = "The worst seat’s distance from a fair share, in points"
    chart = gap_chart(title, first, names, *_GAPS)
    return Section(
        "variants",
        _VARIANTS,
        [reworded(sentence, quoted) for sentence in said],
        [_fairest(first, names, chart, bool(second), bool(clashes))],
        charts=[chart],
        listings=[
            scorecard(f"The variants between {level.setup.labels[0]} players", level, names)
            for level in levels
        ],
        commands=study.commands_of(*study.variants),
        figure=lambda: figure_of(first),
    )


def _fairest(
    found: Comparison, names: Mapping[str, str], chart: Chart, is_checked: bool, clash: bool
) -> Answer:
    design = best_design(found, _GAPS)
    figure = worst(design or found.designs[0], _GAPS)
    if not figure:
        return unanswered(_VARIANTS, found.doubt or "Their seats could not be judged.")
    caveat = "Players of another level of skill disagree in part." if clash else ""
    if not is_checked:
        caveat = "A second level of skill was not measured."
    name = names[design[0].variant] if design else ""
    verdict, advice = "None is clearly fairer", Advice("Choose by the scorecard.", caveat)
    if len(found.designs) == 2:
        verdict = "It is not clearly fairer"
        advice = Advice("Adopt it only on other grounds.", caveat, costs(found.designs[1]))
    if design:
        verdict = "One makes the seats fairer" if len(found.designs) > 2 else "The seats get fairer"
        advice = Advice(f"Play with {name}.", caveat, costs(design))
    meaning = f"from a fair share for the worst seat, {'with it' if design else 'as it is now'}."
    shown = [bar for bar in chart.bars if bar.paint or bar.label == capital(name)]
    bars = [Bar("now" if bar.paint else "changed", bar.estimate, bar.paint) for bar in shown]
    return Answer(_VARIANTS, verdict, figure[1], " points", meaning, chart.only(bars), advice)


def disagreements(first: Comparison, second: Comparison) -> list[str]:
    """Where the levels point different ways, and differ by more than chance explains."""
    found = []
    shown = {
        "turns": ("length", " turns", 1),
        "first_player": ("the first player's wins", " points", 100),
    }
    for pair in zip(first.variants, second.variants, strict=True):
        for measure, (what, unit, factor) in shown.items():
            a, b = (scaled(getattr(variant, measure), factor) for variant in pair)
            if sign(a) != sign(b) and sign(difference(a, b)):
                found.append(
                    f"The two levels of skill disagree about {pair[0].name}: it changes {what} by "
                    f"{wording.figure(a, unit, signed=True)} between "
                    f"{wording.line_up(first.setup)}, but by "
                    f"{wording.figure(b, unit, signed=True)} between "
                    f"{wording.line_up(second.setup)}."
                )
    return found
