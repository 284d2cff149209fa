"""House rules that take more than one setting."""

import re

from totem_sim.game.rules import Rules


def all_jumping(rules: Rules) -> dict[str, object]:
    """The changes after which every card passes over whatever is in its way."""
    jumping = {
        f"card.{name}": "+".join(
            move if re.search(r"(:1|:jump)$", move) else f"{move}:jump" for move in card.split("+")
        )
        for name, card in zip(rules.cards, rules.card, strict=True)
        if card
    }
    return {key: card for key, card in jumping.items() if card != rules.value(key)}
