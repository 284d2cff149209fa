"""The compiled engine: tables, state, random streams, legal actions and the game loop."""
