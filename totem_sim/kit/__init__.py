"""The playtest kit: a design as one PDF, to print at home. Nothing here plays a game."""
