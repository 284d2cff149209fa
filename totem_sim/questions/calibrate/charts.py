"""The figure of `calibrate`: the people, or else the log's lengths over the simulated ones."""

from collections.abc import Mapping, Sequence

import numpy as np

from totem_sim.output.exhibits import MOST_ROWS, MUTED, Bar, Chart, Curves
from totem_sim.output.numbers import counted
from totem_sim.questions.calibrate.logged import LoggedGames
from totem_sim.questions.calibrate.people import PeopleFit, Person
from totem_sim.questions.calibrate.replays import Replays
from totem_sim.stats.estimate import scaled
from totem_sim.stats.extremes import Floats
from totem_sim.stats.rates import wilson

_POINTS = 24  # on a curve


def people_charts(fit: PeopleFit) -> list[Chart]:
    persons = sorted(_regulars(fit.persons), key=lambda person: person.level)
    slips = [Bar(p.name, scaled(p.mistakes, 100)) for p in persons if p.shows_skill]
    chances = [
        Bar(
            f"{pair.name} against {pair.against}",
            scaled(pair.rate, 100),
            "" if pair.clear else MUTED,
        )
        for pair in fit.rivals
    ]
    charts = [
        Chart("Turns on which each slips, and moves at random", slips),
        Chart(
            "Wins, one against one (grey: not yet sure)", chances, line=(50, "even"), span=(100,)
        ),
    ]
    return [chart for chart in charts if chart.bars]


def wins_chart(persons: Sequence[Person]) -> Chart:
    bars = [Bar(p.name, scaled(wilson(p.wins, p.games), 100)) for p in _regulars(persons)]
    return Chart("Logged games won", bars)


def _regulars(persons: Sequence[Person]) -> list[Person]:
    return sorted(persons, key=lambda person: -person.games)[:MOST_ROWS]


def lengths_curves(logged: LoggedGames, by_level: Mapping[float, Replays]) -> list[Curves]:
    """In turns, or in minutes if the log has nothing else."""
    curves = []
    for count in sorted(logged.counts):
        lengths = logged.turns(count) if logged.lengths else logged.minutes(count)
        if not lengths:
            continue
        samples: dict[str, Floats] = {"Your games": np.array(lengths)}
        for level, replays in by_level.items():
            histogram = replays.lengths(count)
            turns = np.repeat(np.arange(len(histogram), dtype=float), histogram)
            if logged.lengths:
                samples["Simulated"] = turns
            else:
                pace = replays.pace_to_match(logged)
                samples[f"{level:.0%} slips, {pace:.0f} s a turn"] = turns * pace / 60
        curves.append(_over_by(samples, count, "Turns" if logged.lengths else "Minutes"))
    return curves


def _over_by(samples: Mapping[str, Floats], count: int, unit: str) -> Curves:
    ends = np.hstack([np.quantile(sample, (0.005, 0.995)) for sample in samples.values()])
    steps = np.linspace(ends.min(), ends.max(), _POINTS).tolist()
    lines = {
        name: {x: scaled(wilson(int((sample <= x).sum()), len(sample)), 100) for x in steps}
        for name, sample in samples.items()
    }
    return Curves(
        f"How soon games of {counted(count, 'player')} are over", unit, "% of games", lines
    )
