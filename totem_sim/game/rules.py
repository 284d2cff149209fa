"""The settings: their defaults, meanings and values, and the rules file."""

import difflib
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import tomli_w

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, read_text, user_path
from totem_sim.game import values
from totem_sim.game.board import COLOURS, EDITION, FAMILY
from totem_sim.game.cards import (
    CARDS,
    DEFINITIONS,
    EFFECTS,
    HITS,
    MAX_KINDS,
    NEW_COPIES,
    STANDARD_DECK,
    read_definition,
)
from totem_sim.game.squares import parse_square, square_name

MAX_HAND, MAX_EXTRA, MAX_COPIES, MAX_ROUNDS = 8, 3, 60, 100_000
MIN_PIECES, MAX_PIECES, MAX_PLACED = 2, 8, 3
MAX_HIT_LIMIT, NO_LIMIT = 9, "none"

# The rulebook's game: it resets every setting. The other names go on top of any baseline,
# and may hold any key of a rules file, with KEY@N for one number of players.
STANDARD = "standard"
NAMED_RULES: dict[str, dict[str, object]] = {
    STANDARD: {},
    "young": {"alternate": False},
    "up-to": {"card.straight2": "straight:1-2", "card.diagonal2": "diagonal:1-2"},
    EDITION: {"turn_order": "rotating"} | {f"effect.{card}": "bump" for card in CARDS[:-1]},
    FAMILY: {
        "turn_order": "rotating",
        "hand_size": 2,
        "ell_path": "jump",
        "card.straight2": "straight:2:jump",
        "card.diagonal2": "diagonal:2:jump",
        "deck.pass": 4,
        "effect.pass": "skip",
        "colours@2": ["red", "blue"],
    },
}
CARD_FIELDS = ("card", "deck", "effect")  # the settings that have a key for each kind of card
_CARD_KEY = re.compile(rf"({'|'.join(CARD_FIELDS)})\.[a-z][a-z0-9_]{{0,19}}")
# What a solver is told apart, or has no use for. Any other setting changes its solution.
_NOT_SOLVED = (
    "alternate placement colours max_rounds equal_turns extra_cards heads feet pieces turn_order "
    "spite hit_limit hit_complete"
)
_TABLE_KEY = re.compile(r"(first|seats|player[1-9]\d?\.\w+)(@\d)?")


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
    pieces: int = MAX_PIECES
    direction: str = "any"
    turn_order: str = "fixed"
    spite: bool = False
    hit_limit: int | str = NO_LIMIT
    hit_complete: bool = True
    # By kind of card: its name, its definition (empty if it has none), its copies and its effect.
    cards: tuple[str, ...] = CARDS
    card: tuple[str, ...] = DEFINITIONS
    deck: tuple[int, ...] = STANDARD_DECK
    effect: tuple[str, ...] = ("none",) * len(CARDS)
    heads: tuple[tuple[str, ...], ...] = ((),) * len(COLOURS)
    feet: tuple[tuple[str, ...], ...] = ((),) * len(COLOURS)

    @property
    def settings(self) -> dict[str, "Setting"]:
        """Every key that has a value here, those of new cards included."""
        keys = list(SETTINGS)
        for index, name in enumerate(self.cards[len(CARDS) :], len(CARDS)):
            keys += [f"{field}.{name}" for field in CARD_FIELDS[0 if self.card[index] else 1 :]]
        fields = [key.partition(".")[0] for key in SETTINGS]
        keys.sort(key=lambda key: fields.index(key.partition(".")[0]))
        return {key: _setting(key) for key in keys}

    @property
    def effects(self) -> dict[str, str]:
        """By name, the effects of the cards in the deck that have one."""
        kinds = zip(self.cards, self.deck, self.effect, strict=True)
        return {name: effect for name, copies, effect in kinds if copies and effect != "none"}

    @property
    def has_hits(self) -> bool:
        """Whether some card in the deck may land on a rival's totem."""
        return any(effect in HITS for effect in self.effects.values())

    @property
    def has_even_rounds(self) -> bool:
        """Whether every round is one turn each."""
        return all(effect in HITS for effect in self.effects.values())

    def value(self, key: str) -> Any:
        field, _, member = key.partition(".")
        held = getattr(self, field)
        return held[self._members(field).index(member)] if member else held

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """These rules with some settings, given as users write them, replaced."""
        rules = self
        for key, typed in changes.items():
            value = _setting(key).read(key, typed)
            field, _, member = key.partition(".")
            if member:
                if member not in rules._members(field):
                    rules = rules._with_kind(member)
                held = list(getattr(rules, field))
                held[rules._members(field).index(member)] = value
                value = tuple(held)
            rules = replace(rules, **{field: value})
        return rules

    def alone(self) -> "Rules":
        """The part of these rules that decides how one totem gets from piece to piece."""
        defaults = {field: getattr(Rules, field) for field in _NOT_SOLVED.split()}
        return replace(self, effect=("none",) * len(self.cards), **defaults)

    def check_cards(self) -> None:
        """Copies may be given before a definition, or in another file, but not without one."""
        for name, definition, effect in zip(self.cards, self.card, self.effect, strict=True):
            if not definition and name != "pass":
                field = "deck" if effect == "none" else "effect"
                near = difflib.get_close_matches(name, set(self.cards) - {name}, n=1)
                raise InputError(
                    f"{field}.{name}: there is no such card; "
                    + (f"did you mean {field}.{near[0]}? If not, " if near else "")
                    + f"define it too, as in card.{name}=ell:2x1:jump"
                )

    def to_dict(self) -> dict[str, Any]:
        held = {key: self.value(key) for key in self.settings}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in held.items()}

    def differences(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        default = _standard_values() | {f"effect.{name}": "none" for name in self.cards}
        return {key: value for key, value in self.to_dict().items() if value != default.get(key)}

    def to_toml(self) -> str:
        lines = []
        for key, value in self.to_dict().items():
            setting = _setting(key)
            if setting.meaning:
                comment = textwrap.wrap(f"{setting.meaning} Values: {setting.allowed}.", 90)
                lines += ["", *(f"# {line}" for line in comment)]
            lines.append(toml_line(key, value))
        return "\n".join(lines[1:]) + "\n"

    def _members(self, field: str) -> tuple[str, ...]:
        return self.cards if field in CARD_FIELDS else COLOURS

    def _with_kind(self, name: str) -> "Rules":
        if len(self.cards) == MAX_KINDS:
            raise InputError(
                f"{name} would be a {MAX_KINDS + 1}th kind of card, and the limit is {MAX_KINDS}; "
                "redefine a built-in card that you do not need instead"
            )
        kinds = list(zip(self.cards, self.card, self.deck, self.effect, strict=True))
        kinds[len(CARDS) :] = sorted([*kinds[len(CARDS) :], (name, "", NEW_COPIES, "none")])
        cards, card, deck, effect = zip(*kinds, strict=True)
        return replace(self, cards=cards, card=card, deck=deck, effect=effect)


@dataclass(frozen=True)
class Setting:
    read: Callable[[str, object], Any]
    allowed: str
    meaning: str  # empty for the later members of a family, such as deck.*
    is_list: bool = False


@cache
def _standard_values() -> dict[str, Any]:
    return Rules().to_dict()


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


def load_rules(source: StrPath) -> Mapping[str, object]:
    """The keys of a rules name or a rules file. None can name another file, and so no code."""
    for name, named in NAMED_RULES.items():
        if isinstance(source, str) and values.plain(source) == values.plain(name):
            return named
    path = user_path(source)
    if str(path) == path.stem and not path.exists():
        raise unknown("rules", source, NAMED_RULES)
    return read_rules_file(path, holds="rules")[0]


def people_of(path: Path) -> tuple[str, ...]:
    """Who a rules file says that player1, player2... are. Only a playtest log has a use for it.

    The file is then a record of games, which not even other rules may replace.
    """
    return read_rules_file(path, holds=None)[1]


def read_rules_file(path: Path, holds: str | None) -> tuple[Mapping[str, object], tuple[str, ...]]:
    """Its keys, and the people whom it names."""
    text = read_text(path, holds)
    try:
        # Case means nothing in a rules file but in people's names, and TOML would refuse True.
        text = re.sub(r"(?i)\b(true|false)\b", lambda truth: truth[0].lower(), text)
        changes = values.toml_keys(text, "a rules file")
        people = tuple(map(str, values.items("people", changes.pop("people", []))))
        changes = {key: _lowered(value) for key, value in changes.items()}
        check_file_keys(changes)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return changes, people


def _lowered(value: object) -> object:
    if isinstance(value, list):
        return list(map(_lowered, value))
    return value.lower() if isinstance(value, str) else value


def toml_line(key: str, value: object) -> str:
    """A key as people write it: dotted, and with a list on one line."""

    def text(item: object) -> str:
        if isinstance(item, list | tuple):
            return f"[{', '.join(map(text, item))}]"
        return tomli_w.dumps({"key": item}).removeprefix("key = ").rstrip()

    return f"{key} = {text(value)}"


def settings_in(changes: Mapping[str, object]) -> dict[str, object]:
    """A rules file's keys, without those about the table."""
    return {key: value for key, value in changes.items() if not _TABLE_KEY.fullmatch(key)}


def keys_at(changes: Mapping[str, object], players: int | None) -> dict[str, object]:
    """A rules file's keys that hold where so many play, without @N. None is any other number."""
    split = [(*values.key_and_count(key), value) for key, value in changes.items()]
    common = {key: value for key, count, value in split if count is None}
    return common | {key: value for key, count, value in split if count == players}


def check_file_keys(changes: Mapping[str, object]) -> None:
    """Refuse what a rules file cannot hold, such as the name of another file."""
    for players in dict.fromkeys(values.key_and_count(key)[1] for key in changes):
        Rules().changed(settings_in(keys_at(changes, players)))


def setting_for(key: str) -> Setting | None:
    """The setting with this key, if there is one. The names of cards are open-ended."""
    if key in SETTINGS:
        return SETTINGS[key]
    if _CARD_KEY.fullmatch(key) and key != "card.pass":
        return SETTINGS[f"{key.partition('.')[0]}.ell"]
    return None


def _setting(key: str) -> Setting:
    if setting := setting_for(key):
        return setting
    if key == "card.pass":
        raise InputError("card.pass cannot be redefined; deck.pass=0 takes it out of the deck")
    if key.partition(".")[0] in CARD_FIELDS:
        raise InputError(
            f"{quoted(key)} must name a card, as in card.long_leap: a letter, then at most 19 "
            "letters, digits or _. The letters are a to z, without accents"
        )
    raise unknown("setting", key, SETTINGS)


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


def _hit_limit(key: str, typed: object) -> int | str:
    if values.plain(typed) == NO_LIMIT:
        return NO_LIMIT
    try:
        return values.integer(key, typed, 0, MAX_HIT_LIMIT)
    except InputError:
        raise InputError(
            f"{key} must be none, or a whole number from 0 to {MAX_HIT_LIMIT}, not {quoted(typed)}"
        ) from None


def _squares(key: str, typed: object) -> tuple[str, ...]:
    squares = sorted(parse_square(key, name) for name in values.items(key, typed))
    if len(squares) > MAX_PLACED:
        raise InputError(
            f"{key} takes at most three squares, such as e1,f3,h2, not {quoted(typed)}"
        )
    return tuple(map(square_name, squares))


def _pass_effect(key: str, typed: object) -> str:
    effect = values.choice(key, typed, EFFECTS)
    if effect in HITS:
        raise InputError(
            f"{key} cannot be {effect}, as a pass card does not move: choose again, skip or none"
        )
    return effect


def _family(field: str, members: Sequence[str], setting: Setting) -> dict[str, Setting]:
    first, *rest = (f"{field}.{member}" for member in members)
    return {first: setting} | dict.fromkeys(rest, replace(setting, meaning=""))


def _fixed(pieces: str) -> Setting:
    meaning = f"Fixes a colour's placed {pieces}; empty leaves them to `placement`."
    return Setting(_squares, "a square for each", meaning, is_list=True)


_DEFINITION = Setting(
    read_definition,
    "moves joined by +, such as straight:3, diagonal:1-2, straight:any, ell:3x1 or ell:2x1:jump",
    "Where each card goes. A new name makes a new kind of card.",
)

_EFFECT = _one_of(
    ", ".join(EFFECTS),
    "House rule: what else a card does. Its player goes again, the next player skips a turn, or "
    "it may land on a rival's totem, to swap places or to bump it back to its start.",
)

SETTINGS: dict[str, Setting] = {
    "alternate": _flag("Totems must alternate feet and heads; false is the young variant."),
    "placement": _one_of(
        "marked, anywhere, mirrored",
        "A colour's placed pieces go at random on its marks, on any empty squares, or (a house "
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
    "pieces": _whole(MIN_PIECES, MAX_PIECES, "The height of a complete totem, with its base."),
    "direction": _one_of(
        "any, towards", "Whether a move must end nearer to something that the totem may take."
    ),
    "turn_order": _one_of(
        "fixed, rotating", "House rule: whether the start passes to the left after each round."
    ),
    "spite": _flag("Every player lays out the worst arrangement for the player on its right."),
    "hit_limit": Setting(
        _hit_limit,
        f"{NO_LIMIT}, or 0 to {MAX_HIT_LIMIT}",
        "House rule: a totem that has been swapped or bumped so many times is safe from more.",
    ),
    "hit_complete": _flag("Whether a complete totem may still be swapped or bumped."),
    **_family("card", CARDS[:-1], _DEFINITION),
    **_family("deck", CARDS, _whole(0, MAX_COPIES, "Copies of each card in the deck.")),
    **_family("effect", CARDS[:-1], _EFFECT),
    "effect.pass": Setting(_pass_effect, "none, again, skip", ""),
    **_family("heads", COLOURS, _fixed("heads")),
    **_family("feet", COLOURS, _fixed("feet")),
}
