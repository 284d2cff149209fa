"""Everything that decides which games a run plays, and the order in which it is given.

Each of these outranks those before it: the defaults (or a stored run's values), `--rules` in the
order given, the options `--board`, `--players`, `--seats` and `--first`, `--set`, and last a
variant or a value of `--vary`. `with_options` applies all but the last, and `edited` each step.
Within a step, KEY@N outranks KEY.
"""

import hashlib
import itertools
import json
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from pathlib import Path
from typing import Any

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, stored_name
from totem_sim.game import values
from totem_sim.game.board import COLOURS, Board, load_board
from totem_sim.game.layout import Handicap, Layout, colours_in_play, lay_out
from totem_sim.game.rules import SETTINGS, STANDARD, Rules, load_rules
from totem_sim.game.squares import Square
from totem_sim.players.registry import (
    Player,
    check_grudges,
    read_built_in,
    read_line_up,
    read_player,
)
from totem_sim.runner.rule_set import (
    COUNTS,
    RuleSet,
    holds_key,
    place_and_option,
    refuse_unplayed,
    toml_lines,
)
from totem_sim.runner.rule_set import Changes as Changes
from totem_sim.version import RULES_VERSION

MAX_SEED, MAX_GAMES = 2**64 - 1, 10**12
TABLE_KEYS = ("board", "rules", "players", "line_up", "seats", "first")
_PLACE_KEY = re.compile(r"player\d{1,3}")
_ONE_WORD = re.compile(r"""[^\s'"]+""")
_differences = lru_cache(maxsize=2048)(Rules.differences)  # a variant's tables share their rules


@dataclass(frozen=True)
class RulesFile:
    """A rules file that has been read. It serves wherever its path does."""

    name: str
    keys: Changes

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Setup:
    """Valid once `layout` has been read, which `changed` does.

    `rules`, `seats`, `first` and `players` are what `rule_set` says for this number of players.
    """

    board: Board = field(default_factory=lambda: load_board("standard"))
    rule_set: RuleSet = field(default_factory=RuleSet)
    line_up: tuple[Player, ...] = read_line_up(2)  # as named, as in child:young=true
    seed: int = 1
    strays: tuple[Square, ...] = ()  # see `Layout`
    rules_version: int = RULES_VERSION  # another one only for a stored run

    @cached_property
    def in_force(self) -> RuleSet:
        return self.rule_set.at(len(self.line_up))

    @property
    def rules(self) -> Rules:
        return self.in_force.settings

    @property
    def seats(self) -> str:
        return self.in_force.seats

    @property
    def first(self) -> str:
        return self.in_force.first

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """The line-up, each with the options of its place."""
        return _with_place_options(self.line_up, self.in_force.place_options)

    @cached_property
    def layout(self) -> Layout:
        check_grudges(self.players)
        pieces = [handicap.pieces for handicap in self.handicaps]
        hands = [handicap.hand_size for handicap in self.handicaps]
        seated = [pieces[player] for player in self.fixed_seating]
        if len(set(pieces)) > 1:
            self._check_unequal_pieces()
            seated = seated if self.seats == "fixed" else [max(pieces)] * len(pieces)
        layout = replace(
            lay_out(self.board, self.rules, len(pieces), seated, hands), strays=self.strays
        )
        if self.first in COLOURS and self.first not in layout.colours:
            playing = ", ".join(layout.colours)
            raise InputError(f"first={self.first}, but the colours in play are {playing}")
        if self.first.startswith("player") and int(self.first[-1]) > len(self.players):
            raise InputError(f"first={self.first}, but the line-up has {len(self.players)}")
        for seat, player, _ in self.spites:
            from totem_sim.solver.spite import check_spite  # it loads numba

            check_spite(layout, seat, self.handicaps[player])
        return layout

    @property
    def spites(self) -> list[tuple[int, int, int]]:
        """Each seat and player whose pieces may be chosen, with the neighbour who chooses."""
        count, seating = len(self.players), self.fixed_seating
        return [
            (seat, player, neighbour)
            for player, neighbour in itertools.permutations(range(count), 2)
            if self.rules.spite or self.players[neighbour].options["spite"]
            for seat in range(count)
            if self.seats != "fixed"
            or (seating[seat], seating[(seat + 1) % count]) == (player, neighbour)
        ]

    @property
    def labels(self) -> list[str]:
        return [player.label for player in self.players]

    @cached_property
    def handicaps(self) -> list[Handicap]:
        return [player.handicap(self.rules) for player in self.players]

    @cached_property
    def equal_players(self) -> bool:
        return all(player.plays_like(self.players[0]) for player in self.players)

    @cached_property
    def fixed_seating(self) -> list[int]:
        """The player in each seat under `seats = fixed`: they follow `colours` as it is listed."""
        colours = [COLOURS[colour] for colour in colours_in_play(self.rules, len(self.players))]
        return [(self.rules.colours or colours).index(colour) for colour in colours]

    def plays_like(self, other: "Setup") -> bool:
        """Whether two set-ups are the same but for how they were written."""
        return self._essence == other._essence and all(
            map(Player.plays_like, self.players, other.players)
        )

    @cached_property
    def _essence(self) -> object:
        rules = replace(self.rules, colours=(), extra_cards=(), heads=(), feet=())
        table = self.fixed_seating if self.seats == "fixed" else self.seats
        layout = self.layout
        return (
            self.board.grid,
            layout.seats,
            layout.extra_cards,
            rules,
            table,
            self.first,
            self.seed,
        )

    def fingerprint(self, salt: str = "") -> str:
        """A hash of all that decides the games. Stored studies use it, so it must never change."""
        rules = _differences(replace(self.rules, colours=()))
        players = [(p.name.rpartition(":")[2], sorted(p.given), p.version) for p in self.players]
        colours = [COLOURS[colour] for colour in colours_in_play(self.rules, len(players))]
        table = colours, self.fixed_seating, self.seats, self.first, players
        essence = self.board.grid, self.board.first_heads, rules, table, self.seed, salt
        return hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()[:20]

    def changed(self, changes: Changes) -> "Setup":
        """Apply keys as `--set` takes them, and check the result."""
        setup = self.edited(changes)
        setup.layout  # noqa: B018
        return setup

    def with_players(self, players: Iterable[Player]) -> "Setup":
        """With exactly these players, who bring their options with them. It is not yet checked."""
        rule_set = self.rule_set.without_options(lambda _: True)
        return replace(self, line_up=tuple(players), rule_set=rule_set)

    def table_of(self, count: int) -> "Setup":
        """So many copies of the first player in shuffled seats, under the rules for that count.

        Colours that do not suit the count are dropped, and a starting colour stays if it plays.
        """
        options = self.rule_set.at(count).place_options
        own = [(key, value) for key, value in options if key.startswith("player1.")]
        (player,) = _with_place_options(self.line_up[:1], own)
        table = self.with_players([player.without_grudge()] * count)
        if len(table.rules.colours) != count:
            table = table._overruled("colours", ())
        if table.first not in (COLOURS[colour] for colour in colours_in_play(table.rules, count)):
            table = table._overruled("first", "random")
        table = table._overruled("seats", "shuffled")
        return (self if table == self else table).changed({})  # its layout may be known

    def with_options(self, options: Mapping[str, Any], counts: Iterable[int] = ()) -> "Setup":
        """Like `edited`, for the public functions' keywords. Others among them are ignored.

        `counts` are the numbers of players that the run has, if not just the line-up's.
        """
        given = {key: value for key, value in options.items() if value is not None}
        setup, settings = self, given.get("settings", {})
        if not isinstance(settings, Mapping):
            raise InputError(f"settings must be a dict, not {quoted(settings)}")
        if "seed" in given:
            setup = replace(setup, seed=values.integer("seed", given["seed"], 0, MAX_SEED))
        named = {key: value for key, value in given.items() if key in TABLE_KEYS}
        setup = setup.edited(named).edited(settings)
        refuse_unplayed(values.flattened(settings), list(counts) or [len(setup.line_up)])
        return setup

    def edited(self, changes: Changes) -> "Setup":
        """Apply keys, checking each alone but not against the others."""
        setup, flat = self, values.flattened(changes)
        for key in sorted(flat, key=_precedence):
            setup = setup._with(key, flat[key])
        return setup

    def _overruled(self, key: str, value: object) -> "Setup":
        """The rules for other counts stay."""
        return replace(self, rule_set=self.rule_set.overruled(key, value, [len(self.line_up)]))

    def _with(self, key: str, value: Any) -> "Setup":
        bare = values.key_and_count(key)[0]
        if holds_key(bare):
            return replace(self, rule_set=self.rule_set.with_key(key, value))
        if key == "rules" and isinstance(value, list | tuple):
            return reduce(lambda setup, source: setup._with(key, source), value, self)
        if key in ("board", "rules") and not isinstance(value, str | Path | Board | RulesFile):
            raise InputError(f"{key} must be a name or a file, not {quoted(value)}")
        if key == "board":
            return replace(self, board=value if isinstance(value, Board) else load_board(value))
        if key == "rules":
            return self._with_file(value)
        if key == "players":
            return self._with_line_up(read_line_up(value))
        if key == "line_up":  # it suits a table of any size, and leaves no earlier handicap
            players, count = read_built_in(key, value), len(self.line_up)
            if len(players) < count:
                raise InputError(f"line_up names {len(players)} of the table's {count} players")
            return self.with_players(
                player.without_grudge() if count <= (player.victim or 0) < len(players) else player
                for player in players[:count]
            )
        if _PLACE_KEY.fullmatch(key):
            place, line_up = place_and_option(key, len(self.line_up))[0], list(self.line_up)
            line_up[place] = read_player(value)
            return self._with_line_up(tuple(line_up), [place])
        if bare in TABLE_KEYS or _PLACE_KEY.fullmatch(bare):
            raise InputError(
                f"{key}: only a key of a rules file can hold for one number of players"
            )
        raise unknown("setting", bare, [*SETTINGS, *TABLE_KEYS, "player1", "player1.young"])

    def _check_unequal_pieces(self) -> None:
        if self.rules.placement == "mirrored":
            raise InputError("placement=mirrored cannot be used when the players' pieces differ")
        for colour in colours_in_play(self.rules, len(self.players)):
            if self.seats != "fixed" and (self.rules.heads[colour] or self.rules.feet[colour]):
                raise InputError(
                    f"the players' pieces differ, so {COLOURS[colour]}'s fixed squares need "
                    "--seats fixed"
                )

    def _with_line_up(self, line_up: tuple[Player, ...], named: Iterable[int] = ()) -> "Setup":
        """An option in the name of a player who is `named` now outranks its place's earlier one."""
        outranked = {
            f"player{place + 1}.{option}"
            for place in named or range(len(line_up))
            for option, _ in line_up[place].given
        }
        rule_set = self.rule_set.without_options(lambda key: key in outranked)
        return replace(self, line_up=line_up, rule_set=rule_set)

    def _with_file(self, source: StrPath | RulesFile) -> "Setup":
        if isinstance(source, str) and values.plain(source) == STANDARD:
            return replace(self, rule_set=replace(self.rule_set, settings=Rules(), for_players=()))
        if not isinstance(source, RulesFile):
            source = RulesFile(stored_name(source), load_rules(source))
        try:
            return self.edited(source.keys)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def differences(self) -> dict[str, Any]:
        """The settings, `seats` and `first` at this table, where they are not at their defaults."""
        return self.in_force.differences()

    def design_keys(self) -> dict[str, Any]:
        """As `differences`, for every number of players: with KEY@N."""
        return self.rule_set.differences() | self.rule_set.count_keys()

    def rules_text(self) -> str:
        return changes_text(self.design_keys()) or "standard rules"

    def to_toml(self, varied: Iterable[str] = ()) -> str:
        """A rules file that makes this set-up of the same board and players' names, at any count.

        It holds what differs from the standard rules and the `varied` keys, and nothing else, so
        that it undoes no file that is given before it.
        """
        every = self.rule_set.to_dict()
        keys = {key: every[key] for key in varied if key in every} | self.rule_set.differences()
        keys |= self._option_keys(self.rule_set)
        return toml_lines(keys | self.rule_set.count_keys()) or "# The standard rules.\n"

    def to_dict(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "players": self.labels,
            "seats": self.seats,
            "first": self.first,
            "settings": self.rules.to_dict(),
            "for_players": self._by_count(),
            "board": self.board.to_dict() | {"reconstruction": self.board.is_reconstruction},
            "rules_version": self.rules_version,
            "player_versions": [player.version for player in self.players],
        }

    def _by_count(self) -> dict[str, dict[str, Any]]:
        """Each count's own rules, and what it has in place of this table's. None is no value."""
        if not self.rule_set.for_players:
            return {}
        usual, played = (r.to_dict() | self._option_keys(r) for r in (self.rule_set, self.in_force))
        hidden = {key: usual.get(key) for key, value in played.items() if value != usual.get(key)}
        by_count = {str(count): dict(hidden) for count in COUNTS}
        for typed, value in self.rule_set.count_keys().items():
            key, _, count = typed.partition("@")
            by_count[count][key] = value
        return {count: rules for count, rules in by_count.items() if rules}

    def _option_keys(self, rule_set: RuleSet) -> dict[str, object]:
        """Every option that the players are given, as playerN.OPTION."""
        players = _with_place_options(self.line_up, rule_set.place_options)
        return {
            f"player{number}.{option}": value
            for number, player in enumerate(players, 1)
            for option, value in player.given
        }


def rules_file(rules: Rules, table: Changes) -> str:
    """The text of a rules file, with any keys about the table at its top."""
    lines = toml_lines(table)
    heading = "# Who starts, who sits where, players' options, and rules for one count.\n"
    return f"{heading}{lines}\n{rules.to_toml()}" if table else rules.to_toml()


def changes_text(changes: Changes) -> str:
    """Changes as `read_variant` reads them."""
    words = []
    for key, value in values.flattened(changes).items():
        for part in value if key == "rules" and isinstance(value, list | tuple) else [value]:
            text = part.name if isinstance(part, Board) else values.as_text(part)
            words.append(f"{key}={text if _ONE_WORD.fullmatch(text) else shlex.quote(text)}")
    return " ".join(words)


def _precedence(key: str) -> tuple[bool, ...]:
    """Whatever replaces a whole goes before whatever edits a part of it, or must overrule it."""
    return key != "rules", key not in TABLE_KEYS, "@" in key, "." in key


def _with_place_options(
    line_up: Iterable[Player], options: Iterable[tuple[str, object]]
) -> tuple[Player, ...]:
    players = list(line_up)
    for key, value in options:
        place, option = place_and_option(key, len(players))
        players[place] = players[place].with_option(option, value)
    return tuple(players)
