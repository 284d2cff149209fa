"""Seats, unequal players and placement: the game before anybody has played a card."""

import math
from collections.abc import Sequence

from totem_sim.findings.placement import (
    ParFinding,
    PlacementFinding,
    SpiteFinding,
    SpiteUnfinished,
    SpiteUnusable,
    VarianceShare,
    WorthChoosing,
)
from totem_sim.findings.seats import (
    EVEN_TABLE,
    BestStarter,
    SeatFinding,
    SeatRate,
    SeatsHidden,
    SeatSummary,
    Verdict,
    WhoWins,
)
from totem_sim.game.board import COLOURS
from totem_sim.output.names import line_up
from totem_sim.output.numbers import (
    ORDINALS,
    capital,
    counted,
    figure,
    listed,
    percent,
    points,
    with_players,
)
from totem_sim.stats.estimate import reason_of, scaled
from totem_sim.wording.base import headline, sentence

SEAT_NOUNS = {"order": "turn order", "colour": "colour", "player": "player"}
VERDICTS: dict[Verdict, str] = {
    "unfair": "unfair",
    "undecided": "too close to call",
    "fair": "fair",
}
_WEIGHTS = {
    "nothing": "Nothing at all",
    "little": "Very little",
    "some": "Enough to notice",
    "much": "A lot",
    "undecided": "Too close to call",
}


def chairs(colours: Sequence[str]) -> dict[str, str]:
    """Each colour by where it sits among the empty chairs; none, where that would not tell."""
    places = {colour: COLOURS.index(colour) for colour in colours}
    follows = {c for c, n in places.items() if COLOURS[n - 1] not in colours}
    precedes = {c for c, n in places.items() if COLOURS[(n + 1) % len(COLOURS)] not in colours}
    if len(follows) != 1 or len(colours) == 1:
        return {}
    empty = "the empty chair" + "s" * (len(colours) == 2)
    return {
        colour: f"whoever {'follows' if colour in follows else 'plays before'} {empty}"
        if colour in follows | precedes
        else f"whoever faces {empty}"
        for colour in colours
    }


def seating_words(colours: Sequence[str], by_chair: bool) -> str:
    """Where the players sit, to follow "with 2 players"; nothing if there is only one way."""
    if len(colours) == len(COLOURS) or (by_chair and len(colours) == 3):
        return ""
    if by_chair:
        return "side by side" if chairs(colours) else "sitting opposite"
    return f"as {listed(colours)}"


def table_words(finding: SeatFinding) -> str:
    where = seating_words(finding.colours, finding.by_chair) if finding.by == "colour" else ""
    return f"{counted(finding.players, 'player')} {where}".strip()


def seat_name(finding: SeatFinding, seat: SeatRate) -> str:
    if isinstance(seat.seat, int):
        return f"the {ORDINALS[seat.seat - 1]} player"
    return (chairs(finding.colours) if finding.by_chair else {}).get(seat.seat, seat.seat)


def _ends(finding: SeatFinding) -> str:
    if not finding.differs:
        most = math.ceil(1000 * (finding.gap.high or 0)) / 10
        return f"no seat is more than {most} points from a fair share"
    best, worst = finding.best, finding.worst
    return (
        f"{seat_name(finding, best)} wins {percent(best.rate)} and {seat_name(finding, worst)} "
        f"{percent(worst.rate)}, where {100 / finding.players:.3g}% is fair"
    )


@sentence.register
def _seat(finding: SeatFinding) -> str:
    margin = counted(finding.margin, "point")
    verdict = {
        "fair": f"fair to within {margin}",
        "unfair": f"unfair by more than {margin}",
        "undecided": f"too close to call at a margin of {margin}",
    }[finding.verdict]
    return f"With {table_words(finding)}, {SEAT_NOUNS[finding.by]} is {verdict}: {_ends(finding)}."


def seat_verdicts(finding: SeatSummary) -> str:
    by_verdict = {words: finding.counts_that_are(verdict) for verdict, words in VERDICTS.items()}
    clauses = [f"{words} {with_players(counts)}" for words, counts in by_verdict.items() if counts]
    return f"{capital(SEAT_NOUNS[finding.by])} is {', and '.join(clauses)}"


@sentence.register
def _summary(finding: SeatSummary) -> str:
    text, telling = seat_verdicts(finding), finding.telling
    if finding.verdict != "unfair":
        return f"{text}."
    if len(finding.findings) == 1:
        return f"{text}: {_ends(telling)}."
    return f"{text}. With {table_words(telling)}, {_ends(telling)}."


@headline.register
def _summary_headline(finding: SeatSummary) -> str:
    if finding.verdict == "unfair":
        return f"Yes, {with_players(finding.counts_that_are('unfair'))}"
    if finding.verdict == "fair":
        return f"No: {SEAT_NOUNS[finding.by]} is fair"
    return "At most a little" if finding.is_small else "Too close to call"


@sentence.register
def _hidden(finding: SeatsHidden) -> str:
    return "Seats cannot be judged, as unequal players keep their places."


def winners_words(finding: WhoWins) -> str:
    rates = listed(f"{player.seat} wins {percent(player.rate)}" for player in finding.rates)
    return f"{capital(with_players([len(finding.rates)]))}, {rates}"


@sentence.register
def _who_wins(finding: WhoWins) -> str:
    verdict = {
        "fair": f"even, to within {EVEN_TABLE} points",
        "unfair": "not even",
        "undecided": f"too close to call for even, to within {EVEN_TABLE} points",
    }[finding.verdict]
    share = f"{100 / len(finding.rates):.3g}%"
    return f"{winners_words(finding)}. That is {verdict}: a fair share is {share}."


@headline.register
def _who_wins_headline(finding: WhoWins) -> str:
    if finding.verdict == "unfair":
        return f"No: {finding.leader.seat} is ahead"
    return "Yes, near enough" if finding.verdict == "fair" else "Too close to call"


@sentence.register
def _best_starter(finding: BestStarter) -> str:
    table = f"Between {line_up(finding.setup.labels)} as {listed(finding.setup.layout.colours)}"
    if not finding.colour:
        return f"{table}, no starting colour is shown to be fairer than another."
    return (
        f"{table}, {finding.colour} should start: no colour is then further than "
        f"{points(finding.gap_in_all)} from a fair share. Other players may need another starter."
    )


@sentence.register
def _placement(finding: PlacementFinding) -> str:
    table, colour = capital(with_players([finding.players])), finding.colour
    if finding.weight == "nothing":
        return f"{table}, the range of placement is exactly 0, as {reason_of(finding.range)}."
    among = f" of {finding.sampled} sampled" if finding.sampled else ""
    if finding.range.low:
        return (
            f"{table}, {colour} wins {percent(finding.worst)} with its worst arrangement{among} "
            f"and {percent(finding.best)} with its best, a range of {points(finding.range)}."
        )
    most = f"{colour}'s best arrangement{among} beats its worst by at most"
    most += f" {100 * (finding.range.high or 0):.1f} points"
    if finding.weight == "little":
        return f"{table}, placement matters little, if at all: {most}."
    return f"Too few games to say whether placement matters: {table.lower()}, {most}."


@headline.register
def _placement_headline(finding: PlacementFinding) -> str:
    return _WEIGHTS[finding.weight]


@sentence.register
def _worth_choosing(finding: WorthChoosing) -> str:
    return (
        f"Against a random arrangement, choosing your own would gain {points(finding.gain)}, and "
        f"being given the worst would cost you {points(finding.cost)}."
    )


@sentence.register
def _variance_share(finding: VarianceShare) -> str:
    share = percent(finding.share)
    return f"The arrangement explains {share} of the variance in {finding.colour}'s winning."


@sentence.register
def _spite(finding: SpiteFinding) -> str:
    spite = finding.spite
    length = f"too close to call, at {figure(spite.turns_change, ' turns', signed=True)}"
    length = f"the change in a game's length is {length}"
    if way := finding.length_way:
        turns = figure(scaled(spite.turns_change, way), " turns")
        length = f"a game is {turns} {'longer' if way > 0 else 'shorter'}"
    change = f"a change that is too close to call, at {points(spite.victim_change, signed=True)}"
    if way := finding.victim_way:
        change = f"{points(scaled(spite.victim_change, way))} {'more' if way > 0 else 'less'}"
        change += " than without spite"
    return (
        "A spiteful neighbour lays out the arrangement with the highest par. "
        f"{capital(with_players([finding.players]))} who all do so, {length}. If only one does, "
        f"its victim, {finding.victim or 'over all the colours'}, wins {percent(spite.victim)}: "
        f"{change}."
    )


@sentence.register
def _spite_unfinished(finding: SpiteUnfinished) -> str:
    return (
        f"With spiteful neighbours, who lay out the worst arrangement, {percent(finding.share)} of "
        "games do not finish, and the rest give no verdict."
    )


@sentence.register
def _spite_unusable(finding: SpiteUnusable) -> str:
    return f"A spiteful neighbour was not tried: {finding.reason}."


@sentence.register
def _par(finding: ParFinding) -> str:
    if finding.mean is None:
        return f"There is no par: with some arrangements, {finding.colour} may never finish."
    best, worst = f"{finding.best:.2f}", f"{finding.worst:.2f}"
    spread = f"from {best} with its best arrangement to {worst} with its worst"
    return (
        f"Alone and playing perfectly, {finding.colour} needs {finding.mean:.2f} turns on average, "
        f"{'whatever its arrangement' if best == worst else spread}. This is exact if every card "
        "is drawn independently; a real deck is a little kinder."
    )
