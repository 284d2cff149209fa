"""Does a log look like simulated games, and could it show a seat's edge?"""

import math
from dataclasses import dataclass

import numpy as np

from totem_sim.output.numbers import cell
from totem_sim.questions.calibrate.logged import LoggedGames
from totem_sim.questions.calibrate.replays import Replays
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile, sign
from totem_sim.stats.matching import chance_of_disagreement, spread_ratio

_ALPHA_A_CHECK = ALPHA / 3
_POWER = 0.8  # the chance of confirming a true edge


@dataclass(frozen=True)
class LogCheck:
    name: str
    asks: str
    passed: bool
    found: str = ""


def checks_of(logged: LoggedGames, replays: Replays) -> list[LogCheck]:
    """Those that a log allows. One that fits fails any of them at most 5% of the time."""
    seen, simulated = logged.logs, replays.logs(logged.lengths)
    checks = []
    ratio = spread_ratio(seen, simulated)
    if ratio.value is not None:
        passed = not sign(spread_ratio(seen, simulated, _ALPHA_A_CHECK), 1)
        found = f"{cell(ratio)} times as much"
        checks.append(LogCheck("spread", "Lengths vary as simulated ones do", passed, found))
    if len(simulated) > 1:
        passed = chance_of_disagreement(seen, simulated) >= _ALPHA_A_CHECK
        checks.append(LogCheck("player_counts", "One skill fits every number of players", passed))
    if first_player := _first_player_check(logged, replays):
        checks.append(first_player)
    return checks


def _first_player_check(logged: LoggedGames, replays: Replays) -> LogCheck | None:
    from scipy.special import bdtr, bdtrc

    wins, games, expected = 0, 0, np.zeros(3)
    for count in logged.counts:
        won, known = logged.first_wins(count)
        if count > 1 and (rate := bounds(replays.first_rate(count))):
            wins, games = wins + won, games + known
            expected += known * np.array(rate)
    if not games:
        return None
    # The simulated rate has an error too, which matters beside a very long log.
    _, low, high = map(float, expected / games)
    chance = min(float(bdtr(wins, games, low)), float(bdtrc(wins - 1, games, high)))
    asks = "The first player wins as often as simulated"
    found = f"{wins:,} of {games:,} games, against {expected[0]:,.0f}"
    return LogCheck("first_player", asks, 2 * chance >= _ALPHA_A_CHECK, found)


def games_to_confirm(first_rate: Estimate, players: int) -> int:
    """The logged games that would usually show the first player's simulated edge."""
    fair = 1 / players
    rate, *ends = bounds(first_rate) or (0, 0, 1)
    if not sign(first_rate, fair):  # the largest edge that there may be
        rate = max(ends, key=lambda end: abs(end - fair))
    doubt = normal_quantile(ALPHA) * math.sqrt(fair * (1 - fair))
    doubt += normal_quantile(2 * (1 - _POWER)) * math.sqrt(rate * (1 - rate))
    return math.ceil((doubt / (rate - fair)) ** 2)
