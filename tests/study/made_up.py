"""Scorecards of counts that no game was played for, so that a verdict's threshold can be hit."""

import numpy as np

from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import Estimate
from totem_sim.study.counting import Need
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.measures.measure import OWN
from totem_sim.study.scorecard import Design, Scorecard

MANY = 10**8  # games, so that an interval is a hundredth of a point


def about(value, arm=0.5):
    return Estimate(value, value - arm, value + arm)


def tally(starter=50.0, red=50.0, games=MANY, unfinished=0.0, turns=40):
    """Of two players: the starter's and red's wins in %, and the unfinished share."""
    finished = round(games * (1 - unfinished))
    red_starting, red_second = (starter + red - 50) / 100, (red - starter + 50) / 100
    shares = [[red_starting, 1 - red_starting], [red_second, 1 - red_second]]
    seats = np.array([shares, shares]) * finished / 4
    seats = seats.round().astype(np.int64)
    lengths = np.zeros(turns + 2, np.int64)
    lengths[turns - 1] = lengths[turns + 1] = seats.sum() // 2
    return Tally(games, seats, seats.sum(axis=(0, 1)), lengths)


def card(*tallies, measures="order_gap,colour_gap,turns"):
    """Designs named 0, 1, 2..., whose games are independent. A text is a refusal."""
    setups = [Setup().changed({"max_rounds": 100 + n}) for n in range(len(tallies))]
    named = [
        (str(n), Design(unplayable=counted) if isinstance(counted, str) else Design(setup))
        for n, (setup, counted) in enumerate(zip(setups, tallies, strict=True))
    ]
    made = Scorecard({2: named}, read_measures(measures, 10))
    for column, counted in zip(made.columns, tallies, strict=True):
        if column.setup:
            tables = column._tables_of(OWN)
            made.counts[Need(tables, 1).key] = counted
    return made
