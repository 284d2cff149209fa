"""Figures from more and more games: a design's scorecard, its maps, and the journal's ranking."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from totem_sim.game.values import as_text
from totem_sim.lab import figures
from totem_sim.lab.design import Blueprint, Count, Json, Message, Text, download_name
from totem_sim.lab.runs import Run
from totem_sim.output.numbers import capital
from totem_sim.questions.flow import flow
from totem_sim.questions.par import named
from totem_sim.questions.placement import rate_arrangements
from totem_sim.runner.setup import Setup
from totem_sim.runner.variants import MAX_VARIANTS
from totem_sim.shell import command_line
from totem_sim.study import defaults
from totem_sim.study.changes import consequences
from totem_sim.study.counting import Counts
from totem_sim.study.goals import GAMES_FINISH, fair_seats
from totem_sim.study.measures import catalogue
from totem_sim.study.ranking import rank_designs
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import BASELINE, Scorecard, first_setup
from totem_sim.study.standing import GAPS, progress

LOOKS = (100, 600, 3_000, 20_000, defaults.GAMES_A_COUNT)  # games at each player count
LAST_LOOK = 500_000  # only on request
_FIRST_WORTH_SHOWING = 3_000  # where games are quick
_QUICK_SECONDS, _LONG_SECONDS = 0.25, 20
_GOALS = [*fair_seats(defaults.MARGIN), GAMES_FINISH]


class Scoring(Message):
    design: Blueprint
    baseline: Blueprint | None = None
    measures: list[Text] = Field(default=[], max_length=len(catalogue.MEASURES))
    games: int = Field(default=0, ge=0, le=LAST_LOOK)  # if any, the only look
    is_offer: bool = False  # so its costs are measured too


class Surveying(Message):
    design: Blueprint
    kind: Literal["placement", "flow"]
    count: Count
    colour: Text | None = None


class Studying(Message):
    designs: list[Blueprint | None] = Field(min_length=1, max_length=MAX_VARIANTS)


def scorecards(asked: Scoring, run: Run) -> Iterator[Json]:
    design = asked.design
    counts: Counts = {}
    first_setup(design.tables().values())
    setups = list(design.playable_tables().values())
    keys = ["turns", *asked.measures]
    keys += [key for key in catalogue.default_measures(setups) if key not in catalogue.HEADLINES]
    if any(setup.rules.has_hits for setup in setups):
        keys += ["ganging_up", "complete_hits"]
    if asked.is_offer and setups[-1].equal_players:
        keys += catalogue.cost_measures(setups)
    keys = [key for key in dict.fromkeys(keys) if key not in catalogue.PLAYER_RATES]

    def look(games: int) -> Json:
        card = played(run, design, games, keys, counts, asked.baseline)
        columns = card.by_design[-1]
        first_setup(columns)
        more = next((n for n in (*LOOKS, LAST_LOOK) if n > games), 0)
        told = keys if setups[-1].equal_players else [*keys, "player_gap"]
        changes = list(consequences(columns, told).changes)
        if asked.is_offer:  # its heading says what it mends
            changes = [change for change in changes if change.merit <= 0 or not change.measure.gap]
        return figures.scores(columns, keys, design.names) | {
            "games": games,
            "more": more,
            "steps": figures.next_steps(columns, can_sharpen=bool(more)),
            "progress": progress(columns) if asked.baseline else None,
            "changes": [{"text": f"{capital(c.words)}.", "merit": c.merit} for c in changes],
            "commands": [_command(setup, keys, games) for setup in setups],
        }

    return sharpening(run, look, [asked.games] if asked.games else LOOKS)


def _command(setup: Setup, keys: Sequence[str], games: int) -> str:
    """It repeats one table's figures, beside the board's download."""
    words = ["totem-sim", "compare", "--board", download_name("board", setup.board.to_toml())]
    for key, value in setup.differences().items():
        words += ["--set", f"{key}={as_text(value)}"]
    words += ["--players", as_text(setup.labels), "--measure", ",".join(keys)]
    return command_line([*words, "--games", str(games)])


def report(asked: Scoring, run: Run) -> Iterator[str]:
    """The page says so if it has fewer games than the scorecard."""
    from totem_sim.report.write import report_page  # slow to import

    yield report_page(run, first_setup(asked.design.tables().values()), seen=asked.games).decode()


def played(
    run: Run,
    design: Blueprint,
    games: int,
    keys: Sequence[str],
    counts: Counts,
    baseline: Blueprint | None = None,
) -> Scorecard:
    """At the design's own tables, with all that its verdicts need."""
    sides = {BASELINE: baseline, "this design": design}
    tables = {name: side.tables(design.counts) for name, side in sides.items() if side}
    card = Scorecard(
        {n: [(name, by_count[n]) for name, by_count in tables.items()] for n in design.counts},
        catalogue.read_measures([*keys, *GAPS], defaults.SECONDS_PER_TURN),
        counts,
    )
    Sampler(games=games, pool=run).fill(card)
    return card


def studies(asked: Studying, run: Run) -> Iterator[Json]:
    """Each design's verdicts, if it can be played, and its rank by fair seats."""
    designs = {n: d for n, d in enumerate(asked.designs) if d and d.playable_tables()}
    counts: Counts = {}

    def look(games: int) -> Json:
        columns, scores = {}, {}
        for n, design in designs.items():
            with run.stage("", 1 / len(designs)):
                columns[n] = played(run, design, games, ["turns", "unfinished"], counts).columns
            scores[n] = figures.scores(columns[n], ["turns"], design.names)
        # Where skill decides who wins, seats look fair whatever the rules.
        rivals = [
            n
            for n, design in designs.items()
            if design.counts == defaults.COUNTS and design.unboarded().equal_players
        ]
        if rivals[1:]:
            ranking = rank_designs([columns[n] for n in rivals], _GOALS, [0] * len(rivals))
            for place, entry in enumerate(ranking):
                scores[rivals[entry.index]] |= {"rank": entry.rank, "place": place}
        return {"games": games, "ranked": len(rivals), "scores": scores}

    return sharpening(run, look, LOOKS)


def maps(asked: Surveying, run: Run) -> Iterator[Json]:
    sampler = Sampler(start=asked.design.table(asked.count), pool=run)

    def arrangements(games: int) -> Json:
        result = rate_arrangements(sampler.at(games=2 * games), asked.colour)
        ends = [] if result.doubt else [result.ranked[0], result.ranked[-1]]
        placed = [named(end.alike[0]) for end in ends]
        return {"games": 2 * games, "said": result.answer, "colour": result.colour, "ends": placed}

    def squares(games: int) -> Json:
        visits = flow.ask(sampler.at(games=games)).squares
        said = "Moves that end on each square, in a game."
        return {"games": games, "said": said, "visits": {k: v.value for k, v in visits.items()}}

    return sharpening(run, arrangements if asked.kind == "placement" else squares, LOOKS)


def sharpening(run: Run, look: Callable[[int], Json], looks: Sequence[int]) -> Iterator[Json]:
    """One command repeats any look. Slow games stop early."""
    is_quick = False
    for games in looks:
        if is_quick and games < _FIRST_WORTH_SHOWING:
            continue
        before = run.seconds
        with run.stage("", games / sum(looks)):
            result = look(games)
        seconds = run.seconds - before
        is_quick = games < min(_FIRST_WORTH_SHOWING, looks[-1]) and seconds < _QUICK_SECONDS
        if not is_quick:
            yield result
        if seconds > _LONG_SECONDS:
            return
