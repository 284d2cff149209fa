"""How well, and how fast, do real tables play? A playtest log, matched to the simulation."""
