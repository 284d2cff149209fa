"""The headline figures again, with one assumption changed at a time."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import COLOURS, RECONSTRUCTED
from totem_sim.game.generated import generated_name
from totem_sim.output.numbers import listed
from totem_sim.output.teller import changes_words
from totem_sim.questions.robustness.findings import BEST_CHAIR, BOARD_KINDS, SUBJECTS, Assumption
from totem_sim.questions.robustness.result import Robustness
from totem_sim.questions.simulate import simulate
from totem_sim.runner.setup import MAX_SEED, Setup, changes_text
from totem_sim.runner.tally import Tally
from totem_sim.stats.estimate import Estimate, normal_quantile, sign
from totem_sim.study import defaults
from totem_sim.study.evidence import obstacle
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.measure import GameSource, Measure
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import Column, Design, Scorecard

SKILLS = ("child", "greedy", "planner", "expert", "master")
READINGS = {
    "placement": ("marked", "anywhere"),
    "colours": ("red,blue", "red,green"),
    "ell_path": ("either", "long-first", "short-first", "jump"),
    "discard": ("stuck", "free"),
    "pass_card": ("at-will", "forced"),
    "finish": ("exact", "overshoot"),
    "first_pickup": ("any", "nearest"),
    "direction": ("any", "towards"),
    "rules": ("up-to",),
}
_CHAIRS = COLOURS[:3]


def _lead(seat: int, tally: Tally, alpha: float) -> Estimate:
    """A chair's win rate minus that of the best other chair."""
    games = max(tally.finished, 1)
    rates = [wins / games for wins in tally.wins("colour")]
    own, reach = rates.pop(seat), normal_quantile(alpha / len(_CHAIRS))
    leads = [(own - r, reach * math.sqrt((own + r - (own - r) ** 2) / games)) for r in rates]
    return Estimate(*(min(lead + end * arm for lead, arm in leads) for end in (0, -1, 1)))


_BOTH_RULES = GameSource(
    "both rules", lambda s: [s.changed({"alternate": on}) for on in (True, False)]
)
# By the name of each headline figure, its measure between two copies of the first player.
_OF_TWO = {
    "first_player": replace(MEASURES["first_player"], above_fair=True),
    "placement": MEASURES["placement_gap"],
    "young": replace(
        MEASURES["turns"], key="young", estimate=None, source=_BOTH_RULES, is_contrast=True
    ),
    "turns": MEASURES["turns"],
    "skill": MEASURES["skill"],
}
_OF_THREE = {"chair": MEASURES["colour_gap"]} | {
    colour: Measure(colour, "lead", "points", 1, "", estimate=partial(_lead, seat))
    for seat, colour in enumerate(_CHAIRS)
}


@question()
def robustness(sampler: Sampler, *, boards: int | None = None) -> Robustness:
    """Repeat the headline findings on each reconstruction, other reading and level of skill.

    With `boards`, so many generated ones take the place of the readings and the levels of skill.
    The findings are measured between copies of the first player of the line-up.
    """
    generated = 0 if boards is None else values.integer("boards", boards, 1, defaults.MAX_BOARDS)
    setup = sampler.unchecked([2, 3])
    start = setup.table_of(2)
    assumptions = [Assumption("as given", "as given", seed=setup.seed)]
    for other in _other_assumptions(setup.seed, generated):
        table = _design(setup, other, 2).setup
        if not table or not table.plays_like(start):
            assumptions.append(other)
    two, three = (
        Scorecard(
            {count: [(tried.name, _design(setup, tried, count)) for tried in assumptions]},
            measures.values(),
            paired=False,
        )
        for count, measures in ((2, _OF_TWO), (3, _OF_THREE))
    )
    result = partial(_result, start, assumptions, two, three, bool(generated))
    sampler.so_far = lambda: result() if two.columns[0].games else None
    games = sampler.effort.games
    if sampler.effort.precision:
        with sampler.stage("", 0):
            games = simulate.ask(sampler.at(start)).games
    for card, name, share in (two, "2 players", 0.7), (three, "3 players", 0.3):
        with sampler.stage(name, share):
            sampler.at(start, games).fill(card)
    return result()


def _other_assumptions(seed: int, boards: int) -> Iterator[Assumption]:
    for key, choices in ({"board": RECONSTRUCTED} | ({} if boards else READINGS)).items():
        for choice in choices:
            changes = {key: choice}
            yield Assumption(changes_text(changes), changes_words(changes), changes, seed)
    for skill in () if boards else SKILLS:
        yield Assumption(f"{skill} players", f"{skill} players", {"line_up": [skill] * 3}, seed)
    symmetric = boards - boards // 4
    for number in range(1, boards + 1):
        is_lopsided = number > symmetric
        board = generated_name(number - symmetric if is_lopsided else number, is_lopsided)
        # With seeds of their own, the boards share no luck, so their noise can be taken out.
        own_seed, kind = (seed + number) % (MAX_SEED + 1), BOARD_KINDS[is_lopsided]
        yield Assumption(f"board={board}", board, {"board": board}, own_seed, kind)


def _design(setup: Setup, assumption: Assumption, count: int) -> Design:
    if count == 3 and "colours" in assumption.changes:
        return Design(unplayable="two colours say nothing of three players")
    seeded = Design(replace(setup, seed=assumption.seed))
    return seeded.then(lambda given: given.table_of(count)).changed(assumption.changes)


def _result(
    start: Setup, tried: list[Assumption], two: Scorecard, three: Scorecard, has_boards: bool
) -> Robustness:
    given = two.columns[0]
    if given.unplayable:
        raise InputError(given.unplayable)
    chair, assumptions, left_out, judged = "", [], [], 0
    for assumption, of_two, of_three in zip(tried, two.columns, three.columns, strict=True):
        if of_two is not given and (of_two.games or of_two.unplayable):
            if doubt := obstacle(of_two):
                left_out.append(f"{assumption.words} ({doubt.kind})")
            else:
                judged += 1
        if not of_two.games:
            continue
        figures = _estimates(of_two, _OF_TWO) | _estimates(of_three, _OF_THREE)
        if has_boards:
            chair = chair or max(_CHAIRS, key=lambda colour: figures[colour].value or 0)
            figures[BEST_CHAIR] = figures[chair]
        estimates = {name: figures[name] for name in SUBJECTS if name in figures}
        best = next((colour for colour in _CHAIRS if sign(figures[colour]) > 0), None)
        assumptions.append(replace(assumption, estimates=estimates, best_chair=best))
    note = f"Left out: {listed(left_out, most=3)}."
    return Robustness(
        setup=start,
        notes=(note,) if left_out and not obstacle(given) else (),
        games=given.games,
        unfinished=given.games - (given.tally.finished if given.tally else 0),
        assumptions=assumptions,
        judged=judged,
    )


def _estimates(column: Column, measures: Mapping[str, Measure]) -> dict[str, Estimate]:
    if obstacle(column):
        return dict.fromkeys(measures, Estimate())
    return {name: column.value(measure.key) for name, measure in measures.items()}
