"""The settings: their defaults, meanings and values, and the rules file."""

import json
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, read_text
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.cards import CARDS, STANDARD_DECK
from totem_sim.game.squares import parse_square, square_name

MAX_HAND, MAX_EXTRA, MAX_COPIES, MAX_ROUNDS = 8, 3, 60, 100_000

# Each name says only how it differs from the other, so that it can go on top of any baseline.
NAMED_RULES = {"standard": {"alternate": True}, "young": {"alternate": False}}
_TABLE_KEY = re.compile(r"first|seats|player[1-9]\d?\.\w+")


@dataclass(frozen=True)
class Rules:
    """Every setting, each valid alone. `Layout` checks them together."""

    alternate: bool = True
    placement: str = "marked"
    colours: tuple[str, ...] = ()
    ell_path: str = "either"
    discard: str = "stuck"
    pass_card: str = "at-will"
    finish: str = "exact"
    first_pickup: str = "any"
    hand_size: int = 3
    max_rounds: int = 1000
    equal_turns: bool = False
    extra_cards: tuple[int, ...] = ()
    deck: tuple[int, ...] = STANDARD_DECK
    heads: tuple[tuple[str, ...], ...] = ((),) * len(COLOURS)
    feet: tuple[tuple[str, ...], ...] = ((),) * len(COLOURS)

    def value(self, key: str) -> Any:
        field, _, member = key.partition(".")
        held = getattr(self, field)
        return held[_members(field).index(member)] if member else held

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """These rules with some settings, given as users write them, replaced."""
        rules = self
        for key, typed in changes.items():
            if key not in SETTINGS:
                raise unknown("setting", key, SETTINGS)
            value = SETTINGS[key].read(key, typed)
            field, _, member = key.partition(".")
            if member:
                held = list(getattr(rules, field))
                held[_members(field).index(member)] = value
                value = tuple(held)
            rules = replace(rules, **{field: value})
        return rules

    def to_dict(self) -> dict[str, Any]:
        held = {key: self.value(key) for key in SETTINGS}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in held.items()}

    def differences(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        default = Rules().to_dict()
        return {key: value for key, value in self.to_dict().items() if value != default[key]}

    def to_toml(self) -> str:
        lines = []
        for key, value in self.to_dict().items():
            setting = SETTINGS[key]
            if setting.meaning:
                comment = textwrap.wrap(f"{setting.meaning} Values: {setting.allowed}.", 90)
                lines += ["", *(f"# {line}" for line in comment)]
            lines.append(f"{key} = {json.dumps(value)}")
        return "\n".join(lines[1:]) + "\n"


@dataclass(frozen=True)
class Setting:
    read: Callable[[str, object], Any]
    allowed: str
    meaning: str  # empty for the later members of a family, such as deck.*
    is_list: bool = False


def load_rules(source: StrPath) -> Mapping[str, object]:
    """The keys of a rules name or a rules file. None can name another file, and so no code."""
    if isinstance(source, str) and values.plain(source) in NAMED_RULES:
        return NAMED_RULES[values.plain(source)]
    path = Path(source)
    if str(path) == path.stem and not path.exists():
        raise unknown("rules", source, NAMED_RULES)
    text = read_text(path)
    try:
        # Case means nothing in a rules file, and TOML would refuse True and FALSE.
        changes = values.toml_keys(text.lower())
        Rules().changed(settings_in(changes))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return changes


def settings_in(changes: Mapping[str, object]) -> dict[str, object]:
    """A rules file's keys, without those about the table."""
    return {key: value for key, value in changes.items() if not _TABLE_KEY.fullmatch(key)}


def _members(field: str) -> tuple[str, ...]:
    return CARDS if field == "deck" else COLOURS


def _flag(meaning: str) -> Setting:
    return Setting(values.boolean, "true, false", meaning)


def _one_of(choices: str, meaning: str) -> Setting:
    return Setting(partial(values.choice, choices=choices.split(", ")), choices, meaning)


def _whole(low: int, high: int, meaning: str) -> Setting:
    return Setting(partial(values.integer, low=low, high=high), f"{low} to {high}", meaning)


def _colours(key: str, typed: object) -> tuple[str, ...]:
    names = tuple(values.choice("colour", name, COLOURS) for name in values.items(key, typed))
    if len(set(names)) < len(names):
        raise InputError(f"{key} names a colour twice: {values.as_text(names)}")
    return names


def _extra_cards(key: str, typed: object) -> tuple[int, ...]:
    return tuple(values.integer(key, count, 0, MAX_EXTRA) for count in values.items(key, typed))


def _three_squares(key: str, typed: object) -> tuple[str, ...]:
    squares = sorted(parse_square(key, name) for name in values.items(key, typed))
    if len(squares) not in (0, 3):
        raise InputError(f"{key} needs three squares, such as e1,f3,h2, not {quoted(typed)}")
    return tuple(map(square_name, squares))


def _family(field: str, setting: Setting) -> dict[str, Setting]:
    first, *rest = (f"{field}.{member}" for member in _members(field))
    return {first: setting} | dict.fromkeys(rest, replace(setting, meaning=""))


def _fixed(pieces: str) -> Setting:
    meaning = f"Fixes a colour's three placed {pieces}; empty leaves them to `placement`."
    return Setting(_three_squares, "three squares", meaning, is_list=True)


SETTINGS: dict[str, Setting] = {
    "alternate": _flag("Totems must alternate feet and heads; false is the young variant."),
    "placement": _one_of(
        "marked, anywhere, mirrored",
        "Six pieces of a colour go at random on its marks, on any empty squares, or (a house "
        "rule) in one arrangement that every colour gets.",
    ),
    "colours": Setting(
        _colours,
        "one colour for each player",
        "The colours in play; empty means red, red and blue, all but yellow, or all four.",
        is_list=True,
    ),
    "ell_path": _one_of(
        "either, long-first, short-first, jump", "Which route of an ell card must be clear."
    ),
    "discard": _one_of(
        "stuck, free", "Whether a card may be thrown away only when nothing else can be played."
    ),
    "pass_card": _one_of("at-will, forced", "Whether whoever holds a pass card must play it."),
    "finish": _one_of(
        "exact, overshoot", "Whether a complete totem may cut its move short at the centre."
    ),
    "first_pickup": _one_of("any, nearest", "Whether the first head must be collected first."),
    "hand_size": _whole(1, MAX_HAND, "Cards in a hand."),
    "max_rounds": _whole(1, MAX_ROUNDS, "Rounds after which a game counts as unfinished."),
    "equal_turns": _flag(
        "House rule: the last round is played out, and lots are drawn among those who arrived."
    ),
    "extra_cards": Setting(
        _extra_cards,
        f"0 to {MAX_EXTRA} for each place",
        "House rule: more cards dealt to each place in the turn order, such as 0,1.",
        is_list=True,
    ),
    **_family("deck", _whole(0, MAX_COPIES, "Copies of each card in the deck.")),
    **_family("heads", _fixed("heads")),
    **_family("feet", _fixed("feet")),
}
