"""The design that variants start from, at each player count that `--for-players` names."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from totem_sim.errors import InputError, quoted
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.players.registry import Player, read_line_up
from totem_sim.runner.rule_set import COUNTS, refuse_unplayed
from totem_sim.runner.setup import MAX_SEED, Changes, Setup
from totem_sim.runner.variant_table import is_table, read_table
from totem_sim.runner.variants import MAX_VARIANTS, Variant, read_variant, told_apart
from totem_sim.study import defaults
from totem_sim.study.effort import Effort
from totem_sim.study.scorecard import BASELINE, Design, first_setup

PlayerCounts = int | str | Sequence[int] | None


@dataclass(frozen=True)
class Baseline:
    """Its parts are not yet checked against each other, as a variant may mend a clash."""

    setup: Setup
    for_players: tuple[int, ...] = ()  # if any, a table takes the first so many of its line-up
    fewest: int = 1  # players: a smaller table would leave out one who was named

    @classmethod
    def read(
        cls,
        options: Mapping[str, Any],
        for_players: PlayerCounts,
        start: "Baseline | None" = None,
        counts: Iterable[int] = (),
    ) -> "Baseline":
        """What the options describe, on top of `start`. `counts` are as in `with_options`."""
        start = start or cls(Setup())
        if for_players is None and not start.for_players:
            return cls(start.setup.with_options(options, counts))
        counts = start.for_players if for_players is None else _read_counts(for_players)
        settings = options.get("settings") or {}
        named: list[int] = []
        players = options.get("players")
        if isinstance(settings, Mapping):
            settings = values.flattened(settings)
            named = [int(key[-1]) for key in settings if key in _PLAYER_KEYS]
            players = settings.pop("players", players)
        if players or not start.for_players:
            players = _copies(read_line_up(players) if players else start.setup.line_up)
            players[1 : start.fewest] = start.setup.line_up[1 : start.fewest]  # stored, by name
        options = {**options, "players": players, "settings": settings}
        setup = start.setup.with_options(options, counts)
        baseline = cls(setup, counts, max([start.fewest, *named]))
        baseline.largest  # noqa: B018 (some count must fit)
        return baseline

    @classmethod
    def at_every_count(cls, options: Mapping[str, Any], for_players: PlayerCounts) -> "Baseline":
        """Unless counts are named: 2, 3 and 4 players, or the line-up if its players differ."""
        if for_players is None and not _players_differ(Setup().with_options(options, COUNTS)):
            for_players = defaults.COUNTS
        return cls.read(options, for_players)

    @property
    def counts(self) -> tuple[int, ...]:
        return self.for_players or (len(self.setup.line_up),)

    @property
    def largest(self) -> Setup:
        """The table with the most players, before its parts are checked."""
        return first_setup(self._table(count) for count in sorted(self.counts, reverse=True))

    @property
    def smallest(self) -> Setup:
        return first_setup(map(self._table, sorted(self.counts)))

    @property
    def on_next_seed(self) -> "Baseline":
        """Different seeds share no games."""
        seed = (self.setup.seed + 1) % (MAX_SEED + 1)
        return replace(self, setup=replace(self.setup, seed=seed))

    def designs(self, changes: Changes) -> dict[int, Design]:
        """By count, the design that these changes make, or why it cannot be played."""
        return {n: self._table(n).changed(changes) for n in self.counts}

    def beside(self, variants: Iterable[Variant]) -> dict[int, list[tuple[str, Design]]]:
        """For a `Scorecard`: the baseline, and then each variant."""
        named = [
            (BASELINE, self.designs({})),
            *((v.name, self.designs(v.changes)) for v in variants),
        ]
        return {n: [(name, designs[n]) for name, designs in named] for n in self.counts}

    def effort(self, options: Mapping[str, Any], command: str) -> Effort:
        usual = defaults.GAMES[command]
        return Effort.read(
            options, min(usual, defaults.GAMES_A_COUNT) if self.for_players else usual
        )

    def check_line_up_stays(self, keys: Iterable[str]) -> None:
        if self.for_players and "players" in keys:
            raise InputError(
                "--for-players sets the line-ups, so players cannot be changed as well"
            )

    def check_fits(self, variant: Variant) -> None:
        """A variant must fit at least one count."""
        if variant.name.casefold() == BASELINE:
            raise InputError(f"{BASELINE} is the name of the design that variants start from")
        self.check_line_up_stays(variant.changes)
        fitting = first_setup(self.designs(variant.changes).values())
        refuse_unplayed(variant.changes, self.for_players or [len(fitting.line_up)])

    def read_variants(self, given: Any) -> list[Variant]:
        """One variant or a list. Each may also be a table of them: a DataFrame or a file."""
        listed = given if isinstance(given, list | tuple) else [given]
        variants: list[Variant] = []
        for entry in listed[: MAX_VARIANTS + 1]:
            if is_table(entry):
                variants += read_table(entry, self.largest, self.check_fits)
                continue
            variants.append(read_variant(entry))
            try:
                self.check_fits(variants[-1])
            except InputError as error:
                raise InputError(f"variant {quoted(variants[-1].name)}: {error}") from None
        return told_apart(variants)

    def _table(self, count: int) -> Design:
        if not self.for_players:
            return Design(self.setup)
        if count < self.fewest:
            reason = f"player{self.fewest}: the line-up has player1 to player{count}"
            return Design(unplayable=reason)
        table = replace(self.setup, line_up=self.setup.line_up[:count])
        try:
            table.players  # noqa: B018 (an option may be for a place that this count lacks)
        except InputError as error:
            return Design(unplayable=str(error))
        return Design(table)


_PLAYER_KEYS = [f"player{n + 1}" for n in range(MAX_PLAYERS)]


def _copies(line_up: Sequence[Player]) -> list[Player]:
    first, *others = (player.without_grudge() for player in line_up)
    if not all(player.plays_like(first) for player in others):
        raise InputError(
            "--for-players copies the first player, so the others of --players would be "
            "dropped; name one, and any that differ as in --set player2=child"
        )
    return [first] * MAX_PLAYERS


def _players_differ(setup: Setup) -> bool:
    with suppress(InputError):  # an option may be for a place that only a larger table has
        return not setup.equal_players
    return False


def _read_counts(given: PlayerCounts) -> tuple[int, ...]:
    listed = values.items("for-players", given) or [given]
    return tuple(dict.fromkeys(values.integer("for-players", n, 1, MAX_PLAYERS) for n in listed))
