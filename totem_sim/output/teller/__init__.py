"""The one teller of the rules: a whole design for a newcomer, or what differs, in a few words.

Each language's sentences are data, in a file of its own.
"""

from totem_sim.output.teller.changes import (
    changes_words,
    differences,
    help_words,
    player_words,
    rules_words,
)
from totem_sim.output.teller.rulebook import game_words, how_to_play

__all__ = [
    "changes_words",
    "differences",
    "game_words",
    "help_words",
    "how_to_play",
    "player_words",
    "rules_words",
]
