"""The searches that a click starts. Each ends in designs to try, which the scorecard judges."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import Base64Bytes

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.flaws import flaws
from totem_sim.game.rules import STANDARD, all_jumping
from totem_sim.lab import balance
from totem_sim.lab.design import Blueprint, Json, Message, Sketch, Text
from totem_sim.lab.runs import Run
from totem_sim.lab.uploads import check_size
from totem_sim.output.teller import help_words
from totem_sim.questions.design.search import find_boards
from totem_sim.questions.handicap.even import even_for_log, even_table
from totem_sim.questions.handicap.helps import helps_of
from totem_sim.questions.handicap.table import EvenTable
from totem_sim.questions.recommend import recommend
from totem_sim.runner.rule_set import is_option
from totem_sim.runner.setup import RulesFile, Setup
from totem_sim.sheets.entries import LoggedRules, Playtests
from totem_sim.sheets.playtests import read_playtests
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.evidence import obstacle
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import first_setup

_SEED = 101  # not the scorecard's, whose games must be fresh to what it judges
_GAMES_TO_FINISH = 300


class Log(Message):
    name: Text
    content: Base64Bytes
    played: Blueprint  # the version that its games were of
    people: Text = ""  # with commas between; by default, those who most often play together


class Searching(Message):
    design: Blueprint
    kind: Literal["board", "rules", "even", "finish"]
    log: Log | None = None


class Offer(Message):
    design: Blueprint
    lines: list[str] = []
    changes: list[str] = []


class Suggestion(Message):
    before: Blueprint  # what the offers are set beside
    offers: list[Offer] = []
    lines: list[str] = []
    warnings: list[str] = []
    refusal: str = ""  # why there could be no search


def search(folder: Path, asked: Searching, run: Run) -> Iterator[Json]:
    """A log may name files in the project's `folder`."""
    design = asked.design.checked()
    try:
        first_setup(design.tables().values())
        if asked.log:
            found = _from_log(design, asked.log, folder, run)
        else:
            searches = {"board": _board, "rules": _rules, "even": _even, "finish": _finish}
            found = searches[asked.kind](design, run)
    except InputError as error:
        found = Suggestion(before=design, refusal=f"That cannot be done: {error}.")
    found.offers = [offer for offer in found.offers if offer.design != design]
    for offer in found.offers:
        offer.changes = offer.changes or offer.design.changes_from(found.before)
    yield found.model_dump()


def _sampler(table: Setup, kind: str, run: Run) -> Sampler:
    return Sampler(games=defaults.LAB_GAMES[kind], start=replace(table, seed=_SEED), pool=run)


def _among_equals(design: Blueprint) -> tuple[dict[int, Setup], list[str]]:
    """The tables to search at, and a note if their players are not the design's."""
    if all(table.equal_players for table in design.playable_tables().values()):
        return design.playable_tables(), []
    note = "The search was between planners, as a gap in skill would hide the seats."
    return design.edited(players=Blueprint().players).playable_tables(), [note]


def _rules(design: Blueprint, run: Run) -> Suggestion:
    tables, notes = _among_equals(design)
    advice = recommend(_sampler(tables[min(tables)], "rules", run), list(tables))
    advised = Blueprint.of(design.board, design.setup().edited(advice.settings), design.people)
    lines = []
    if any(cure.is_for_this_board for cure in advice.cures):
        lines.append("Where to sit and who starts hold for this board only.")
    if advice.doubt:
        lines.append(advice.answer)
    changes = [f"With {cure.players} players, {cure.words}" for cure in advice.cures]
    offer = Offer(design=advised, changes=changes)
    return Suggestion(before=design, offers=[offer], lines=lines, warnings=notes)


def _finish(design: Blueprint, run: Run) -> Suggestion:
    """The first single change after which games finish: a rule taken back, or else a freer one."""
    settings, table = design.settings, first_setup(design.tables().values())
    cures: list[dict[str, object]] = [
        {"settings": {key: value for key, value in settings.items() if key != undone}}
        for undone in sorted(settings, key=lambda key: key != "max_rounds")
    ]
    freer: list[dict[str, object]] = [
        {"discard": "free"},
        {"finish": "overshoot"},
        all_jumping(table.rules),
    ]
    cures += [{"settings": {**settings, **rules}} for rules in freer]
    cures += [{"settings": {}}, {"players": Blueprint().players}, {"board": Blueprint().board}]
    found = Suggestion(before=design, lines=[str(flaw) for flaw in flaws(table.layout)])
    for cure in cures:
        with run.stage("trying one change at a time", 1 / len(cures)):
            try:
                cured = design.edited(**cure)
            except InputError:  # such as copies of a card that is no longer defined
                continue
            columns = balance.played(run, cured, _GAMES_TO_FINISH, [], {}).columns
        if not any(obstacle(c) for c in columns if c.players in design.playable_tables()):
            found.offers.append(Offer(design=cured))
            break
    return found


def _board(design: Blueprint, run: Run) -> Suggestion:
    tables, notes = _among_equals(design)
    sampler = _sampler(tables[max(tables)], "board", run)
    baseline = Baseline(sampler.start, tuple(tables))
    found = find_boards(sampler, baseline, trials=defaults.LAB_BOARDS_TRIED)
    offers = [
        Offer(design=design.edited(board=Sketch.of(new.board)), lines=[new.words])
        for new in found.boards
    ]
    return Suggestion(before=design, offers=offers, warnings=[*notes, *found.warnings])


def _even(design: Blueprint, run: Run) -> Suggestion:
    sampler = _sampler(design.table(design.counts[0]), "even", run)
    return _help(design, even_table(sampler, design.names[: design.counts[0]]))


def _from_log(design: Blueprint, log: Log, folder: Path, run: Run) -> Suggestion:
    check_size(log.content, "totem-sim handicap --log")
    playtests = _as_played(read_playtests(log.content, log.name, folder=folder), log.played)
    start = design.setup().with_players(Setup().line_up)
    if start.first.startswith("player"):  # that is a help, which is now sought afresh
        start = start.edited({"first": "random"})
    people = values.items("people", log.people)
    return _help(design, even_for_log(_sampler(start, "even", run), playtests, people))


def _as_played(log: Playtests, version: Blueprint) -> Playtests:
    """Its games on that version, with any rules file or board that a row names on top."""
    keys, name = version.set_keys(), "the version that was played"
    table = {key: value for key, value in keys.items() if not key.startswith("player")}
    helps = {key: value for key, value in keys.items() if is_option(key) and version.people}
    rules = {}
    for file, own in {**log.rules, name: LoggedRules(helps, tuple(version.people))}.items():
        sources = [STANDARD, RulesFile(name, table), *filter(None, [own.keys.get("rules")])]
        rules[file] = replace(own, keys={**own.keys, "rules": sources})
    games = [replace(g, rules_file=g.rules_file or name, board=g.board or name) for g in log.games]
    return replace(
        log, games=games, rules=rules, boards={**log.boards, name: version.board.board()}
    )


def _help(design: Blueprint, table: EvenTable) -> Suggestion:
    seated = design.edited(people=list(table.names))
    found = Suggestion(before=seated.seating(table.setup), warnings=list(table.warnings))
    # The scorecard beside an offer has the rates, but not how little a log shows.
    if table.doubt or table.ranges or not table.met:
        found.lines.append(table.answer)
    if not table.doubt:
        offer = Offer(design=seated.seating(table.helped))
        for rung in table.ladder:
            words = help_words(helps_of(rung.settings, rung.player - 1).items())
            offer.lines.append(f"If {rung.name} keeps {rung.keeps}, try instead {words}.")
        found.offers.append(offer)
    return found
