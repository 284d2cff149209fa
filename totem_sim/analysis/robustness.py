"""Does it hold? The headline findings again, with one assumption changed at a time."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.counts import changed, first_setup
from totem_sim.analysis.common.findings import FINDINGS, HOLDS, Finding, findings_of
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.family import LEADS, Family, Member, best_chair, family_boards
from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.game.board import BUNDLED
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import MAX_SEED, Changes, Setup, changes_text
from totem_sim.stats.estimate import Estimate, bounds

AS_GIVEN = "as given"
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
_MANY_UNFINISHED = 0.01
_MOST_NOTES = 8


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Robustness(Result):
    """Each finding under each assumption. The first assumption is the set-up as given."""

    games: int
    found: dict[str, dict[str, Estimate]]
    unfinished: int  # as given
    family: Family | None = None

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def setups(self) -> list[Setup]:
        return [self.setup, *(Setup().changed({"board": name}) for name in BUNDLED)]

    def status(self, assumption: str, name: str) -> str:
        """Whether a finding "holds" under an assumption, "changes", or is "unclear"."""
        return FINDINGS[name].status(self.found[AS_GIVEN][name], self.found[assumption][name])

    def size_status(self, assumption: str, name: str) -> str:
        return FINDINGS[name].size_status(self.found[AS_GIVEN][name], self.found[assumption][name])

    def sentences(self) -> list[str]:
        if self.family and self.family.members:
            return [*self.family.sentences(), HOLDS]
        given = self.found[AS_GIVEN]
        said = [
            " ".join([finding.claim(given[name]), *self._support(name)])
            for name, finding in FINDINGS.items()
            if bounds(given[name])
        ]
        return [*said, HOLDS]

    def _support(self, name: str) -> list[str]:
        statuses = {a: self.status(a, name) for a in self.found if a != AS_GIVEN}
        holds, changes, unclear = (
            [a for a in statuses if statuses[a] == status]
            for status in ("holds", "changes", "unclear")
        )
        tried, is_level = len(holds + changes + unclear), FINDINGS[name].margin is None
        parts = []
        if holds:
            share = f"all {tried}" if len(holds) == tried else f"{len(holds)} of {tried}"
            respect = "size" if is_level else "direction"
            parts.append(f"holds in {respect} under {share} other assumptions")
        if changes:
            parts.append(f"changes with {wording.listed(changes)}")
        if unclear:
            parts.append(f"takes more games to tell under {len(unclear)} of {tried}")
        said = [f"That {'; it '.join(parts)}."] if parts else []
        if holds and not is_level:
            said.append(self._size(name, holds))
        return said

    def _size(self, name: str, assumptions: list[str]) -> str:
        """What becomes of an effect's size, under the assumptions that keep its direction."""
        others = sorted(
            (self.found[a][name].value or 0, a)
            for a in assumptions
            if self.size_status(a, name) == "changes"
        )
        if not others:
            return "Where its direction holds, its size does not clearly change."
        given = self.found[AS_GIVEN][name].value or 0
        farthest = [a for value, a in others[:1] if value < given]
        farthest += [a for value, a in others[-1:] if value > given]
        ends = [f"{wording.figure(self.found[a][name])} with {a}" for a in farthest]
        return f"Its size changes under {len(others)} of those, as far as {wording.listed(ends)}."

    def cells(self) -> Iterator[tuple[str, str, Estimate, str, str]]:
        for assumption, found in self.found.items():
            for name in FINDINGS:
                statuses = self.status(assumption, name), self.size_status(assumption, name)
                yield assumption, name, found[name], *statuses

    def rows(self) -> list[dict[str, Any]]:
        rows = [_row(*cell) for cell in self.cells()]
        if family := self.family:
            for member, name in itertools.product(family.members, family.findings):
                found, statuses = (
                    family.estimate(member.found, name),
                    family.statuses(member.found, name),
                )
                row = _row(f"board={member.board}", name, found, *statuses)
                rows.append(row | {"played_on": f"{member.board} (reconstruction)"})
        return rows

    def figures(self) -> dict[str, Any]:
        keys = ("assumption", "finding", "estimate", "status", "size")
        figures = {
            "games": self.games,
            "findings": [dict(zip(keys, cell, strict=True)) for cell in self.cells()],
        }
        if not (family := self.family):
            return figures
        boards = [
            {
                "board": member.board,
                "kind": member.kind,
                "seed": member.seed,
                "best_chair": best_chair(member.found),
                "findings": {name: family.estimate(member.found, name) for name in family.findings},
            }
            for member in family.members
        ]
        return figures | {"family": family.to_list(), "boards": boards}


def _row(assumption: str, name: str, found: Estimate, status: str, size: str) -> dict[str, Any]:
    named = {"assumption": assumption, "finding": name}
    return named | columns("value", found, "") | {"status": status, "size": size}


def robustness(*, boards: int | None = None, **options: Unpack[Options]) -> Robustness:
    """Repeat the headline findings on each bundled board, other reading and level of skill.

    With `boards`, so many generated ones take the place of the readings and the levels of skill.
    The findings are measured between copies of the first player of the line-up.
    """
    count = 0 if boards is None else values.integer("boards", boards, 1, defaults.MAX_BOARDS)
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["robustness"])
    with open_pool(options) as pool:
        return finished(run_robustness(pool, setup, effort, count), pool)


def run_robustness(pool: Pool, setup: Setup, effort: Effort, boards: int = 0) -> Robustness:
    start = setup.table_of(2)
    others = {name: changed(start, changes) for name, changes in _assumptions(bool(boards))}
    tables = {
        name: table
        for name, table in others.items()
        if isinstance(table, str) or not table.plays_like(start)
    }
    share, findings = 1 / (1 + len(tables) + boards), FINDINGS | LEADS if boards else FINDINGS
    with kept(pool, lambda: None), pool.stage(AS_GIVEN, share):
        run, given = _measured(pool, start, effort, findings)
    found, effort = {AS_GIVEN: given}, Effort(run.games)  # a precision has now become games
    members: list[Member] = []
    notes: list[str] = []

    def under(name: str, table: Setup | str) -> dict[str, Estimate] | None:
        try:
            with pool.stage(name, share):
                there, figures = _measured(pool, first_setup([table]), effort, findings)
        except InputError as error:
            notes.append(f"{name} is left out: {error}.")
            return None
        if there.unfinished > _MANY_UNFINISHED * there.games:
            unfinished = wording.percent(there.unfinished_rate)
            notes.append(f"Under {name}, {unfinished} of games did not finish.")
        if name.startswith("colours="):  # two colours say nothing of three players
            figures["chair"] = Estimate()
        return figures

    def result() -> Robustness:
        bundled = {name: figures for name, figures in found.items() if name != AS_GIVEN}
        more = [f"There are {len(notes) - _MOST_NOTES:,} more such notes."]
        return Robustness(
            setup=start,
            games=run.games,
            unfinished=run.unfinished,
            found=found,
            family=Family(given, bundled, members) if boards else None,
            warnings=tuple(notes[:_MOST_NOTES] + more if boards and notes[_MOST_NOTES:] else notes),
        )

    with kept(pool, result):
        for name, table in tables.items():
            if figures := under(name, table):
                found[name] = figures
        for number, (board, kind) in enumerate(family_boards(boards).items(), 1):
            # With seeds of their own, the boards share no luck, so their noise can be taken out.
            seed = (start.seed + number) % (MAX_SEED + 1)
            table = changed(replace(start, seed=seed), {"board": board})
            if figures := under(f"board={board}", table):
                members.append(Member(board, kind, seed, figures))
    return result()


def _measured(
    pool: Pool, setup: Setup, effort: Effort, findings: Mapping[str, Finding]
) -> tuple[Simulation, dict[str, Estimate]]:
    run, found = findings_of(pool, setup, effort, findings)
    return run, dict.fromkeys(found, Estimate()) if run.doubt else found


def _assumptions(only_boards: bool) -> Iterator[tuple[str, Changes]]:
    for key, choices in {"board": BUNDLED, **({} if only_boards else READINGS)}.items():
        for choice in choices:
            yield changes_text({key: choice}), {key: choice}
    if not only_boards:
        for skill in SKILLS:
            yield f"{skill} players", {"players": [skill] * 2}
