"""What a comparison or a sweep was asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.result import AnyResult
from totem_sim.game import values
from totem_sim.runner.pool import Pool
from totem_sim.runner.variants import Variant
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import read_measures

Command = Literal["compare", "sweep"]


@dataclass(frozen=True)
class Plan:
    command: Command
    baseline: Baseline
    variants: tuple[Variant, ...]
    effort: Effort
    measures: tuple[str, ...] = ()  # as asked for; none means the default ones
    goals: tuple[str, ...] = ()  # likewise
    seconds_per_turn: float = defaults.SECONDS_PER_TURN
    margin: float = defaults.MARGIN
    axes: Mapping[str, list[Any]] = field(default_factory=dict)  # of a sweep's variants


Planner = Callable[[Plan | None], Plan]  # reads the options, on top of any stored plan
Runner = Callable[[Pool | None, Plan, Counts], AnyResult]  # plays what is missing, given a pool


def read_plan(
    start: Plan | None,
    command: Command,
    options: Mapping[str, Any],
    for_players: PlayerCounts,
    measure: str | Sequence[str],
    seconds_per_turn: float | None,
) -> Plan:
    """A plan with what was given now. Whatever was left out stays as it is in `start`."""
    baseline = Baseline.read(options, for_players, start.baseline if start else None)
    start = start or Plan(command, baseline, (), Effort(0))
    effort, pace = baseline.effort(options, command), start.seconds_per_turn
    if start.effort.games and options.get("games") is None and options.get("precision") is None:
        effort = start.effort
    if seconds_per_turn is not None:
        pace = values.number("seconds-per-turn", seconds_per_turn, 0.1, 3600)
    keys = tuple(known.key for known in read_measures(measure or start.measures, pace))
    plan = replace(start, command=command, baseline=baseline, effort=effort)
    return replace(plan, measures=keys, seconds_per_turn=pace)
