"""Draw boards that meet a designer's goals: a sketch proposes, games choose, fresh ones confirm."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from totem_sim.analysis.common.options import Effort, Options, open_pool, play_scorecard
from totem_sim.analysis.common.result import on_interrupt, timed
from totem_sim.analysis.compare import Comparison
from totem_sim.analysis.design.designing import Designing
from totem_sim.analysis.tune.candidates import CONFIRMING, Candidate, Race, Runner, share_of
from totem_sim.analysis.tune.marks import Frame, MarkMover, Marks, check_marks_matter
from totem_sim.analysis.tune.search import MAX_TRIALS
from totem_sim.analysis.tune.tuning import confirmation
from totem_sim.errors import InputError, quoted
from totem_sim.findings.boards import even_board, like_the_start
from totem_sim.findings.goals import GAMES_FINISH, Goal, rank_designs, read_goals
from totem_sim.game import values
from totem_sim.game.board import Board
from totem_sim.game.squares import SIDE
from totem_sim.runner.pool import Pool
from totem_sim.runner.variants import Variant
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.scorecard import Scorecard, first_setup

OFFERED = 3
_NARROWEST = 3
_ALIKE = 0.6  # two boards are, from this share of marks in common
# A board's games at each step, as shares of `games`.
_SCREEN, _HEAT, _FINAL = 1 / 20, 1 / 8, 1 / 2
# Each round's share of the trials, and the share of those that are new boards. The first is
# short, so that Ctrl-C soon has something to give.
_ROUNDS = ((0.01, 1), (0.19, 1), *[(0.1, 0.15)] * 8)
_PASSING, _FINALISTS = 1 / 8, 1 / 60  # shares of the trials that play a heat, and the final
_PARENTS, _REMEMBERED = 6, 40  # of the leaders
_MOVED = (1, 1, 1, 2, 2)  # marks of a leader, in turn
_COSTS = ("placement_gap", "interaction")


def design(
    size: int | str | None = None,
    *,
    goals: str | Sequence[str] = (),
    trials: int = defaults.BOARDS_TRIED,
    for_players: PlayerCounts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    **options: Unpack[Options],
) -> Designing:
    """Draw up to three unlike boards that meet goals such as "minutes@2=9..11".

    They have a `size`, such as 10 or "10x12" (columns by rows), or else the shape of `board`.
    At most `trials` boards are tried, and those that are offered play twice `games`.
    """
    if options.get("precision") is not None:
        raise InputError("design takes games, and no precision")
    baseline = Baseline.at_every_count(options, for_players)
    has_board = options.get("board") is not None or "board" in (options.get("settings") or {})
    if has_board and size is not None:
        raise InputError("give size or board, not both: new boards have the shape of one of them")
    if not has_board and size is None:
        size = defaults.SIZE
    games = Effort.read(options, defaults.GAMES["design"]).games
    with open_pool(options) as pool:
        return timed(run_design(pool, baseline, size, goals, games, trials, seconds_per_turn), pool)


def run_design(
    pool: Pool,
    baseline: Baseline,
    size: int | str | None = None,
    goals: str | Sequence[str] = (),
    games: int = defaults.GAMES["design"],
    trials: int = defaults.BOARDS_TRIED,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
) -> Designing:
    """Without a `size`, the boards have the shape of the baseline's. It touches no file."""
    setup = first_setup(baseline.designs({}).values())
    check_marks_matter(setup)
    frame = Frame.of(setup.board) if size is None else Frame.of_size(*_read_size(size))
    trials = values.integer("trials", trials, 1, MAX_TRIALS)
    aims = read_goals(goals, [], baseline.counts)
    with on_interrupt(pool, lambda: None), pool.stage("playing the board to compare with", 0.03):
        if not goals:
            card = Scorecard(baseline.beside([]), read_measures("turns,skill", seconds_per_turn))
            play_scorecard(pool, card, Effort(CONFIRMING * games))
            aims = [*even_board(baseline.counts), *like_the_start(card.columns), *aims]
    search = _BoardSearch(pool, baseline, frame, aims, games, seconds_per_turn)
    with on_interrupt(pool, search.so_far):
        with pool.stage("", 0.56):
            search.explore(trials)
        with pool.stage("playing the best for longer", 0.16):
            search.play_final(max(round(trials * _FINALISTS), OFFERED))
        with pool.stage("confirming the best", 1):
            return search.confirmed()


class _BoardSearch:
    """Each round draws new boards and moves a few marks of the leaders.

    All play a short screen at one count, and the better ones a heat against the leaders.
    """

    def __init__(
        self,
        pool: Pool,
        baseline: Baseline,
        frame: Frame,
        goals: Sequence[Goal],
        games: int,
        seconds_per_turn: float,
    ) -> None:
        self._pool, self._baseline, self._frame, self._goals = pool, baseline, frame, goals
        self._games, self._seconds_per_turn = games, seconds_per_turn
        self._setup = first_setup(baseline.designs({}).values())
        self._mover = MarkMover(self._setup, frame, goals)
        aimed = {goal.measure for goal in goals}
        wishes = [goal for goal in even_board(baseline.counts) if goal.measure not in aimed]
        playable = [n for n, d in baseline.designs({}).items() if not isinstance(d, str)]
        count = min(playable, key=lambda count: abs(count - 3))  # the hardest to seat fairly
        table = replace(baseline, for_players=(count,)) if baseline.for_players else baseline
        # Placement takes many games, and weighs much the same at every count.
        self._screen, self._heat, self._final = (
            Race(pool, at, _placed(goals, counts), seconds_per_turn, _placed(wishes, counts))
            for at, counts in ((table, []), (baseline, [count]), (baseline, baseline.counts))
        )
        self._candidates: dict[tuple[str, ...], Candidate] = {}  # by grid
        self._leaders: list[Runner] = []  # the best first

    def explore(self, trials: int) -> None:
        with self._pool.stage("", 0.01):
            (start,) = self._heat.run([self._setup.board], share_of(self._games, _HEAT))
        self._mover.learn({start.board: start.columns})
        tried, done = 0, 0.0
        for share, new in _ROUNDS:
            done += share
            due = max(round(trials * done), min(OFFERED, trials)) - tried
            if due >= OFFERED or tried + due == trials:  # or they wait for the next round
                name = f"boards {tried + 1} to {tried + due} of {trials}"
                with self._pool.stage(name, due / trials):
                    self._play_round(due, math.ceil(due * new))
                tried += due

    def play_final(self, finalists: int) -> None:
        """The leaders play, and so do the best that are unlike them."""
        unlike = self._unlike(self._leaders, max(finalists // 2, OFFERED))
        boards = dict.fromkeys([*unlike, *(runner.board for runner in self._leaders)])
        self._leaders = self._run(self._final, list(boards)[:finalists], _FINAL)

    def confirmed(self) -> Designing:
        boards = self._unlike(self._leaders, OFFERED)
        counts: Counts = {}

        def comparison(boards: Iterable[Board]) -> Comparison:
            variants = [Variant(board.name, {"board": board}) for board in boards]
            pace = self._seconds_per_turn
            return confirmation(self._baseline, variants, self._goals, pace, counts, _COSTS)

        card = comparison(boards).card
        play_scorecard(self._pool, card, Effort(CONFIRMING * self._games))
        places = rank_designs(card, self._goals, range(1 + len(boards))).places
        boards = [boards[place.index - 1] for place in places if place.index]
        return self._result(boards, comparison(boards))

    def so_far(self) -> Designing | None:
        """On the search's own games."""
        if not self._leaders:
            return None
        boards = self._unlike(self._leaders, OFFERED)
        card = self._heat.card([self._setup.board, *boards])
        keys = [key for key in card.measures if key != GAMES_FINISH.measure]
        return self._result(
            boards, Comparison(setup=self._setup, card=card, keys=keys, goals=self._goals)
        )

    def _play_round(self, trials: int, new: int) -> None:
        boards: list[Board] = []
        parents = self._unlike(self._leaders, _PARENTS)
        with self._pool.stage("", 0.05 + 0.3 * new / max(trials, 1)):
            for trial in range(trials):
                if trial < new or not parents:
                    boards += self._entered(self._mover.drawn())
                else:
                    parent, most = parents[trial % len(parents)], _MOVED[trial % len(_MOVED)]
                    boards += self._entered(self._mover.moved(parent, most, 1))
                self._pool.meter(trial + 1, trials)
        if not boards:
            return
        passing = max(round(trials * _PASSING), 1 if parents else OFFERED)
        with self._pool.stage("", 0.3):
            boards = [runner.board for runner in self._run(self._screen, boards, _SCREEN)[:passing]]
        with self._pool.stage("", 1):
            leaders = self._run(
                self._heat, [*(r.board for r in self._leaders[:_REMEMBERED]), *boards], _HEAT
            )
        first_setup(column.setup or column.unplayable for column in leaders[0].columns)
        self._leaders = leaders
        self._mover.learn({r.board: r.columns for r in leaders if r.board in boards})

    def _entered(self, marks: Marks) -> list[Board]:
        """The board of these marks, unless it has been tried."""
        frame, name = self._frame, f"design-{len(self._candidates) + 1}"
        shape = f"{frame.columns}x{frame.rows}"
        if frame.origin:
            shape = f"in the shape of {frame.origin.label}"
        board = frame.board(marks, name, f"Drawn by totem-sim design, {shape}.")
        if board.grid in self._candidates:
            return []
        self._candidates[board.grid] = Candidate({"board": board}, 0, outcome="not played")
        return [board]

    def _run(self, race: Race, boards: Sequence[Board], share: float) -> list[Runner]:
        games = share_of(self._games, share)
        runners = race.run(boards, games)
        for board, columns, outcome in runners:
            candidate = self._candidates[board.grid]
            candidate.note(games, columns, outcome)
            if race is not self._final:  # it has not met the goals that it was never tried on
                candidate.outcome = "dropped"
        return runners

    def _unlike(self, runners: Sequence[Runner], most: int) -> list[Board]:
        boards: list[Board] = []
        for board, _, _ in runners:
            if len(boards) < most and all(self._frame.likeness(board, b) < _ALIKE for b in boards):
                boards.append(board)
        return boards

    def _result(self, boards: Sequence[Board], comparison: Comparison) -> Designing:
        return Designing(
            setup=self._setup,
            settings={"board": boards[0]},
            offered=boards,
            comparison=comparison,
            candidates=[candidate for candidate in self._candidates.values() if candidate.games],
        )


def _placed(goals: Sequence[Goal], counts: Sequence[int]) -> list[Goal]:
    """The goals, with one for placement at every count held to these counts."""
    narrowed = []
    for goal in goals:
        if goal.measure != "placement_gap" or (goal.players and counts):
            narrowed.append(goal)
        elif not goal.players:
            narrowed += [replace(goal, players=count) for count in counts]
    return narrowed


def _read_size(size: int | str) -> tuple[int, int]:
    """Columns and rows."""
    sides = re.fullmatch(r"(\d{1,9})(?:[x×*](\d{1,9}))?", "".join(str(size).lower().split()))
    if not sides:
        raise InputError(f"a size is written 10, or 10x12 for columns by rows, not {quoted(size)}")
    columns, rows = (
        values.integer("a side of the board", side, _NARROWEST, SIDE)
        for side in (sides[1], sides[2] or sides[1])
    )
    return columns, rows
