"""A study's request as it is stored. Reading it opens no file and runs no code."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import Board, board_from_keys
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import NAMED_RULES, check_file_keys
from totem_sim.players.registry import Player, stored_player
from totem_sim.runner.setup import MAX_SEED, Changes, RulesFile, Setup
from totem_sim.runner.variants import MAX_VARIANTS, Variant
from totem_sim.study.baseline import Baseline
from totem_sim.study.goals import stored_goal
from totem_sim.study.request import Command, Request
from totem_sim.study.store.folder import Manifest, blaming_manifest


class StoredVariant(pydantic.BaseModel):
    name: str
    changes: dict[str, Any]
    is_named: bool
    note: str


class StudyManifest(Manifest):
    kind: str = "totem-sim study"
    command: Command
    rules_version: int
    seed: int = pydantic.Field(ge=0, le=MAX_SEED)
    baseline: dict[str, Any]  # as changes to the standard game
    for_players: list[Annotated[int, pydantic.Field(ge=1, le=MAX_PLAYERS)]]
    fewest_players: int
    variants: list[StoredVariant] = pydantic.Field(max_length=MAX_VARIANTS)
    axes: dict[str, list[Any]]
    measures: list[str]
    goals: list[str]
    seconds_per_turn: float
    margin: float
    # By table, a hash of some games of users' own players.
    samples: dict[str, str] = pydantic.Field(default_factory=dict)

    @classmethod
    def of(cls, request: Request) -> Self:
        setup = request.baseline.setup
        baseline = {"board": setup.board, "players": setup.line_up} | setup.design_keys()
        return cls(
            command=request.command,
            rules_version=setup.rules_version,
            seed=setup.seed,
            baseline=_as_json(baseline | dict(setup.rule_set.place_options)),
            for_players=list(request.baseline.for_players),
            fewest_players=request.baseline.fewest,
            variants=[
                StoredVariant.model_validate(vars(variant) | {"changes": _as_json(variant.changes)})
                for variant in request.variants
            ],
            axes=dict(request.axes),
            measures=list(request.measures),
            goals=list(request.goals),
            seconds_per_turn=request.seconds_per_turn,
            margin=request.margin,
            games=request.effort.games,
            precision=request.effort.precision,
        )

    def request(self, folder: Path) -> Request:
        with blaming_manifest(folder):
            start = Setup(seed=self.seed, rules_version=self.rules_version)
            setup = start.edited(_from_json(self.baseline))
            return Request(
                command=self.command,
                baseline=Baseline(setup, tuple(self.for_players), self.fewest_players),
                variants=tuple(map(self._variant, self.variants)),
                effort=self.effort,
                measures=tuple(self.measures),
                goals=tuple(map(stored_goal, self.goals)),
                seconds_per_turn=self.seconds_per_turn,
                margin=self.margin,
                axes=self.axes,
            )

    def _variant(self, stored: StoredVariant) -> Variant:
        changes, is_named = _from_json(stored.changes), stored.is_named
        if self.written_by.startswith("1.") and list(changes) == ["rules"]:
            # These releases took a rules file's name for one that the user gave.
            is_named &= values.plain(stored.name) != values.plain(values.as_text(changes["rules"]))
        return Variant(stored.name, changes, is_named, stored.note)


def _as_json(changes: Changes) -> dict[str, Any]:
    return {key: _value_as_json(value) for key, value in changes.items()}


def _value_as_json(value: Any) -> Any:
    if isinstance(value, Board):
        return value.to_dict() | {"reconstruction": value.is_reconstruction}
    if isinstance(value, RulesFile):
        return {"name": value.name, "keys": _as_json(value.keys)}
    if isinstance(value, Player):
        return {"label": value.label, "version": value.version}
    if isinstance(value, list | tuple):
        return list(map(_value_as_json, value))
    return values.as_text(value)


def _from_json(changes: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return {key: _value_from_json(values.plain(key), value) for key, value in changes.items()}
    except (TypeError, KeyError, AttributeError) as error:
        raise InputError(f"a design cannot be read: {error}") from None


def _value_from_json(key: str, value: Any) -> Any:
    """Every value that could name a file becomes the thing itself, or is refused."""
    if key == "board":
        return board_from_keys(values.flattened(value))
    if key == "rules":
        return list(map(_rules, value))
    if key == "players":
        return [stored_player(**player) for player in value]
    if re.fullmatch(r"player\d+", key):
        return stored_player(**value)
    if isinstance(value, Mapping):
        raise TypeError(key)
    return value


def _rules(source: Any) -> str | RulesFile:
    if isinstance(source, str):
        return values.choice("rules", source, list(NAMED_RULES))
    keys = values.flattened(source["keys"])
    check_file_keys(keys)
    return RulesFile(str(source["name"]), keys)
