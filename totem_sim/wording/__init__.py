"""A finding in, a sentence out. Nothing here compares an estimate with a threshold."""

from totem_sim.wording import (  # noqa: F401
    boards,
    designs,
    evidence,
    family,
    play,
    playtests,
    replay,
    review,
    robustness,
    seats,
    strategy,
)
from totem_sim.wording.base import headline, lines, sentence

__all__ = ["headline", "lines", "sentence"]
