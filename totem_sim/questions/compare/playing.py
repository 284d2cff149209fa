"""The games of a comparison: the scorecard, the leaders' fresh games, and the best one's costs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from totem_sim.questions.compare.result import DIFFERENCES, MOST_SHOWN, Comparison
from totem_sim.study import defaults
from totem_sim.study.changes import consequences
from totem_sim.study.counting import Counts
from totem_sim.study.goals import GAMES_FINISH, judge_among
from totem_sim.study.measures.catalogue import (
    PLAYER_RATES,
    cost_measures,
    default_measures,
    read_measures,
)
from totem_sim.study.measures.measure import Measure
from totem_sim.study.race import Confirmation
from totem_sim.study.ranking import rank_designs
from totem_sim.study.request import STUDY_OPTIONS, Request
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import Designs, Scorecard, first_setup, setups_in, win_rates
from totem_sim.study.store import study

LEADERS = 5
_COSTS_SHARE = 1 / 4  # the most of the games for a measure that is only a cost


@question((*STUDY_OPTIONS, "goals", "margin"))
def compare(sampler: Sampler, variants: Any = ()) -> Comparison:
    """Score and rank variants beside the baseline that the options describe, on paired games.

    A variant is a rules name, a rules file, "key=value key=value" or a dict of such keys; many may
    come as a DataFrame or a spreadsheet. With none, the baseline is scored alone. `out` stores the
    study, and `resume` adds to it. `stored` is a run, study or report whose design is the baseline.
    """
    listed = variants if isinstance(variants, list | tuple) else [variants]
    return study(sampler, "compare", listed, run)


def run(sampler: Sampler | None, request: Request, counts: Counts) -> Comparison:
    """Play what `counts` lack. Without a sampler, the result is of what they hold."""
    designs, goals = request.designs(), request.read_goals()
    keys = list(request.measures or default_measures(setups_in(designs)))
    if request.goals:
        keys += [goal.measure for goal in goals if goal != GAMES_FINISH]
    measures = read_measures([*keys, *(goal.measure for goal in goals)], request.seconds_per_turn)
    card = scorecard_of(designs, measures, counts)
    sizes = [0, *(variant.size for variant in request.variants)]

    def result(notes: tuple[str, ...] = ()) -> Comparison:
        return Comparison(
            setup=first_setup(card.by_design[0]),
            notes=notes,
            card=card,
            measures=list(dict.fromkeys(keys)),
            goals=goals,
            ranked=rank_designs(card.by_design, goals, sizes),
            has_own_goals=bool(request.goals),
            has_own_measures=bool(request.measures),
            remarks={variant.name: variant.note for variant in request.variants},
            margin=request.margin,
            seconds_per_turn=float(request.seconds_per_turn),
        )

    is_study = len(request.variants) > MOST_SHOWN
    if sampler:
        sampler.so_far = lambda: result() if any(c.games for c in card.by_design[0]) else None
        later = _COSTS_SHARE + (LEADERS if is_study else 0)  # designs' worth of games
        with sampler.stage("", len(sizes) / (len(sizes) + later)):
            sampler.fill(card)
    if not request.is_whole and not card.is_complete:
        return replace(result(), partial=True)
    comparison = result(request.effort.shortfall(win_rates(card.columns)))
    if is_study:
        comparison = _with_fresh_games(sampler, request, comparison)
    return _with_costs(sampler, request, comparison)


def scorecard_of(designs: Designs, measures: Iterable[Measure], counts: Counts) -> Scorecard:
    """With the measures that every comparison has, as they cost no more games."""
    most = max((len(setup.players) for setup in setups_in(designs)), default=0)
    always = read_measures([*DIFFERENCES, *PLAYER_RATES[:most]], defaults.SECONDS_PER_TURN)
    return Scorecard(designs, [*always, *measures], counts)


def _with_fresh_games(sampler: Sampler | None, request: Request, first: Comparison) -> Comparison:
    """The best of many flatters itself, so the leaders play again under the next seed."""
    leaders, card = first.ranked[:LEADERS], first.card
    indices = [place.index for place in leaders if place.index]
    variants = [request.variants[index - 1] for index in indices]
    fresh = Confirmation.of(
        request.baseline, variants, first.goals, card.measures.values(), False, card.counts
    ).card
    if sampler:
        with sampler.stage("confirming the leaders", LEADERS / (len(first.ranked) + LEADERS)):
            _play_as_many(sampler, fresh, first)
    if not fresh.is_complete:
        return _lacking(first, request, "The leaders are not confirmed")
    columns = dict(zip([0, *indices], fresh.by_design, strict=True))
    confirmed = [
        replace(p, judgement=judge_among(columns[p.index], first.goals, LEADERS), is_confirmed=True)
        for p in leaders
    ]
    return replace(first, ranked=[*confirmed, *first.ranked[LEADERS:]])


def _with_costs(sampler: Sampler | None, request: Request, first: Comparison) -> Comparison:
    """A variant that is named as the best is checked for what the scorecard has not measured."""
    if not (best := first.advised):
        return first
    baseline = request.baseline.on_next_seed if best.is_confirmed else request.baseline
    designs = baseline.beside([request.variants[best.index - 1]])
    costs = cost_measures(setups_in(designs))
    missing = [key for key in costs if key not in first.card.measures]
    measures = [
        measure.cheaper(min(measure.source.share, _COSTS_SHARE))
        for measure in read_measures(missing, request.seconds_per_turn)
    ]
    card = Scorecard(designs, measures, first.card.counts)
    if sampler:
        with sampler.stage("checking what the best costs", 1):
            _play_as_many(sampler, card, first)
    if not card.is_complete:
        return _lacking(first, request, "The best design has not been checked for every cost")
    known = dict.fromkeys(key for key in (*first.measures, *costs) if key not in missing)
    found = consequences(best.judgement.columns, known) + consequences(card.by_design[1], missing)
    return replace(first, checked=found)


def _play_as_many(sampler: Sampler, card: Scorecard, first: Comparison) -> None:
    sampler.so_far = lambda: first
    for count, columns in first.card.by_count.items():
        games = max(column.games for column in columns)
        with sampler.stage("", count / sum(card.by_count)):
            card.play(sampler.pool, count, games)
            card.play_placement(sampler.pool, count, games)


def _lacking(comparison: Comparison, request: Request, lack: str) -> Comparison:
    note = f"{lack}, as the stored study lacks the games. --resume plays them."
    return replace(comparison, notes=(*comparison.notes, note), to_play=request.to_play)
