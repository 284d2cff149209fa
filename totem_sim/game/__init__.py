"""The game in plain Python: board, cards, rules, and their validation."""
