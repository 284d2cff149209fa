"""The formats of a playtest log. `game/playtests.py` reads either."""
