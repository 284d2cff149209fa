"""New boards."""

from totem_sim.findings.boards import BoardsOutcome, OrderLeft, OtherBoard
from totem_sim.output.numbers import listed, with_players
from totem_sim.wording.base import sentence


@sentence.register
def _boards(finding: BoardsOutcome) -> str:
    (best, status), *others = finding.statuses
    table = with_players(finding.counts)
    if not finding.is_confirmed:
        return f"The best board so far, {table}, is {best}. No fresh games have confirmed it."
    if status == "missed":
        return f"No board was found that meets the goals {table}. The nearest is {best}."
    if status == "undecided":
        return (
            f"No board clearly meets the goals {table}. The best, {best}, is too close to call; "
            "more games would tell."
        )
    also = [name for name, other in others if other == "met"]
    too = f" So {'do' if also[1:] else 'does'} {listed(also)}." if also else ""
    return f"The board {best} meets the goals {table}, on games that the search never saw.{too}"


@sentence.register
def _other_board(finding: OtherBoard) -> str:
    return f"From {finding.start} to {finding.name}. {sentence(finding.changes)}"


@sentence.register
def _order_left(finding: OrderLeft) -> str:
    text = f"Turn order is still unfair {with_players(finding.counts)}, which takes a rule to mend"
    return f"{text}." if finding.is_rotating else f"{text}: try turn_order=rotating."
