"""A slow, plain-Python twin of the rules, and a referee for recorded games."""
