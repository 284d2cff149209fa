"""The help that a family can give, one notch at a time."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from totem_sim.game.layout import Handicap
from totem_sim.game.rules import MAX_HAND, MIN_PIECES
from totem_sim.runner.setup import Setup

_MORE_CARDS = 3  # the most that are added to a hand


class Help(NamedTuple):
    """For one player, in notches beyond what it has."""

    young: int = 0
    more_cards: int = 0
    fewer_pieces: int = 0

    @classmethod
    def most(cls, has: Handicap) -> "Help":
        cards = min(_MORE_CARDS, MAX_HAND - has.hand_size)
        return cls(int(not has.young), cards, has.pieces - MIN_PIECES)

    @classmethod
    def every(cls, has: Handicap) -> list["Help"]:
        return [cls(*mix) for mix in itertools.product(*(range(n + 1) for n in cls.most(has)))]

    def options(self, has: Handicap) -> dict[str, Any]:
        """As a player takes them."""
        given = {
            "young": True,
            "hand_size": has.hand_size + self.more_cards,
            "pieces": has.pieces - self.fewer_pieces,
        }
        return dict(itertools.compress(given.items(), self))


class Helps(NamedTuple):
    """For a whole table."""

    each: tuple[Help, ...]
    starter: int | None = None  # a place in the line-up, from 0

    def settings(self, setup: Setup) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for place, (help, has) in enumerate(zip(self.each, setup.handicaps, strict=True)):
            settings |= {f"player{place + 1}.{k}": v for k, v in help.options(has).items()}
        return settings | ({} if self.starter is None else {"first": f"player{self.starter + 1}"})

    def beside(self, setup: Setup, place: int, way: int) -> Iterator["Helps"]:
        """With one notch more for one player, or with a `way` of -1, one less."""
        own, most = self.each[place], Help.most(setup.handicaps[place])
        for kind, notches, limit in zip(Help._fields, own, most, strict=True):
            if 0 <= notches + way <= limit:
                moved = own._replace(**{kind: notches + way})
                yield self._replace(each=(*self.each[:place], moved, *self.each[place + 1 :]))
        if way < 0 and self.starter == place:
            yield self._replace(starter=None)


def helps_of(settings: Mapping[str, Any], place: int) -> dict[str, Any]:
    """The part of a table's settings that helps one player."""
    own = f"player{place + 1}"
    return {k: v for k, v in settings.items() if k.startswith(f"{own}.") or v == own}
