"""What a comparison or a sweep is asked for. That alone decides its result."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.players.registry import read_line_up
from totem_sim.runner.rule_set import COUNTS, refuse_unplayed
from totem_sim.runner.setup import changes_text
from totem_sim.runner.variant_table import is_table
from totem_sim.runner.variants import MAX_VARIANTS, Variant, read_value, shown_value, told_apart
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.effort import Effort
from totem_sim.study.goals import Goal, fair_seats, read_goals
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.result import plain
from totem_sim.study.scorecard import first_setup
from totem_sim.study.vary import MARKS, Vary, count_points, read_axes

Command = Literal["compare", "sweep"]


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


@dataclass(frozen=True)
class Asked:
    """The keywords of `compare` or `sweep` as they were given, besides the sampler's."""

    command: Command
    variants: Any = ()
    vary: Vary = ()
    measure: str | Sequence[str] = ()
    goals: str | Sequence[str] = ()
    for_players: PlayerCounts = None
    seconds_per_turn: float | None = None
    margin: float | None = None
    out: StrPath | None = None
    resume: bool = False
    stored: StrPath | None = None

    @property
    def listed_variants(self) -> Sequence[Any]:
        return self.variants if isinstance(self.variants, list | tuple) else [self.variants]

    @property
    def has_variants(self) -> bool:
        return bool(self.listed_variants or len(self.vary))

    @property
    def adds_variants(self) -> bool:
        """Whether stored variants stay. A table, or a sweep's values, are the whole list."""
        return not len(self.vary) and not any(map(is_table, self.listed_variants))

    def request(self, options: Mapping[str, Any], start: Request) -> Request:
        """With each option that is given in the place of `start`'s."""
        baseline = Baseline.read(options, self.for_players, start.baseline, COUNTS)
        request = replace(start, command=self.command, baseline=baseline)
        if not start.effort.games or options.keys() & {"games", "precision"}:
            request = replace(request, effort=baseline.effort(options, self.command))
        if self.seconds_per_turn is not None:
            pace = values.number("seconds-per-turn", self.seconds_per_turn, 0.1, 3600)
            request = replace(request, seconds_per_turn=pace)
        if self.margin is not None:
            request = replace(request, margin=values.number("margin", self.margin, 0.001, 50))
        if self.measure:
            measures = read_measures(self.measure, request.seconds_per_turn)
            request = replace(request, measures=tuple(measure.key for measure in measures))
        if self.goals:
            request = replace(request, goals=_texts(self.goals))
        if self.command == "sweep":
            return self._swept(request)
        first_setup(baseline.designs({}).values())
        if self.has_variants:
            return replace(request, variants=tuple(baseline.read_variants(self.variants)))
        return request

    def words(self) -> list[str]:
        """Its options that may go with a stored study, as a command line has them."""
        words = [word for goal in _texts(self.goals) for word in ("--goal", goal)]
        for name in ("measure", "for_players", "seconds_per_turn", "margin"):
            if value := getattr(self, name):
                words += [f"--{name.replace('_', '-')}", values.as_text(value)]
        return words

    def _swept(self, request: Request) -> Request:
        baseline = request.baseline
        axes = read_axes(baseline, self.vary) if len(self.vary) or not request.axes else {}
        if MARKS in axes:
            raise InputError("only tune can vary marks; sweep can vary board")
        if (size := count_points(axes or request.axes) * len(baseline.counts)) > MAX_VARIANTS:
            raise InputError(f"that is {size:,} combinations; the limit is {MAX_VARIANTS:,}")
        if not axes:
            return request
        shown = {key: [plain(shown_value(key, v)) for v in given] for key, given in axes.items()}
        read = {key: [read_value(key, value) for value in given] for key, given in axes.items()}
        variants = map(Variant, map(changes_text, combinations(shown)), combinations(read))
        return replace(request, axes=shown, variants=tuple(told_apart(list(variants))))


def checked(request: Request, options: Mapping[str, Any]) -> Request:
    """Refuse what depends on all its variants, before anything is played or stored."""
    request.baseline.check_line_up_stays(key for v in request.variants for key in v.changes)
    refuse_unplayed(values.flattened(options.get("settings", {})), request.counts)
    request.read_goals()
    return request


def combinations(axes: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values()))


def _texts(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
