"""The players. Each file but the few shared ones is one player, with a `prepare` function."""
