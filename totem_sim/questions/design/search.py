"""The boards that `design` proposes: new ones from a sketch, and leaders with a mark moved."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from totem_sim.errors import InputError, quoted
from totem_sim.game import values
from totem_sim.game.board import Board
from totem_sim.game.squares import SIDE
from totem_sim.questions.design.designing import Designing
from totem_sim.questions.design.frame import Frame, Marks
from totem_sim.questions.design.mover import MarkMover, check_marks_matter
from totem_sim.questions.sweep import FREE
from totem_sim.questions.tune.search import MAX_TRIALS
from totem_sim.runner.variants import Variant
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.counting import Counts
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import Goal, read_goals
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.measures.measure import Measure
from totem_sim.study.race import CONFIRMING, Candidate, Confirmation, Race, tightened
from totem_sim.study.ranking import rank_designs
from totem_sim.study.sampler import FIXED_OPTIONS, Sampler, question
from totem_sim.study.scorecard import Column, Scorecard, first_setup

OFFERED = 3
_NARROWEST = 3
_ALIKE = 0.6  # two boards are, from this share of marks in common
_EVEN = {"seating_gap": 1.5, "placement_gap": 20}  # the most, in points
_LENGTH_WITHIN, _SKILL_WITHIN = 0.15, 3  # a share, and points
_ROUND, _NEW_AT_FIRST, _ONE_NEW_IN = 16, 48, 8  # boards
_WALKS = 7  # for each child
_A_CHILD = 0.25  # of a noticeable miss: a parent's best moves are tried first
_CLOSE_CALL = 3  # times the usual fresh games, unless the user has set those
_WELL_INSIDE = 0.25  # the wishes' miss, at which the search may end


@question(FIXED_OPTIONS)
def design(
    sampler: Sampler,
    size: int | str | None = None,
    *,
    goals: str | Sequence[str] = (),
    trials: int = defaults.BOARDS_TRIED,
    for_players: PlayerCounts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
) -> Designing:
    """Draw up to three unlike boards that meet goals such as "minutes@2=9..11".

    They have a `size`, such as 10 or "10x12" (columns by rows), or else the shape of `board`.
    At most `trials` boards are tried, and those that are offered play twice `games`.
    """
    baseline = Baseline.at_every_count(sampler.options, for_players)
    has_board = "board" in sampler.options or "board" in sampler.options.get("settings", {})
    if has_board and size is not None:
        raise InputError("give size or board, not both: new boards have the shape of one of them")
    if not has_board and size is None:
        size = defaults.SIZE
    return find_boards(sampler, baseline, size, goals, trials, seconds_per_turn)


def find_boards(
    sampler: Sampler,
    baseline: Baseline,
    size: int | str | None = None,
    goals: str | Sequence[str] = (),
    trials: int = defaults.BOARDS_TRIED,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
) -> Designing:
    """Without a `size`, the boards have the shape of the baseline's."""
    setup, games = first_setup(baseline.designs({}).values()), sampler.effort.games
    check_marks_matter(setup)
    frame = Frame.of(setup.board) if size is None else Frame.of_size(*_read_size(size))
    frame.scattered(random.Random(0))  # which refuses a board that is too small
    trials = values.integer("trials", trials, 1, MAX_TRIALS)
    aims, even = read_goals(goals, [], baseline.counts), _even_board(baseline.counts)
    keys = [goal.measure for goal in (*aims, *even)] + ([] if goals else ["turns", "skill"])
    measures = {measure.key: measure for measure in read_measures(keys, seconds_per_turn)}
    if "placement_gap" in measures:
        measures["placement_gap"] = measures["placement_gap"].cheaper(1 / 2)

    counts: Counts = {}
    start = Scorecard(baseline.beside([]), measures.values(), counts)
    with sampler.stage("playing the board to compare with", 0.03):
        for count in sampler.each(baseline.counts):
            start.play(sampler.pool, count, -(-games // 4) if goals else games)
    if not goals:
        aims = [*even, *_like_the_start(start.columns), *aims]
    wishes = tightened(aims) + [g for g in even if all(g.measure != aim.measure for aim in aims)]
    race = Race(
        sampler, baseline, aims, (games / 30, games), measures.values(), wishes, True, counts
    )
    drawer = _Drawer(race, frame, MarkMover(setup, frame, aims, start.columns))

    def result(boards: Sequence[Board], confirmation: Confirmation) -> Designing:
        return Designing(
            setup=setup,
            changes={"board": boards[0]},
            offered=boards,
            confirmation=confirmation,
            candidates=[candidate for candidate in race.candidates if candidate.goals],
        )

    def so_far() -> Designing | None:
        if not (boards := drawer.leaders()):
            return None
        card = Scorecard(baseline.beside(_named(boards)), measures.values(), counts, paired=False)
        return result(boards, Confirmation(card, aims, list(measures)))

    sampler.so_far = so_far
    with sampler.stage("", 0.6):
        drawer.search(sampler, trials)
    taken = [*read_measures(FREE, seconds_per_turn), *measures.values()]
    with sampler.stage("confirming the best", 1):
        return result(*_confirmed(sampler, baseline, drawer.leaders(), aims, taken))


class _Drawer:
    """Draws boards from nothing at first, and then mostly moves one mark of a promising one.

    Such a board plays much like its parent, so it meets the goals far more often than a new one.
    """

    def __init__(self, race: Race, frame: Frame, mover: MarkMover) -> None:
        self._race, self._frame, self._mover = race, frame, mover
        self._boards: dict[Candidate, Board] = {}
        self._children: Counter[Candidate] = Counter()

    def search(self, sampler: Sampler, trials: int) -> None:
        for first in range(0, trials, _ROUND):
            last = min(first + _ROUND, trials)
            with sampler.stage(f"boards {first + 1} to {last}", (last - first) / trials):
                played, entered = [c for c in self._boards if c.games], []
                for trial in range(first, last):
                    is_new = trial < _NEW_AT_FIRST or trial % _ONE_NEW_IN == 0 or not played
                    if marks := self._mover.drawn() if is_new else self._child(played):
                        entered.append(self._enter(marks))
                    sampler.pool.meter(0, trials)  # so that a search can be cancelled here too
                self._race.run(entered)
            best = self._race.best
            if not best.miss and best.wish_miss <= _WELL_INSIDE:
                return

    def leaders(self) -> list[Board]:
        """The best that are unlike each other."""
        boards: list[Board] = []
        for board in (self._boards[c] for c in self._race.ranked if c.games):
            if len(boards) < OFFERED and all(
                self._frame.likeness(board, b) < _ALIKE for b in boards
            ):
                boards.append(board)
        return boards

    def _child(self, played: Sequence[Candidate]) -> Marks | None:
        def distance(c: Candidate) -> float:
            """From the goals. Each heat that it reached speaks for it, and each child against."""
            return c.miss + c.wish_miss - len(c.goals) + _A_CHILD * self._children[c]

        parent = min(played, key=distance)
        self._children[parent] += 1
        return self._mover.moved(self._boards[parent], parent.columns, most=1, walks=_WALKS)

    def _enter(self, marks: Marks) -> Candidate:
        frame, name = self._frame, f"design-{len(self._boards) + 1}"
        shape = f"{frame.columns}x{frame.rows}"
        if frame.origin:
            shape = f"in the shape of {frame.origin.label}"
        board = frame.board(marks, name, f"Drawn by totem-sim design, {shape}.")
        candidate = self._race.enter({"board": board}, name=name)
        self._boards[candidate] = board
        return candidate


def _confirmed(
    sampler: Sampler,
    baseline: Baseline,
    boards: Sequence[Board],
    goals: Sequence[Goal],
    measures: Sequence[Measure],
) -> tuple[list[Board], Confirmation]:
    """In the order that the fresh games give. Lost interaction is a cost of any new board."""
    counts: Counts = {}

    def beside(boards: Sequence[Board]) -> Confirmation:
        variants = _named(boards)
        return Confirmation.of(baseline, variants, goals, measures, True, counts, ["interaction"])

    games = CONFIRMING * sampler.effort.games
    with sampler.stage("", 0.9):
        played = beside(boards).played(sampler, games)
    ranking = rank_designs(played.card.by_design[1:], goals, range(len(boards)))
    ranked = [boards[place.index] for place in ranking]
    best, card = beside(ranked).judgement(), beside(ranked[:1]).card
    if not best.miss and "games" not in sampler.options:
        # Its figures are all inside the goals, so more games may settle the close calls.
        for count in sampler.each(sorted({goal.players for goal in best.causes})):
            card.play(sampler.pool, count, _CLOSE_CALL * games)
            card.play_placement(sampler.pool, count, _CLOSE_CALL * games)
    return ranked, beside(ranked)


def _named(boards: Iterable[Board]) -> list[Variant]:
    return [Variant(board.name, {"board": board}) for board in boards]


def _even_board(counts: Sequence[int]) -> list[Goal]:
    """Fair colours and a small weight of placement, wherever a player has rivals."""
    at: list[int | None] = [n for n in counts if n > 1] if 1 in counts else [None]
    return [Goal(measure, high=most, players=n) for measure, most in _EVEN.items() for n in at]


def _like_the_start(columns: Sequence[Column]) -> list[Goal]:
    """About the length and the reward for skill of these columns, where they have one."""
    goals = []
    for measure in ("turns", "skill"):
        for column in columns:
            if not obstacle(column) and (value := column.value(measure).value) is not None:
                room = _LENGTH_WITHIN * value if measure == "turns" else _SKILL_WITHIN
                ends = round(value - room, 1), round(value + room, 1)
                goals.append(Goal(measure, *ends, column.players))
    return goals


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
