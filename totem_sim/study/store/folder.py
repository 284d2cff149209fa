"""A folder that can be resumed: its manifest, its lock, and what may play on in it.

A run's folder holds parts and a study's holds counts. Either is sound at every moment.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

import pydantic

from totem_sim.errors import ClusterError, InputError, TotemError
from totem_sim.files import MANIFEST, check_new_folder, checksum, locked, names_in, write_file
from totem_sim.game import values
from totem_sim.players.registry import Player
from totem_sim.runner.pool import Pool
from totem_sim.runner.rule_set import COUNTS, RuleSet, common_keys
from totem_sim.runner.setup import MAX_GAMES, Setup
from totem_sim.runner.tally import Tally, tally_chunk
from totem_sim.runner.task import RefusedError, Scenario, Task
from totem_sim.stats.estimate import Estimate
from totem_sim.study.effort import Effort
from totem_sim.version import RULES_VERSION, VERSION

OWN_OPTIONS = ("board", "seats", "first")  # keys of --set that have an option of their own


class Manifest(pydantic.BaseModel, extra="forbid"):
    """What a folder was asked for, under a checksum. Reading one runs no code."""

    kind: str
    format: int = 1
    written_by: str = VERSION
    games: int = pydantic.Field(ge=1, le=MAX_GAMES)  # with `precision`, the cap
    precision: float | None
    complete: bool = False
    # The keys, besides the settings, that have their values from --rules and --set alone.
    from_rules: list[str] = []

    @property
    def effort(self) -> Effort:
        return Effort(self.games, self.precision)

    @classmethod
    def noun(cls) -> str:
        return str(cls.model_fields["kind"].default).removeprefix("totem-sim ")

    @classmethod
    def is_in(cls, folder: Path) -> bool:
        return _kind_of(folder) == f"totem-sim {cls.noun()}"

    @classmethod
    def read(cls, folder: Path) -> Self:
        path, refusal = folder / MANIFEST, f"{folder} is not a stored {cls.noun()}"
        if not path.is_file():
            reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise InputError(f"{refusal}: {reason}")
        try:
            content = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is damaged: {error}") from None
        if not cls.is_in(folder):
            if _kind_of(folder).startswith("totem-sim "):
                raise InputError(f"{refusal}: it holds a {_kind_of(folder)}")
            raise InputError(f"{refusal}: its {MANIFEST} is another program's")
        newest = cls.model_fields["format"].default
        if isinstance(content.get("format"), int) and content["format"] > newest:
            raise InputError(
                f"{folder} has the newer format {content['format']}, and this totem-sim reads "
                f"format {newest}: upgrade totem-sim"
            )
        if content.pop("sha256", None) != _signature(content):
            raise InputError(f"{path} is damaged, or has been edited: its checksum does not match")
        try:
            return cls.model_validate(content)
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(f"{path} is damaged: {place}: {fault['msg']}") from None

    @classmethod
    def to_continue(cls, folder: Path, resume: bool) -> Self | None:
        """None for a new folder. This takes no lock, so that a refusal leaves nothing behind."""
        if not (folder / MANIFEST).exists():
            check_new_folder(folder, f"a stored {cls.noun()}")
            for name in names_in(folder):
                raise InputError(f"{folder} holds something else ({name}); choose an empty folder")
            return None
        manifest = cls.read(folder)
        if not resume:
            raise InputError(
                f"{folder} already holds a {cls.noun()}: add --resume, or choose another folder"
            )
        return manifest

    def write(self, folder: Path) -> None:
        content = self.model_dump()
        signed = content | {"sha256": _signature(content)}
        write_file(folder / MANIFEST, json.dumps(signed, indent=1).encode())

    @contextmanager
    def replacing(self, seen: Self | None, folder: Path) -> Iterator[None]:
        """Hold the folder for this manifest, as long as it still has the one that was `seen`."""
        safe = f"The games stored so far are safe, and --resume continues the {self.noun()}"
        with locked(folder):
            if seen != (self.read(folder) if (folder / MANIFEST).exists() else None):
                raise InputError(f"{folder} was changed by another process just now")
            try:
                yield
            except OSError as error:
                raise TotemError(f"{error.filename or folder}: {error.strerror}. {safe}") from error
            except ClusterError as error:
                raise ClusterError(f"{error}. {safe}") from None

    def check_extends(self, held: int, folder: Path) -> None:
        if held > self.games:
            raise InputError(
                f"{folder} already holds {held:,} games, more than {self.games:,}; "
                f"a {self.noun()} can be extended, but not shortened"
            )

    def check_precision_extends(
        self, pool: Pool, tables: Sequence[tuple[Setup, Tally | None]], folder: Path
    ) -> None:
        """Refuse if a fresh run of these tables would stop short of the games that are held."""
        held = max((tally.games for _, tally in tables if tally), default=0)
        look = max((look for look in self.effort.looks if look < held), default=0)
        if not look:
            return
        with pool.stage("checking the precision", 0):
            rates = [rate for table in tables for rate in _rates_at(look, pool, *table)]
            _, *later = islice(self.effort.steps(pool, lambda: rates, look), 2)
        if not later:
            raise InputError(
                f"{folder} already holds {held:,} games, more than a precision of "
                f"{self.precision:g} takes; a {self.noun()} can be extended, but not shortened. "
                "Give a finer --precision, or --games"
            )

    def start_for(self, options: Mapping[str, Any], stored: Setup) -> Setup:
        """What the options edit. --rules and --set leave nothing of what those gave before."""
        if "rules" not in options and "settings" not in options:
            return stored
        kept = [key for key in ("seats", "first") if key not in self.from_rules]
        rule_set = RuleSet(**{key: getattr(stored.rule_set, key) for key in kept})
        board = Setup().board if "board" in self.from_rules else stored.board
        return replace(stored, board=board, rule_set=rule_set)


def keys_from_rules(options: Mapping[str, Any], before: Sequence[str], setup: Setup) -> list[str]:
    """For `Manifest.from_rules`, once these options have made this set-up."""
    keys = [key for key in OWN_OPTIONS if key in before and key not in options]
    return [*keys, *dict(setup.rule_set.place_options)]


@contextmanager
def blaming_manifest(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{folder / MANIFEST}: {error}") from None


def named_again(stored: Sequence[Player], players: Sequence[Player]) -> tuple[Player, ...]:
    """A user's player that may be the stored one takes its version, under which counts are filed.

    Only playing stored games again can then show that it is.
    """
    line_up = []
    for place, player in enumerate(players):
        old = stored[min(place, len(stored) - 1)]
        is_namesake = player.has_code and old.is_own and _short_name(old) == _short_name(player)
        if is_namesake and player.plays_as_stored(old.version):
            player = replace(player, stored_version=old.version)
        line_up.append(player)
    return tuple(line_up)


def check_can_play(players: Sequence[Player]) -> None:
    for player in players:
        if player.is_own and not player.has_code:
            raise InputError(
                f"this was played with {player.name}, and opening a folder never runs code: name "
                "that player again, unchanged, with --players or in its variant"
            )
        if not player.plays_as_stored(player.version):
            raise InputError(f"the player {player.name} has changed since this was played")


def check_same_design(folder: Path, then: Setup, now: Setup, any_count: bool = False) -> None:
    """Refuse unless `now` plays the games of `then`; with `any_count`, at a table of any size."""
    if then.rules_version != RULES_VERSION:
        raise InputError(
            f"{folder} was played under rules version {then.rules_version}, and this totem-sim "
            f"has version {RULES_VERSION}: it can be loaded, but not played on"
        )
    old, new = _design_keys(then), _design_keys(now)
    changes = [
        f"{key} was {old.get(key) or 'unset'}, not {new.get(key) or 'unset'}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]
    if (then.board.grid, then.board.first_heads) != (now.board.grid, now.board.first_heads):
        names = then.board.name, now.board.name
        changes.append(f"board was {', not '.join(names)}" if names[0] != names[1] else "its board")
    before, after = _players(then, any_count), _players(now, any_count)
    if list(map(_strategy, before)) != list(map(_strategy, after)):
        changes.append(f"players was {values.as_text(before)}, not {values.as_text(after)}")
    if changes:
        raise InputError(
            f"{folder} was played with other settings: {'; '.join(changes)}. Give the same ones, "
            "or choose another folder"
        )
    for stored, player in zip(before, after, strict=True):
        if stored.version != player.version:
            raise InputError(f"the player {stored.name} has changed since {folder} was played")


def plays_differently(what: str, players: Sequence[Player]) -> InputError:
    own = dict.fromkeys(player.name for player in players if player.is_own)
    return InputError(
        f"{what} now goes differently, so {' or '.join(own)} has changed, or a file or a library "
        "that it uses has, or it draws random numbers of its own"
    )


def _rates_at(games: int, pool: Pool, setup: Setup, held: Tally | None) -> list[Estimate]:
    """The win rates in the first so many games. Only the difference from those held is played."""
    task, tally = Task([Scenario(setup)], tally_chunk), held or Tally.empty(len(setup.players))
    try:
        tally = pool.total(task, range(tally.games, games), tally)
    except RefusedError:
        return []
    if tally.games > games:
        extra = pool.total(task, range(games, tally.games))
        tally = replace(
            tally, seats=tally.seats - extra.seats, players=tally.players - extra.players
        )
    return tally.all_rates()


def _design_keys(setup: Setup) -> dict[str, str]:
    """In one spelling, however the rules for each count were given."""
    rule_set = replace(setup.rule_set, place_options=())  # those are compared with the players
    tables = {count: rule_set.at(count) for count in COUNTS}
    keys = common_keys({n: t.to_dict() | dict(t.place_options) for n, t in tables.items()})
    return {key: values.as_text(value) for key, value in ({"seed": setup.seed} | keys).items()}


def _players(setup: Setup, any_count: bool) -> list[Player]:
    players = list(setup.line_up)
    with suppress(InputError):  # an option may be for a place that only a variant has
        players = list(replace(setup, rule_set=replace(setup.rule_set, for_players=())).players)
    while any_count and players[1:] and _strategy(players[-1]) == _strategy(players[-2]):
        players.pop()
    return players


def _strategy(player: Player) -> tuple[str, dict[str, Any]]:
    return _short_name(player), player.options


def _short_name(player: Player) -> str:
    return player.name.rpartition(":")[2]  # a user's file may have moved


def _kind_of(folder: Path) -> str:
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads((folder / MANIFEST).read_bytes())["kind"])[:40]
    return ""


def _signature(content: dict[str, Any]) -> str:
    return checksum(json.dumps(content, sort_keys=True).encode())
