"""Which findings hold on other boards, and under other readings of the rulebook.

These runs are smaller, so their figure for the rules as given is left to its own section.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.findings import FINDINGS, HOLDS, Finding
from totem_sim.analysis.family import BEST_CHAIR, Family
from totem_sim.analysis.robustness import AS_GIVEN, Robustness
from totem_sim.present.figures.choosing import figure_of
from totem_sim.present.tables import tables
from totem_sim.present.tables.cells import cell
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
from totem_sim.runner.setup import read_variant
from totem_sim.stats.estimate import Estimate, bounds

_BOARDS = "Is it true on other boards?"
_VERDICTS = {
    "whole": "True on every board tried, and about as large",
    "direction": "True on every board tried, though its size varies",
    "board": "True of some boards only",
    "unclear": "False on no board, but too close to call on some",
}


def boards(study: Study) -> Section:
    if not (found := study.boards):
        return not_measured("boards", _BOARDS, study.left_out["boards"])
    doubt = found.doubt or "No other board could be played."
    section = Section(
        "boards",
        _BOARDS,
        [doubt],
        [unanswered(_BOARDS, doubt)],
        commands=study.commands_of(found),
        figure=lambda: figure_of(found),
    )
    family = found.family
    if found.doubt or not family or not (titles := _family_titles(family)):
        return section
    groups = {v: [titles[n] for n in titles if family.verdict(n) == v] for v in _VERDICTS}
    total, others = len(family.members), len(family.members) + len(family.bundled)
    lopsided = sum(member.kind == "lopsided" for member in family.members)
    said = [
        f"The main findings were measured again on {total} generated boards, {lopsided} of them "
        f"lopsided, and on {len(family.bundled)} bundled ones. None is the published board.",
        *(f"{_VERDICTS[v]}: {wording.listed(named)}." for v, named in groups.items() if named),
    ]
    statuses = {
        title: sum((spread.statuses for spread in family.spreads[name]), Counter[str]())
        for name, title in titles.items()
    }
    who = played(found.games, _who(found), "board")
    chart = _tally_chart("On how many generated boards each finding holds", who, statuses)
    sure = len(groups["whole"]) + len(groups["direction"])
    verdict = "Only in part" if groups["board"] else "Yes" if sure == len(titles) else "Perhaps"
    advice = Advice("Nothing.", "No finding clearly fails on another board.")
    if groups["unclear"]:
        advice = Advice("Nothing yet.", "A report with more games would tell.")
    if groups["board"]:
        which = [name for name in titles if family.verdict(name) == "board"]
        depends = wording.listed(list(dict.fromkeys(map(_SHORT.__getitem__, which))))
        advice = Advice("Run this report on the final board.", f"The board decides {depends}.")
    counts = {"hold": sure, "unclear": len(groups["unclear"]), "do not": len(groups["board"])}
    bars = [Bar(k, Estimate(n, n, n), "" if k == "hold" else "muted") for k, n in counts.items()]
    answer = Answer(
        _BOARDS,
        verdict,
        Estimate(sure, sure, sure),
        f" of {len(titles)}",
        f"main findings clearly hold on all {others} other boards that were tried.",
        replace(chart, bars=bars, span=()),
        advice,
    )
    return replace(
        section,
        paragraphs=[*said, *_notes(found)],
        answers=[answer],
        charts=[chart],
        listings=[Listing(replace(t, note=f"{HOLDS} {t.note}"), who) for t in tables(found)],
    )


_SHORT = {
    "first_player": "the starter’s edge",
    "chair": "the colours’ chances",
    BEST_CHAIR: "the colours’ chances",
    "placement": "placement’s weight",
    "young": "the young rule’s effect",
    "turns": "the length",
    "skill": "the reward for skill",
}


def _title(finding: Finding, given: Estimate) -> str:
    return f"the absence of {finding.title}" if finding.is_absent(given) else finding.title


def _family_titles(family: Family) -> dict[str, str]:
    """The findings that were measured, both as given and elsewhere."""
    given = {name: family.estimate(family.given, name) for name in family.findings}
    return {
        name: _title(finding, given[name])
        for name, finding in family.findings.items()
        if family.spreads[name] and bounds(given[name])
    }


def _who(found: Robustness) -> str:
    return f"two {found.setup.labels[0]} players, or three where chairs are compared"


def _tally_chart(title: str, who: str, statuses: Mapping[str, Counter[str]]) -> Chart:
    bars = []
    for name, found in statuses.items():
        held, tried = found["holds"], found.total() - found["unknown"]
        share = 100 * held / max(tried, 1)
        label = capital(name) + (f" ({found['unclear']} undecided)" if found["unclear"] else "")
        bars.append(Bar(label, Estimate(share, share, share), text=f"{held} of {tried}"))
    return Chart(title, who, bars, span=(100,))


def _words(assumption: str) -> str:
    return changes_words(read_variant(assumption)[1]) if "=" in assumption else assumption


def _notes(found: Robustness) -> list[str]:
    named = {word for note in notes_of(found) for word in note.split()[:2] if "=" in word}
    words = {name.rstrip(","): f"“{_words(name.rstrip(','))}”" for name in named}
    return [capital(reworded(note, words)) for note in notes_of(found)]


def readings(study: Study) -> Section | None:
    if not (found := study.robustness):
        return None
    section = Section(
        "robustness",
        "Does it hold under other assumptions?",
        [found.doubt],
        commands=study.commands_of(found),
        figure=lambda: figure_of(found),
    )
    if found.doubt:
        return section
    given, others = found.found[AS_GIVEN], [a for a in found.found if a != AS_GIVEN]
    names = [name for name in FINDINGS if bounds(given[name])]
    said = [
        "The rulebook leaves several points open, and the players are programs. So the main "
        "findings were measured again, with one reading, board or level of skill changed at a time."
    ]
    statuses = {}
    for name in names:
        title = _title(FINDINGS[name], given[name])
        statuses[title] = Counter(found.status(assumption, name) for assumption in others)
        if changing := [_words(a) for a in others if found.status(a, name) == "changes"]:
            said.append(f"{capital(title)} does not hold with {'; or with '.join(changing)}.")
    if steady := [title for title, counts in statuses.items() if not counts["changes"]]:
        said.append(f"No assumption clearly overturns {wording.listed(steady)}.")
    marks = {"changes": "✗ ", "unclear": "? "}
    rows = [
        [capital(_words(a))]
        + [marks.get(found.status(a, name), "") + cell(found.found[a][name]) for name in names]
        for a in others
    ]
    headers = ["With", *(f"{capital(FINDINGS[n].title)}, {FINDINGS[n].unit}" for n in names)]
    note = f"✗ does not hold, and ? is too close to call. {HOLDS}"
    who = played(found.games, f"{_who(found)}, unless it names others", "assumption")
    return replace(
        section,
        paragraphs=[*said, *_notes(found)],
        charts=[_tally_chart("Under how many assumptions each finding holds", who, statuses)],
        listings=[Listing(Table("Each finding, by assumption", headers, rows, note), who)],
    )
