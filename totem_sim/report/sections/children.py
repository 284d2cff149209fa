"""Unequal players: the table that was asked about, the young rule, and help for a child."""

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.scorecard import BASELINE
from totem_sim.analysis.handicap import Handicapping
from totem_sim.present.figures.choosing import figure_of
from totem_sim.present.tables import tables
from totem_sim.present.words import player_words, rules_words
from totem_sim.report.parts import (
    Advice,
    Answer,
    Bar,
    Chart,
    Listing,
    Section,
    capital,
    in_percent,
    not_measured,
    notes_of,
    plain,
    played,
    unanswered,
)
from totem_sim.report.sections.scorecards import scorecard
from totem_sim.report.study import Study
from totem_sim.stats.estimate import Estimate, sign
from totem_sim.stats.rates import difference

_TABLE = "Is your table even?"
_YOUNG = "What does the young variant change?"
_EVEN = 5  # points from a fair share


def table(study: Study) -> Section | None:
    """The line-up as it was given, with any help, where the other sections seat equals."""
    if not (run := study.table):
        return None
    if run.doubt:
        answers = [unanswered(_TABLE, run.doubt)]
        return Section("table", _TABLE, [run.doubt], answers, commands=study.commands_of(run))
    rates, fair = list(map(in_percent, run.tally.rates("player"))), 100 / len(run.setup.players)
    bars = [Bar(f"player {n}", rate) for n, rate in enumerate(rates, 1)]
    best = max(bars, key=lambda bar: bar.estimate.value or 0)
    verdict, advice = "Too close to call", Advice("Nothing yet.")
    if any(sign(rate, fair + _EVEN) > 0 or sign(rate, fair - _EVEN) < 0 for rate in rates):
        verdict = f"No: {best.label} is ahead"
        advice = Advice("Help the weakest, if even is the aim.", "The handicap command finds how.")
    elif all(sign(rate, fair + _EVEN) < 0 < sign(rate, fair - _EVEN) for rate in rates):
        verdict, advice = "Yes, near enough", Advice("Nothing.")
    who = played(run.games, run.played_by())
    chart = Chart("Wins by player", who, bars, line=(fair, "a fair share"))
    said = [
        f"Player {n} wins {wording.figure(rate, '%')}; {player_words(player)}."
        for n, (player, rate) in enumerate(zip(run.setup.players, rates, strict=True), 1)
    ]
    others = "The other sections seat equal players, so that skill is not mistaken for a seat."
    meaning = f"of games go to {best.label}; {fair:.0f}% is even."
    return Section(
        "table",
        _TABLE,
        [*said, f"{rules_words(run.setup)} {others}", *notes_of(run)],
        [Answer(_TABLE, verdict, best.estimate, "%", meaning, chart, advice)],
        charts=[chart],
        commands=study.commands_of(run),
    )


def young(study: Study) -> Section:
    found, helped = study.young, study.handicap
    if not found:
        return not_measured("young", _YOUNG, study.left_out["young"])
    said = [
        "The young rule is the rulebook’s help for its youngest players: they may collect their "
        "pieces in any order, where others must take heads and feet in turn."
    ]
    charts, listings = [], []
    if not helped:
        answer = unanswered(_YOUNG, f"No help was tried: {study.left_out['handicap']}.")
    elif helped.doubt:
        answer = unanswered(_YOUNG, helped.doubt)
    else:
        who = f"child against {helped.setup.labels[1]}"
        who = f"{helped.confirmed.games:,} games for the advice, and fewer for the rest; {who}."
        charts.append(_help_chart(helped, who))
        listings += [Listing(table, who) for table in tables(helped)]
        answer = _young_answer(helped, charts[0])
        said.append(
            f"Here a child should win about a third of its games. {' '.join(helped.said()[:2])}"
        )
    whole = found.said()[:1] if found.doubt else found.said()[:1] + found.placement_sentence()
    said.append(f"The whole table can play by it too. {' '.join(whole)}")
    if not found.doubt:
        names = {BASELINE: "heads and feet in turn", "young": "the young rule"}
        keys = ("turns", "first_player", "colour_gap", "placement_gap")
        listings.append(scorecard("The young rule for the whole table", found, names, keys))
    return Section(
        "young",
        _YOUNG,
        [*said, *notes_of(found, helped)],
        [answer],
        charts=charts,
        listings=listings,
        commands=study.commands_of(helped, found),
        figure=lambda: figure_of(found),
    )


def _help_chart(found: Handicapping, who: str) -> Chart:
    shown = [option for option in found.shortlist() if len(option.settings) < 2]
    bars = [
        Bar(capital(option.name), in_percent(option.rate), "" if option == found.best else "muted")
        for option in [*shown, *([] if found.best in shown else [found.best])]
    ]
    line = (found.target, f"the target, {found.target:g}%")
    return Chart("How often a child wins, by the help that it gets", who, bars, line=line)


def _young_answer(found: Handicapping, chart: Chart) -> Answer:
    unhelped = found.options[0]
    ruled = next((o for o in found.options if list(o.settings) == ["player1.young"]), unhelped)
    rate: Estimate = in_percent(ruled.rate)
    if rate.value is None:
        return unanswered(_YOUNG, "No game with a child finished.")
    if sign(rate, found.target - found.within) >= 0:
        verdict = "A child has a real chance with it"
    elif ruled is unhelped or sign(difference(ruled.rate, unhelped.rate)) > 0:
        verdict = "Too little help for a child"
    else:
        verdict = "It does not clearly help a child"
    best = in_percent(found.best.rate)
    advice = Advice("Nothing.", "A child needs no further help.")
    if found.best.settings:
        effect = (
            f"It then wins {plain(best, '%')}{'' if found.met else ', the nearest to a third'}."
        )
        advice = Advice(f"Give a child {found.best.name}.", effect, "the players’ rules differ.")
    elif not found.met and (best.value or 0) < found.target:
        advice = Advice("No help can be recommended.")
    bars = {"no help": Bar("no help", in_percent(unhelped.rate), "muted")}
    if ruled is not unhelped:
        bars["young"] = Bar("young rule", rate, "muted")
    if found.best not in (ruled, unhelped):
        bars["best"] = Bar("advice", best)
    meaning = "of games go to a child-like player who may collect in any order (the young rule)."
    return Answer(_YOUNG, verdict, rate, "%", meaning, chart.only(bars.values()), advice)
