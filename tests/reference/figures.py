"""Figures from a separate C implementation of the rules, whose random streams differ from ours."""

import csv
from pathlib import Path


def _rows(name):
    with Path(__file__).with_name(name).open() as file:
        return list(csv.DictReader(file, delimiter=";"))


GAMES = _rows("games.csv")  # rates are percentages
ARRANGEMENTS = {row["heads"]: row for row in _rows("arrangements.csv")}  # red's, standard board
NEW_RULES = _rows("new_rules.csv")  # from a third implementation, with standard errors
EFFECTS = _rows("effects.csv")  # likewise, each from 20,000 games between greedy players
