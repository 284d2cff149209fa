"""The questions that a report asks, in order. A section is a result's answer and its exhibits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

from totem_sim.output import teller
from totem_sim.output.exhibits import Chart, Curves, Exhibit, Table
from totem_sim.output.numbers import bare, cell, counted, led_by, listed, spoken, with_players
from totem_sim.players.registry import read_player
from totem_sim.questions.compare.result import MOST_SHOWN
from totem_sim.questions.flow import flow
from totem_sim.questions.habits.habits import habits
from totem_sim.questions.handicap.asking import handicap
from totem_sim.questions.luck import luck
from totem_sim.questions.placement import Placement, placement
from totem_sim.questions.robustness.robustness import robustness
from totem_sim.questions.seats import Seats, seat_charts, seat_table, seats
from totem_sim.questions.simulate import simulate, who_wins
from totem_sim.questions.tournament import Tournament, tournament
from totem_sim.questions.young import young
from totem_sim.report.runs import Runs
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import scaled
from totem_sim.study import defaults
from totem_sim.study.changes import consequences
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import judge
from totem_sim.study.measures.hostility import HOSTILITY
from totem_sim.study.result import Result
from totem_sim.study.sampler import Question
from totem_sim.study.scorecard import first_setup
from totem_sim.study.scores import changes_table, score_table
from totem_sim.study.seats import SEAT_KINDS, SeatVerdict, telling

ADULT, CHILD = "planner", "child"
_LADDER, _SOLVING = (CHILD, "greedy", ADULT, "blocker"), ("expert", "master")
# Sections that `write_report` has no question for.
ASIDES = ("flow", "robustness", "handicap")
# What a section says for itself, under its answer.
_LEADS = {
    "placement": "Before a game, a neighbour lays out your heads and feet. Each way to do that is "
    "an arrangement. The best and the worst are extremes, and most games lie between them, so "
    "placement's share of all wins is far smaller than its range.",
    "luck": "The shares are between equal players, so skill has none.",
    "handicap": "That is for this pair of programs alone. For your own family, write down some "
    "games, and let the lab even out your table from them.",
    "boards": "The findings were measured again on bundled and generated boards, with fewer games "
    "than above. None is the published board.",
    "robustness": "The rulebook leaves some points open, and the players are programs. So the "
    "findings were measured again with one reading, board or level of skill changed at a time, "
    "and with fewer games than above.",
}


@dataclass(frozen=True)
class Section:
    key: str
    question: str
    answer: str
    lead: str = ""
    exhibits: Sequence[Exhibit] = ()
    results: Sequence[Result] = ()  # that it rests on

    @property
    def notes(self) -> list[str]:
        """Any warnings, and then who played."""
        notes = [warning for result in self.results for warning in result.warnings]
        for games, results in groupby(self.results, lambda result: getattr(result, "games", 0)):
            players = "; ".join(result.played_by() for result in results)
            notes.append(f"{counted(games, 'game')}: {players}." if games else f"{players}.")
        return list(dict.fromkeys(notes))


def sections(runs: Runs) -> list[Section]:
    """Play the whole report. To add a question, add a line."""
    ask, count = partial(_asked, runs), len(runs.setup.players)
    boards, fewer = (24, 1 / 4) if _is_full(runs) else (8, 1 / 7)
    every = sorted({2, 3, count})
    arrangements = _placement(runs, "placement", runs.setup)
    advice = _advice(runs)  # it goes first, as it counts the seats' games and more
    played = [
        _seats(runs),
        arrangements,
        ask("young", "What does the young variant change?", young, 1, every, for_players=count),
        _luck(runs),
        *_bullies(runs),
        _length(runs),
        ask("flow", "How do games go?", flow, 1 / 4),
        ask("habits", "How does one play well?", habits, 1 / 4),
        ask("boards", "Is it true on other boards?", robustness, fewer, every, boards=boards),
    ]
    if _is_full(runs):
        played += [
            ask("robustness", "Is it true under other readings?", robustness, fewer, every),
            *_help_for_a_child(runs),
        ]
    _play_beside(runs)
    return [*_finishing(runs), *_table(runs), advice, *_variants(runs), *played]


def plural(player: str) -> str:
    """What the first page calls copies of a player."""
    return {ADULT: "careful adults", CHILD: "children"}.get(player, f"{player} players")


def other_table(runs: Runs) -> Setup:
    """Children, to set beside the report's own players; or adults, if those are children."""
    other = read_player(ADULT if runs.setup.players[0].name == CHILD else CHILD)
    return runs.setup.with_players([other] * len(runs.setup.players))


def judged_seats(runs: Runs) -> list[SeatVerdict]:
    return [seat for run in _judged_runs(runs) for seat in run.judged]


def skill_words(runs: Runs) -> str:
    """The report's own player against the other that its first page has."""
    if not (ladder := runs.verdict("tournament", Tournament)):
        return ""
    own, other = runs.setup.labels[0], other_table(runs).labels[0]
    rate = ladder.rate(*map(ladder.setup.labels.index, (own, other)))
    names = {ADULT: "a careful adult", CHILD: "a child"}
    return f"As for skill, {names.get(own, own)} beats {names[other]} in {spoken(rate)} of games."


def _asked(
    runs: Runs,
    key: str,
    heading: str,
    question: Question[..., Any],
    share: float = 1,
    counts: Sequence[int] = (),
    setup: Setup | None = None,
    **options: Any,
) -> Section:
    result = runs.ask(key, question, setup, share, counts, **options)
    if not result or result.doubt:
        return Section(key, heading, runs.answer(key))
    return Section(key, heading, result.answer, _LEADS.get(key, ""), _brief(result), [result])


def _brief(result: Result) -> list[Exhibit]:
    """Charts mostly repeat the tables, so only the first is shown."""
    shown = result.shown()
    later = [exhibit for exhibit in shown if isinstance(exhibit, Chart)][1:]
    return [exhibit for exhibit in shown if exhibit not in later]


def _is_full(runs: Runs) -> bool:
    return runs.games >= defaults.REPORT_GAMES["default"]


def _judged_runs(runs: Runs) -> list[Seats]:
    return list(filter(None, (runs.verdict(f"seats-{count}", Seats) for count in runs.counts)))


def _play_beside(runs: Runs) -> None:
    """The first page's second column."""
    runs.ask("seats-beside", seats, other_table(runs))
    _placement(runs, "placement-beside", other_table(runs))
    runs.ask("luck-beside", luck, other_table(runs), 1 / 2)


def _finishing(runs: Runs) -> Iterator[Section]:
    for count in runs.counts:
        run = runs.results.get(f"seats-{count}")
        if run and run.doubt and run.doubt.kind == "games do not finish":
            answer = f"{led_by(with_players([count]), str(run.doubt))} Mend that first."
            yield Section("finishing", "Do games finish?", answer, "", _brief(run), [run])
            return


def _table(runs: Runs) -> Iterator[Section]:
    """The line-up as it was given, with any help, where the other sections seat equals."""
    if runs.given.equal_players:
        return
    run, question = runs.ask("table", simulate, runs.given), "Is your table even?"
    if not run or run.doubt:
        yield Section("table", question, runs.answer("table"))
        return
    lead = (
        f"{teller.rules_words(run.setup)} All other figures, and the advice, are for equal players "
        "without help, so that skill is not mistaken for a seat."
    )
    yield Section("table", question, who_wins(run.setup, run.tally), lead, _brief(run)[:1], [run])


def _advice(runs: Runs) -> Section:
    arrangements = runs.verdict("placement", Placement)
    advice = runs.advise(bool(arrangements and arrangements.is_worth_evening))
    lead = (
        "Free cures come first: where to sit, who starts, and passing the start. Extra cards, a "
        "last round played out and jumping are tried only where a seat stays far from fair."
    )
    if advice.confirmation:
        lead += " The advice was then played on fresh games. The file advised.toml holds it."
    shown = advice.shown()[1:]  # the first is on the first page
    return Section("recommendation", "What should change?", advice.answer, lead, shown, [advice])


def _seats(runs: Runs) -> Section:
    question, reasons = "Is any seat favoured?", []
    for count, table in runs.tables.items():
        name = f"seats-{count}"
        if table.setup:
            runs.ask(name, seats, table.setup)
        else:
            runs.left_out[name] = table.unplayable
        if not runs.verdict(name, Seats):
            reasons.append(led_by(with_players([count]), runs.answer(name)))
    if not (judged := judged_seats(runs)):
        return Section("seats", question, reasons[0])
    worst = [telling(judged, by) for by in SEAT_KINDS]
    lead = (
        "Each colour has its own chair, so fewer than four players choose which chairs stay empty. "
        "Every such seating was played."
    )
    tables = [seat_table(judged, by, defaults.MARGIN) for by in SEAT_KINDS]
    shown: list[Exhibit] = [*tables, *seat_charts(worst)]
    answer = " ".join(map(str, worst))
    return Section("seats", question, answer, " ".join([lead, *reasons]), shown, _judged_runs(runs))


def _placement(runs: Runs, key: str, setup: Setup) -> Section:
    """A board with many arrangements may take twice the games of the other runs."""
    ask = partial(_asked, runs, key, "How much does placement decide?", placement, setup=setup)
    section = ask()
    doubt = runs.results[key].doubt if key in runs.results else None
    return ask(share=2) if doubt and doubt.kind == "too few games" else section


def _luck(runs: Runs) -> Section:
    section = _asked(runs, "luck", "Skill or luck?", luck, share=1 / 2)
    table = runs.tables[2].setup or runs.setup
    table = replace(table, rule_set=table.in_force)  # the rules for two, however many enter
    for names in ([*_LADDER, *_SOLVING], _LADDER) if _is_full(runs) else [_LADDER]:
        own = [player for player in runs.setup.players[:1] if player.label not in names]
        entrants = table.with_players([*map(read_player, names), *own])
        if runs.ask("tournament", tournament, entrants, 1 / 6):
            break  # some rules are too large to solve
    tables = [exhibit for exhibit in section.exhibits if isinstance(exhibit, Table)]
    if not (ladder := runs.verdict("tournament", Tournament)):
        return section
    return replace(
        section,
        answer=f"{section.answer} {skill_words(runs)}",
        exhibits=[*tables, *ladder.exhibits()[:1]],
        results=[*section.results, ladder],
    )


def _bullies(runs: Runs) -> Iterator[Section]:
    counts = [n for n, table in runs.tables.items() if table.setup and table.setup.rules.has_hits]
    if not counts:
        return
    keys, question = [measure.key for measure in HOSTILITY], "What can bullies do?"
    if not (run := runs.compare("bullies", runs.setup, counts, keys)):
        yield Section("bullies", question, runs.answer("bullies"))
        return
    (columns,) = run.card.by_design
    losses = {c.players: c.value("ganging_up") for c in columns if not obstacle(c)}
    known = {count: loss.value for count, loss in losses.items() if loss.value is not None}
    answer = "There is no figure for ganging up, which takes three players whose games finish."
    if known:
        count = max(known, key=known.__getitem__)
        answer = (
            f"With {count} players, one whom all the others pick on loses "
            f"{bare(losses[count])} of its fair {100 / count:.0f} wins in 100."
        )
    lead = (
        "A kingmaker picks on one rival. Its power is what the bystanders gain, plus what the "
        "victim loses."
    )
    note = "The first two need three players, and are from a share of the games, between blockers."
    table = score_table("What players can do to each other", [judge(columns, [])], keys, None, True)
    yield Section("bullies", question, answer, lead, [replace(table, note=note)], [run])


def _help_for_a_child(runs: Runs) -> Iterator[Section]:
    if table := runs.tables[2].setup:
        pair = table.with_players(map(read_player, (CHILD, ADULT)))
        question = "What gives a child one game in three?"
        yield _asked(runs, "handicap", question, handicap, 1 / 2, setup=pair, target=33)


def _length(runs: Runs) -> Section:
    question, played = "How long is a game?", _judged_runs(runs)
    name, pace = f"seats-{len(runs.setup.players)}", defaults.SECONDS_PER_TURN
    if not (own := runs.verdict(name, Seats)):
        return Section("length", question, runs.answer(name))
    answer = (
        f"With {len(own.setup.players)} players, a game lasts {own.turns.value:.0f} turns: "
        f"about {counted(round((own.turns.value or 0) * pace / 60), 'minute')}."
    )
    lead = f"That is at {pace:g} seconds a turn, which is a guess until you time a few real games."
    rows = []
    for run in played:
        count, minutes = len(run.setup.players), bare(scaled(run.turns, pace / 60))
        rows.append([str(count), cell(run.turns), f"{run.turns.p95:.0f}", minutes])
    table = Table("Turns in a game", ["Players", "Mean", "19 in 20 end within", "Minutes"], rows)
    curves = [exhibit for exhibit in own.details() if isinstance(exhibit, Curves)]
    return Section("length", question, answer, lead, [table, *curves], played)


def _variants(runs: Runs) -> Iterator[Section]:
    if not runs.variants:
        return
    question = "What do the variants change?"
    counts = [] if any("players" in v.changes for v in runs.variants) else runs.counts
    if not (run := runs.compare("compare-1", runs.setup, counts, (), runs.variants)):
        yield Section("variants", question, runs.answer("compare-1"))
        return
    leaders = [place for place in run.ranked[: MOST_SHOWN + 1] if place.index]
    rows = []
    for place in leaders:
        played = first_setup(reversed(place.judgement.columns))
        before = runs.tables[len(played.players)].setup if counts else runs.setup
        changes = teller.differences(played, before, counts=counts)
        note = runs.variants[place.index - 1].note
        rows.append([place.name, " ".join(filter(None, [*(f"{c}." for c in changes), note]))])
    shown: list[Exhibit] = [Table("The variants", ["Name", "What it changes"], rows, labels=2)]
    shown += [exhibit for exhibit in run.shown() if isinstance(exhibit, Table)]
    results = [run]
    variants = [runs.variants[place.index - 1] for place in leaders][:MOST_SHOWN]
    second = counts and runs.compare("compare-2", other_table(runs), counts, run.measures, variants)
    if second:
        found = {d[0].name: consequences(d, run.measures) for d in second.card.by_design[1:]}
        shown.append(
            changes_table(f"What they change between {plural(second.setup.labels[0])}", found)
        )
        results.append(second)
    checked = listed(f"the {run.card.measures[key].title}" for key in run.measures)
    lead = (
        "Each was played without the first page's house rules. Do not mix the two, as they "
        f"may cancel. Each was checked for {checked}."
    )
    yield Section("variants", question, run.answer, lead, shown, results)
