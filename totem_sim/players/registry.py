"""Players and line-ups as users write them. Loads no numba."""

import hashlib
import re
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, note_repeats, quoted, unknown
from totem_sim.files import stored_name
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS, Handicap
from totem_sim.game.rules import Rules
from totem_sim.players.own.neighbours import SourceFile, read_sources
from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN, DEFAULT_PLAYER, Option

Choose = Callable[..., Any]
Entry = str | Choose | tuple[Choose, Mapping[str, object]]
LineUp = int | str | Sequence[Entry]

_OWN = re.compile(r"(?P<file>.+?\.py)(?::(?P<function>[^:=]*)(?=:|$))?(?P<options>:.*)?", re.I)


@dataclass(frozen=True)
class Player:
    """One entry of a line-up."""

    name: str
    given: tuple[tuple[str, Any], ...] = ()  # the options that the user set
    sources: tuple[SourceFile, ...] = field(default=(), repr=False)  # a user's file and its imports
    function: Choose | None = None  # or a user's function itself
    # Tells one reading of a function from the next, between which anything that it uses may change.
    reading: str = field(default="", compare=False)
    stored_version: int | str | None = None  # for the players of a stored run

    @property
    def is_own(self) -> bool:
        return self.name not in BUILT_IN or self.has_code or isinstance(self.stored_version, str)

    @property
    def has_code(self) -> bool:
        return bool(self.sources) or self.function is not None

    @property
    def label(self) -> str:
        return self.name + "".join(f":{key}={values.as_text(v)}" for key, v in self.given)

    @property
    def entry(self) -> "str | Player":
        """What `read_player` turns back into this player. A label may not lead to a user's file."""
        return self if self.is_own else self.label

    def __str__(self) -> str:
        return self.label

    @property
    def options(self) -> dict[str, Any]:
        return {key: option.default for key, option in self._known.items()} | dict(self.given)

    @property
    def version(self) -> int | str:
        return self.current_version if self.stored_version is None else self.stored_version

    @property
    def current_version(self) -> int | str:
        """Something that changes when this player's choices may have."""
        if not self.is_own:
            return BUILT_IN[self.name].version
        return _text_version(self.sources) if self.sources else "function"

    def plays_as_stored(self, version: int | str) -> bool:
        """Whether this may be a stored run's player. Only its games can show that a function is."""
        if self.function is not None or version == self.current_version:
            return True
        # Release 1.0.0 hashed a file without its neighbours.
        return bool(self.sources) and version == _text_version(self.sources[:1])

    @property
    def _known(self) -> dict[str, Option]:
        return {**ANY_PLAYER, **({} if self.is_own else BUILT_IN[self.name].options)}

    def handicap(self, rules: Rules) -> Handicap:
        options = self.options
        hit_limit = rules.hit_limit if options["hit_limit"] is None else options["hit_limit"]
        return Handicap(
            options["pieces"] or rules.pieces,
            options["hand_size"] or rules.hand_size,
            options["young"] or not rules.alternate,
            hit_limit if isinstance(hit_limit, int) else None,
        )

    @property
    def victim(self) -> int | None:
        """The place in the line-up, from 0, of the player that it picks on."""
        picks_on = self.options.get("picks_on")
        return None if picks_on is None else picks_on - 1

    def without(self, *options: str) -> "Player":
        return replace(self, given=tuple(pair for pair in self.given if pair[0] not in options))

    def without_grudge(self) -> "Player":
        """For another line-up than its own, in which its victim's place means nothing."""
        return self.without("picks_on")

    def with_option(self, key: str, value: object) -> "Player":
        if key not in self._known:
            raise unknown(f"option of {self.name}", key, self._known)
        read = self._known[key].read(f"{self.name}:{key}", value)
        return replace(self, given=tuple((dict(self.given) | {key: read}).items()))

    def plays_like(self, other: "Player") -> bool:
        same_code = (self.name, self.sources, self.function) == (
            other.name,
            other.sources,
            other.function,
        )
        return same_code and self.options == other.options


def read_line_up(line_up: LineUp | Sequence[Player]) -> tuple[Player, ...]:
    entries: list[Any] = values.items("players", line_up)
    if len(entries) == 1 and re.fullmatch(r"-?\d+", str(entries[0])):
        count = values.integer("the number of players", entries[0], 1, MAX_PLAYERS)
        entries = [DEFAULT_PLAYER] * count
    players = [read_player(entry) for entry in entries]
    return tuple(_told_apart(player, players) for player in players)


def check_grudges(players: Sequence[Player]) -> None:
    for place, player in enumerate(players):
        if player.victim == place:
            raise InputError(f"{player} is player {place + 1}, and cannot pick on itself")
        if player.victim is not None and player.victim >= len(players):
            raise InputError(f"{player} picks on nobody, as the line-up has only {len(players)}")


def read_built_in(key: str, line_up: object) -> tuple[Player, ...]:
    """A line-up that can name no file, and so no code."""
    entries = list(map(str, values.items(key, line_up)))
    if any(_OWN.fullmatch(entry.strip()) for entry in entries):
        raise InputError(f"{key} names only built-in players")
    return tuple(map(read_player, entries))


def _told_apart(player: Player, line_up: Sequence[Player]) -> Player:
    """Files of one name in different folders, such as two versions, are named with the folder."""
    namesakes = {other.sources[:1] for other in line_up if other.name == player.name}
    if len(namesakes) < 2 or not player.sources or not Path(player.sources[0].file).anchor:
        return player
    folder = stored_name(Path(player.sources[0].file).parent)
    return replace(player, name=f"{folder}/{player.name}")


def read_player(entry: Any) -> Player:
    if isinstance(entry, Player):
        return entry
    if callable(entry):
        function = getattr(entry, "py_func", entry)
        name = getattr(function, "__name__", type(function).__name__)
        return Player(name, function=function, reading=uuid.uuid4().hex)
    options: Sequence[tuple[str, object]]
    if isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], Mapping):
        player, options = read_player(entry[0]), list(values.flattened(entry[1]).items())
    elif isinstance(entry, str):
        player, rest = _named(entry.strip())
        options = [values.assignment(option) for option in rest.split(":")[1:]]
    else:
        raise InputError(f"a player is a name or a function, not {quoted(entry)}")
    note_repeats(f"{player.name}:{key}" for key, _ in options)
    for key, value in options:
        player = player.with_option(key, value)
    return player


def stored_player(label: str, version: int | str) -> Player:
    """A player as a stored run names it. No file is opened."""
    name, *options = re.split(r":(?=\w+=)", label)
    if isinstance(version, int):
        name = values.choice("player", name, list(BUILT_IN))
    elif own := _OWN.fullmatch(name):  # an older run may hold an absolute path
        name = f"{stored_name(own['file'])}:{own['function']}"
    player = Player(name, stored_version=version)
    for option in options:
        player = player.with_option(*values.assignment(option))
    return player


def _named(entry: str) -> tuple[Player, str]:
    """The player that an entry starts with, and the rest of the entry."""
    if own := _OWN.fullmatch(entry):
        if not own["function"]:
            raise InputError(f"name a function in {own['file']}, as in {own['file']}:my_player")
        sources = read_sources(own["file"])
        player = Player(
            f"{stored_name(own['file'])}:{own['function']}",
            sources=sources,
            reading=uuid.uuid4().hex,
        )
        return player, own["options"] or ""
    name, colon, rest = entry.partition(":")
    return Player(values.choice("player", name, list(BUILT_IN))), colon + rest


def _text_version(sources: Sequence[SourceFile]) -> str:
    return hashlib.sha256("\0".join(source.text for source in sources).encode()).hexdigest()[:16]


def weaker_than(player: Player) -> str | Player:
    """A built-in opponent one clear step down, where there is one, with the same handicap."""
    name, mistakes = "" if player.is_own else player.name, player.options["mistakes"]
    if name == "random" or mistakes == 1:
        return player.entry
    if name in ("child", "greedy"):
        weaker = (
            f"child:mistakes={min(mistakes + 0.25, 1):g}"
            if mistakes or name == "child"
            else "child"
        )
    else:
        weaker = f"greedy:mistakes={mistakes:g}" if mistakes else "greedy"
    kept = tuple(
        (key, value) for key, value in player.given if key in ANY_PLAYER.keys() - {"mistakes"}
    )
    return Player(weaker, kept).label
