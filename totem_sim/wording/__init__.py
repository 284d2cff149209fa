"""A finding in, a sentence out. Nothing here compares an estimate with a threshold."""

from totem_sim.wording import designs, evidence, play, playtests, robustness, seats, strategy  # noqa: F401
from totem_sim.wording.base import headline, sentence

__all__ = ["headline", "sentence"]
