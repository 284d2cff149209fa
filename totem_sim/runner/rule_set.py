"""All that a rules file can say: the settings, the table, and rules for one number of players."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from totem_sim.errors import InputError, unknown
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import CARD_FIELDS, SETTINGS, Rules, toml_line
from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN

COUNTS = range(1, MAX_PLAYERS + 1)
SEATS = ("shuffled", "fixed")
_FIRSTS = ("random", *COLOURS, *(f"player{n}" for n in COUNTS))
_OPTION_KEY = re.compile(r"player\d{1,3}\..+")
_OPTIONS = {key: option for s in BUILT_IN.values() for key, option in s.options.items()}
_OPTIONS |= ANY_PLAYER

Changes = Mapping[str, object]


@dataclass(frozen=True)
class RuleSet:
    """Each key is valid alone. All but `for_players` hold for any number of players."""

    settings: Rules = field(default_factory=Rules)
    seats: str = "shuffled"
    first: str = "random"
    # The keys playerN.OPTION. They belong to a place in the line-up, whoever is then named for it.
    place_options: tuple[tuple[str, object], ...] = ()
    for_players: tuple[tuple[int, str, object], ...] = ()  # count, key, value

    def at(self, count: int) -> "RuleSet":
        """The rules that hold where so many play."""
        if not self.for_players:
            return self
        rule_set = replace(self, for_players=())
        for players, key, value in self.for_players:
            if players == count:
                rule_set = rule_set._with_common(key, value)
        return rule_set

    def with_key(self, key: str, value: object) -> "RuleSet":
        """KEY or KEY@N, outranking whatever was given for it before."""
        key, count = values.key_and_count(key)
        if count is None:
            return self.overruled(key, value, COUNTS)
        value = self._read_for(count, key, value)
        rule_set = self._without([key], [count])
        for_players = sorted([*rule_set.for_players, (count, key, value)], key=lambda r: r[0])
        return replace(rule_set, for_players=tuple(for_players))

    def overruled(self, key: str, value: object, counts: Iterable[int]) -> "RuleSet":
        """With a new value for KEY, which replaces KEY@N at these counts only."""
        return self._without([key], counts)._with_common(key, value)

    def without_options(self, is_dropped: Callable[[str], bool]) -> "RuleSet":
        """Without some of the keys playerN.OPTION, at any count."""
        keys = [*dict(self.place_options), *(key for _, key, _ in self.for_players)]
        dropped = [key for key in keys if is_option(key) and is_dropped(key)]
        if not dropped:
            return self
        options = tuple(pair for pair in self.place_options if pair[0] not in dropped)
        return replace(self._without(dropped, COUNTS), place_options=options)

    def to_dict(self) -> dict[str, Any]:
        """Every setting, `seats` and `first`."""
        return self.settings.to_dict() | {"seats": self.seats, "first": self.first}

    def differences(self) -> dict[str, Any]:
        """The settings, `seats` and `first`, where they are not at their defaults."""
        table = {"seats": self.seats, "first": self.first}
        changed = {key: value for key, value in table.items() if value != getattr(RuleSet, key)}
        return self.settings.differences() | changed

    def count_keys(self) -> dict[str, Any]:
        """The rules for one number of players, each as KEY@N."""
        return {f"{key}@{count}": _listed(value) for count, key, value in self.for_players}

    def _without(self, keys: list[str], counts: Iterable[int]) -> "RuleSet":
        if not self.for_players:
            return self
        dropped = {(count, key) for count in counts for key in keys}
        kept = (rule for rule in self.for_players if rule[:2] not in dropped)
        return replace(self, for_players=tuple(kept))

    def _with_common(self, key: str, value: object) -> "RuleSet":
        if key == "seats":
            return replace(self, seats=values.choice("seats", value, SEATS))
        if key == "first":
            return replace(self, first=values.choice("first player", value, _FIRSTS))
        if is_option(key):
            options = dict(self.place_options) | {key: value}
            return replace(self, place_options=tuple(options.items()))
        return replace(self, settings=self.settings.changed({key: value}))

    def _read_for(self, count: int, key: str, value: object) -> object:
        """Read now, as no game at this count may ever be played to find a fault."""
        if is_option(key):
            option = place_and_option(key, count)[1]
            if option not in _OPTIONS:
                raise unknown("option of a player", option, _OPTIONS)
            return _OPTIONS[option].read(f"{key}@{count}", value)
        rule_set = self.at(count)._with_common(key, value)
        return getattr(rule_set, key) if key in ("seats", "first") else rule_set.settings.value(key)


def holds_key(key: str) -> bool:
    """Whether a key, without any @N, is of a kind that a rules file may hold."""
    is_setting = key in SETTINGS or key.partition(".")[0] in CARD_FIELDS
    return is_setting or key in ("seats", "first") or is_option(key)


def is_option(key: str) -> bool:
    return bool(_OPTION_KEY.fullmatch(key))


def place_and_option(key: str, players: int) -> tuple[int, str]:
    """The place in the line-up that playerN or playerN.OPTION names, and the option if any."""
    number, _, option = key.removeprefix("player").partition(".")
    if not 1 <= int(number) <= players:
        raise InputError(f"{key}: the line-up has player1 to player{players}")
    return int(number) - 1, option


def refuse_unplayed(keys: Iterable[str], counts: Iterable[int]) -> None:
    """A KEY@N that was typed for a run which never has N players would do nothing, unseen."""
    played = sorted(set(counts))
    for key in keys:
        count = values.key_and_count(key)[1]
        if count is not None and count not in played:
            raise InputError(
                f"{key} holds only where {count} play, and the games here have "
                f"{' or '.join(map(str, played))}"
            )


def common_keys(by_count: Mapping[int, Changes]) -> dict[str, object]:
    """KEY and KEY@N that give each count its values. None stands for no value."""
    keys: dict[str, object] = {}
    for key in dict.fromkeys(key for rules in by_count.values() for key in rules):
        held = {count: rules[key] for count, rules in by_count.items() if key in rules}
        usual = None
        if len(held) == len(COUNTS) and None not in held.values():
            uses = Counter(map(repr, held.values()))
            keys[key] = usual = max(held.values(), key=lambda value: uses[repr(value)])
        keys |= {f"{key}@{n}": value for n, value in held.items() if value not in (None, usual)}
    return keys


def toml_lines(keys: Changes) -> str:
    # Dotted keys, and no tables: a line that somebody adds at the end then means what it says.
    lines = []
    for typed, value in keys.items():
        key, count = values.key_and_count(typed)
        lines.append(toml_line(f"for_players.{count}.{key}" if count else key, value) + "\n")
    return "".join(lines)


def _listed(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
