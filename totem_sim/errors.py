"""The errors that users see, and the wording that they share."""

import difflib
import logging
import re
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any

from totem_sim.shell import command_line

# Control characters, those that reorder a line, and what neither UTF-8 nor XML can hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class TotemError(Exception):
    """A failure whose message is complete: it is shown without a traceback."""


class InputError(TotemError, ValueError):
    """An option, a setting or a file cannot be used."""


class PlayerError(TotemError):
    """A player raised an exception or chose an illegal action."""


class ClusterError(TotemError):
    """A cluster was lost part-way."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended an analysis. `result` is what it had measured, marked as partial."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def quoted(value: object) -> str:
    """Show a user's value on one short line."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def printable(text: str) -> str:
    """Text that can do nothing to a terminal or an SVG file: an escape is spelt out, as \\x1b."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(known)
    near = difflib.get_close_matches(str(name).lower()[:60], names, n=1)
    hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(names)}"
    return InputError(f"unknown {kind} {quoted(name)}: {hint}")


def note_repeats(names: Iterable[str]) -> None:
    """Say which options or keys were given more than once, as only the last of each is used."""
    for name, count in Counter(names).items():
        if count > 1:
            note = f"Note: {name} is given more than once, and only the last counts."
            logging.getLogger("totem_sim").warning(note)


def missing_extra(feature: str, extra: str, *libraries: str) -> InputError:
    """The error for a feature whose optional libraries are not installed."""
    install = command_line([sys.executable, "-m", "pip", "install", *libraries])
    in_a_clone = f'pip install ".[{extra}]"'
    return InputError(
        f"{feature} needs the {extra} extra: run {install} (or, in a clone, {in_a_clone})"
    )
