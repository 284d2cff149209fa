"""calibrate: how well, and how fast, do real tables play? A log, matched to the simulation."""
