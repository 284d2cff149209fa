"""A stored run's manifest: what was asked for, and which parts hold it. Reading it runs no code."""

import hashlib
import json
from pathlib import Path
from typing import Any, Self

import pydantic

from totem_sim.errors import InputError
from totem_sim.files import MANIFEST, write_file
from totem_sim.game import values
from totem_sim.game.board import board_from_keys
from totem_sim.players.registry import stored_player
from totem_sim.runner.setup import MAX_SEED, Setup

FORMAT = 1
_KIND = "totem-sim run"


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
    board: dict[str, Any]
    rules_version: int
    player_versions: list[int | str]

    def setup(self) -> Setup:
        players = map(stored_player, self.players, self.player_versions)
        setup = Setup(
            board=board_from_keys(values.flattened(self.board)),
            line_up=tuple(players),
            seed=self.seed,
            rules_version=self.rules_version,
        )
        setup = setup.edited({"seats": self.seats, "first": self.first})
        return setup.with_rules(self.settings)


class Manifest(_Model):
    kind: str = _KIND
    format: int = FORMAT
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

    def write(self, folder: Path) -> None:
        content = self.model_dump()
        write_file(
            folder / MANIFEST, json.dumps(content | {"sha256": _hash(content)}, indent=1).encode()
        )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a stored run: {reason}")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    if not isinstance(content, dict) or content.get("kind") != _KIND:
        raise InputError(f"{folder} is not a stored run: its {MANIFEST} is another program's")
    if isinstance(content.get("format"), int) and content["format"] > FORMAT:
        raise InputError(
            f"{folder} has the newer format {content['format']}, and this totem-sim reads "
            f"format {FORMAT}: upgrade totem-sim"
        )
    if content.pop("sha256", None) != _hash(content):
        raise InputError(f"{path} is damaged, or has been edited: its checksum does not match")
    try:
        return Manifest.model_validate(content)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path} is damaged: {place}: {fault['msg']}") from None


def _hash(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
