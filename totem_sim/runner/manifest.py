"""A stored folder's manifest, and a run's: what was asked for. Reading one runs no code."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pydantic

from totem_sim.errors import InputError
from totem_sim.files import MANIFEST, check_new_folder, names_in, write_file
from totem_sim.game import values
from totem_sim.game.board import Board, board_from_keys
from totem_sim.game.rules import check_file_keys
from totem_sim.players.registry import stored_player
from totem_sim.runner.rule_set import COUNTS, common_keys
from totem_sim.runner.setup import MAX_SEED, Setup


class _Model(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid")


class Part(_Model):
    start: pydantic.NonNegativeInt
    stop: pydantic.NonNegativeInt
    sha256: str

    @property
    def games(self) -> range:
        return range(self.start, self.stop)

    @property
    def name(self) -> str:
        return f"part-{self.start:013}.parquet"


class Config(_Model):
    seed: int = pydantic.Field(ge=0, le=MAX_SEED)
    players: list[str]
    seats: str
    first: str
    settings: dict[str, Any]
    for_players: dict[str, dict[str, Any]] = {}
    board: dict[str, Any]
    rules_version: int
    player_versions: list[int | str]

    def setup(self) -> Setup:
        by_count = {count: self.for_players.get(str(count), {}) for count in COUNTS}
        # Where every count has a value for a key, the one that was played is not for the others.
        hidden = set.intersection(*map(set, by_count.values()))
        played = self.settings | {"seats": self.seats, "first": self.first}
        keys = {key: value for key, value in played.items() if key not in hidden}
        keys = values.flattened(keys | common_keys(by_count))
        check_file_keys(keys)
        line_up = []
        for number, player in enumerate(map(stored_player, self.players, self.player_versions), 1):
            given = (pair for pair in player.given if f"player{number}.{pair[0]}" not in hidden)
            line_up.append(replace(player, given=tuple(given)))
        setup = Setup(read_board(self.board), line_up=tuple(line_up), seed=self.seed)
        return replace(setup, rules_version=self.rules_version).changed(keys)


class Signed(_Model):
    """A manifest with a checksum. A subclass gives its `kind` and its newest `format`."""

    kind: str
    format: int

    @classmethod
    def read(cls, folder: Path) -> Self:
        path, (kind, newest) = (
            folder / MANIFEST,
            (cls.model_fields[k].default for k in ("kind", "format")),
        )
        refusal = f"{folder} is not a stored {kind.split()[-1]}"
        if not path.is_file():
            reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise InputError(f"{refusal}: {reason}")
        try:
            content = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is damaged: {error}") from None
        if (held := kind_of(folder)) != kind:
            whose = (
                f"it holds a {held}"
                if held.startswith("totem-sim ")
                else f"its {MANIFEST} is another program's"
            )
            raise InputError(f"{refusal}: {whose}")
        if isinstance(content.get("format"), int) and content["format"] > newest:
            raise InputError(
                f"{folder} has the newer format {content['format']}, and this totem-sim reads "
                f"format {newest}: upgrade totem-sim"
            )
        if content.pop("sha256", None) != _hash(content):
            raise InputError(f"{path} is damaged, or has been edited: its checksum does not match")
        try:
            return cls.model_validate(content)
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(f"{path} is damaged: {place}: {fault['msg']}") from None

    def write(self, folder: Path) -> None:
        content = self.model_dump()
        signed = content | {"sha256": _hash(content)}
        write_file(folder / MANIFEST, json.dumps(signed, indent=1).encode())


class Manifest(Signed):
    kind: str = "totem-sim run"
    format: int = 1
    written_by: str
    config: Config
    games: pydantic.PositiveInt  # asked for; with `precision`, the cap
    precision: float | None
    complete: bool = False
    parts: list[Part] = []

    @property
    def stored(self) -> int:
        return self.parts[-1].stop if self.parts else 0

    @pydantic.model_validator(mode="after")
    def _parts_follow_on(self) -> Self:
        if [part.start for part in self.parts] != [0, *(p.stop for p in self.parts)][:-1]:
            raise ValueError("its parts do not follow one another")
        return self


def kind_of(folder: Path) -> str:
    """What a folder's manifest says that it holds, if it says so."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads((folder / MANIFEST).read_bytes())["kind"])[:40]
    return ""


def holds_stored(folder: Path, purpose: str) -> bool:
    """Whether a folder has a manifest, or nothing yet. Anything else is refused."""
    if (folder / MANIFEST).exists():
        return True
    check_new_folder(folder, purpose)
    for name in names_in(folder):
        raise InputError(f"{folder} holds something else ({name}); choose an empty folder")
    return False


def read_board(keys: Mapping[str, Any]) -> Board:
    return board_from_keys(values.flattened(keys))


def _hash(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
