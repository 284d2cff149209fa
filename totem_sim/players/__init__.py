"""The players. Each file but the registry is one player, with a `prepare` function."""
