"""Designs beside each other: changes, goals, rankings, searches and advice."""

import math
from collections.abc import Iterable, Mapping

from totem_sim.findings.advice import Consequences, Cure, NothingAdvised
from totem_sim.findings.designs import (
    Change,
    Changes,
    DesignFinding,
    Disagreement,
    Fairest,
    NotApplicable,
    SameGame,
    SweptRange,
    Unmeasured,
)
from totem_sim.findings.evidence import About, Unfinished
from totem_sim.findings.goals import (
    GAMES_FINISH,
    Confirmation,
    Goal,
    GoalFinding,
    GoalsFinding,
    Place,
    Ranking,
)
from totem_sim.findings.search import CloseCall, Edit, HelpFinding, SearchOutcome, SideEffects
from totem_sim.findings.seats import SeatSummary
from totem_sim.game.board import COLOURS
from totem_sim.game.values import items
from totem_sim.output.names import line_up, one_among
from totem_sim.output.numbers import (
    bare,
    capital,
    counted,
    figure,
    led_by,
    listed,
    percent,
    rounded,
    with_players,
)
from totem_sim.output.rules_words import changes_words, help_words
from totem_sim.runner.setup import changes_text
from totem_sim.stats.estimate import Estimate, reason_of, scaled
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import BASELINE
from totem_sim.wording.base import headline, sentence
from totem_sim.wording.evidence import design_name
from totem_sim.wording.seats import SEAT_NOUNS, VERDICTS, chairs, seat_verdicts

STATUSES = {"met": "met", "missed": "missed", "undecided": "too close to call"}
_MOST_NAMED = 5


def _change(change: Change) -> str:
    measure, ends = change.measure, (change.old, change.new)
    unit, digits = measure.suffix, 1 if measure.noticeable >= 1 else 2
    if measure.unit == "fraction":
        unit, ends = "%", (scaled(change.old, 100), scaled(change.new, 100))
    old, new = (rounded(end, digits) for end in ends)
    verb = "rises" if (change.new.value or 0) > (change.old.value or 0) else "falls"
    rivals = f" ({one_among(change.played_by)})" if change.played_by else ""
    table = with_players([change.players])
    others = (("and with", change.also), ("and less with", change.less))
    if asides := [f"{lead} {listed(map(str, counts))}" for lead, counts in others if counts]:
        table += f" ({', '.join(asides)})"
    return f"the {measure.title}{rivals} {verb} from {old} to {new}{unit} {table}"


def _clauses(changes: Iterable[Change]) -> str:
    return "; ".join(map(_change, changes))


def _could_be_missed(finding: Changes) -> str:
    titles = listed((f"the {measure.title}" for measure in finding.unsure), "or", most=3)
    return f"too few games to say whether it changes {titles}"


@sentence.register
def _changes(finding: Changes) -> str:
    by_merit = {
        lead: _clauses(change for change in finding.changes if change.merit == merit)
        for merit, lead in ((1, "Better"), (-1, "Worse"), (0, "Also"))
    }
    sentences = [f"{lead}: {clauses}." for lead, clauses in by_merit.items() if clauses]
    if not sentences and finding.unsure:
        return f"{capital(_could_be_missed(finding))}."
    return " ".join(sentences) or "No change is both clear and large enough to notice."


@sentence.register
def _same_game(finding: SameGame) -> str:
    return "It is the baseline itself, and changes nothing."


@sentence.register
def _design(finding: DesignFinding) -> str:
    lead = "Baseline" if finding.name == BASELINE else f"With {design_name(finding.name)}"
    parts = (
        # A variant's figures follow, as changes.
        f"{seat_verdicts(part)}."
        if isinstance(part, SeatSummary) and not finding.is_baseline
        else sentence(part)
        for part in finding.parts
    )
    return f"{lead}: {' '.join(parts)}"


@sentence.register
def _disagreement(finding: Disagreement) -> str:
    unit = " points" if finding.measure.unit == "%" else finding.measure.suffix
    a, b = (f"{figure(e, unit, signed=True)} between {line_up(who)}" for who, e in finding.levels)
    return (
        f"Two levels of skill disagree about {finding.name}: it changes the "
        f"{finding.measure.title} by {a}, but by {b}."
    )


@sentence.register
def _fairest(finding: Fairest) -> str:
    return (
        f"The fairest is {design_name(finding.name)}: in the usual seating, its worst seat is "
        f"{figure(finding.worst_seat, ' points')} from a fair share."
    )


@sentence.register
def _swept(finding: SweptRange) -> str:
    measure = finding.measure
    subject = f"{capital(with_players([finding.players]))}, the {measure.title}"
    ends = finding.low, finding.high
    low, high = (f"{measured(estimate, measure)} with {name}" for name, estimate in ends)
    if (reason := reason_of(finding.low[1])) and finding.low[1] == finding.high[1]:
        return f"{subject} is {measured(finding.low[1], measure)}, as {reason}."
    if finding.low == finding.high:
        return f"{subject} is {low}."
    if finding.differs:
        return f"{subject} runs from {low} to {high}."
    verdict = "needs more games" if finding.could_miss else "shows no clear difference"
    return f"{subject} {verdict}: chance can explain the step from {low} to {high}."


@sentence.register
def _not_applicable(finding: NotApplicable) -> str:
    return f"The {finding.measure.title} is not applicable: {finding.reason}."


@sentence.register
def _unmeasured(finding: Unmeasured) -> str:
    subject = f"for the {finding.measure.title} {with_players([finding.players])}"
    return led_by(subject, sentence(finding.doubt))


@sentence.register
def _goal(finding: GoalFinding) -> str:
    value = f"at {measured(finding.estimate, finding.measure)}"
    if finding.estimate.value is None:
        value = f"as {reason_of(finding.estimate) or 'too few games have measured it'}"
    status = capital(STATUSES[finding.status])
    return f"{status} {with_players([finding.players])}: {finding.goal}, {value}."


@sentence.register
def _goals(finding: GoalsFinding) -> str:
    table = with_players(dict.fromkeys(goal.players for goal in finding.goals))
    alike = sum(goal.status == finding.status for goal in finding.goals)
    return {
        "met": f"The design passes: every goal is met {table}.",
        "missed": f"The design fails: it misses {alike} of {len(finding.goals)} checks {table}.",
        "undecided": f"Undecided: {alike} of {len(finding.goals)} checks {table} need more games.",
    }[finding.status]


def goal_words(goal: Goal) -> str:
    measure = MEASURES[goal.measure]
    limits = f"{goal.low:g} to {goal.high:g}"
    if math.isinf(goal.low) or math.isinf(goal.high):
        limits = f"at most {goal.high:g}" if math.isinf(goal.low) else f"at least {goal.low:g}"
    unit = measure.suffix.removesuffix("s") if limits.endswith(" 1") else measure.suffix
    return f"{measure.title} {limits}{unit}" + (f" with {goal.players}" if goal.players else "")


def _names(places: Iterable[Place]) -> str:
    return listed((design_name(place.name) for place in places), most=_MOST_NAMED)


@sentence.register
def _ranking(finding: Ranking) -> str:
    goals = [goal for goal in finding.goals if goal != GAMES_FINISH] or [GAMES_FINISH]
    aim = f"the goals {with_players(finding.counts)} ({'; '.join(map(goal_words, goals))})"
    met, undecided = finding.with_status("met"), finding.with_status("undecided")
    best, leaders = design_name(finding.places[0].name), finding.leaders
    if met:
        verb = "meets" if len(met) == 1 else "meet"
        sentences = [
            f"{len(met):,} of {counted(len(finding.places), 'design')} {verb} {aim}: {_names(met)}."
        ]
        if met[1:]:
            sentences.append(f"The goals cannot tell those apart, and {best} changes least.")
    else:
        sentences = [f"No design {'is shown to meet' if undecided else 'meets'} {aim}."]
        if len(leaders) == 1:
            sentences.append(f"The nearest is {best}.")
        elif nearer := finding.improvements:
            sentences.append(f"The nearest cannot be told apart: {_names(leaders)}.")
            if nearer != leaders:
                sentences.append(f"Clearly nearer than the baseline: {_names(nearer)}.")
        elif leaders:
            sentences.append("None is clearly nearer than the baseline.")
    if finding.is_provisional:
        sentences[0] = led_by("on the first games", sentences[0])
    if nearly := [place for place in undecided if place.outcome.is_widened]:
        sentences.append(
            f"Likely to meet them, though among so many it may be chance: {_names(nearly)}."
        )
    if unsure := [place for place in undecided if not place.outcome.is_widened]:
        sentences.append(f"Too few games to say for {_names(unsure)}.")
    last = [(place, place.obstacle[1]) for place in finding.places if place.obstacle]
    if stalling := [place for place, why in last if isinstance(why, Unfinished)]:
        sentences.append(f"Last, as games do not finish: {_names(stalling)}.")
    if unplayable := [place for place, why in last if not isinstance(why, Unfinished)]:
        sentences.append(f"Last, as some count cannot be played: {_names(unplayable)}.")
    return " ".join(sentences)


def place_words(place: Place) -> str:
    """Why a design stands where it does in a ranking."""
    if not place.obstacle:
        return STATUSES[place.outcome.status]
    count, why = place.obstacle
    return sentence(why if isinstance(why, Unfinished) else About(why, count))


@sentence.register
def _confirmation(finding: Confirmation) -> str:
    clauses = [
        f"{words} by {listed(names)}" if status != "undecided" else f"{words} for {listed(names)}"
        for status, words in STATUSES.items()
        if (names := [design_name(name) for name, outcome in finding.outcomes if outcome == status])
    ]
    return (
        f"The best of many flatters itself, so the first {len(finding.outcomes)} played "
        f"{finding.games:,} fresh games, which have the last word. There the goals are "
        f"{'; '.join(clauses)}."
    )


def edit_words(edit: Edit) -> str:
    parts = [changes_text({key: value}) for key, value in edit.settings]
    if edit.marks_moved:
        parts.append(f"up to {counted(edit.marks_moved, 'mark')} of a colour moved")
    return listed(parts) or "no change"


@sentence.register
def _search_outcome(finding: SearchOutcome) -> str:
    change, table = (
        edit_words(finding.edit),
        dict.fromkeys(g.players for g in finding.outcome.goals),
    )
    if finding.chosen_line_up:
        only = line_up(finding.chosen_line_up.labels)
        change += f", but only for {only} (--for-players seeks rules that suit every count)"
    at = f"for {listed(map(str, table))} players"
    return {
        "met": f"The goals are met {at} with {change}.",
        "undecided": f"No candidate clearly met the goals {at}. The best, {change}, is too close "
        "to call; more games would tell.",
        "missed": f"No candidate met the goals {at}. The nearest was {change}.",
    }[finding.outcome.status]


@sentence.register
def _side_effects(finding: SideEffects) -> str:
    return f"Side effects. {sentence(finding.changes)}"


@sentence.register
def _close_call(finding: CloseCall) -> str:
    return f"A smaller change, {edit_words(finding.edit)}, was too close to call."


@sentence.register
def _help(finding: HelpFinding) -> str:
    who, against = finding.players[0], f"against {listed(finding.players[1:])}"
    target, rate = f"the target of {finding.target:.3g}%", percent(finding.rate)
    if finding.verdict == "not needed":
        return f"No help is needed: {against}, {who} wins {rate}, near {target}."
    if finding.verdict == "already ahead":
        return (
            f"Without help, {who} already wins {rate} {against}, above {target}. The first "
            "listed player is the one who is helped."
        )
    advice = f"{capital(against)}, give {who} {help_words(finding.help)}"
    text = f"{advice}: it then wins {rate}, near {target}."
    if finding.verdict == "nearest":
        text = (
            f"No help was shown to bring {who} within {finding.within:g} points of {target}, "
            f"{against}. The nearest is {help_words(finding.help)}, with which it wins {rate}."
        )
    if finding.help:
        text += f" Without help it wins {percent(finding.unhelped)}."
    return f"{text} That was confirmed on {finding.games:,} games that the search never saw."


def instructions(settings: Mapping[str, object], by_chair: bool) -> str:
    """House rules, with where to sit and who starts, as a table would be told them."""
    rules = {key: value for key, value in settings.items() if key not in ("colours", "first")}
    colours = [str(colour) for colour in items("colours", settings.get("colours", COLOURS))]
    by_place = chairs(colours) if by_chair else {}
    steps = []
    if len(colours) == 2 and by_chair:
        steps.append("sit side by side" if by_place else "sit opposite each other")
    elif len(colours) < len(COLOURS) and not by_chair:
        steps.append(f"take {listed(colours)}")
    if starter := settings.get("first"):
        steps.append(f"let {by_place.get(str(starter), starter)} start")
    if rules.get("turn_order") == "rotating":
        del rules["turn_order"]
        steps.append("pass the start to the left after each round")
    if rules:
        steps.append(f"play with {changes_words(rules)}")
    return listed(steps) or "change nothing"


@sentence.register
def _cure(finding: Cure) -> str:
    steps = led_by(
        with_players([finding.players]), instructions(finding.settings, finding.by_chair)
    )
    after = f"{figure(finding.after, ' points')} from a fair share"
    if not finding.settings:
        return f"{steps}. The worst seat stays {after}."
    return f"{steps}. The worst seat is then {after}, in place of {figure(finding.before)}."


@sentence.register
def _nothing_advised(finding: NothingAdvised) -> str:
    if finding.is_needed:
        return "None of the house rules that were tried clearly makes the seats fairer."
    return "No seat is shown to be unfair, so no house rule is advised."


@headline.register
def _nothing_advised_headline(finding: NothingAdvised) -> str:
    return "No cure was found" if finding.is_needed else "Nothing"


def consequence_lines(finding: Consequences) -> list[str]:
    """What advice mends, what it leaves, and what it costs."""
    left = [
        f"{SEAT_NOUNS[seats.by]} {VERDICTS[verdict]} {with_players(counts)}"
        for seats in finding.seats_left
        for verdict in VERDICTS
        if verdict != "fair" and (counts := seats.counts_that_are(verdict))
    ]
    if spreads := dict(sorted(finding.placement_left, key=lambda pair: pair[0])):
        left.append(
            f"placement worth {listed(map(bare, spreads.values()))} points {with_players(spreads)}"
        )
    costs = _clauses(finding.side_effects) or "none is clear"
    if finding.changes.unsure:
        costs += f"; {_could_be_missed(finding.changes)}"
    lines = [f"It mends: {_clauses(finding.mended)}."] if finding.mended else []
    lines += [f"It leaves: {'; '.join(left)}."] if left else []
    return [*lines, f"Costs and side effects: {costs}."]


@sentence.register
def _consequences(finding: Consequences) -> str:
    played = f"All this was played together, on {finding.games:,} fresh games at each count."
    return " ".join([played, *consequence_lines(finding)])


@headline.register
def _ranking_headline(finding: Ranking) -> str:
    table = capital(with_players(finding.counts))
    if met := finding.with_status("met"):
        return f"{table}, seats are fair under {_names(met)}"
    if finding.improvements:
        return f"{table}, seats are fairer under {_names(finding.improvements)}"
    return f"{table}, none is clearly fairer"


def measured(estimate: "Estimate", measure: "Measure") -> str:
    """A figure in a measure's unit."""
    return percent(estimate) if measure.unit == "fraction" else figure(estimate, measure.suffix)
