"""A language's sentences, and the words for what they speak of: people, colours and cards."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.cards import CARDS, MAX_DISTANCE, Move, moves_of
from totem_sim.game.rules import Rules

LANGUAGES = ("en", "fr")
_FRENCH_SPACE = re.compile(r" (?=[:;?!%»])|(?<=«) ")


@cache
def entries(language: str) -> dict[str, Any]:
    file = Path(__file__).with_name(f"{values.choice('language', language, LANGUAGES)}.toml")
    return tomllib.loads(file.read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Words:
    """Speaks one language. Players go by `names`, or else by their places in the line-up."""

    language: str = "en"
    names: Sequence[str] = ()

    def say(self, key: str, value: object = "", **fields: object) -> str:
        """An entry, filled in. Where it has cases, `value` chooses one; an empty one is "none"."""
        entry: Any = reduce(getitem, key.split("."), entries(self.language))
        text = values.as_text(value)
        if isinstance(entry, dict):
            case = text or "none"
            entry = entry[case if case in entry else "other"]
        if isinstance(value, list | tuple):
            text = self.listed(map(str, value))
        return _FRENCH_SPACE.sub("\N{NO-BREAK SPACE}", entry).format(value=text, **fields)

    def listed(self, words: Iterable[str], last: str = "and") -> str:
        items = list(words)
        if len(items) < 2:
            return "".join(items)
        return self.say(last, first=", ".join(items[:-1]), last=items[-1])

    def counts(self, counts: Iterable[int]) -> str:
        return self.listed(map(str, counts), "or")

    def player(self, place: int) -> str:
        return self.names[place] if place < len(self.names) else self.say("player", place + 1)

    def starter(self, first: str) -> str:
        """Whom a value of `first` names. "random" stays, as it is a case of its own."""
        if first in COLOURS:
            return self.say("colour", first)
        return first if first == "random" else self.player(int(first.removeprefix("player")) - 1)

    def title(self, card: str) -> str:
        return self.say("card", card) if card in CARDS else card.replace("_", " ")

    def quoted_titles(self, cards: Iterable[str], last: str = "and") -> str:
        return self.listed((self.say("quoted", self.title(card)) for card in cards), last)

    def moves(self, definition: str, ell_path: str = "") -> str:
        """Where a card goes."""
        ways = (self._move(move, ell_path) for move in moves_of(definition))
        return self.listed(ways, "or") or self.say("move.none")

    def _move(self, move: Move, ell_path: str) -> str:
        if (move.short, move.long) == (1, MAX_DISTANCE):
            distance = self.say("move.any")
        elif move.short == move.long:
            distance = self.say("move.exactly", move.long)
        else:
            distance = self.say("move.range", short=move.short, long=move.long)
        way = self.say(f"move.{move.shape}", distance=distance, short=move.short, long=move.long)
        jumps = move.jumps or (move.shape == "ell" and ell_path == "jump")
        return self.say("move.jump", way) if jumps else way


def is_every_move(cards: Iterable[str], rules: Rules) -> bool:
    """Whether these are all the deck's cards that move, so that they need not be named."""
    kinds = zip(rules.cards, rules.deck, strict=True)
    return set(cards) == {name for name, copies in kinds if copies and name != "pass"}
