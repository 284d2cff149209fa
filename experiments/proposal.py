"""Measure the house rules and the edition, and write reports/proposal. It takes some minutes."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

import totem_sim
from totem_sim.analysis.compare import Comparison
from totem_sim.findings.goals import Goal
from totem_sim.game.board import EDITION, load_board
from totem_sim.game.generated import generated_name
from totem_sim.output.numbers import capital, counted, figure, listed
from totem_sim.present.figures.exhibits import draw_board
from totem_sim.present.figures.plotting import saved, styled
from totem_sim.stats.estimate import Estimate, half_width
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.scorecard import Column

FOLDER = Path(__file__).parent.parent / "reports" / "proposal"
SEED = 2026  # no search has played it
COUNTS = (2, 3, 4)
HOUSE_GAMES, EDITION_GAMES = 60_000, 150_000
SEAT_GAMES = {2: 4_000_000, 3: 1_000_000, 4: 250_000}  # by count
PLAYERS = ("planner", "master")
SYMMETRIC = [generated_name(seed) for seed in range(1, 13)]
LOPSIDED = [generated_name(seed, lopsided=True) for seed in range(1, 5)]
FAIR, SMALL_RANGE = 1, 15  # points
LENGTH_WITHIN, SKILL_WITHIN, LEAST_INTERACTION = 0.15, 3, 3  # a share, points, and % with two

HOUSE_RULES = """\
# The start passes to the left after each round.
turn_order = "rotating"

# Lay out one colour's pieces at random, and copy that layout for the other colours.
# Delete this line if a quarter turn of your board does not carry each colour onto the next.
placement = "mirrored"

# Two players sit opposite each other. That takes no setting: they play red and blue.
"""


class Fault(NamedTuple):
    """Something that is unfair today, as the largest of a measure over some counts."""

    title: str
    measure: str
    counts: tuple[int, ...]
    most: float = FAIR
    measure_after: str = ""  # under the house rules, if that is another


ORDER = Fault("Turn order", "order_gap", COUNTS)
PLACEMENT = Fault("Placement's range", "placement_gap", COUNTS, SMALL_RANGE)
TWO = Fault("Chairs, 2 players", "seating_gap", (2,), measure_after="colour_gap")
THREE = Fault("Chairs, 3 players", "seating_gap", (3,))
FOUR = Fault("Chairs, 4 players", "seating_gap", (4,))
FAULTS = (ORDER, PLACEMENT, TWO, THREE, FOUR)

HOUSE_PAGE = """\
# House rules, for people who own TOTEM

Three rules need no new parts, draw no lots and leave blocking as it is.

1. **Pass the start to the left after each round.** Three players go ABC, BCA, CAB, and two go
   AB, BA, AB. It does not matter who starts the game.
2. **Give everybody the same layout.** Place one colour's pieces at random, and copy that for the
   others. This needs a *symmetric* board, on which a quarter turn carries each colour onto the
   next.
3. **Two players sit opposite each other.**

On a symmetric board each mends one fault: turn order, the luck of placement, and two chairs.
[rules.toml](rules.toml) has them for `--rules`.

## What they leave unfair

- **The chairs of three players.** On our standard board, the worst is {three} points from a fair
  share, where today it is {three_today}. Chairs are clearly unfair on {three_unfair} of
  {symmetric} generated symmetric boards. Change chairs between games.
- **A lopsided board.** A layout cannot be copied there, so placement's range stays at
  {lopsided_range} points. With four players, a colour is {lopsided_four} points from fair.

We also tried a fixed order for three, started by whoever faces the empty chair. That leaves
{starter} points on the standard board, but {starter_range} on the generated symmetric
ones, where the three rules leave {three_range}.

## The figures

A figure is the worst seat's distance from a fair share, or for placement the win rate with the best
arrangement minus that with the worst. A point is one game in a hundred. *Unfair* counts the boards
that are clearly over {fair} point, or for placement {small_range}. Where a row names no count, it
has the worst.

{faults}

## What they cost

- Somebody must keep track of who starts the round. Two players each take two turns in a row.
- The neighbour no longer places your pieces, and every player has the same route to find.

{costs}

Those are the changes on the standard board. Each design played {games:,} games between `planner`
players at each count, on seed {seed}. Brackets are 95% intervals. On a generated board, a distance
from fair is good to {noise:.1f} points, and a range to {range_noise:.0f} at worst; noise pushes a
small figure up. Those boards are `random:1..{symmetric}` and the first {lopsided} lopsided ones.
All these boards are reconstructions: the published board is not known.
`python experiments/proposal.py` writes this page.
"""

EDITION_PAGE = """\
# A new edition of TOTEM

{verdict}

![The edition's board](edition.png)

It has a new board, the same pieces and the same 52 cards, and two changes of rule:

1. **The start passes to the left after each round.** Three players go ABC, BCA, CAB.
2. **Any move may end on a rival's totem, which goes back to its start** and keeps its pieces. If
   that start is taken, the rival goes to the square that the mover left.

Play or measure it with `--board edition --rules edition`.

## The goals

{goals}

A gap is the worst seat's distance from a fair share, and a point is one game in a hundred.
The weight of placement is the win rate with the best arrangement minus that with the worst. A turn
touches a rival if it is blocked or hits one. The reward for skill is what one such player
wins above a fair share among `greedy` ones. A goal is met only if its whole interval is: ✗ marks a
miss, and ? one too close to call.

## What it costs

- The board must be printed anew, and somebody must keep track of who starts the round. Two players
  each take two turns in a row.
- Being sent home may upset a young child, which no program can measure.
- Games vary more in length. Between planners, these figures change:

{costs}

## Method

`totem-sim design` drew the board, and one mark was then moved, as further games advised.
*Today* is the rulebook's game on `standard`, which is a reconstruction: the published board
is not known. The edition is our own design, and no person has playtested it. Each played {games:,}
games at each count, on seed {seed}, which no search had used. The edition's gaps took
{seat_games} games, with 2, 3 and 4 players. Brackets are 95% intervals.
`python experiments/proposal.py` writes this page.
"""

INDEX = """\
# The proposal

- [House rules](house-rules.md), for people who own the game, and what they leave unfair.
- [A new edition](edition.md), for a publisher: a new board and two changes of rule.
"""

Studies = Mapping[str, Comparison]  # by board, or by who plays


def markdown(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def label(key: str) -> str:
    return f"{capital(MEASURES[key].title)}, {MEASURES[key].unit}"


def changes_table(study: Comparison, keys: Sequence[str]) -> str:
    """Today's figures, each with its change."""
    today, proposed = study.card.by_design
    rows = []
    for key in keys:
        cells = [
            f"{figure(new.change(key), signed=True)} from {old.value(key).value:.1f}"
            for old, new in zip(today, proposed, strict=True)
        ]
        rows.append([label(key), *cells])
    return markdown(["Change from today", *(f"{n} players" for n in COUNTS)], rows)


def play_house_rules(board: str) -> Comparison:
    rules = {"turn_order": "rotating"} | ({} if board in LOPSIDED else {"placement": "mirrored"})
    keys = ["order_gap", "colour_gap", "seating_gap", "placement_gap"]
    keys += ["turns", "interaction", "skill"] if board == "standard" else []
    return totem_sim.compare(
        rules, board=board, measure=keys, for_players=COUNTS, games=HOUSE_GAMES, seed=SEED
    )


def play_starter(board: str) -> Estimate:
    """The gap by chair, when green starts every round. Yellow's chair is the empty one."""
    study = totem_sim.compare(
        board=board, players=3, first="green", settings={"placement": "mirrored"},
        measure="colour_gap", games=HOUSE_GAMES, seed=SEED,
    )  # fmt: skip
    return study.card.columns[0].value("colour_gap")


def size_of(fault: Fault, study: Comparison, is_after: bool = True) -> Estimate:
    key = (is_after and fault.measure_after) or fault.measure
    columns = [c for c in study.card.by_design[is_after] if c.players in fault.counts]
    return max((column.value(key) for column in columns), key=lambda size: size.value)


def span(estimates: Sequence[Estimate]) -> str:
    values = [estimate.value for estimate in estimates]
    return f"{min(values):.1f} to {max(values):.1f}"


def count_unfair(fault: Fault, sizes: Sequence[Estimate]) -> int:
    return sum(Goal(fault.measure, high=fault.most).status(size) == "missed" for size in sizes)


def house_page(studies: Studies, starters: Mapping[str, Estimate]) -> str:
    def sizes(fault: Fault, boards: Sequence[str], is_after: bool = True) -> list[Estimate]:
        return [size_of(fault, studies[board], is_after) for board in boards]

    def noise(faults: Iterable[Fault]) -> float:
        return max(half_width(size) for f in faults for size in sizes(f, SYMMETRIC + LOPSIDED))

    rows = []
    for fault in FAULTS:
        for is_after, title in enumerate((f"**{fault.title}**, today", "with the rules")):
            groups = [sizes(fault, boards, bool(is_after)) for boards in (SYMMETRIC, LOPSIDED)]
            cells = [f"{span(group)}; unfair on {count_unfair(fault, group)}" for group in groups]
            rows.append([title, figure(*sizes(fault, ["standard"], bool(is_after))), *cells])
    headers = ["Points", "Standard", f"{len(SYMMETRIC)} symmetric", f"{len(LOPSIDED)} lopsided"]
    return HOUSE_PAGE.format(
        three=figure(size_of(THREE, studies["standard"])),
        three_today=figure(size_of(THREE, studies["standard"], is_after=False)),
        three_unfair=count_unfair(THREE, sizes(THREE, SYMMETRIC)),
        three_range=span(sizes(THREE, SYMMETRIC)),
        lopsided_range=span(sizes(PLACEMENT, LOPSIDED)),
        lopsided_four=span(sizes(FOUR, LOPSIDED)),
        starter=figure(starters["standard"]),
        starter_range=span([starters[board] for board in SYMMETRIC]),
        faults=markdown(headers, rows),
        costs=changes_table(studies["standard"], ["turns", "interaction", "skill"]),
        noise=noise([ORDER, TWO, THREE, FOUR]),
        range_noise=noise([PLACEMENT]),
        symmetric=len(SYMMETRIC),
        lopsided=len(LOPSIDED),
        fair=FAIR,
        small_range=SMALL_RANGE,
        games=HOUSE_GAMES,
        seed=SEED,
    )


GOALS = {
    "order_gap": f"at most {FAIR}",
    "seating_gap": f"at most {FAIR}",
    "placement_gap": f"at most {SMALL_RANGE}",
    "ties": "none",
    "interaction": f"today's, and at least {LEAST_INTERACTION}",
    "turns": f"within {LENGTH_WITHIN:.0%}",
    "skill": f"at most {SKILL_WITHIN} lower",
}
SEAT_GAPS = ["order_gap", "seating_gap"]
COSTS = ["p95", "blocked", "child_rate"]


def play_edition(player: str) -> Comparison:
    return totem_sim.compare(
        {"board": EDITION, "rules": EDITION}, players=player, for_players=COUNTS,
        measure=[*GOALS, *COSTS * (player == PLAYERS[0])], games=EDITION_GAMES, seed=SEED,
    )  # fmt: skip


def play_seats(player: str, count: int) -> Column:
    """The edition alone, as a gap that is just under a point takes many games to show."""
    study = totem_sim.compare(
        board=EDITION, rules=EDITION, players=[player] * count,
        measure=SEAT_GAPS, games=SEAT_GAMES[count], seed=SEED,
    )  # fmt: skip
    return study.card.columns[0]


def goal_for(key: str, today: Estimate) -> Goal:
    """One that depends on today's figure takes the harder end of its interval."""
    return {
        "placement_gap": Goal(key, high=SMALL_RANGE),
        "ties": Goal(key, high=0),
        "interaction": Goal(key, low=max(today.high, LEAST_INTERACTION)),
        "turns": Goal(key, today.high * (1 - LENGTH_WITHIN), today.low * (1 + LENGTH_WITHIN)),
        "skill": Goal(key, low=today.high - SKILL_WITHIN),
    }.get(key, Goal(key, high=FAIR))


def edition_page(studies: Studies, seats: Mapping[str, Sequence[Column]]) -> str:
    marks = {"met": "", "undecided": "? ", "missed": "✗ "}
    leads = {"undecided": "Too close to call", "missed": "Missed"}
    rows, misses = [], []
    for key, goal in GOALS.items():
        suffix = MEASURES[key].suffix
        for player, study in studies.items():
            today, edition = study.card.by_design
            before = [column.value(key) for column in today]
            after = [c.value(key) for c in (seats[player] if key in SEAT_GAPS else edition)]
            cells = []
            for count, old, new in zip(COUNTS, before, after, strict=True):
                status = goal_for(key, old).status(new)
                cells.append(marks[status] + figure(new))
                if status != "met":
                    where = f"{MEASURES[key].title} between {count} {player}s"
                    misses.append(f"{leads[status]}: the {where}, at {figure(new, suffix)}.")
            titles = [label(key), goal] if player == PLAYERS[0] else ["", ""]
            rows.append(
                [*titles, f"{player}s", ", ".join(f"{e.value:.1f}" for e in before), *cells]
            )
    headers = ["Measure", "Goal", "Between", "Today, with 2, 3, 4"]
    exceptions = f", with {counted(len(misses), 'exception')}" if misses else ""
    verdict = f"**It meets every goal between 2, 3 and 4 planners or masters{exceptions}.**"
    return EDITION_PAGE.format(
        verdict=" ".join([verdict, *misses]),
        goals=markdown([*headers, *(f"{n} players" for n in COUNTS)], rows),
        costs=changes_table(studies[PLAYERS[0]], COSTS),
        games=EDITION_GAMES,
        seat_games=listed(f"{games:,}" for games in SEAT_GAMES.values()),
        seed=SEED,
    )


def edition_picture() -> bytes:
    with styled():
        page = Figure(figsize=(4.2, 4.6), layout="constrained")
        page.supxlabel("Squares are starts, discs are marks, and the centre is grey.", size=8.5)
        axes = page.add_subplot(title="The edition's board")
        draw_board(axes, {"grid": load_board(EDITION).grid}, 3.9)
        return saved(page, "png")


def main() -> None:
    symmetric = ["standard", *SYMMETRIC]
    studies = {board: play_house_rules(board) for board in symmetric + LOPSIDED}
    pages = {
        "README.md": INDEX,
        "rules.toml": HOUSE_RULES,
        "house-rules.md": house_page(studies, {board: play_starter(board) for board in symmetric}),
        "edition.md": edition_page(
            {player: play_edition(player) for player in PLAYERS},
            {player: [play_seats(player, n) for n in COUNTS] for player in PLAYERS},
        ),
    }
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages.items():
        (FOLDER / name).write_text(text, encoding="utf-8")
    (FOLDER / "edition.png").write_bytes(edition_picture())


if __name__ == "__main__":
    main()
