"""What playing is like: length, luck, skill, the course of a game, and the young rule."""

from totem_sim.findings.play import (
    Course,
    Duel,
    Ladder,
    Length,
    NoGamesYet,
    Redraws,
    SkillShare,
    StarterWins,
    YoungEffect,
    YoungLength,
)
from totem_sim.output.names import line_up, quoted_card
from totem_sim.output.numbers import capital, counted, figure, percent, with_players
from totem_sim.stats.estimate import Estimate, reason_of, scaled
from totem_sim.wording.base import headline, sentence

REDRAWS = {
    "cards": "deal the cards again",
    "placement": "lay the pieces out again",
    "choices": "let the players toss again between equal moves",
    "everything": "do all of that again",
}


@sentence.register
def _no_games(finding: NoGamesYet) -> str:
    return "No games have been played yet."


@sentence.register
def _starter(finding: StarterWins) -> str:
    return (
        f"The first of {finding.players} players wins {percent(finding.rate)}, where a fair share "
        f"is {100 / finding.players:.3g}%."
    )


@sentence.register
def _length(finding: Length) -> str:
    turns = ("at least " if finding.is_lower_bound else "") + figure(finding.turns, " turns")
    text = f"{capital(with_players([finding.players]))}, a game lasts {turns} on average"
    if finding.seconds_per_turn:
        minutes = counted(max(round(finding.minutes), 1), "minute")
        text += f": about {minutes}, at an assumed {finding.seconds_per_turn:g} seconds a turn"
    return f"{text}."


@headline.register
def _length_headline(finding: Length) -> str:
    return f"It is a {'medium-length' if finding.size == 'medium' else finding.size} game"


@sentence.register
def _redraws(finding: Redraws) -> str:
    sentences = [f"Take a game between {line_up(finding.players)}."]
    for source, changes in finding.changes:
        how_often = f"changes in {figure(scaled(changes, 100), ' games')} of 100"
        if reason := reason_of(changes):
            how_often = f"cannot change by that: {reason}"
        sentences.append(f"{capital(REDRAWS[source])}, and the winner {how_often}.")
    return " ".join(sentences)


@sentence.register
def _skill_share(finding: SkillShare) -> str:
    if finding.is_clear:
        return f"The gap between the players alone explains {percent(finding.share)} of who wins."
    return (
        f"The gap between the players explains at most {finding.share.high or 0:.1%} of who wins."
    )


def _duel_clause(duel: Duel) -> str:
    pair = f"{duel.better} and {duel.worse}"
    return {
        "better": f"{duel.better} beats {duel.worse} in {percent(duel.rate)} of games",
        "unclear": f"{pair} are too close to call, at {percent(duel.rate)}",
        "same player": f"{duel.better} is the same player as {duel.worse}",
        "too few": f"too few games between {pair} finished",
        "none finished": f"no game between {pair} finished",
    }[duel.verdict]


@sentence.register
def _duel(finding: Duel) -> str:
    return f"With 2 players, {_duel_clause(finding)}."


@headline.register
def _duel_headline(finding: Duel) -> str:
    if finding.verdict in ("too few", "none finished"):
        return "Too few games to say"
    return {1: "Both matter", -1: "Mostly luck", 0: "Too close to call"}[finding.skill_pays]


@sentence.register
def _ladder(finding: Ladder) -> str:
    steps = "; ".join(map(_duel_clause, finding.steps))
    return f"From the top of the ladder, in games of two: {steps}."


@sentence.register
def _course(finding: Course) -> str:
    measures, (card, held) = finding.measures, finding.slowest_card
    sentences = [
        f"{capital(with_players([finding.players]))}, a turn offers a real choice "
        f"{percent(measures['real_choice'])} of the time, and {percent(measures['no_move'])} of "
        "turns pass without a move."
    ]
    if "interaction" in measures and finding.players > 1:
        sentences.append(
            f"A turn is blocked, or its card's effect hits a rival, "
            f"{percent(measures['interaction'])} of the time."
        )
    if measures.get("comeback", Estimate()).value is not None:
        sentences.append(
            f"The lead changes {figure(measures['lead_changes'], ' times')} a game, and a player "
            f"who is behind at half-way wins {percent(measures['comeback'])} of the games that are "
            "not level then."
        )
    sentences.append(
        f"The card that sticks in the hand most is {quoted_card(card)}: {figure(held, ' turns')} "
        "for each play."
    )
    return " ".join(sentences)


@sentence.register
def _young_length(finding: YoungLength) -> str:
    change = f"not clearly longer or shorter, at {figure(finding.change, ' turns', signed=True)}"
    if finding.way:
        turns = figure(scaled(finding.change, finding.way), " turns")
        change = f"{turns} {'longer' if finding.way > 0 else 'shorter'}"
    return (
        f"If everybody uses the young rule, a game {with_players([finding.players])} is {change}."
    )


@sentence.register
def _young_effect(finding: YoungEffect) -> str:
    unit = {"minutes": " minutes", "placement_gap": " points"}.get(finding.measure, "%")
    new, old = (figure(estimate, unit) for estimate in (finding.young, finding.standard))
    if finding.measure == "minutes":
        return f"It lasts {new}, in place of {old}."
    if finding.measure == "placement_gap":
        usually = f"Without the rule, the best arrangement beats the worst by {old}"
        if reason := reason_of(finding.young):
            return f"{usually}. That luck is gone: {reason}."
        return f"{usually}; with it, by {new}."
    first, *rivals = finding.players
    against = line_up(rivals) if rivals[1:] else rivals[0]
    who = "alone" if finding.measure == "child_wins" else "like everybody else"
    return (
        f"Against {against}, {first} wins {new} if it uses the rule {who}, and {old} if "
        "nobody does."
    )
