"""What a kit is made from: one design at every number of players that can play it."""

import logging
from dataclasses import dataclass
from typing import NamedTuple

from totem_sim.errors import InputError
from totem_sim.game.flaws import flaws
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import Rules
from totem_sim.output.teller.counts import at_count, where_each_holds
from totem_sim.output.teller.language import Words
from totem_sim.runner.setup import Setup

COUNTS = range(2, MAX_PLAYERS + 1)
_log = logging.getLogger("totem_sim")


class Face(NamedTuple):
    """All that a card shows. Rules for one number of players can give a kind two faces."""

    card: str
    definition: str
    ell_path: str
    effect: str


@dataclass(frozen=True)
class KitDesign:
    setup: Setup
    tables: dict[int, Setup]  # by the number of players
    words: Words
    name: str  # the board's, as it can be printed
    notices: list[str]

    @property
    def fullest(self) -> Setup:
        return self.tables[max(self.tables)]

    def cards(self) -> list[tuple[Face, tuple[int, ...]]]:
        """Each card to print, with the only counts that use it, unless all do."""
        decks = {count: _copies(table.rules) for count, table in self.tables.items()}
        used_at = where_each_holds(decks)
        faces = list(dict.fromkeys(face for face, _ in used_at))
        copies = sorted(used_at, key=lambda copy: faces.index(copy[0]))
        return [(face, used_at[face, number]) for face, number in copies]


def playable_tables(setup: Setup) -> dict[int, Setup]:
    """A count that the design rules out, as two colours rule out three players, is left out."""
    tables, refusals = {}, {}
    for count in COUNTS:
        table = at_count(setup, count)
        try:
            tables[count] = table.with_players(table.players[:count]).changed({})
        except InputError as error:
            refusals[count] = error
    if not tables:
        raise refusals[COUNTS[0]]
    for count, refusal in refusals.items():
        _log.warning(f"Note: this kit is not for {count} players: {refusal}.")
    for flaw in dict.fromkeys(str(flaw) for t in tables.values() for flaw in flaws(t.layout)):
        _log.warning(f"Note: {flaw}")
    return tables


def _copies(rules: Rules) -> list[tuple[Face, int]]:
    kinds = zip(rules.cards, rules.card, rules.effect, rules.deck, strict=True)
    return [
        (Face(card, definition, rules.ell_path if "ell" in definition else "", effect), number)
        for card, definition, effect, copies in kinds
        for number in range(copies)
    ]
