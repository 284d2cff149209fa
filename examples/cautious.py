"""Try it: totem-sim simulate --players examples/cautious.py:cautious,greedy"""

from totem_sim import Action, Card, View


def cautious(view: View) -> Action:
    """Head for the nearest piece, but save the cards that slide for taking one."""
    best, lowest = view.actions[0], 1e9
    for action in view.actions:
        distance = min([view.distance(action.to, target) for target in view.targets])
        slides = action.card == Card.STRAIGHT_ANY or action.card == Card.DIAGONAL_ANY
        cost = distance + (8 if slides and distance > 0 else 0) + view.random()  # draws ties
        if cost < lowest:
            best, lowest = action, cost
    return best
