"""Figures as people read them. Plain ASCII, so that any terminal can show it."""

import math
from collections.abc import Sequence

from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, Explained, bounds, half_width, scaled, sign

ORDINALS = ("first", "second", "third", "fourth")
FEWEST_GAMES = 30  # finished ones; with fewer, most intervals cannot be trusted


class UnmeasuredError(Exception):
    """A sentence needs a figure that the games did not give. `Result.said` then says so."""


def too_few(needed: int) -> str:
    return f"Too few games to say: it would take about {round_up(needed):,}."


def round_up(games: float) -> int:
    """To two digits."""
    unit = 10 ** max(len(str(math.ceil(games))) - 2, 0)
    return int(math.ceil(games / unit) * unit)


def figure(estimate: Estimate, unit: str = "", signed: bool = False) -> str:
    """A value and its interval, with as many decimals as the interval's width warrants."""
    if estimate.value is None:
        raise UnmeasuredError
    if isinstance(estimate, Explained):
        return f"exactly {estimate.value:zg}{unit}"
    known, decimals = bounds(estimate), _decimals(estimate)
    style = f"{'+' if signed else ''}z,.{decimals}f"
    if not known:
        return f"{estimate.value:{style}}{unit} (no interval)"
    return f"{known[0]:{style}}{unit} ({known[1]:{style}} to {known[2]:{style}})"


def _decimals(estimate: Estimate) -> int:
    ends = (estimate.value, estimate.low, estimate.high)
    if all(isinstance(end, int | None) for end in ends):
        return 0
    arm = half_width(estimate)
    if not 0 < arm < math.inf:
        return 1
    # An interval that misses 0 must not be rounded onto it.
    finest = min([arm, *(abs(end) for end in ends if end)] if sign(estimate) else [arm])
    return min(max(math.ceil(-math.log10(finest)), 1), 2 if abs(estimate.value or 0) >= 0.1 else 4)


def led_by(lead: str, sentences: str) -> str:
    return f"{lead}, {sentences[0].lower()}{sentences[1:]}"


def percent(estimate: Estimate) -> str:
    return figure(scaled(estimate, 100), "%")


def points(estimate: Estimate, signed: bool = False) -> str:
    return figure(scaled(estimate, 100), " points", signed)


def change(difference: Estimate, unit: str, more: str, less: str) -> str | None:
    """A difference in words, or None where its interval holds 0."""
    direction = sign(difference)
    if not direction:
        return None
    return f"{figure(scaled(difference, direction), unit)} {more if direction > 0 else less}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def line_up(setup: Setup) -> str:
    if setup.equal_players:
        return counted(len(setup.players), f"{setup.labels[0]} player")
    return listed(setup.labels)
