"""What a balance report says, and in what order. Every sentence is made from measured figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.result import Result
from totem_sim.analysis.compare import Comparison
from totem_sim.analysis.seats import Seats
from totem_sim.present.figures import plotting
from totem_sim.present.figures.choosing import figure_of
from totem_sim.present.figures.luck import luck_chart
from totem_sim.present.figures.placement import placement_map
from totem_sim.present.figures.seats import seats_chart
from totem_sim.present.figures.simulation import length_chart
from totem_sim.present.tables import tables
from totem_sim.present.terminal.console import Table
from totem_sim.report.study import Study
from totem_sim.stats.estimate import scaled, sign
from totem_sim.stats.rates import difference

QUESTIONS = {
    "seats": "Is any seat favoured?",
    "placement": "How much does placement decide?",
    "young": "What does the young variant change?",
    "length": "How long is a game?",
    "luck": "Skill or luck?",
    "ladder": "How much does skill pay?",
    "flow": "How do games go?",
    "variants": "What do the variants change?",
    "robustness": "Does it hold?",
}


@dataclass(frozen=True)
class Section:
    key: str
    paragraphs: list[str]
    headline: str = ""  # its answer for the first screen, if it has one there
    svg: bytes = b""
    commands: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    @property
    def question(self) -> str:
        return QUESTIONS[self.key]


def sections(study: Study) -> list[Section]:
    with plotting.styled():
        made = [_seats(study), _placement(study), _young(study), _length(study), _luck(study)]
        if study.ladder:
            made.append(_section(study, "ladder", [study.ladder], figure_of(study.ladder)))
        if study.flow:
            made.append(_section(study, "flow", [study.flow], figure_of(study.flow)))
        if study.variants:
            made.append(_variants(study, study.variants))
        if found := study.robustness:
            figure = figure_of(found)
            made.append(_section(study, "robustness", [found], figure, said=found.said()))
    return made


def _section(
    study: Study,
    key: str,
    results: Sequence[Result],
    figure: SubFigure,
    headline: str = "",
    said: list[str] | None = None,
) -> Section:
    notes = [warning for result in results for warning in result.warnings if "--" not in warning]
    return Section(
        key,
        [*(said or [result.answer for result in results]), *dict.fromkeys(notes)],
        headline,
        plotting.saved(figure, "svg"),
        [study.command_of(result) for result in results],
        [table for result in results for table in tables(result)],
    )


def _missing(study: Study, key: str) -> Section:
    reason = f"This was not measured: {study.left_out[key]}."
    return Section(key, [reason], reason)


def _seats(study: Study) -> Section:
    said = [
        wording.led_by(f"With {len(run.setup.players)} players", run.answer) for run in study.seats
    ]
    said += [
        f"With {k[-1]} players this was not measured: {why}."
        for k, why in study.left_out.items()
        if "seats" in k
    ]
    headline = " ".join(map(_seat_headline, study.seats))
    return _section(study, "seats", study.seats, seats_chart(study.seats), headline, said)


def _seat_headline(run: Seats) -> str:
    count, clauses = len(run.setup.players), []
    if run.doubt:
        return wording.led_by(f"With {count} players", run.doubt)
    if sign(run.gap("order")) > 0:
        place, _, rate = max(run.entries("order"), key=lambda entry: entry[1])
        clauses.append(f"the {wording.ORDINALS[place - 1]} player wins {wording.percent(rate)}")
    if sign(run.gap("colour")) > 0 and run.verdict["colour"] != "fair":
        colour, _, rate = max(run.entries("colour"), key=lambda entry: entry[1])
        clauses.append(f"{colour}'s chair wins {wording.percent(rate)}")
    if not clauses and sign(run.gap("colour")) > 0:
        return (
            f"With {count} players no colour is off a fair share by more than "
            f"{run.margin:g} point, and turn order makes no clear difference."
        )
    if not clauses:
        return f"With {count} players there is no clear difference between the seats."
    return f"With {count} players {wording.listed(clauses)}, against a fair {100 / count:.3g}%."


def _placement(study: Study) -> Section:
    if not (found := study.placement):
        return _missing(study, "placement")
    return _section(
        study,
        "placement",
        [found],
        figure_of(found) if found.doubt else placement_map(found),
        found.said()[0],
    )


def _young(study: Study) -> Section:
    if not (found := study.young):
        return _missing(study, "young")
    headline = " ".join(found.said()[:1] + ([] if found.doubt else found.placement_sentence()))
    return _section(study, "young", [found], figure_of(found), headline)


def _length(study: Study) -> Section:
    if not (found := study.young):
        return Section("length", ["See the tables of seats."])
    seconds, said, lengths = found.seconds_per_turn, [], []
    for run in study.seats:
        lead = f"With {len(run.setup.players)} players"
        if run.doubt:
            said.append(wording.led_by(lead, run.doubt))
            lengths.append(said[-1])
            continue
        minutes = (run.turns.value or 0) * seconds / 60
        lengths.append(
            f"{lead}, {wording.figure(run.turns, ' turns')}: about {minutes:.0f} minutes."
        )
        said.append(
            f"{lead} a finished game takes {wording.figure(run.turns, ' turns')} on average. Half "
            f"of them end within {run.turns.median} turns, and 95% within {run.turns.p95}."
        )
    unfinished = [
        f"With {len(run.setup.players)} players, {wording.percent(run.unfinished_rate)} "
        "of games do not finish, and are left out of all these answers."
        for run in study.seats
        if run.unfinished and run.tally.finished
    ]
    headline = " ".join([*lengths, f"A turn is taken to last {seconds:g} seconds."])
    runs = {"Standard rules": found.baseline, "Young rule": found.variants[0].result}
    svg = plotting.saved(length_chart(runs), "svg")
    return Section(
        "length",
        said + unfinished,
        " ".join([headline, *unfinished]),
        svg,
        [study.command_of(r) for r in (found, *study.seats)],
    )


def _luck(study: Study) -> Section:
    if not study.luck:
        return _missing(study, "luck")
    said = [
        wording.led_by(f"Between {wording.line_up(run.setup)}", run.answer) for run in study.luck
    ]
    equal, mixed = study.luck[0], study.luck[-1]
    if doubt := equal.doubt or mixed.doubt:
        return _section(study, "luck", study.luck, luck_chart(study.luck), doubt, said)
    headline = (
        f"{equal.sentences()[0]} {equal.sentences()[1]} Between {wording.line_up(mixed.setup)}, "
    )
    skill = mixed.shares["skill"]
    headline += (
        f"skill explains {wording.percent(skill)}."
        if sign(skill) > 0
        else "skill makes no clear difference."
    )
    return _section(study, "luck", study.luck, luck_chart(study.luck), headline, said)


def _variants(study: Study, levels: Sequence[Comparison]) -> Section:
    named = {wording.line_up(level.setup): level for level in levels}
    said = [wording.led_by(f"Between {name}", level.answer) for name, level in named.items()]
    if len(levels) == 2:
        clashes = disagreements(*levels)
    else:
        clashes = [f"A second level of skill was not measured: {study.left_out['compare-2']}."]
    said += clashes or ["The two levels of skill do not clearly disagree about any variant."]
    headline = " ".join([levels[0].answer, *clashes])
    return _section(study, "variants", levels, figure_of(levels[0]), headline, said)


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
