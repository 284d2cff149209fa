"""Variants: named changes to a baseline, with any files that they name already read."""

import itertools
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, printable, quoted
from totem_sim.files import StrPath, stored_name, user_path
from totem_sim.game import values
from totem_sim.game.board import load_board
from totem_sim.game.rules import NAMED_RULES, load_rules
from totem_sim.players.registry import read_line_up, read_player
from totem_sim.runner.setup import Changes, RulesFile, changes_text

MAX_VARIANTS, MAX_NAME = 1000, 200
_LOOSE_SPACES = re.compile(r"""("[^"]*"|'[^']*')|\s*([=,+:@])\s*""")  # those in quotes stay

GivenVariant = StrPath | Changes  # a rules name, a rules file, "key=value key=value" or a dict


@dataclass(frozen=True)
class Variant:
    name: str
    changes: Changes  # keys of `--set`, with a `Board`, `RulesFile`s and `Player`s for names
    is_named: bool = False  # by its user, and not by its settings or its file
    note: str = ""

    @property
    def stem(self) -> str:
        """Its name, without any number that tells it from a namesake."""
        return self.name if self.is_named else re.sub(r" \(\d+\)$", "", self.name)

    @property
    def size(self) -> int:
        """How many keys it changes."""
        sources: Any = self.changes.get("rules", ())
        in_files = (
            len(source.keys if isinstance(source, RulesFile) else NAMED_RULES[source]) or 1
            for source in sources
        )
        return len(self.changes.keys() - {"rules"}) + sum(in_files)


def read_variant(given: GivenVariant | Variant) -> Variant:
    if isinstance(given, Variant):
        return given
    if isinstance(given, Mapping):
        return variant_of(values.flattened(given))
    if not isinstance(given, str) or "=" not in given or user_path(given[:255]).is_file():
        return Variant(stored_name(given), {"rules": read_value("rules", given)})
    try:
        return variant_of(_keys_in(given), given)
    except ValueError as error:
        raise InputError(f"variant {quoted(given)}: {error}") from None


def variant_of(keys: Changes, text: str = "") -> Variant:
    """From keys of `--set`, `name` and `note`. Without a name, `text` or its settings name it."""
    typed = {key: value for key, value in keys.items() if key not in ("name", "note")}
    changes = {key: read_value(key, value) for key, value in typed.items()}
    name, note = (" ".join(printable(str(keys.get(k, ""))).split()) for k in ("name", "note"))
    if len(name) > MAX_NAME:
        raise InputError(f"a name has at most {MAX_NAME} characters")
    shown = {key: shown_value(key, value) for key, value in typed.items()}
    if not text or keys.keys() != typed.keys() or changes_text(shown) != changes_text(typed):
        text = changes_text(shown)
    return Variant(name or printable(text) or "no change", changes, bool(name), note)


def told_apart(variants: Sequence[Variant]) -> list[Variant]:
    """Two files of one name, say, become board.toml and board.toml (2). A user's names stay."""
    if len(variants) > MAX_VARIANTS:
        raise InputError(f"a study takes at most {MAX_VARIANTS:,} variants")
    taken = {variant.name: variant for variant in variants if variant.is_named}
    distinct = []
    for variant in variants:
        if not variant.is_named and variant.name in taken:
            names = (f"{variant.stem} ({number})" for number in itertools.count(2))
            variant = replace(variant, name=next(name for name in names if name not in taken))
        if taken.setdefault(variant.name, variant).changes != variant.changes:
            raise InputError(f"two variants are named {quoted(variant.name)}")
        distinct.append(variant)
    return distinct


def read_value(key: str, value: Any) -> object:
    """A key's value, with what it names read now."""
    if key == "rules":
        return list(map(_rules, value if isinstance(value, list | tuple) else [value]))
    if key == "board" and isinstance(value, str | Path):
        return load_board(value)
    if key == "players":
        return list(read_line_up(value))
    return read_player(value) if re.fullmatch(r"player\d+", key) else value


def shown_value(key: str, value: Any) -> Any:
    """A key's value as outputs may hold it: without an absolute path."""
    if isinstance(value, list | tuple) and key == "rules":
        return [shown_value(key, source) for source in value]
    if key in ("rules", "board") and isinstance(value, str | Path):
        return stored_name(value) if user_path(value).anchor else value
    if re.fullmatch(r"players|player\d+", key) and ".py:" in values.as_text(value):
        return values.as_text(read_value(key, value))
    return value


def _rules(source: Any) -> str | RulesFile:
    if isinstance(source, RulesFile):
        return source
    if not isinstance(source, str | Path):
        raise InputError(f"rules must be a name or a file, not {quoted(source)}")
    for name in NAMED_RULES:
        if isinstance(source, str) and values.plain(source) == values.plain(name):
            return name
    return RulesFile(stored_name(source), load_rules(source))


def _keys_in(text: str) -> dict[str, object]:
    words = shlex.shlex(_LOOSE_SPACES.sub(r"\1\2", text), posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    pairs = list(map(values.assignment, words))
    keys: dict[str, object] = dict(pairs)
    for key, value in pairs:
        if key != "rules" and value != keys[key]:
            raise InputError(f"{key} is given twice")
    if len(files := [value for key, value in pairs if key == "rules"]) > 1:
        keys["rules"] = files
    return keys
