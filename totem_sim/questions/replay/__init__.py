"""replay: one game, turn by turn, and its review."""
