"""One game: each turn, and how it ended."""

from totem_sim.findings.replay import Ending, TurnPlayed
from totem_sim.output.names import card_title
from totem_sim.output.numbers import capital, counted, listed
from totem_sim.wording.base import sentence


@sentence.register
def _ending(finding: Ending) -> str:
    game, turns = f"game {finding.game} of seed {finding.seed}", counted(finding.turns, "turn")
    if finding.to_move:
        return f"{capital(game)} is not over: after {turns}, {finding.to_move} is to move."
    if not finding.winner:
        return f"Nobody wins {game}: it is unfinished after {turns}."
    how = f", by drawing lots after a tie with {listed(finding.tied)}" if finding.tied else ""
    return f"{capital(finding.winner)} ({finding.player}) wins {game} after {turns}{how}."


@sentence.register
def _turn(turn: TurnPlayed) -> str:
    card, to = card_title(turn.move.card), turn.move.to
    if to:
        deeds = [f"plays {card} from {turn.before.totems[turn.colour]} to {to}"]
    else:
        deeds = ["passes" if turn.move.card == "pass" else f"discards {card}"]
    deeds += achievements(turn)
    if turn.drew:
        deeds.append(f"draws {card_title(turn.drew)}")
    return " ".join([f"{capital(turn.colour)} {listed(deeds)}.", *_news(turn)])


def achievements(turn: TurnPlayed) -> list[str]:
    """What a move did besides moving its totem, each as in "collects a head"."""
    deeds = []
    if turn.collects:
        height = f"{turn.after.heights[turn.colour]} of {turn.complete_at}"
        deeds.append(f"collects a {turn.collects} ({height})")
    if turn.arrives:
        deeds.append("reaches the centre")
    if turn.effect:
        deeds.append(effect_done(turn))
    return deeds


def effect_done(turn: TurnPlayed) -> str:
    if not turn.rival:
        return "gains an extra turn"
    if turn.effect == "skip":
        return f"takes {turn.rival}'s next turn away"
    if turn.effect == "swap":
        return f"swaps places with {turn.rival}"
    return f"bumps {turn.rival} to {turn.after.totems[turn.rival]}"


def _news(turn: TurnPlayed) -> list[str]:
    """What decides who moves next, where that is not simply the player on the left."""
    after = turn.after
    news = [f"{capital(colour)} misses a turn." for colour in after.missed]
    if after.to_move and after.arrived and not turn.before.arrived:
        news.append("The round is played out.")
    if turn.rotates and after.round > turn.before.round:
        news.append(f"Round {after.round} begins, with {after.to_move} to move.")
    return news
