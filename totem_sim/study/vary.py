"""The values that `--vary` lists for each key."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import Any

from totem_sim.errors import InputError, quoted
from totem_sim.files import user_path
from totem_sim.game import values
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.rules import setting_for
from totem_sim.players.registry import read_line_up
from totem_sim.players.support.roster import BUILT_IN
from totem_sim.runner.rule_set import refuse_unplayed
from totem_sim.runner.setup import Setup
from totem_sim.study.baseline import Baseline

MAX_VALUES = 1000  # for one key
MARKS = "marks"
_DECIMAL_STEPS = 10
_NUMBER = r"\s*(\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_BOARDS = re.compile(r"\s*random:(\d{1,12})\.\.(\d{1,12})(:lopsided)?\s*", re.IGNORECASE)

Vary = str | Sequence[str] | Mapping[str, object]
Axes = dict[str, list[Any]]


def read_axes(baseline: Baseline, vary: Vary) -> Axes:
    """Each key's values, as the JSON shows them. `marks` is passed on with none."""
    pairs: Iterable[tuple[str, object]]
    if isinstance(vary, Mapping):
        pairs = values.flattened(vary).items()
    else:
        texts = [vary] if isinstance(vary, str) else vary
        pairs = [(MARKS, None) if values.plain(t) == MARKS else values.assignment(t) for t in texts]
    listed: Axes = {}
    for key, given in pairs:
        (key,) = values.flattened({key: None})
        if key in listed:
            raise InputError(f"{key} is varied twice")
        listed[key] = [] if key == MARKS else _listed(key, given)
    if not listed:
        raise InputError("name at least one key to vary, as in --vary hand_size=2..5")
    baseline.check_line_up_stays(listed)
    axes = {
        key: _distinct(_checked(baseline.largest, listed, key, v) for v in given)
        for key, given in listed.items()
    }
    counts = [len(read_line_up(line_up)) for line_up in axes.get("players", [])]
    refuse_unplayed(axes, counts or baseline.counts)
    return axes


def count_points(axes: Mapping[str, list[Any]]) -> int:
    return math.prod(map(len, axes.values()))


def present_value(setup: Setup, key: str) -> Any:
    """What a key that can vary is now, in the form of `read_axes`; None if it has no value."""
    key, count = values.key_and_count(key)
    if count:
        setup = replace(setup, line_up=(setup.line_up + setup.line_up[:1] * count)[:count])
    if setting_for(key):
        return setup.rules.to_dict().get(key)
    if match := re.fullmatch(r"player(\d+)(?:\.(.+))?", key):
        player = dict(enumerate(setup.players, 1)).get(int(match[1]))
        if not player or not match[2]:
            return player and player.entry
        option = player.options.get(match[2])  # where it is None, the setting of that name holds
        return setup.rules.to_dict().get(match[2]) if option is None else option
    if key == "board":
        return setup.board.name
    if key == "players":
        return [player.entry for player in setup.players]
    return getattr(setup, key, None)


def _listed(key: str, given: Any) -> list[Any]:
    if not isinstance(given, str):
        if not isinstance(given, Collection):
            raise InputError(f"vary {key} needs a list of values, not {quoted(given)}")
        # numpy's numbers become Python's, which JSON can hold.
        listed = [getattr(v, "tolist", lambda v=v: v)() for v in islice(given, MAX_VALUES)]
        count = len(given)
    elif ends := _RANGE.fullmatch(given):
        count, listed = _range(key, *ends.groups())
    else:
        count, listed = 0, []
        for text in _split(key, given):
            size, seeds = 1, [text]
            if key == "board" and (ends := _BOARDS.fullmatch(text)):
                size, seeds = _range(key, ends[1], ends[2], None)
                seeds = [f"random:{seed}{ends[3] or ''}" for seed in seeds]
            count += size
            listed += seeds if count <= MAX_VALUES else []
    if not 1 <= count <= MAX_VALUES:
        raise InputError(f"vary {key} has {count:,} values; it takes 1 to {MAX_VALUES:,}")
    return listed


def _split(key: str, text: str) -> list[str]:
    """Values that are lists have / between them, and others commas. Any may be in quotes."""
    if key in ("board", "rules") and user_path(text[:255]).is_file():
        return [text]
    is_line_up = key == "players" and not re.fullmatch(r"[\d, ]+", text)
    setting = setting_for(values.key_and_count(key)[0])
    mark = "/" if is_line_up or (setting and setting.is_list) else ","
    value = rf"""\s*(?:"([^"]*)"|'([^']*)')\s*{mark}|([^{mark}]*){mark}"""
    listed: list[str] = []
    is_in_path = False
    for double, single, bare in re.findall(value, text + mark):
        listed.append((f"{listed.pop()}/" if is_in_path else "") + (double or single or bare))
        is_in_path = is_line_up and bool(bare or not listed[-1]) and not _ends_in_player(listed[-1])
    return [text.strip() for text in listed]


def _ends_in_player(line_up: str) -> bool:
    """If not, the / that follows is part of the path to a player's file."""
    last = line_up.rpartition(",")[2].strip()
    return ".py:" in last or last.isdigit() or values.plain(last.partition(":")[0]) in BUILT_IN


def _range(key: str, start: str, end: str, by: str | None) -> tuple[int, list[str]]:
    low, high = Decimal(start), Decimal(end)
    step = Decimal(by or 1)
    if not by and "." in start + end and low != high:
        step = (high - low) / _DECIMAL_STEPS
    if high < low or not step:
        raise InputError(f"vary {key}: a range goes from low to high, in steps above 0")
    count = int((high - low) / step) + 1
    return count, [f"{low + n * step:f}" for n in range(min(count, MAX_VALUES))]


def _checked(setup: Setup, listed: Axes, key: str, value: Any) -> Any:
    """Refuse a value that is wrong whatever it is combined with."""
    if key == "players":
        players = read_line_up(value)
        return len(players) if str(value).isdigit() else [player.entry for player in players]
    hosts = [setup]  # a player's key need only suit one of the line-ups or players that are tried
    if key.startswith("player") and "players" in listed:
        hosts = [setup.edited({"players": line_up}) for line_up in listed["players"]]
    if key.startswith("player") and "." in key:
        for player in listed.get(key.partition(".")[0], []):
            hosts.append(setup.edited({"players": [player] * MAX_PLAYERS}))
    errors = []
    for host in hosts:
        try:
            changed = host.edited({key: value})
            changed.players  # noqa: B018
        except InputError as error:
            errors.append(error)
            continue
        if key in ("board", "rules") or callable(value):
            return value
        return present_value(changed, key)
    raise errors[0]


def _distinct(listed: Iterable[Any]) -> list[Any]:
    return list({repr(value): value for value in listed}.values())
