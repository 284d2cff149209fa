"""A search's edits to the rules: how large they are, and the notes above the file that has them."""

from collections.abc import Iterable
from typing import Any

from totem_sim.errors import printable
from totem_sim.runner.setup import Changes
from totem_sim.study.baseline import Baseline
from totem_sim.study.vary import present_value


def real_changes(baseline: Baseline, changes: Changes) -> dict[str, Any]:
    """Those that make another game at some count. One that does not fit alone counts too."""
    starts = baseline.designs({})

    def is_real(key: str, value: object) -> bool:
        pairs = zip(starts.values(), baseline.designs({key: value}).values(), strict=True)
        return any(
            not old.setup.plays_like(new.setup) if old.setup and new.setup else old != new
            for old, new in pairs
        )

    return {key: value for key, value in changes.items() if is_real(key, value)}


def step_of(baseline: Baseline, key: str, value: Any) -> float:
    """How far one key moves: a number by its share of what it was, and all else by 1."""
    if not real_changes(baseline, {key: value}):
        return 0
    present = present_value(baseline.largest, key)
    if isinstance(value, int | float) and isinstance(present, int | float):
        return abs(value - present) / (present or 1) or 1
    if key.startswith("extra_cards"):
        return max(abs(sum(value) - sum(present)), 1)
    return 1


def size_of(steps: Iterable[float]) -> float:
    """The number of keys that change, plus a fraction below 1 that grows with their steps."""
    moves = [step for step in steps if step]
    return len(moves) + sum(moves) / (1 + sum(moves))


def commented(notes: Iterable[str]) -> str:
    """The head of a rules file."""
    return "".join(f"# {printable(' '.join(note.split()))}\n" for note in notes if note) + "\n"
