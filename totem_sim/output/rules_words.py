"""What analysis/, wording/ and present/ still import. It goes when they do: use the teller."""

from collections.abc import Sequence

from totem_sim.game.rules import Rules
from totem_sim.output.teller import changes_words as changes_words
from totem_sim.output.teller import game_words as game_words
from totem_sim.output.teller import help_words as help_words
from totem_sim.output.teller import how_to_play
from totem_sim.output.teller import player_words as player_words
from totem_sim.output.teller import rules_words as rules_words
from totem_sim.runner.setup import Setup


def rules_in_force(setup: Setup, names: Sequence[str]) -> str:
    return rules_words(setup, names)


def effects_words(rules: Rules) -> str:
    effects = how_to_play(Setup().edited(rules.differences())).get("effects")
    return " ".join(effects.lines) if effects else ""
