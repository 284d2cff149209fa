"""A game's review: luck and skill, the turning point, and the mistakes."""

from collections.abc import Mapping

from totem_sim.findings.review import (
    ChancesNow,
    LuckAndSkill,
    Mistake,
    MistakeInGoodPlay,
    NoMistake,
    NoTurningPoint,
    Review,
    TurningPoint,
)
from totem_sim.output.names import card_title, move_words
from totem_sim.output.numbers import figure, listed, percent, points, whole_percent
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.wording.base import sentence
from totem_sim.wording.replay import achievements

PARTS = {
    "deal": "the seat, the pieces' places and the first hands",
    "draws": "the cards that everybody drew",
    "lots": "the lots drawn after a tie",
    "strength": "being the stronger player, or the weaker",
    "moves": "anybody's moves that were better or worse than usual",
}
MASKS = {"hands": "hands", "expected": "usual", "draw": "draw"}
_LEADS = {
    "luck alone": "Luck won it, against the run of skill",
    "luck": "It was mostly luck",
    "close": "Whether luck or skill did more is too close to call",
    "skill": "It was mostly skill",
    "skill alone": "Skill won it, against the run of luck",
}


@sentence.register
def _luck_and_skill(finding: LuckAndSkill) -> str:
    fair = 100 / finding.players
    shares = [f"the deal and the cards gave {finding.winner} {figure(scaled(finding.cards, 100))}"]
    if finding.lots.value:
        shares.append(f"the lots gave {100 * finding.lots.value:.0f}")
    return (
        f"{_LEADS[finding.lead]}: of the {100 - fair:.0f} points from a fair {fair:.0f}% chance to "
        f"the win, {', '.join(shares)}, and skill gave {figure(scaled(finding.skill, 100))}."
    )


@sentence.register
def _chances_now(finding: ChancesNow) -> str:
    return f"The chances to win from here: {_chances(finding.chances)}."


@sentence.register
def _turning_point(finding: TurningPoint) -> str:
    turn, use = finding.turn, finding.use
    causes = []
    if finding.cause != "draw":
        move = f"{turn.colour}'s move, {move_words(turn.move)}"
        if deeds := achievements(turn):
            move += f", which {listed(deeds)}"
        if finding.better:
            move += f", where {move_words(finding.better.move)} was better"
        causes.append(move)
    if finding.cause != "move" and turn.drew:
        draw = f"the card that {turn.colour} drew, {card_title(turn.drew)}"
        if use and turn.colour == finding.winner and (deeds := achievements(use)):
            draw += f": with such a card, {turn.colour} {listed(deeds)} at turn {use.number}"
        causes.append(draw)
    text = (
        f"The turning point was turn {turn.number}, which took {finding.winner} "
        f"from {percent(finding.before)} to {percent(finding.after)}. "
        f"The cause was {'; and also '.join(causes)}."
    )
    if alike := finding.alike:
        turns = f"Turn{'s' if alike[1:] else ''} {listed(map(str, alike), most=5)}"
        text += f" {turns} may have done as much."
    return text


@sentence.register
def _no_turning_point(finding: NoTurningPoint) -> str:
    return f"No single turn clearly raised {finding.winner}'s chances."


@sentence.register
def _mistake(finding: Mistake) -> str:
    lead = "Another mistake was" if finding.rank else "The worst mistake was"
    return f"{lead} {finding.turn.colour}'s at turn {finding.turn.number}. {_verdict(finding)}"


@sentence.register
def _mistake_in_good_play(finding: MistakeInGoodPlay) -> str:
    lead = "Some mistakes show in full only if everybody plays well from there on. The worst was"
    if finding.rank:
        lead = "Another such was"
    return f"{lead} {finding.turn.colour}'s at turn {finding.turn.number}: {_both_moves(finding)}."


@sentence.register
def _no_mistake(finding: NoMistake) -> str:
    if finding.even_in_good_play:
        return "No move was clearly a mistake."
    return "Between these players, no move clearly changed its player's chances."


def remark(review: Review, number: int) -> str:
    """What the review has to say of one turn, besides the chances."""
    sentences = []
    if (point := review.turning_point) and point.turn.number == number:
        sentences.append("This is the turning point.")
    if luck := review.clear_luck(number):
        sentences.append(f"The draw was worth {points(luck, signed=True)} to its player.")
    if mistake := review.mistakes.get(number):
        sentences.append(f"The move was a mistake. {_verdict(mistake)}")
    if muffled := review.muffled_mistakes.get(number):
        sentences.append(f"If everybody plays well from here on, {_both_moves(muffled)}.")
    return " ".join(sentences)


def chances_words(review: Review, number: int) -> str:
    return f"Chances: {_chances(review.chances_after(number))}."


def _chances(chances: Mapping[str, Estimate]) -> str:
    return ", ".join(f"{colour} {percent(chance)}" for colour, chance in chances.items())


def _verdict(mistake: Mistake) -> str:
    colour = mistake.turn.colour
    text = f"From what {colour} could see, {_both_moves(mistake)}."
    if not mistake.masks:
        return text
    as_dealt = whole_percent(mistake.better.wins_as_dealt)
    reasons = {
        "hands": f"it knows every hand, and with these the better move wins {as_dealt}%",
        "expected": f"it never counted on {colour} finding the better move",
        "draw": f"{colour} then drew a good card",
    }
    before, after = map(whole_percent, (mistake.before, mistake.after))
    because = "; and as ".join(reasons[mask] for mask in mistake.masks)
    return (
        f"{text} Yet the curve has {colour} at {before}% before and {after}% after, as {because}."
    )


def _both_moves(mistake: Mistake | MistakeInGoodPlay) -> str:
    better = mistake.better
    return (
        f"{move_words(mistake.turn.move)} wins {whole_percent(better.played_wins)}% of games, and "
        f"{move_words(better.move)} wins {points(better.loss)} more"
    )
