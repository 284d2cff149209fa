"""Is the game fair before anybody has played a card? The seats, and placement."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.scorecard import SEATS
from totem_sim.analysis.placement import Entry, Placement
from totem_sim.analysis.seats import Seats
from totem_sim.game.squares import square_name
from totem_sim.present.figures.choosing import figure_of
from totem_sim.present.figures.placement import placement_map
from totem_sim.present.figures.seats import seats_chart
from totem_sim.present.tables import tables
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.report.parts import (
    NUMBER_WORDS,
    Advice,
    Answer,
    Bar,
    Chart,
    Listing,
    Picture,
    Section,
    capital,
    in_percent,
    not_measured,
    notes_of,
    plain,
    played,
    unanswered,
)
from totem_sim.report.sections.scorecards import (
    best_design,
    costs,
    gap_chart,
    scorecard,
    words_of,
    worst,
)
from totem_sim.report.study import Study
from totem_sim.stats.estimate import Estimate, reason_of, sign

_QUESTIONS = {"order": "Is any seat favoured?", "colour": "Is any colour favoured?"}
_PLACEMENT = "How much does placement decide?"
_JUDGED = {"unfair": ", which is unfair", "fair": ", which is still fair", "undecided": ""}
# By the setting that each changes: the advice, and any cost that needs no measuring.
_REPAIRS = {
    "equal_turns": ("Play the last round out.",),
    "extra_cards": ("Deal each later player one card more.",),
    "card": ("Let totems jump over anything.", "nothing bars the way"),
}
_LITTLE, _MUCH = 5, 15  # points between the best and the worst arrangement
_MOST_BARS = 20


def seats(study: Study) -> Section:
    runs, names = study.seats, words_of(study)
    judged = [run for run in runs if not run.doubt]
    said = [
        "A seat is a place in the turn order and a colour. Equal players should win equal shares, "
        "and a seat counts as fair if it is within a point of its share."
    ]
    said += [" ".join(_seat_words(run, by) for run in judged) for by in SEATS if judged]
    said += [wording.led_by(_with(run), run.doubt) for run in runs if run.doubt]
    said += [
        f"With {name[-1]} players this was not measured: {why}."
        for name, why in study.left_out.items()
        if name.startswith("seats")
    ]
    charts = [_seat_chart(run, by, judged) for by in SEATS for run in judged]
    listings = [_seat_listing(judged, by) for by in SEATS if judged]
    if (repairs := study.repairs) and not repairs.doubt:
        charts += [
            gap_chart(
                f"House rules: the largest gap by {noun}, in points", repairs, names, f"{by}_gap"
            )
            for by, noun in SEATS.items()
        ]
        tried = wording.listed([names[design[0].variant] for design in repairs.designs[1:]])
        said.append(f"These house rules were tried, each alone: {tried}.")
        listings.append(scorecard("House rules for the seats", repairs, names))
    return Section(
        "seats",
        _QUESTIONS["order"],
        [*said, *notes_of(*runs)],
        [_seat_answer(study, judged, by) for by in SEATS if judged]
        or [unanswered(_QUESTIONS["order"], runs[0].doubt)],
        charts=charts,
        listings=listings,
        commands=study.commands_of(*runs, repairs),
        figure=lambda: seats_chart(runs),
    )


def _seat_name(name: Any, by: str) -> str:
    return wording.ORDINALS[name - 1] if by == "order" else str(name)


def _with(run: Seats) -> str:
    return f"With {NUMBER_WORDS[len(run.setup.players)]} players"


def _seat_words(run: Seats, by: str) -> str:
    if sign(run.gap(by)) <= 0:
        return f"{_with(run)}, {SEATS[by]} makes no clear difference."
    name, _, rate = max(run.entries(by), key=lambda entry: entry[1])
    who = f"the {_seat_name(name, by)} player" if by == "order" else name
    return f"{_with(run)}, {who} wins {wording.percent(rate)}{_JUDGED[run.verdict[by]]}."


def _seat_chart(run: Seats, by: str, runs: Sequence[Seats]) -> Chart:
    """Its bars start at a fair share, on one scale for all the runs."""
    count = len(run.setup.players)
    reach = 100 * max(0.02, *(other.gap(way).high or 0 for other in runs for way in SEATS))
    bars = [
        Bar(_seat_name(name, by), in_percent(rate), name if by == "colour" else "")
        for name, _, rate in run.entries(by)
    ]
    fair = 100 / count
    return Chart(
        f"Wins by {SEATS[by]}, {NUMBER_WORDS[count]} players",
        played(run.games, run.played_by()),
        bars,
        line=(fair, "a fair share"),
        origin=fair,
        span=(fair - reach, fair + reach),
    )


def _seat_listing(runs: Sequence[Seats], by: str) -> Listing:
    rates = [{_seat_name(name, by): rate for name, _, rate in run.entries(by)} for run in runs]
    names = list(dict.fromkeys(name for found in reversed(rates) for name in found))
    rows = [
        [f"{len(run.setup.players)} players", run.verdict[by]]
        + [cell(found[name], True) if name in found else "" for name in names]
        for run, found in zip(runs, rates, strict=True)
    ]
    table = Table(
        f"Wins by {SEATS[by]}", ["Table", "Verdict", *map(capital, names)], rows, labels=2
    )
    return Listing(table, played(runs[0].games, f"{runs[0].setup.labels[0]} players", "row"))


def _seat_answer(study: Study, runs: Sequence[Seats], by: str) -> Answer:
    unfair = [run for run in runs if run.verdict[by] == "unfair"]
    leaning = [r for r in runs if r.verdict[by] == "undecided" and sign(r.gap(by)) > 0]
    own = len(study.setup.players)
    run = min(unfair or leaning or runs, key=lambda run: len(run.setup.players) != own)
    name, _, rate = max(run.entries(by), key=lambda entry: entry[1])
    count = len(run.setup.players)
    if by == "colour":
        who, edge = name, "the colours’ chances differ"
    elif name == 1:
        who, edge = "whoever starts", "starting is an advantage"
    else:
        who = f"the {wording.ORDINALS[name - 1]} player"
        edge = f"{who} has an advantage"
    counts = wording.listed([NUMBER_WORDS[len(r.setup.players)] for r in unfair])
    advice = Advice("Nothing.")
    if unfair:
        others = [other for other in runs if other not in unfair]
        verdict = f"Yes, {'' if _is_small(others, by) else 'at least '}with {counts} players"
        if all(other in leaning for other in others):
            verdict = f"Yes: {edge}"
        advice = _seat_advice(study, by)
    elif all(run.verdict[by] == "fair" for run in runs):
        verdict = f"No: {SEATS[by]} is fair"
    else:
        verdict = "At most a little" if _is_small(runs, by) else "Too close to call"
        advice = Advice("Nothing yet.", "A report with more games would tell.")
    meaning = f"of {NUMBER_WORDS[count]}-player games go to {who}; {100 / count:.0f}% is fair."
    chart = _seat_chart(run, by, runs)
    return Answer(_QUESTIONS[by], verdict, in_percent(rate), "%", meaning, chart, advice)


def _is_small(runs: Sequence[Seats], by: str) -> bool:
    return all(100 * (run.gap(by).high or 1) <= 2 * run.margin for run in runs)


def _seat_advice(study: Study, by: str) -> Advice:
    design = best_design(study.repairs, [f"{by}_gap"]) if study.repairs else None
    if not design or not (left := worst(design, [f"{by}_gap"])):
        return Advice("Search with the tune command.", "No house rule tried here clearly helps.")
    repair = next(iter(study.changes[design[0].variant])).partition(".")[0]
    action, *certain = _REPAIRS[repair]
    effect = "The gap narrows, but does not close."
    if (left[1].value or 0) <= 1.5 * left[0].margin:
        effect = "Little of the gap is left."
    if all(column.verdict[by] == "fair" for column in design if column.is_judged):
        effect = f"{capital(SEATS[by])} is then fair."
    return Advice(action, effect, costs(design, *certain))


def placement(study: Study) -> Section:
    if not (found := study.placement):
        return not_measured("placement", _PLACEMENT, study.left_out["placement"])
    section = Section(
        "placement",
        _PLACEMENT,
        [found.doubt],
        [unanswered(_PLACEMENT, found.doubt)],
        commands=study.commands_of(found),
        figure=lambda: figure_of(found) if found.doubt else placement_map(found),
    )
    if found.doubt:
        return section
    who = played(found.games, found.played_by())
    said = [
        "Before a game, each colour’s heads and feet are laid out at random. One such layout is an "
        "arrangement. Its par is the turns that it takes a perfect player alone on the board.",
        *found.said()[:2],
    ]
    listings = [Listing(table, who) for table in tables(found)]
    if study.mirrored and not study.mirrored.doubt:
        title = "A house rule for placement"
        listings.append(scorecard(title, study.mirrored, words_of(study)))
    chart = _arrangement_chart(found, who)
    return replace(
        section,
        paragraphs=[*said, *notes_of(found)],
        answers=[_placement_answer(study, found, chart)],
        pictures=[_arrangement(found, name, end) for name, end in found.ends().items()],
        charts=[chart] if len(found.ranked) > 1 else [],
        listings=listings,
        commands=study.commands_of(found, study.mirrored),
    )


def _arrangement(found: Placement, name: str, entry: Entry) -> Picture:
    layout, colour = found.setup.layout, found.colour
    seat, (heads, feet) = layout.seats[layout.colours.index(colour)], entry.placed
    loose = {square_name(square): [colour, "head"] for square in (seat.first_head, *heads)}
    loose |= {square_name(square): [colour, "foot"] for square in feet}
    totems = [{"colour": colour, "square": square_name(seat.start), "height": 1}]
    scene = {"grid": layout.board.grid, "marks": False, "loose": loose, "totems": totems}
    rate = plain(in_percent(entry.rate), "%", (in_percent(other.rate) for other in found.ranked))
    title = f"{name}: {colour} wins {rate}"
    return Picture(
        title, f"Circles are heads, triangles feet. {played(entry.games, found.played_by())}", scene
    )


def _arrangement_chart(found: Placement, who: str) -> Chart:
    ranked, half = list(enumerate(found.ranked, 1)), _MOST_BARS // 2
    shown = ranked if len(ranked) <= _MOST_BARS else ranked[:half] + ranked[-half:]
    bars = [
        Bar(f"No. {n}" + (f", par {e.par:.1f}" if e.par else ""), in_percent(e.rate), found.colour)
        for n, e in shown
    ]
    which = "each arrangement" if shown == ranked else f"the ends of {len(ranked)} arrangements"
    fair = 100 / len(found.setup.players)
    return Chart(
        f"{capital(found.colour)}’s wins with {which}", who, bars, line=(fair, "a fair share")
    )


def _placement_answer(study: Study, found: Placement, chart: Chart) -> Answer:
    gap, advice = in_percent(found.best_minus_worst), Advice("Nothing.")
    if why := reason_of(gap):
        return Answer(_PLACEMENT, "Nothing at all", meaning=f"{capital(why)}.", advice=advice)
    if sign(gap, _LITTLE) > 0:
        verdict = "A lot" if (gap.value or 0) > _MUCH else "Enough to notice"
        advice = _placement_advice(study)
    elif sign(gap, _LITTLE) < 0:
        verdict = "Very little"
    else:
        verdict = "Too close to call"
        advice = Advice("Nothing yet.", "A report with more games would tell.")
    meaning = (
        f"of win rate separate {found.colour}’s best and worst arrangement (how its pieces lie)."
    )
    ends = [replace(chart.bars[end], label=name) for name, end in (("best", 0), ("worst", -1))]
    return Answer(_PLACEMENT, verdict, gap, " points", meaning, chart.only(ends), advice)


def _placement_advice(study: Study) -> Advice:
    design = best_design(study.mirrored, ["placement_gap"]) if study.mirrored else None
    if not design:
        return Advice("Move the marks.", "The tune command can search for an even board.")
    left: Estimate = design[0].values["placement_gap"]
    effect = f"The range falls to {plain(left, ' points')}." if sign(left) > 0 else ""
    action = "Give every colour the same arrangement."
    return Advice(action, effect or "No clear range is left.", costs(design, "a slower set-up"))
