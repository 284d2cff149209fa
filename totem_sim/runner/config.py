"""A set-up as JSON holds it, in a stored run, a saved game or a report. Reading it runs no code."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import pydantic

from totem_sim.game import values
from totem_sim.game.board import board_from_keys
from totem_sim.game.rules import check_file_keys
from totem_sim.players.registry import stored_player
from totem_sim.runner.rule_set import COUNTS, common_keys
from totem_sim.runner.setup import MAX_SEED, Setup


class Config(pydantic.BaseModel, extra="forbid"):
    """The reverse of `Setup.to_dict`."""

    seed: int = pydantic.Field(ge=0, le=MAX_SEED)
    players: list[str]
    seats: str
    first: str
    settings: dict[str, Any]
    for_players: dict[str, dict[str, Any]] = {}
    board: dict[str, Any]
    rules_version: int
    player_versions: list[int | str]

    def setup(self, of_places: Collection[str] = ()) -> Setup:
        """`of_places` are keys playerN.OPTION that were given as such, and not in a name."""
        by_count = {count: self.for_players.get(str(count), {}) for count in COUNTS}
        # Where every count has a value for a key, the one that was played is not for the others.
        hidden = set.intersection(*map(set, by_count.values()))
        played = self.settings | {"seats": self.seats, "first": self.first}
        keys = {key: value for key, value in played.items() if key not in hidden}
        keys = values.flattened(keys | common_keys(by_count))
        check_file_keys(keys)
        line_up = []
        for number, player in enumerate(map(stored_player, self.players, self.player_versions), 1):
            for option, value in player.given:
                key = f"player{number}.{option}"
                if key in hidden or key in of_places:
                    player = player.without(option)
                if key in of_places and key not in hidden:
                    keys[key] = value
            line_up.append(player)
        board = board_from_keys(values.flattened(self.board))
        setup = Setup(board, line_up=tuple(line_up), seed=self.seed)
        return replace(setup, rules_version=self.rules_version).changed(keys)
