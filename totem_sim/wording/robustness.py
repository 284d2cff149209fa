"""Whether the headline figures hold under other assumptions, and on other boards."""

from collections import Counter
from typing import NamedTuple

from totem_sim.findings.robustness import (
    BEST_CHAIR,
    Assumption,
    OnOtherBoards,
    Sensitivity,
    Spread,
    Status,
)
from totem_sim.output.numbers import capital, counted, figure, listed
from totem_sim.output.rules_words import changes_words
from totem_sim.stats.estimate import reason_of
from totem_sim.wording.base import headline, lines, sentence

WHAT_HOLDS = (
    "An effect holds in direction if it stays clearly on the same side of what is too small to "
    "matter (1 point for seats, 5 for placement and skill, 1 turn for the young rule), and in size "
    "if it stays within a third of itself. Length has only a size, which holds within a fifth."
)


class _Subject(NamedTuple):
    title: str
    unit: str
    detail: str = ""  # of the unit, for a heading


_SUBJECTS = {
    "first_player": _Subject("the starter's edge with 2 players", "points", " above 50%"),
    "chair": _Subject("the gap between 3 players' colours", "points", " from a fair share"),
    "placement": _Subject("the weight of placement with 2 players", "points", ", best minus worst"),
    "young": _Subject("the young rule's effect on a game of 2", "turns"),
    "turns": _Subject("the length of a game of 2", "turns"),
    "skill": _Subject("the reward for skill against one weaker player", "points", " above 50%"),
    BEST_CHAIR: _Subject("{}'s lead among red, green and blue", "points", " over the best other"),
}
_VERDICTS = {
    "whole": "On all {} tried, these are there, and about as large",
    "direction": "On all {} tried, these are there, and perhaps as large",
    "resized": "On all {} tried, these are there, but much larger or smaller on some",
    "fails": "These hold on only some of the {} tried",
    "unclear": "These clearly fail on none of the {} tried, but some take more games to tell",
}


def title(sensitivity: Sensitivity) -> str:
    return _SUBJECTS[sensitivity.name].title.format(sensitivity.chair)


def unit(sensitivity: Sensitivity) -> str:
    return _SUBJECTS[sensitivity.name].unit + _SUBJECTS[sensitivity.name].detail


def claim_title(sensitivity: Sensitivity) -> str:
    return f"the absence of {title(sensitivity)}" if sensitivity.is_absent else title(sensitivity)


def assumption_words(assumption: Assumption) -> str:
    players = assumption.changes.get("players")
    if isinstance(players, list):  # each finding seats its own number of them
        return f"{players[0]} players"
    return changes_words(assumption.changes)


def _as_given(sensitivity: Sensitivity) -> str:
    subject, value = (
        capital(title(sensitivity)),
        figure(sensitivity.given, f" {_SUBJECTS[sensitivity.name].unit}"),
    )
    return {
        "exact": f"{subject} is {value}, as {reason_of(sensitivity.given)}.",
        "effect": f"{subject} is {value}.",
        "none": f"{subject}: there is none to speak of, at {value}.",
        "unclear": f"{subject} is not clear, at {value}.",
        "borderline": f"{subject} is {value}, which may or may not matter.",
    }[sensitivity.claim]


def elsewhere(sensitivity: Sensitivity) -> str:
    """What becomes of a figure under the other assumptions."""
    others = "other boards" if sensitivity.spreads else "other assumptions"
    sizes = Counter(case.size for case in sensitivity.cases)
    text = f"That holds in size for {_how_many(sizes, f' of {sizes.total()} {others}')}"
    if sensitivity.margin is not None:
        directions = Counter(case.direction for case in sensitivity.cases)
        of_all = _how_many(directions, f" of {sizes.total()} {others}")
        text = f"That holds in direction for {of_all}, and in size for {_how_many(sizes)}"
    sentences = [f"{text}."]
    if sensitivity.spreads:
        sentences.append(
            f"It is {listed(_range(spread, sensitivity) for spread in sensitivity.spreads)}."
        )
    else:
        resized = [case for case in sensitivity.where("holds") if case.size == "changes"]
        for subject, cases in (("It", sensitivity.where("changes")), ("Its size", resized)):
            named = "; with ".join(assumption_words(case.assumption) for case in cases)
            sentences += [f"{subject} changes with {named}."] if cases else []
    if sensitivity.name == BEST_CHAIR:
        best = Counter(case.assumption.best_chair for case in sensitivity.cases)
        shares = (
            f"{colour or 'none clearly'} on {boards}" for colour, boards in best.most_common()
        )
        sentences.append(f"The best of the three is {listed(shares)}.")
    return " ".join(sentences)


def _how_many(statuses: Counter[Status], of_all: str = "") -> str:
    unclear = f" ({statuses['unclear']} too close to call)" if statuses["unclear"] else ""
    return f"{statuses['holds']}{of_all}{unclear}"


def _range(spread: Spread, sensitivity: Sensitivity) -> str:
    scatter, boards = spread.scatter, counted(spread.directions.total(), f"{spread.kind} board")
    ends = dict.fromkeys(f"{end:z.1f}" for end in (scatter.lowest, scatter.highest))
    return f"{' to '.join(ends)} {_SUBJECTS[sensitivity.name].unit} on {boards}"


@sentence.register
def _sensitivity(finding: Sensitivity) -> str:
    return f"{_as_given(finding)} {elsewhere(finding)}" if finding.cases else _as_given(finding)


@sentence.register
def _on_other_boards(finding: OnOtherBoards) -> str:
    return " ".join(lines(finding))


@lines.register
def _board_lines(finding: OnOtherBoards) -> list[str]:
    boards, sentences = counted(finding.boards, "board"), []
    for verdict, words in _VERDICTS.items():
        if titles := [claim_title(s) for s in finding.sensitivities if s.verdict == verdict]:
            sentences.append(f"{words.format(boards)}: {'; '.join(titles)}.")
    return sentences


@headline.register
def _boards_headline(finding: OnOtherBoards) -> str:
    verdicts = {sensitivity.verdict for sensitivity in finding.sensitivities}
    if "fails" in verdicts:
        return "Only in part"
    return "Perhaps" if "unclear" in verdicts else f"On all {finding.boards} tried"
