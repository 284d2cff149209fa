"""The arrangement that a spiteful neighbour lays out."""

import math
from functools import lru_cache

from totem_sim.errors import InputError
from totem_sim.game.layout import Arrangement, Handicap, Layout
from totem_sim.solver import solitaire

_REFUSAL = "spite chooses an arrangement by its par, which cannot be solved"


def check_spite(layout: Layout, seat: int, victim: Handicap) -> None:
    """Refuse, without solving anything, if no arrangement can be chosen for this seat's player."""
    if layout.rules.placement != "marked":
        raise InputError(f"spite needs placement=marked, not placement={layout.rules.placement}")
    if layout.seats[seat].heads or layout.seats[seat].feet:
        raise InputError(
            f"spite cannot be used with {layout.colours[seat]}'s fixed pieces, as the neighbour "
            "chooses where they go"
        )
    own = layout.with_handicap(victim)
    try:
        solitaire.check_size(own, own.seats[seat], victim.young)
    except solitaire.TooLargeError as error:
        raise InputError(f"{_REFUSAL}: {error}") from None


@lru_cache(maxsize=64)
def worst_arrangement(layout: Layout, seat: int, victim: Handicap) -> Arrangement:
    """That with no par, or else the highest; of equal ones, the first that `par` lists."""
    own = layout.with_handicap(victim)
    try:
        pars = solitaire.pars(own, own.seats[seat], victim.young)
    except solitaire.TooLargeError as error:
        raise InputError(f"{_REFUSAL}: {error}") from None
    return max(pars, key=lambda arrangement: round(pars[arrangement] or math.inf, 4))
