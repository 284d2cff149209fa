"""The journal's versions side by side: each one's verdicts, and their ranking by fair seats."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from totem_sim.analysis.common.options import Effort, play_scorecard
from totem_sim.findings.goals import GAMES_FINISH, fair_seats, rank_designs
from totem_sim.lab import figures
from totem_sim.lab.balance import sharpening
from totem_sim.lab.design import COUNTS, Json, Message, Named
from totem_sim.lab.journal import Version
from totem_sim.lab.runs import Run
from totem_sim.runner.variants import MAX_VARIANTS
from totem_sim.study import defaults
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.scorecard import Column, Scorecard
from totem_sim.wording.brief import ranking_in_brief

_GOALS = [*fair_seats(defaults.MARGIN), GAMES_FINISH]
_SHOWN = ["turns"]


class Studying(Message):
    versions: list[Version] = Field(min_length=1, max_length=MAX_VARIANTS)


def studies(asked: Studying, run: Run) -> Iterator[Json]:
    """`versions` in a result has an entry for each that was asked for, or None."""
    designs = {n: v.design for n, v in enumerate(asked.versions) if v.design}
    tables = {n: design.tables() for n, design in designs.items() if design.playable_tables()}
    keys = [*_SHOWN, *(goal.measure for goal in _GOALS)]
    measures = read_measures(keys, defaults.SECONDS_PER_TURN)
    counts: Counts = {}

    def card_of(places: Sequence[int]) -> Scorecard:
        named = {c: [(asked.versions[n].name, tables[n][c]) for n in places] for c in COUNTS}
        return Scorecard(named, measures, counts, paired=False)

    def look(games: int) -> Json:
        card = card_of(list(tables))
        play_scorecard(run, card, Effort(games))
        played = dict(zip(tables, card.by_design, strict=True))
        entries = {
            n: figures.scores(card, columns, _SHOWN, Named(design=designs[n]).names())
            for n, columns in played.items()
        }
        # Where skill decides who wins, seats look fair whatever the rules.
        rivals = [n for n, columns in played.items() if _are_equal(columns)]
        summary = ""
        if rivals[1:]:
            ranking = rank_designs(card_of(rivals), _GOALS, [0] * len(rivals))
            for place in ranking.places:
                entries[rivals[place.index]]["rank"] = place.rank
            summary = ranking_in_brief(ranking)
        versions = [entries.get(n) for n in range(len(asked.versions))]
        return {"games": games, "summary": summary, "ranked": len(rivals), "versions": versions}

    return sharpening(run, look) if tables else iter(())


def _are_equal(columns: Sequence[Column]) -> bool:
    return all(column.setup.equal_players for column in columns if column.setup)
