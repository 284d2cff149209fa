"""Reading values as people type them. Each reader names what it was reading when it fails."""

import numbers
import re
import tomllib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from totem_sim.errors import InputError, quoted, unknown

_COUNT = re.compile(r"((?:\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?:e\+?\d{1,2})?)([kmgb]?)")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}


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
    found = _COUNT.fullmatch(str(value).strip().lower().replace("_", ""))
    if found:
        exact = Decimal(found[1]) * _MULTIPLES[found[2]]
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
    """A list, given as one or as comma-separated text."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",")] if value.strip() else []
    if isinstance(value, Sequence):
        return list(value)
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


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as plain dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        name = prefix + plain(key)
        if name.count(".") > 2:
            raise InputError(f"{quoted(name)} is nested deeper than any key")
        inner = flattened(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
        # An empty table has no dotted keys, but a misspelt one must still be noticed.
        if not inner and name not in ("card", "deck", "heads", "feet", "first_head"):
            inner = {name: value}
        for twice in inner.keys() & flat.keys():
            raise InputError(f"{twice} is given twice")
        flat |= inner
    return flat


def toml_keys(text: str) -> dict[str, Any]:
    # Text copied from a web page or a word processor brings spaces that TOML does not know.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if not text.strip():
        raise InputError("the file is empty")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = " in " + quoted(text.split("\n")[int(found[1]) - 1].strip()) if found else ""
        hint = '; words need quotes, as in "anywhere"' if "Invalid value" in str(error) else ""
        raise InputError(f"not valid TOML: {error}{line}{hint}") from None
    return flattened(table)
