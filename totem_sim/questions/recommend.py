"""The recommendation: the cheapest house rules that make the seats fair, as one set of rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from totem_sim.game.board import COLOURS
from totem_sim.game.rules import all_jumping
from totem_sim.output.exhibits import Exhibit, Table
from totem_sim.output.numbers import capital, counted, listed, with_players
from totem_sim.output.teller import changes_words
from totem_sim.runner.setup import Changes, Setup, changes_text
from totem_sim.runner.variants import Variant
from totem_sim.stats.estimate import Estimate, half_width, largest, sign
from totem_sim.stats.rates import difference, gap
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.changes import Consequences, consequences, merit
from totem_sim.study.counting import Counts
from totem_sim.study.edits import commented, real_changes
from totem_sim.study.evidence import Doubt, obstacle, too_few
from totem_sim.study.goals import GAMES_FINISH, fair_seats, judge
from totem_sim.study.race import Candidate, Confirmation, Race
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import Column, first_setup
from totem_sim.study.scores import SIGNS, changes_table, with_arm
from totem_sim.study.seats import Verdict, overall, seat_verdicts

ADVISED = "advised"
_SEATS = fair_seats(defaults.MARGIN)
_GOALS = [*_SEATS, GAMES_FINISH]
_NEAR_ENOUGH = 1.5  # points: a gap that no rule with a cost is worth closing
_SHORT = 10  # words: a rule that fits in the answer
_BY_BOARD = ("colours", "first")  # what these do depends on the board
_STATUSES: dict[Verdict, str] = {"fair": "met", "unfair": "missed", "undecided": "undecided"}


@dataclass(frozen=True)
class Cure:
    """What to do with one number of players. With no settings, `after` is `before`."""

    settings: Changes
    before: Column
    after: Column
    consequences: Consequences

    @property
    def players(self) -> int:
        return self.before.players

    @property
    def is_for_this_board(self) -> bool:
        """Where to sit and who starts would be other on another board."""
        return "colours" in self.settings or self.settings.get("first") in COLOURS

    @property
    def verdict(self) -> Verdict:
        """On the seats, once the advice is followed."""
        return _verdict(self.after)

    @property
    def words(self) -> str:
        """As a table would be told it."""
        rules = {key: value for key, value in self.settings.items() if key not in _BY_BOARD}
        order, starter, steps = rules.pop("turn_order", ""), self.settings.get("first"), []
        colours = self.after.setup.layout.colours if self.after.setup else ()
        chairs = [s for s in seat_verdicts(self.before, defaults.MARGIN) if s.by == "colour"]
        seat = next((s for s in chairs if s.seating.colours == colours), None)
        if "colours" in self.settings and not (seat and seat.seating.goes_by_chair):
            steps.append(f"play {listed(colours)}")
        elif "colours" in self.settings and seat and seat.where:
            steps.append(f"sit {seat.where.removeprefix('sitting ')}")
        if starter == "random":
            steps.append("draw lots for the start")
        elif starter:
            steps.append(f"let {seat.name_of(str(starter)) if seat else starter} start")
        if order == "rotating":
            steps.append("pass the start to the left after each round")
        elif order:
            steps.append("stop passing the start")
        if rules and self.before.setup:
            steps.append(f"play with {changes_words(rules, self.before.setup.rules)}")
        if steps:
            return "; ".join(steps)
        return "no house rule mends it" if self.verdict == "unfair" else "play as you do"


class Recommendation(Result):
    """Where there is advice, its figures are from games that the search never saw."""

    cures: Sequence[Cure]  # by count
    confirmation: Confirmation | None

    @property
    def games(self) -> int:
        return max(cure.before.games for cure in self.cures)

    @property
    def settings(self) -> dict[str, Any]:
        """The whole advice as `--set` takes it, with KEY@N where the counts differ."""
        return _as_one({cure.players: cure.settings for cure in self.cures})

    @property
    def left_unfair(self) -> list[int]:
        return [cure.players for cure in self.cures if cure.verdict == "unfair"]

    @cached_property
    def doubt(self) -> Doubt | None:
        for cure in self.cures:
            if doubt := obstacle(cure.before):
                return doubt
        arm = min(max(half_width(_worst_seat(cure.before)) for cure in self.cures), 50)
        is_unclear = overall(cure.verdict for cure in self.cures) == "undecided"
        if is_unclear and not self.settings and arm > defaults.MARGIN:
            return too_few(self.games * (1.2 * arm / defaults.MARGIN) ** 2)
        return None

    def headline(self) -> str:
        cured = [cure.players for cure in self.cures if cure.settings]
        unclear = [cure.players for cure in self.cures if cure.verdict == "undecided"]
        if not cured and self.left_unfair:
            unfair = with_players(self.left_unfair)
            return f"No house rule mends the unfair seats {unfair}. Try a new board, from design."
        if not cured and unclear:
            return (
                f"No house rule is advised. No seat is clearly unfair, but {_too_close(unclear)}."
            )
        if not cured:
            return "No house rule is needed: every seat is fair."
        rule, *others = {cure.words for cure in self.cures if cure.settings}
        said = [f"House rules make the game fairer {with_players(cured)}."]
        if not others and len(rule.split()) <= _SHORT:
            said = [f"{capital(rule)}. That makes the game fairer {with_players(cured)}."]
        if self.left_unfair:
            unfair = with_players(self.left_unfair)
            said.append(f"A seat stays unfair {unfair}: no house rule mends that, so try design.")
        elif unclear:
            said.append(f"No seat is then clearly unfair, but {_too_close(unclear)}.")
        else:
            said.append("Every seat is then fair.")
        if costs := self.confirmation.consequences().costs if self.confirmation else []:
            said.append(f"There is a cost: {costs[0].words}.")
        return " ".join(said)

    def exhibits(self) -> list[Exhibit]:
        rows = []
        for cure in self.cures:
            rule = capital(cure.words) + (" (this board only)" if cure.is_for_this_board else "")
            costs = listed(f"the {cost.measure.title}" for cost in cure.consequences.costs)
            cells = _seat_cell(cure.before), _seat_cell(cure.after)
            rows.append([str(cure.players), rule, costs or "none", *cells])
        note = (
            "Before and after: the worst seat, in points from a fair share. "
            f"✓ within {counted(defaults.MARGIN, 'point')}, ✗ clearly not, ? too close to call."
        )
        headers = ["Players", "House rule", "Clear costs", "Before", "After"]
        tables = [Table("What to do", headers, rows, note, labels=3)]
        if self.confirmation:
            changes = {capital(ADVISED): self.confirmation.consequences()}
            tables.append(changes_table("What the advice changes", changes))
        return [*tables]

    def rows(self) -> list[Row]:
        return [
            {
                "players": cure.players,
                "settings": changes_text(cure.settings),
                "before": _worst_seat(cure.before),
                "after": _worst_seat(cure.after),
            }
            for cure in self.cures
        ]

    def document(self) -> dict[str, Any]:
        shared = {key: value for key, value in self.settings.items() if "@" not in key}
        by_count = []
        for cure in self.cures:
            if own := {key: value for key, value in cure.settings.items() if key not in shared}:
                by_count.append({"players": cure.players, "settings": own})
        return {"settings": shared, "by_count": by_count}

    def setups(self) -> list[Setup]:
        return [cure.before.setup for cure in self.cures if cure.before.setup]

    def rules_toml(self) -> str:
        """The rules that it started from with all the advice, as a file for any count."""
        advised = self.setup.edited(self.settings).with_players(Setup().line_up)
        notes = [self.answer, *(f"With {c.players}: {c.words}." for c in self.cures)]
        if any(cure.is_for_this_board for cure in self.cures):
            notes.append(f"Where to sit and who starts are for the board {self.setup.board.name}.")
        return commented(notes) + advised.to_toml()


def recommend(
    sampler: Sampler, counts: Sequence[int] = defaults.COUNTS, evens_placement: bool = False
) -> Recommendation:
    """Advice for copies of the first player, at those of the counts that the rules fit.

    With `evens_placement`, all colours get one arrangement, where that leaves the seats as fair.
    """
    start, games = sampler.setup, sampler.effort.games
    equals = start.with_players(start.players[:1] * max(counts))
    designs = Baseline(equals, tuple(sorted(counts))).designs({})
    first_setup(designs.values())
    fitting = [count for count, design in designs.items() if design.setup]
    today, chosen = {}, {}
    with sampler.stage("trying house rules", 0.5):
        for count in sampler.each(fitting, lambda count: counted(count, "player")):
            baseline = Baseline(equals, (count,))
            race = Race(sampler, baseline, _GOALS, (games / 9, games), counts=sampler.counts)
            chosen[count] = _cheapest_cure(race, evens_placement)
            today[count] = race.candidates[0].columns[0]
    if any(map(obstacle, today.values())):
        chosen = {}
    with sampler.stage("playing the advice on fresh games", 1):
        confirmation = _confirmed(sampler, Baseline(equals, tuple(fitting)), chosen)
    cures = [Cure({}, column, column, Consequences([], [])) for column in today.values()]
    if confirmation:
        cures = [
            Cure(chosen[count], before, after, consequences([after], confirmation.keys))
            for count, (before, after) in confirmation.card.by_count.items()
        ]
    return Recommendation(setup=start, cures=cures, confirmation=confirmation)


def _cheapest_cure(race: Race, evens_placement: bool) -> Changes:
    """Free cures leave every move and hand as it is. One with a cost must gain a whole margin."""
    best = today = race.enter({})
    race.measure([today], race.looks[-1])
    table = today.columns[0].setup
    if not table or obstacle(today.columns[0]):
        return {}
    race.run([today])
    lot = {"first": "random"} if table.first != "random" else {}
    # Passing the start comes first, as it suits any board. A later cure must be clearly fairer.
    free: list[Changes] = [{"turn_order": "rotating"}, {"turn_order": "fixed"}]
    jumping = all_jumping(table.rules)
    costly: list[Changes] = [{"extra_cards": [0, 1, 2, 3]}, {"equal_turns": True}]
    if jumping:
        costly += [jumping, {"turn_order": "rotating"} | jumping]
    for repairs, margins in ((free, 0), (costly, 1)):
        for repair in repairs:
            if _size(best) <= (_NEAR_ENOUGH if margins else defaults.MARGIN):
                break
            for candidate in _uses(race, table, {**lot, **repair}):
                if _gains(candidate, best, today, margins * defaults.MARGIN):
                    best = candidate
    if _size(best) > max(_size(today) - defaults.MARGIN, _NEAR_ENOUGH):
        best = today  # mending turn order is no cure where a colour stays as far behind
    if evens_placement and table.rules.placement != "mirrored":
        mirrored = race.enter({**best.changes, "placement": "mirrored"})
        race.measure([mirrored], race.looks[-1])
        is_as_fair = _size(mirrored) <= max(_size(best), defaults.MARGIN)
        if is_as_fair and not obstacle(mirrored.columns[0]):
            best = mirrored
    return best.changes


def _uses(race: Race, table: Setup, repair: Changes) -> Iterator[Candidate]:
    """A repair, and then the same with the best place to sit, and the best colour to start."""
    repair = real_changes(Baseline(table), repair)
    plain = next((c for c in race.candidates if c.changes == repair), None)
    if not plain:
        plain = race.enter(repair)
        race.measure([plain], race.looks[0])  # enough to choose by, though it may be dropped
        race.run([plain])
    yield plain
    seated, started = [], []
    for seating, tally in plain.columns[0].seatings():
        is_free = len(seating.colours) < len(COLOURS) and not table.rules.colours
        sit = {"colours": list(seating.colours)} if is_free else {}
        if sit:
            seated.append((max(_gap(tally.wins(by)) for by in ("order", "colour")), sit))
        for colour, wins in zip(seating.colours, tally.seats.sum(axis=0).tolist(), strict=True):
            started.append((_gap(wins), sit | {"first": colour}))
    for options in (seated, started):
        points, settings = min(options, key=lambda option: option[0], default=(100, {}))
        if points < min(map(_size, race.candidates)) - defaults.MARGIN / 2:
            candidate = race.enter({**repair, **settings})
            race.run([candidate])
            yield candidate


def _gains(candidate: Candidate, best: Candidate, today: Candidate, points: float) -> bool:
    """Whether it is fairer than the best by so many points, and in nothing less fair than today."""
    if obstacle(candidate.columns[0]) or candidate.miss >= best.miss - points:
        return False
    keys = [goal.measure for goal in _SEATS]
    new, rival, old = (c.columns[0] for c in (candidate, best, today))
    if any(sign(difference(new.value(key), old.value(key))) > 0 for key in keys):
        return False
    return any(sign(difference(rival.value(key), new.value(key)), points) > 0 for key in keys)


def _confirmed(
    sampler: Sampler, baseline: Baseline, chosen: dict[int, Changes]
) -> Confirmation | None:
    """Play the advice as a whole, and withdraw it from `chosen` wherever it backfires."""
    counts: Counts = {}
    while any(chosen.values()):
        advice = [Variant(ADVISED, _as_one(chosen))]
        confirmation = Confirmation.of(baseline, advice, _GOALS, counts=counts)
        by_count = confirmation.played(sampler, sampler.effort.games).card.by_count
        withdrawn = [count for count in by_count if chosen[count] and _backfires(*by_count[count])]
        if not withdrawn:
            return confirmation
        chosen.update(dict.fromkeys(withdrawn, {}))  # noqa: RUF024
    return None


def _backfires(before: Column, after: Column) -> bool:
    if obstacle(after) or any(merit(after, goal.measure) == -1 for goal in _SEATS):
        return True
    old, new = judge([before], _SEATS), judge([after], _SEATS)
    pairs = zip(old.goals, new.goals, strict=True)
    turns_unfair = any(was.status != "missed" and now.status == "missed" for was, now in pairs)
    return turns_unfair or new.miss > old.miss


def _as_one(by_count: Mapping[int, Changes]) -> dict[str, Any]:
    """A key holds for every count only if it was tried and advised at each."""
    settings = {}
    for count, own in by_count.items():
        for key, value in own.items():
            is_shared = all(by_count.get(n, {}).get(key) == value for n in defaults.COUNTS)
            settings[key if is_shared and key not in _BY_BOARD else f"{key}@{count}"] = value
    return settings


def _worst_seat(column: Column) -> Estimate:
    return largest(column.value(goal.measure) for goal in _SEATS)


def _size(candidate: Candidate) -> float:
    points = _worst_seat(candidate.columns[0]).value
    return 100 if points is None else points


def _gap(wins: Sequence[int]) -> float:
    return 100 * (gap(wins).value or 0) if sum(wins) else 100


def _verdict(column: Column) -> Verdict:
    return overall(seat.verdict for seat in seat_verdicts(column, defaults.MARGIN))


def _seat_cell(column: Column) -> str:
    return f"{SIGNS[_STATUSES[_verdict(column)]]} {with_arm(_worst_seat(column))}"


def _too_close(counts: Sequence[int]) -> str:
    return f"{with_players(counts)} it is too close to call"
