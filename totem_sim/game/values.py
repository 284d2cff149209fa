"""Reading values as people type them. Each reader names what it was reading when it fails."""

import itertools
import numbers
import re
import tomllib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import MAX_FILE_BYTES

_COUNT = re.compile(r"((?:\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?:e\+?\d{1,2})?)([kmgb]?)")
# TOML's four kinds of string, and its comments. One that is left open runs on to the end.
_NOT_KEYS = re.compile(
    r'"""(?:\\.?|[^"\\]|"(?!""))*+"{0,5}' r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:\\.?|[^"\\\n])*+"?' r"|'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)  # fmt: skip
_FOR_PLAYERS = re.compile(r"for_players\.(?P<count>[^.]*)\.(?P<key>.+)")
_TABLES = re.compile(r"(card|deck|effect|heads|feet)(@\d)?|first_head|for_players(\.\d)?")
MAX_ITEMS = MAX_FILE_BYTES  # of a list: more than any file can hold
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}

FileKind = Literal["a board", "a rules file", "a position"]


def plain(name: object) -> str:
    """A name without the differences that carry no meaning: case, padding, - for _."""
    return str(name).strip().lower().replace("-", "_")


def choice(what: str, value: object, choices: Sequence[str]) -> str:
    for candidate in choices:
        if plain(candidate) == plain(value):
            return candidate
    raise unknown(what, value, choices)


def boolean(what: str, value: object) -> bool:
    if plain(value) not in ("true", "false"):
        raise InputError(f"{what} must be true or false, not {quoted(value)}")
    return plain(value) == "true"


def integer(what: str, value: object, low: int, high: int) -> int:
    """A whole number, also written as 1_000, 1e6, 50k or 1M."""
    match = _COUNT.fullmatch(str(value).strip().lower().replace("_", ""))
    if match:
        exact = Decimal(match[1]) * _MULTIPLES[match[2]]
        if exact == int(exact) and low <= exact <= high:
            return int(exact)
    raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(value)}")


def number(what: str, value: object, low: float, high: float) -> float:
    try:
        if low <= float(str(value)) <= high:
            return float(str(value))
    except ValueError:
        pass
    raise InputError(f"{what} must be a number from {low:g} to {high:g}, not {quoted(value)}")


def items(what: str, value: object) -> list[object]:
    """A list, given as any sequence or as comma-separated text."""
    if hasattr(value, "tolist"):  # numpy's and pandas' are not registered as sequences
        value = value.tolist()
    if isinstance(value, str):
        return [item.strip() for item in value.split(",")] if value.strip() else []
    if isinstance(value, Sequence):
        if len(listed := list(itertools.islice(value, MAX_ITEMS + 1))) > MAX_ITEMS:
            raise InputError(f"{what} has more than {MAX_ITEMS:,} items")
        return listed
    if isinstance(value, numbers.Integral):
        return [value]
    raise InputError(f"{what} must be a list, not {quoted(value)}")


def as_text(value: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, list | tuple):
        return ",".join(as_text(item) for item in value)
    return str(value).lower() if isinstance(value, bool) else getattr(value, "__name__", str(value))


def assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"expected KEY=VALUE, not {quoted(text)}")
    return plain(key), value.strip()


def key_and_count(key: str) -> tuple[str, int | None]:
    """The KEY of KEY@N, and the number of players for which it holds, if only for one."""
    bare, at, count = key.partition("@")
    if at and count not in ("1", "2", "3", "4"):
        raise InputError(f"{quoted(key)} must name 1 to 4 players, as in pieces@4")
    return bare, int(count) if at else None


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as plain dotted keys, with for_players.N.KEY as KEY@N."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        path = name = prefix + plain(key)
        if for_count := _FOR_PLAYERS.fullmatch(path):
            name = f"{for_count['key']}@{for_count['count']}"
        if name.count(".") > 2:
            raise InputError(f"{quoted(path)} is nested deeper than any key")
        inner = flattened(value, f"{path}.") if isinstance(value, Mapping) else {name: value}
        # An empty table has no dotted keys, but a misspelt one must still be noticed.
        if not inner and not _TABLES.fullmatch(name):
            inner = {name: value}
        for twice in inner.keys() & flat.keys():
            raise InputError(f"{twice[:60]} is given twice")
        flat |= inner
    return flat


def toml_keys(text: str, wanted: FileKind | None = None) -> dict[str, Any]:
    """A file's dotted keys. One that is plainly of another kind than `wanted` is refused."""
    # Text copied from a web page or a word processor brings spaces that TOML does not know.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if not text.strip():
        raise InputError("the file is empty")
    # tomllib's time and memory grow with the square of a key's depth.
    if any(key.count(".") > 20 for key in re.split(r"[\n=,]", _NOT_KEYS.sub("", text))):
        raise InputError("a key is nested deeper than any that there is")
    try:
        table = tomllib.loads(text)
        repr(table)  # a number of thousands of digits can be read, but not shown in a message
    except (ValueError, RecursionError) as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = " in " + quoted(text.split("\n")[int(place[1]) - 1].strip()) if place else ""
        hint = '; words need quotes, as in "anywhere"' if "Invalid value" in str(error) else ""
        if "@" in line.partition("=")[0]:
            hint = "; in a file, pieces@4 is written for_players.4.pieces"
        raise InputError(f"not valid TOML: {str(error)[:200]}{line}{hint}") from None
    keys = flattened(table)
    if wanted and (kind := _kind_of(keys, wanted)) != wanted:
        raise InputError(f"this is {kind}, not {wanted}")
    return keys


def _kind_of(keys: Mapping[str, object], wanted: FileKind) -> str:
    if "grid" in keys:
        return "a board"
    if "to_move" in keys:
        return "a position"
    if wanted == "a board" and keys and not keys.keys() & {"name", "description"}:
        return "a rules file or the like"
    return wanted
