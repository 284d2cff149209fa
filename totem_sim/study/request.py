"""What a comparison or a sweep is asked for. That alone decides its result."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.players.registry import read_line_up
from totem_sim.runner.rule_set import COUNTS, refuse_unplayed
from totem_sim.runner.setup import changes_text
from totem_sim.runner.variants import MAX_VARIANTS, Variant, read_value, shown_value, told_apart
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.effort import Effort
from totem_sim.study.goals import Goal, fair_seats, read_goals
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.result import plain
from totem_sim.study.sampler import OPTIONS
from totem_sim.study.scorecard import Design, Designs, first_setup
from totem_sim.study.vary import MARKS, count_points, read_axes

Command = Literal["compare", "sweep"]
STUDY_OPTIONS = (*OPTIONS, "measure", "for_players", "seconds_per_turn", "out", "resume", "stored")


@dataclass(frozen=True)
class Request:
    command: Command
    baseline: Baseline
    variants: tuple[Variant, ...] = ()
    effort: Effort = field(default=Effort(0))  # no games, until some are asked for
    measures: tuple[str, ...] = ()  # none means the default ones
    goals: tuple[str, ...] = ()  # likewise
    seconds_per_turn: float = defaults.SECONDS_PER_TURN
    margin: float = defaults.MARGIN
    axes: Mapping[str, list[Any]] = field(default_factory=dict)  # of a sweep's variants
    to_play: str = ""  # where a folder is only read: the command that plays what it lacks
    is_whole: bool = False  # that folder is known to hold its whole scorecard

    @property
    def counts(self) -> list[int]:
        """Every number of players that a design has."""
        named: list[Any] = [v.changes["players"] for v in self.variants if "players" in v.changes]
        return sorted({*self.baseline.counts, *(len(read_line_up(players)) for players in named)})

    def read_goals(self) -> list[Goal]:
        return read_goals(self.goals, fair_seats(self.margin), self.counts)

    def designs(self) -> Designs:
        """A sweep has no baseline. At each size of table, the first that can be played leads."""
        if self.command == "compare":
            return self.baseline.beside(self.variants)
        by_count: dict[int, list[tuple[str, Design]]] = {}
        for variant in self.variants:
            for count, design in self.baseline.designs(variant.changes).items():
                players = len(design.setup.players) if design.setup else count
                by_count.setdefault(players, []).append((variant.name, design))
        for named in by_count.values():
            named.sort(key=lambda pair: not pair[1].setup)
        return by_count

    def with_options(self, options: Mapping[str, Any]) -> "Request":
        """With each of the user's keywords in the place of what it had."""
        baseline = Baseline.read(options, options.get("for_players"), self.baseline, COUNTS)
        pace = options.get("seconds_per_turn", self.seconds_per_turn)
        measures = read_measures(options.get("measure") or self.measures, pace)
        goals = options.get("goals") or self.goals
        request = replace(
            self,
            baseline=baseline,
            measures=tuple(measure.key for measure in measures),
            goals=(goals,) if isinstance(goals, str) else tuple(goals),
            seconds_per_turn=values.number("seconds-per-turn", pace, 0.1, 3600),
            margin=values.number("margin", options.get("margin", self.margin), 0.001, 50),
        )
        if not self.effort.games or options.keys() & {"games", "precision"}:
            request = replace(request, effort=baseline.effort(options, self.command))
        if self.command == "sweep":
            return request._swept(options.get("variants", ()))
        first_setup(baseline.designs({}).values())
        if "variants" in options:
            return replace(request, variants=tuple(baseline.read_variants(options["variants"])))
        return request

    def checked(self, options: Mapping[str, Any]) -> "Request":
        """Refuse what depends on all its variants, before anything is played or stored."""
        self.baseline.check_line_up_stays(key for v in self.variants for key in v.changes)
        refuse_unplayed(values.flattened(options.get("settings", {})), self.counts)
        self.read_goals()
        return self

    def _swept(self, vary: Any) -> "Request":
        axes = read_axes(self.baseline, vary) if vary or not self.axes else {}
        if MARKS in axes:
            raise InputError("only tune can vary marks; sweep can vary board")
        if (size := count_points(axes or self.axes) * len(self.baseline.counts)) > MAX_VARIANTS:
            raise InputError(f"that is {size:,} combinations; the limit is {MAX_VARIANTS:,}")
        if not axes:
            return self
        shown = {key: [plain(shown_value(key, v)) for v in given] for key, given in axes.items()}
        read = {key: [read_value(key, value) for value in given] for key, given in axes.items()}
        variants = map(Variant, map(changes_text, combinations(shown)), combinations(read))
        return replace(self, axes=shown, variants=tuple(told_apart(list(variants))))


def combinations(axes: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values()))
