"""What a balance report says, and in what order. It arranges findings, and judges nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence

from totem_sim.analysis.common.result import Result
from totem_sim.analysis.compare import MOST_DESCRIBED, Comparison
from totem_sim.analysis.robustness import Robustness
from totem_sim.findings import designs
from totem_sim.findings.advice import Consequences, Cure, gap_as_played
from totem_sim.findings.evidence import About, Finding, Unfinished, Unplayable, finishes, obstacle
from totem_sim.findings.play import Length
from totem_sim.findings.robustness import measured
from totem_sim.findings.seats import SEAT_KINDS, seat_rates, summaries
from totem_sim.game.board import COLOURS
from totem_sim.output.exhibits import Table
from totem_sim.output.names import line_up
from totem_sim.output.numbers import capital, counted, listed, with_players
from totem_sim.output.rules_words import changes_words, rules_words
from totem_sim.present.charts import (
    MUTED,
    Bar,
    Chart,
    Exhibit,
    exhibits,
    seat_charts,
    wins_chart,
    young_chart,
)
from totem_sim.present.tables import games as game_tables
from totem_sim.present.tables import tables
from totem_sim.report.parts import Answer, Section
from totem_sim.report.runs import Runs
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.study import defaults
from totem_sim.study.scorecard import BASELINE
from totem_sim.wording import headline, lines, robustness, sentence
from totem_sim.wording.designs import consequence_lines, instructions

_SEAT_QUESTIONS = {"order": "Is any seat favoured?", "colour": "Is any colour favoured?"}


def sections(runs: Runs) -> list[Section]:
    """That games do not finish comes before all else, and then who wins at an unequal table."""
    writers = (
        *(_finishing, _table, _advice, _seats, _placement, _young, _length, _luck, _ladder),
        *(_habits, _flow, _boards, _readings, _variants),
    )
    return [section for write in writers if (section := write(runs))]


def _section(
    runs: Runs,
    key: str,
    question: str,
    results: Sequence[Result | None],
    answers: Sequence[Answer],
    paragraphs: Iterable[str | Finding],
    shown: Sequence[Exhibit] | None = None,
    listings: Sequence[Table] | None = None,
    renamed: Sequence[Result] = (),
) -> Section:
    """By default, its exhibits and tables are its results' own. `renamed` has the page's names."""
    played = [result for result in results if result]
    sure = [result for result in played if not result.doubt]
    texts = [text if isinstance(text, str) else sentence(text) for text in paragraphs]
    texts += [warning for result in renamed or played for warning in result.warnings]
    sources = map(_source, played)
    return Section(
        key,
        question,
        answers,
        list(dict.fromkeys(texts)),
        f"{'; '.join(dict.fromkeys(sources))}." if played else "",
        [e for result in sure for e in exhibits(result)] if shown is None else shown,
        [table for result in sure for table in tables(result)] if listings is None else listings,
        [runs.commands[runs.name_of(result)] for result in played],
    )


def _source(result: Result) -> str:
    """A search has no one number of games."""
    games = getattr(result, "games", None)
    return f"{counted(games, 'game')}, {result.played_by()}" if games else result.played_by()


def _answer(question: str, finding: Finding, chart: Chart | None = None) -> Answer:
    return Answer(question, headline(finding), lines(finding), chart)


def _not_measured(runs: Runs, key: str, question: str) -> Section:
    reason = f"This was not measured: {runs.left_out[key]}."
    return Section(key, question, [Answer(question, "No answer", [reason])], [])


def _first_chart(result: Result) -> Chart | None:
    shown = [] if result.doubt else exhibits(result)
    return next((exhibit for exhibit in shown if isinstance(exhibit, Chart)), None)


def _finishing(runs: Runs) -> Section | None:
    stalling = [o for run in runs.seats if isinstance(o := obstacle(run.column), Unfinished)]
    if not stalling:
        return None
    question = "Do games finish?"
    answer = Answer(question, "No, and that must be mended first", list(map(sentence, stalling)))
    return Section("finishing", question, [answer], [])


def _table(runs: Runs) -> Section | None:
    """The line-up as it was given, with any help, where the other sections seat equals."""
    if not (run := runs.table):
        return None
    question = "Is your table even?"
    chart = wins_chart("Wins by player", seat_rates(run.setup, run.tally, "player"))
    shown = [chart] if finishes(run.tally) else []
    others = (
        f"The other sections seat copies of {runs.setup.labels[0]}, without help, so that skill is "
        "not mistaken for a seat."
    )
    answer = _answer(question, run.findings[0], *shown)
    return _section(
        runs, "table", question, [run], [answer], [rules_words(run.setup), others], shown, []
    )


def _advice(runs: Runs) -> Section:
    advice, question = runs.recommendation, "What should change?"
    cures = [finding for finding in advice.findings if isinstance(finding, Cure)]
    tried = listed(changes_words(changes, runs.setup.rules) for changes in advice.tried)
    method = "The free cures were tried first: where to sit, and who starts."
    method += f" Then came {tried}." if tried else ""
    if not any(cure.settings for cure in cures):
        answer = _answer(question, advice.findings[0])
        if cures:
            answer = Answer(question, "No cure was found", ["None held on fresh games."])
        return Section("recommendation", question, [answer], [method])
    shared = instructions(advice.settings, by_chair=False) if advice.settings else ""
    steps = []
    for cure in cures:
        own = {key: value for key, value in cure.settings.items() if key not in advice.settings}
        if own or not shared:
            steps.append(
                f"{capital(with_players([cure.players]))}, {instructions(own, cure.by_chair)}."
            )
    verdict = capital(shared) if shared else "A house rule for each number of players"
    bars = []
    for cure in cures:
        table = counted(cure.players, "player")
        bars += [Bar(f"{table}, now", cure.before, MUTED), Bar(f"{table}, advised", cure.after)]
    limit = defaults.MARGIN, "the limit of fair"
    chart = Chart("The worst seat's distance from a fair share, in points", bars, "", limit)
    *_, consequences = advice.findings
    assert isinstance(consequences, Consequences)
    answer = Answer(question, verdict, [*steps, *consequence_lines(consequences)], chart)
    method += f" The advice was then played as a whole, on {consequences.games:,} fresh games."
    results = list(advice.comparisons.values())
    return _section(runs, "recommendation", question, results, [answer], [*cures, method], [chart])


def _seats(runs: Runs) -> Section:
    findings = [finding for run in runs.seats for finding in run.seat_findings]
    charts = dict(zip(findings, seat_charts(findings), strict=True))
    answers = [
        _answer(_SEAT_QUESTIONS[summary.by], summary, charts[summary.telling])
        for summary in summaries(findings, lead=len(runs.setup.players))
    ]
    paragraphs: list[str | Finding] = [
        "A seat is a place in the turn order and a colour. Equal players should win equal shares, "
        "and a seat counts as fair if it is within a point of its share. Each colour has its own "
        f"chair, in the order {listed(COLOURS)}, so fewer than four players choose which chairs "
        "stay empty. Every such seating was played."
    ]
    for run in runs.seats:
        count, first = len(run.setup.players), runs.setup.first
        paragraphs.append(run.answer if not run.doubt else About(run.doubt, count))
        if first != run.setup.first:
            paragraphs.append(
                f"{capital(with_players([count]))}, {first} is not in the usual seating, so the "
                "starter is drawn by lot."
            )
    for count in defaults.COUNTS:
        if reason := runs.left_out.get(f"seats-{count}"):
            paragraphs.append(About(Unplayable(reason), count))
    question = _SEAT_QUESTIONS["order"]
    # On a lopsided board, the usual seatings and the worst stand for the others.
    telling = [summary.telling for summary in summaries(findings)]
    shown = [chart for f, chart in charts.items() if f.is_usual or f.by_chair or f in telling]
    listings = [game_tables.seat_rates(findings, by) for by in SEAT_KINDS if findings]
    answers = answers or [_answer(question, runs.seats[0].findings[0])]
    return _section(runs, "seats", question, runs.seats, answers, paragraphs, shown, listings)


def _placement(runs: Runs) -> Section:
    question = "How much does placement decide?"
    if not (result := runs.placement):
        return _not_measured(runs, "placement", question)
    if chart := _first_chart(result):
        ends = (("best", chart.bars[0]), ("worst", chart.bars[-1]))
        chart = chart.only(Bar(name, bar.estimate, bar.paint) for name, bar in ends)
    lead = (
        "The rulebook has a neighbour lay out each colour's heads and feet at random. One such "
        "layout is an arrangement. Its par is the cards that a perfect player needs for it, alone "
        "on the board."
    )
    answer = _answer(question, result.findings[0], chart)
    return _section(runs, "placement", question, [result], [answer], [lead, *result.findings[1:]])


def _young(runs: Runs) -> Section:
    question = "What does the young variant change?"
    if not (result := runs.young):
        return _not_measured(runs, "young", question)
    lead = (
        "The young rule is the rulebook's help for its youngest players: they may collect their "
        "pieces in any order, where others must take heads and feet in turn."
    )
    answer = _answer(question, result.findings[0])
    if grid := None if result.doubt else result.grid_finding:
        answer = _answer(question, grid, young_chart(grid.usual))
    helped = runs.handicap
    named = result.renamed({BASELINE: "heads and feet in turn", "young": "the young rule"})
    listings = [table for run in (named, helped) if run for table in tables(run)]
    paragraphs: list[str | Finding] = [lead, *result.findings[1:]]
    if helped:
        paragraphs.append(
            f"{helped.answer} Any such advice is for that pair alone. For your own family, "
            "write down some games, and let the lab even out your table from them."
        )
    return _section(runs, "young", question, [result, helped], [answer], paragraphs, None, listings)


def _length(runs: Runs) -> Section:
    question, played = "How long is a game?", [run for run in runs.seats if not run.doubt]
    if not played:
        return Section("length", question, [_answer(question, runs.seats[0].findings[0])], [])
    lengths = [
        Length(
            len(run.setup.players), run.turns, not finishes(run.tally), defaults.SECONDS_PER_TURN
        )
        for run in played
    ]
    bars = [Bar(counted(length.players, "player"), length.turns) for length in lengths]
    chart = Chart("An average game, in turns", bars, "")
    lead = (
        "A turn is one card from one player. The pace is a guess until you time a few real games."
    )
    answer, listing = _answer(question, lengths[0], chart), game_tables.lengths(played)
    return _section(
        runs, "length", question, played, [answer], [lead, *lengths[1:]], [chart], [listing]
    )


def _luck(runs: Runs) -> Section:
    question = "Skill or luck?"
    if not runs.luck:
        return _not_measured(runs, "luck", question)
    first, chart = runs.luck[0], None
    answer = _answer(question, first.findings[0])
    if (ladder := runs.ladder) and not ladder.doubt:
        labels = ladder.setup.labels
        duel = ladder.duel(labels.index(runs.setup.labels[0]), labels.index(runs.rival))
        rate = scaled(duel.rate, 100)
        bars = [Bar(duel.better, rate), Bar(duel.worse, scaled(rate, -1, 100), MUTED)]
        chart = Chart("Wins", bars, line=(50, "even"))
        answer = _answer(question, duel, chart)
    lead = (
        "Take a finished game, change one stroke of chance, and let the same players play it "
        "again. The more often the winner changes, the more that kind of luck decides."
    )
    return _section(
        runs, "luck", question, runs.luck, [answer], [lead, *(r.answer for r in runs.luck)]
    )


def _ladder(runs: Runs) -> Section | None:
    if not (result := runs.ladder):
        return None
    lead = "Each pair played the same deals from both sides, in games of their own."
    return _section(runs, "ladder", "How much does skill pay?", [result], [], [lead, result.answer])


def _habits(runs: Runs) -> Section:
    question = "How does one play well?"
    if not (result := runs.habits):
        return _not_measured(runs, "habits", question)
    lead = (
        "A habit's worth is what a player loses without it, against rivals who have it. It depends "
        "on what that player does in its place, so the worths are no ranking."
    )
    answer = _answer(question, result.findings[0])
    return _section(runs, "habits", question, [result], [answer], [lead, *result.findings[1:]])


def _flow(runs: Runs) -> Section | None:
    result = runs.flow
    if not result:
        return None
    return _section(runs, "flow", "How do games go?", [result], [], result.findings)


def _held(result: Robustness, title: str) -> Chart:
    bars = []
    for sensitivity in measured(result.sensitivities):
        statuses = Counter(case.direction for case in sensitivity.cases)
        share = 100 * statuses["holds"] / max(statuses.total(), 1)
        label = capital(robustness.claim_title(sensitivity))
        label += f" ({statuses['unclear']} too close to call)" * bool(statuses["unclear"])
        bars.append(
            Bar(
                label,
                Estimate(share, share, share),
                text=f"{statuses['holds']} of {statuses.total()}",
            )
        )
    return Chart(title, bars, span=(100,))


def _elsewhere(result: Robustness) -> list[str]:
    """These runs are smaller, so their figure for the rules as given is left to its own section."""
    return [
        f"{capital(robustness.claim_title(sensitivity))}. {robustness.elsewhere(sensitivity)}"
        for sensitivity in measured(result.sensitivities)
        if sensitivity.cases
    ]


def _boards(runs: Runs) -> Section:
    question = "Is it true on other boards?"
    if not (result := runs.boards):
        return _not_measured(runs, "boards", question)
    lead = (
        "The main findings were measured again on the bundled boards and on generated ones. On a "
        "symmetric board every colour has the same marks, turned round; on a lopsided one, each "
        "has marks of its own. None is the published board."
    )
    answer, chart = (
        _answer(question, result.findings[0]),
        _held(result, "On how many other boards each finding holds"),
    )
    return _section(
        runs, "boards", question, [result], [answer], [lead, *_elsewhere(result)], [chart]
    )


def _readings(runs: Runs) -> Section | None:
    if not (result := runs.robustness):
        return None
    lead = (
        "The rulebook leaves several points open, and the players are programs. So the main "
        "findings were measured again, with one reading, board or level of skill changed at a time."
    )
    chart = _held(result, "Under how many other assumptions each finding holds")
    paragraphs = [lead, *(_elsewhere(result) or [result.answer])]
    return _section(
        runs,
        "robustness",
        "Does it hold under other assumptions?",
        [result],
        [],
        paragraphs,
        [chart],
    )


def _variants(runs: Runs) -> Section | None:
    question = "What do the variants change?"
    if "compare-1" in runs.left_out:
        return _not_measured(runs, "compare-1", question)
    if not runs.variants:
        return None
    names = {
        variant.name: f'"{changes_words(variant.changes, runs.setup.rules)}"'
        for variant in runs.given_variants
        if not variant.is_named and variant.changes
    }
    first, *second = (comparison.renamed(names) for comparison in runs.variants)
    own, count = runs.variants_at_own_count().renamed(names), len(runs.setup.players)
    paragraphs: list[str | Finding] = list(first.findings[1:] if first.is_study else [])
    for design in [] if first.is_study else first.card.by_design[1:]:
        for columns in filter(None, (design[:1], design[1:])):  # the count asked for comes first
            paragraphs.append(designs.design_finding(first.card, columns, first.keys, first.margin))
    if second:
        clashes = designs.disagreements(
            [first.card, second[0].card], count, ("turns", "first_player")
        )
        agreed = f"No variant is shown to act otherwise between {line_up(second[0].setup.labels)}."
        paragraphs += clashes[:MOST_DESCRIBED] or [agreed]
    chart = _worst_seats(own)
    # A variant is never praised without its costs.
    praised = [own.card.by_design[place.index] for place in own.ranked.leaders[:2] if place.index]
    costs = [designs.design_finding(own.card, design, own.keys, own.margin) for design in praised]
    texts = [sentence(finding) for finding in (own.findings[0], *costs)]
    small = chart if len(chart.bars) <= 4 else None
    answer = Answer(question, headline(own.findings[0]), texts, small)
    listings = [t for level in (first, *second) for t in tables(level)]
    content = [answer], paragraphs, [chart], listings, [first, *second]
    return _section(runs, "variants", question, runs.variants, *content)


def _worst_seats(comparison: Comparison) -> Chart:
    columns, places = comparison.card.columns, comparison.ranked.places
    shown = [place for n, place in enumerate(places) if n < MOST_DESCRIBED or not place.index]
    bars = [Bar(p.name, gap_as_played(columns[p.index]), "" if p.index else MUTED) for p in shown]
    title = f"The worst seat, in points from a fair share, {with_players([columns[0].players])}"
    return Chart(title, bars, "", (comparison.margin, "the limit of fair"))
