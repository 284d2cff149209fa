"""Which candidate `tune` tries next, where there are too many to try them all.

Each goal's figure is guessed from the candidates so far, by Gaussian process regression. The guess
takes the keys' effects to add up, more or less, and near numbers to act alike.
"""

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from totem_sim.stats.extremes import Floats, Integers
from totem_sim.study.edits import size_of
from totem_sim.study.goals import JudgedGoal
from totem_sim.study.race import Candidate

Choice = tuple[int, ...]  # for each key, the place of a value in its list

_REMEMBERED, _PARENTS, _GUESSES = 100, 5, 1000  # candidates
_NOISE = 0.003  # of the figures' variance
_A_KEY = 1.5  # what one more changed key must gain, in the logarithm of the chance
_HOPELESS = 0.01  # a chance, for a smaller change than one that has met the goals
_FAR = 50.0  # in the place of a limit that a goal does not have


class Guesser:
    def __init__(self, steps: Sequence[Sequence[float]], is_number: Sequence[bool], seed: int):
        """`steps` say how far each value of each key is from the start."""
        self._steps, self._is_number, self._lots = steps, is_number, random.Random(seed)
        self._home = tuple(list(row).index(min(row)) for row in steps)

    def size(self, choice: Choice) -> float:
        return size_of(row[place] for row, place in zip(self._steps, choice, strict=True))

    def choices(self, tried: Mapping[Choice, Candidate], trials: int) -> Iterator[Choice]:
        """Single changes come first, the smallest first. The caller keeps `tried` up to date."""
        if math.prod(map(len, self._steps)) <= trials:
            every = itertools.product(*(range(len(row)) for row in self._steps))
            yield from sorted(every, key=self.size)
            return
        singles, each = {self._home}, max(trials // 3 // len(self._steps), 2)
        for key, row in enumerate(self._steps):
            for place in np.linspace(0, len(row) - 1, min(each, len(row))).round():
                singles.add((*self._home[:key], int(place), *self._home[key + 1 :]))
        yield from sorted(sorted(singles), key=self.size)[:trials]
        while len(tried) < trials and (choice := self._most_hopeful(tried)):
            yield choice

    def _most_hopeful(self, tried: Mapping[Choice, Candidate]) -> Choice | None:
        known = sorted(tried, key=lambda choice: tried[choice].rank)[:_REMEMBERED]
        known = [choice for choice in known if tried[choice].outcome != "not needed"]
        best = tried[known[0]]
        largest = best.size if best.outcome == "met" else math.inf
        drawn = {self._near(self._lots.choice(known[:_PARENTS])) for _ in range(_GUESSES)}
        options = sorted(c for c in drawn if c not in tried and self.size(c) < largest)
        if not options:
            return None
        chances = self._log_chances(options, {choice: tried[choice] for choice in known})
        if best.outcome == "met" and chances.max() < math.log(_HOPELESS):
            return None
        scores = chances - _A_KEY * np.array([self.size(choice) for choice in options])
        return options[int(scores.round(6).argmax())]  # rounded, so that any CPU agrees

    def _near(self, parent: Choice) -> Choice:
        """Some of its keys are drawn anew, or go back to the start."""
        choice = list(parent)
        for _ in range(self._lots.randint(1, 3)):
            key = self._lots.randrange(len(choice))
            anew = self._lots.randrange(len(self._steps[key]))
            choice[key] = self._lots.choice([anew, anew, self._home[key]])
        return tuple(choice)

    def _log_chances(self, options: Sequence[Choice], known: Mapping[Choice, Candidate]) -> Floats:
        """That each option can be played, and meets every goal."""
        by_goal: dict[object, dict[Choice, JudgedGoal]] = {}
        for choice, candidate in known.items():
            for heat, goals in candidate.goals.items():
                for judged in (goal for goal in goals if goal.estimate.value is not None):
                    by_goal.setdefault((heat, judged.goal), {})[choice] = judged
        unfit = np.array([any(column.unplayable for column in c.columns) for c in known.values()])
        total = self._log_chance(options, list(known), unfit * 1.0, -_FAR, 0.5)
        for measured in by_goal.values():
            total += self._log_chance(options, list(measured), *_tamed(list(measured.values())))
        return total

    def _log_chance(
        self, options: Sequence[Choice], known: Sequence[Choice], figures: Floats, *limits: float
    ) -> Floats:
        from scipy.special import ndtr

        old, new = np.array(known), np.array(options)
        across = self._likeness(new, old)
        weights = np.linalg.solve(self._likeness(old, old) + _NOISE * np.eye(len(old)), across.T).T
        guess = figures.mean() + weights @ (figures - figures.mean())
        left = np.maximum(1 - (weights * across).sum(axis=1), _NOISE)
        doubt = (figures.std() + 0.01) * np.sqrt(left)
        low, high = limits
        half, off = (high - low) / 2, abs(guess - (high + low) / 2)
        return np.asarray(np.log(ndtr((half - off) / doubt) - ndtr((-half - off) / doubt) + 1e-300))

    def _likeness(self, some: Integers, others: Integers) -> Floats:
        by_key = []
        for key, (row, is_number) in enumerate(zip(self._steps, self._is_number, strict=True)):
            apart = abs(some[:, key, None] - others[:, key])
            by_key.append(np.exp(-apart / len(row)) if is_number else np.exp(-1.0 * (apart > 0)))
        return np.asarray(0.7 * np.mean(by_key, axis=0) + 0.3 * np.prod(by_key, axis=0))


def _tamed(measured: Sequence[JudgedGoal]) -> tuple[Floats, float, float]:
    """One goal's figures and its two limits, on a scale that draws wild figures in."""
    goal, figures = measured[0].goal, np.array([judged.estimate.value for judged in measured])
    centre = goal.high if math.isfinite(goal.high) else goal.low
    scale = max(float(np.median(abs(figures - centre))), measured[0].measure.noticeable)
    tamed = np.arcsinh((np.array([goal.low, goal.high, *figures]) - centre) / scale)
    return tamed[2:], max(tamed[0], -_FAR), min(tamed[1], _FAR)
