"""Intervals, paired differences and stopping rules. Knows nothing of TOTEM."""
