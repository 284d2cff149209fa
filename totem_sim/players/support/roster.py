"""The built-in players and their options. Loads no numba."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import SETTINGS


@dataclass(frozen=True)
class Option:
    default: Any
    read: Callable[[str, object], Any]
    meaning: str


@dataclass(frozen=True)
class Strategy:
    summary: str
    options: Mapping[str, Option] = field(default_factory=dict)
    version: int = 1  # raise it when the player's choices change, so that old runs do not resume


_MISTAKES = Option(0.0, partial(values.number, low=0, high=1), "share of turns played at random")
_BUDGET = Option(3000, partial(values.integer, low=1, high=10**6), "positions looked at in a turn")
_VALUES = Option(
    "expert",
    partial(values.choice, choices=("expert", "master", "planner")),
    "player whose values it looks ahead on: expert, master or planner",
)
_LACKS = Option(
    "none",
    partial(
        values.choice,
        choices=("none", "route", "keep_cards", "dump_passes", "save_slides", "steer", "effects"),
    ),
    "a habit that it does without: route, keep_cards, dump_passes, save_slides, steer or effects",
)
_COUNTS = Option(True, values.boolean, "whether it remembers the cards played")
_PICKS_ON = Option(
    None,
    partial(values.integer, low=1, high=MAX_PLAYERS),
    "place in the line-up, from 1, of the player that it goes out of its way to set back",
)
# Where the default is None, the setting of the same name holds.
ANY_PLAYER = {
    "young": Option(False, values.boolean, "freedom to collect feet and heads in any order"),
    "pieces": Option(None, SETTINGS["pieces"].read, "height at which its totem is complete"),
    "hand_size": Option(None, SETTINGS["hand_size"].read, "number of cards in its hand"),
    "hit_limit": Option(None, SETTINGS["hit_limit"].read, "hits after which its totem is safe"),
    "mistakes": _MISTAKES,
    "spite": Option(
        False, values.boolean, "choice of the worst arrangement for the player on its right"
    ),
}

# One line for each file in players/ that is a player, from the weakest to the strongest.
BUILT_IN = {
    "random": Strategy("Takes any legal action."),
    "child": Strategy(
        "Heads for the nearest piece, and makes mistakes.",
        {"mistakes": replace(_MISTAKES, default=0.25)},
    ),
    "greedy": Strategy("Gets as near as it can to the nearest piece."),
    "planner": Strategy(
        "Counts turns: plans its route and keeps the cards that it will need.",
        {"lacks": _LACKS, "picks_on": _PICKS_ON},
    ),
    "blocker": Strategy(
        "A planner that also stands in the leading rival's way.", {"picks_on": _PICKS_ON}
    ),
    "expert": Strategy("Plays from the exact solution of the game played alone."),
    "master": Strategy("An expert that also knows where its rivals' pieces may lie."),
    "search": Strategy(
        "Looks ahead, seeing rivals and counting cards.",
        {"budget": _BUDGET, "values": _VALUES, "counts": _COUNTS},
    ),
}
DEFAULT_PLAYER = "planner"
