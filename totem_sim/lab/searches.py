"""The searches that a click starts. Each ends in a few lines, and in designs to choose from."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pydantic import Base64Bytes

from totem_sim.analysis.calibrate.fitting import run_calibration
from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.design.search import run_design
from totem_sim.analysis.even.table import run_even, run_even_for
from totem_sim.analysis.recommend import recommend
from totem_sim.findings.advice import Cure
from totem_sim.findings.boards import OrderLeft
from totem_sim.findings.evidence import Unfinished
from totem_sim.findings.family import EvenFinding, PlayAgain
from totem_sim.game import values
from totem_sim.game.playtests import read_playtests
from totem_sim.lab.design import COUNTS, Count, Design, Entrant, Json, Message, Named, Sketch, Text
from totem_sim.lab.runs import Run
from totem_sim.lab.uploads import check_size
from totem_sim.output.numbers import listed
from totem_sim.runner.setup import Setup
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.scorecard import first_setup
from totem_sim.wording import headline, sentence
from totem_sim.wording.brief import advice_in_brief, goals_in_brief, order_in_brief

_BETWEEN_PLANNERS = (
    "The search was played between planners, as a gap in skill would hide the seats. The figures "
    "below are for your own line-up."
)


class Log(Message):
    name: Text
    content: Base64Bytes
    people: Text = ""  # with commas between; by default, those who most often play together


class Searching(Named):
    kind: Literal["board", "rules", "even"]
    count: Count = COUNTS[0]  # of the table to even out
    log: Log | None = None


class Offer(Message):
    title: str
    design: Design
    lines: list[str] = []


class Suggestion(Message):
    """What a search came to, and what a scorecard needs to set an offer beside the design."""

    headline: str
    lines: list[str] = []
    warnings: list[str] = []
    offers: list[Offer] = []
    measures: list[str] = []  # that the search watched
    counts: list[int] = list(COUNTS)
    people: list[str] = []  # of a log, by place
    unhelped: Design | None = None  # with those people


def search(asked: Searching, run: Run) -> Iterator[Json]:
    first_setup(asked.design.tables().values())
    yield {"board": _board, "rules": _rules, "even": _even}[asked.kind](asked, run).model_dump()


def _board(asked: Searching, run: Run) -> Suggestion:
    design, notes = _among_equals(asked.design)
    setup = replace(design.unboarded(), board=design.board.board())
    baseline = Baseline(setup, tuple(design.playable_tables()))
    games, trials = defaults.LAB_GAMES["board"], defaults.LAB_BOARDS_TRIED
    result = run_design(run, baseline, games=games, trials=trials)
    offers = [
        Offer(
            title=f"Board {number}",
            design=asked.design.model_copy(update={"board": Sketch.of(offer.board)}),
            lines=goals_in_brief(offer.outcome),
        )
        for number, offer in enumerate(result.boards, 1)
    ]
    lines = [sentence(f) for f in result.findings if isinstance(f, Unfinished)]
    lines += [order_in_brief(f) for f in result.findings if isinstance(f, OrderLeft)]
    return Suggestion(
        headline=f"The best of {result.board_text()}",
        lines=lines,
        warnings=[*notes, *result.warnings],
        offers=offers,
        measures=list(result.comparison.keys),
    )


def _rules(asked: Searching, run: Run) -> Suggestion:
    """A design has one set of rules for all its tables, so each different cure is an offer."""
    design, notes = _among_equals(asked.design)
    tables = design.playable_tables()
    advice = recommend(run, tables, defaults.LAB_GAMES["rules"], {}, evens_placement=False)
    cures = [finding for finding in advice.findings if isinstance(finding, Cure)]
    alike: dict[str, list[Cure]] = {}
    for cure in cures:
        cured = _cured(asked.design, tables[cure.players], cure)
        if cured != asked.design.checked():
            alike.setdefault(cured.model_dump_json(), []).append(cure)
    offers = [
        Offer(
            title=f"For {listed(str(cure.players) for cure in group)} players",
            design=Design.model_validate_json(cured),
        )
        for cured, group in sorted(alike.items(), key=lambda pair: -len(pair[1]))
    ]
    title, *lines = advice_in_brief(advice.findings)
    keys = [key for comparison in advice.comparisons.values() for key in comparison.keys]
    return Suggestion(
        headline=title,
        lines=lines,
        warnings=notes,
        offers=offers,
        measures=list(dict.fromkeys(keys)),
    )


def _cured(design: Design, table: Setup, cure: Cure) -> Design:
    """Naming the usual colours would only rule out the other numbers of players."""
    settings = dict(cure.settings)
    if settings.get("colours") == list(table.layout.colours):
        del settings["colours"]
    return Design.from_set_keys(design.board, {**design.set_keys(), **settings})


def _even(asked: Searching, run: Run) -> Suggestion:
    design, effort = asked.design, Effort(defaults.LAB_GAMES["even"])
    if log := asked.log:
        check_size(log.content, "totem-sim handicap --log")
        playtests = read_playtests(log.content, log.name)
        setup = replace(design.unboarded(), board=design.board.board())
        setup = setup.with_players([Entrant().player()] * 2)
        if setup.first.startswith("player"):  # that is a help, and a log names no places
            setup = replace(setup, first=Setup.first)
        with run.stage("fitting the log", 0.3):
            fit = run_calibration(run, setup, playtests, defaults.GAMES["calibrate"])
        with run.stage("", 1):
            result = run_even_for(run, setup, fit, values.items("people", log.people), effort)
    else:
        result = run_even(run, design.table(asked.count), effort)
        result = replace(result, people=tuple(asked.names()[: asked.count]))
    findings = [finding for finding in result.findings if not isinstance(finding, PlayAgain)]
    helped = design.seating(result.confirmed.setup)
    is_judged = isinstance(findings[0], EvenFinding)
    is_new = is_judged and helped != design.checked()
    return Suggestion(
        headline=headline(findings[0]),
        # The scorecard beside an offer gives the rates.
        lines=list(map(sentence, findings[is_new:])),
        warnings=list(result.warnings),
        offers=[Offer(title="The help", design=helped)] if is_new else [],
        measures=["turns"],
        counts=[len(result.names)],
        people=list(result.people) if log else [],
        unhelped=design.seating(result.setup) if log else None,
    )


def _among_equals(design: Design) -> tuple[Design, list[str]]:
    if design.unboarded().equal_players:
        return design, []
    return design.model_copy(update={"players": Design().players}), [_BETWEEN_PLANNERS]
