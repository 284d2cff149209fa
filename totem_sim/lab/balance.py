"""A design's scorecard and maps, from more and more games."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from totem_sim.analysis.common.options import Effort, play_scorecard
from totem_sim.analysis.compare import scorecard_of, setups_in
from totem_sim.analysis.flow import run_flow
from totem_sim.analysis.par import named
from totem_sim.analysis.placement import run_placement
from totem_sim.findings import designs
from totem_sim.game.squares import square_name
from totem_sim.lab import downloads, figures
from totem_sim.lab.design import COUNTS, Count, Design, Json, Message, Named, Text
from totem_sim.lab.runs import Run
from totem_sim.output.numbers import figure
from totem_sim.runner.setup import Setup
from totem_sim.study import defaults
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import (
    HEADLINES,
    MEASURES,
    PLAYER_RATES,
    default_measures,
    read_measures,
)
from totem_sim.study.scorecard import BASELINE, Scorecard, first_setup
from totem_sim.wording import sentence

LOOKS = (100, 600, 3_000, 20_000, defaults.GAMES_A_COUNT)  # games at each player count
_FIRST_WORTH_SHOWING = 3_000  # where games are quick
_QUICK_SECONDS, _LONG_SECONDS = 0.25, 20
_BUSIEST = 3


class Scoring(Named):
    baseline: Design | None = None
    measures: list[Text] = Field(default=list(HEADLINES), min_length=1, max_length=len(MEASURES))
    counts: list[Count] = Field(default=list(COUNTS), min_length=1, max_length=len(COUNTS))
    is_trial: bool = False  # of what a search offers, which its own games would flatter


class Surveying(Message):
    design: Design
    kind: Literal["placement", "flow"]
    count: Count
    colour: Text | None = None


def scorecards(asked: Scoring, run: Run) -> Iterator[Json]:
    sides = {BASELINE: asked.baseline, "this design": asked.design}
    seed = Setup.seed + asked.is_trial
    tables = {name: side.tables(asked.counts, seed) for name, side in sides.items() if side}
    for by_count in tables.values():
        first_setup(by_count.values())
    pairs = {n: [(name, by_count[n]) for name, by_count in tables.items()] for n in asked.counts}
    extra = [key for key in default_measures(setups_in(pairs)) if key not in HEADLINES]
    # With unequal players, who wins comes first.
    keys = sorted(dict.fromkeys(asked.measures + extra), key=lambda key: key not in PLAYER_RATES)
    measures = read_measures(keys, defaults.SECONDS_PER_TURN)
    counts: Counts = {}

    def look(games: int) -> Json:
        card = scorecard_of(pairs, [*measures, MEASURES["seating_gap"]], counts)
        play_scorecard(run, card, Effort(games))
        for design in card.by_design:
            first_setup(column.setup or column.unplayable for column in design)
        return _scorecard(card, [measure.key for measure in measures], asked, games)

    return sharpening(run, look)


def maps(asked: Surveying, run: Run) -> Iterator[Json]:
    setup = asked.design.table(asked.count)

    def arrangements(games: int) -> Json:
        result = run_placement(run, setup, Effort(2 * games), asked.colour, explains=False)
        ends = [{"title": title, **named(end.placed)} for title, end in result.ends().items()]
        said = [result.sentences()[0], *result.warnings]
        return {"games": 2 * games, "said": said, "colour": result.colour, "ends": ends}

    def squares(games: int) -> Json:
        result = run_flow(run, setup, Effort(games))
        visits = {square_name(square): found for square, found in result.squares().items()}
        ranked = sorted(visits, key=lambda name: -(visits[name].value or 0))[:_BUSIEST]
        listed = "; ".join(f"{name}, {figure(visits[name])}" for name in ranked)
        said = [f"Moves that end on each square, in a game. Busiest: {listed}.", *result.warnings]
        return {"games": games, "said": said, "visits": {k: v.value for k, v in visits.items()}}

    return sharpening(run, arrangements if asked.kind == "placement" else squares)


def sharpening(run: Run, look: Callable[[int], Json]) -> Iterator[Json]:
    """One command repeats any look. Slow games stop early."""
    is_quick = False
    for games in LOOKS:
        if is_quick and games < _FIRST_WORTH_SHOWING:
            continue
        before = run.seconds
        with run.stage("", games / sum(LOOKS)):
            result = look(games)
        seconds = run.seconds - before
        is_quick = games < _FIRST_WORTH_SHOWING and seconds < _QUICK_SECONDS
        if not is_quick:
            yield result
        if seconds > _LONG_SECONDS:
            return


def _scorecard(card: Scorecard, keys: Sequence[str], asked: Scoring, games: int) -> Json:
    *pinned, columns = card.by_design
    before = None
    if asked.is_trial and asked.baseline:
        names = Named(design=asked.baseline, people=asked.people).names()
        before = figures.scores(card, pinned[0], keys, names)
    told = [key for key in keys if key not in PLAYER_RATES]  # the verdict has those, by name
    changes = [designs.changes_of(card, columns, told if before else keys)] if pinned else []
    return {
        **figures.scores(card, columns, keys, asked.names()),
        "before": before,
        "games": games,
        "effects": list(map(sentence, changes)),
        "warnings": list(map(sentence, designs.caveats(card, card.columns))),
        "commands": downloads.commands([c.setup for c in columns if c.setup], keys, games),
    }
