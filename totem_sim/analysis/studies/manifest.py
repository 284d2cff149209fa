"""A study's plan as it is stored. Reading it opens no file and runs no code."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic

from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.studies.plan import Plan
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import Board
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import NAMED_RULES, Rules, settings_in
from totem_sim.players.registry import Player, stored_player
from totem_sim.runner.manifest import Config, Signed, read_board
from totem_sim.runner.setup import MAX_GAMES, MAX_SEED, Changes, RulesFile, Setup
from totem_sim.runner.variants import MAX_VARIANTS, Variant
from totem_sim.study.baseline import Baseline
from totem_sim.version import VERSION

REPORT_NUMBERS = "report.json"


class _StoredVariant(pydantic.BaseModel):
    name: str
    changes: dict[str, Any]
    is_named: bool
    note: str


class StudyManifest(Signed):
    kind: str = "totem-sim study"
    format: int = 1
    written_by: str = VERSION
    command: Literal["compare", "sweep"]
    rules_version: int
    seed: int = pydantic.Field(ge=0, le=MAX_SEED)
    baseline: dict[str, Any]  # as changes to the standard game
    for_players: list[Annotated[int, pydantic.Field(ge=1, le=MAX_PLAYERS)]]
    fewest_players: int
    variants: list[_StoredVariant] = pydantic.Field(max_length=MAX_VARIANTS)
    axes: dict[str, list[Any]]
    measures: list[str]
    goals: list[str]
    seconds_per_turn: float
    margin: float
    games: int = pydantic.Field(ge=1, le=MAX_GAMES)  # with `precision`, the cap
    precision: float | None
    complete: bool = False
    # By table, a hash of some games of users' own players.
    samples: dict[str, str] = pydantic.Field(default_factory=dict)

    @classmethod
    def of(cls, plan: Plan) -> "StudyManifest":
        setup = plan.baseline.setup
        baseline = {"board": setup.board, "players": setup.line_up, **setup.differences()}
        return cls(
            command=plan.command,
            rules_version=setup.rules_version,
            seed=setup.seed,
            baseline=_as_json(baseline | dict(setup.place_options)),
            for_players=list(plan.baseline.for_players),
            fewest_players=plan.baseline.fewest,
            variants=[
                _StoredVariant(
                    name=v.name, changes=_as_json(v.changes), is_named=v.is_named, note=v.note
                )
                for v in plan.variants
            ],
            axes=dict(plan.axes),
            measures=list(plan.measures),
            goals=list(plan.goals),
            seconds_per_turn=plan.seconds_per_turn,
            margin=plan.margin,
            games=plan.effort.games,
            precision=plan.effort.precision,
        )

    def plan(self) -> Plan:
        start = Setup(seed=self.seed, rules_version=self.rules_version)
        setup = start.edited(_from_json(self.baseline))
        return Plan(
            self.command,
            Baseline(setup, tuple(self.for_players), self.fewest_players),
            tuple(
                Variant(v.name, _from_json(v.changes), v.is_named, v.note) for v in self.variants
            ),
            Effort(self.games, self.precision),
            tuple(self.measures),
            tuple(self.goals),
            self.seconds_per_turn,
            self.margin,
            self.axes,
        )


def report_setup(folder: Path) -> Setup:
    """The design that a balance report is about."""
    path = folder / REPORT_NUMBERS
    try:
        numbers = json.loads(path.read_bytes())
        # An older report has its design only in its runs.
        runs = (numbers, *(numbers["results"].get(name, {}) for name in ("table", "flow")))
        config = next(run["config"] for run in runs if "config" in run)
        return Config(**{key: config[key] for key in Config.model_fields}).setup()
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        raise InputError(f"{path} is damaged, or is not a report's") from None


def with_current_players(plan: Plan) -> Plan:
    """A stored design, as the start of new games: built-in players are today's."""
    setup = plan.baseline.setup
    line_up = tuple(p if p.is_own else replace(p, stored_version=None) for p in setup.line_up)
    setup = replace(setup, line_up=line_up, rules_version=Setup.rules_version)
    return replace(plan, baseline=replace(plan.baseline, setup=setup))


def _as_json(changes: Changes) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, Board):
            return value.to_dict() | {"reconstruction": value.is_reconstruction}
        if isinstance(value, RulesFile):
            return {"name": value.name, "keys": _as_json(value.keys)}
        if isinstance(value, Player):
            return {"label": value.label, "version": value.version}
        return list(map(plain, value)) if isinstance(value, list | tuple) else values.as_text(value)

    return {key: plain(value) for key, value in changes.items()}


def _from_json(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Every value that could name a file becomes the thing itself, or is refused."""
    read = values.flattened(dict.fromkeys(changes))
    try:
        for key, value in zip(list(read), changes.values(), strict=True):
            if key == "board":
                value = read_board(value)
            elif key == "rules":
                value = list(map(_rules, value))
            elif key == "players":
                value = [stored_player(**player) for player in value]
            elif re.fullmatch(r"player\d+", key):
                value = stored_player(**value)
            elif isinstance(value, Mapping):
                raise TypeError(key)
            read[key] = value
    except (TypeError, KeyError, AttributeError) as error:
        raise InputError(f"a design cannot be read: {error}") from None
    return read


def _rules(source: Any) -> str | RulesFile:
    if isinstance(source, str):
        return values.choice("rules", source, list(NAMED_RULES))
    keys = values.flattened(source["keys"])
    Rules().changed(settings_in(keys))  # as in a file, so that no key can name another
    return RulesFile(str(source["name"]), keys)
