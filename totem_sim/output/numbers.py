"""Figures and lists as people read them."""

import math
from collections.abc import Iterable

from totem_sim.stats.estimate import (
    Estimate,
    Explained,
    bounds,
    half_width,
    reason_of,
    scaled,
    sign,
)

ORDINALS = ("first", "second", "third", "fourth")
_MOST_DECIMALS = 12


def round_up(games: float) -> int:
    """To two digits."""
    unit = 10 ** max(len(str(math.ceil(games))) - 2, 0)
    return int(math.ceil(games / unit) * unit)


def cell(estimate: Estimate, unit: str = "", signed: bool = False) -> str:
    """A value and its interval, with as many decimals as the interval's width warrants."""
    if estimate.value is None:
        return "n/a" if reason_of(estimate) else "too few"
    if isinstance(estimate, Explained):
        return f"exactly {estimate.value:zg}{unit}"
    ends, style = bounds(estimate), f"{'+' if signed else ''}z,.{_decimals(estimate)}f"
    if not ends:
        return f"{estimate.value:{style}}{unit} (no interval)"
    return f"{ends[0]:{style}}{unit} ({ends[1]:{style}} to {ends[2]:{style}})"


def bare(estimate: Estimate, unit: str = "", beside: Iterable[Estimate] = ()) -> str:
    """A value without its interval, to the digits that it and those beside it all warrant."""
    if estimate.value is None:
        return "n/a"
    has_tenths = half_width(estimate) > 0 and all(
        half_width(other) < (1 if abs(other.value) < 10 else 0.5)
        for other in (estimate, *beside)
        if other.value is not None
    )
    return f"{estimate.value:z,.{_off_the_ends(estimate, int(has_tenths))}f}{unit}"


def percent(rate: Estimate) -> str:
    return cell(scaled(rate, 100), "%")


def whole_percent(rate: Estimate) -> str:
    """Without its sign or its interval, and never 0 or 100 unless that is certain."""
    value = 100 * (rate.value or 0)
    if rate.low == rate.high and value in (0, 100):
        return f"{value:.0f}"
    return "<1" if value < 1 else ">99" if value > 99 else f"{value:.0f}"


def spoken(rate: Estimate) -> str:
    """A rate for an answer: a whole percentage, and never 0 or 100 unless that is certain."""
    return f"{whole_percent(rate)}%".replace("<", "under ").replace(">", "over ")


def counted(number: float, noun: str) -> str:
    return f"{number:,.12g} {noun}{'' if number == 1 else 's'}"


def with_players(counts: Iterable[int]) -> str:
    numbers = listed(map(str, counts))
    return f"with {numbers} player{'' if numbers == '1' else 's'}"


def listed(words: Iterable[str], last: str = "and", most: int = 0) -> str:
    """As in "a, b and c". With `most`, a longer list ends in a count of the rest."""
    items = list(words)
    if most and len(items) > most + 1:
        items[most:] = [f"{len(items) - most:,} more"]
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def led_by(lead: str, text: str) -> str:
    return f"{capital(lead)}, {text[:1].lower()}{text[1:]}"


def _decimals(estimate: Estimate) -> int:
    ends = (estimate.value, estimate.low, estimate.high)
    if all(isinstance(end, int | None) for end in ends):
        return 0
    arm = half_width(estimate)
    if not 0 < arm < math.inf:
        return 1
    # An interval that misses 0 must not be rounded onto it.
    finest = min([arm, *(abs(end) for end in ends if end)] if sign(estimate) else [arm])
    most = 2 if abs(estimate.value or 0) >= 0.1 else 4
    return _off_the_ends(estimate, min(max(math.ceil(-math.log10(finest)), 1), most))


def _off_the_ends(estimate: Estimate, decimals: int) -> int:
    """Enough decimals that a rate never reads 0 or 100 unless it is."""
    value = estimate.value or 0
    is_rate = 0 < value < 100 and 0 <= (estimate.low or 0) <= (estimate.high or 0) <= 100
    while is_rate and round(value, decimals) in (0, 100) and decimals < _MOST_DECIMALS:
        decimals += 1
    return decimals
