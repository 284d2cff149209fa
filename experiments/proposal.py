"""Search for one set of house rules for 2, 3 and 4 players, and write reports/proposal."""

import itertools
import json
from pathlib import Path

from totem_sim.analysis.common.wording import listed
from totem_sim.analysis.family import KINDS, family_boards
from totem_sim.present.words import all_jumping

import totem_sim
from totem_sim.game.board import RECONSTRUCTIONS
from totem_sim.game.rules import Rules
from totem_sim.present.tables.cells import cell

FOLDER = Path(__file__).parent.parent / "reports" / "proposal"
COUNTS, PLAYERS, BOARDS = "2,3,4", ("master", "planner", "child"), 8
SEARCH_GAMES, CONFIRM_GAMES, BOARD_GAMES = 20_000, 60_000, 15_000
GOALS = {"order_gap": 1, "colour_gap": 1, "placement_gap": 20}  # the most, in points

# Each house rule is one sentence at the table. A candidate takes at most one of each group.
RULES = {
    "last round": (
        {"equal_turns": True},
        "When a totem reaches the centre, finish the round, so that everybody has had as many "
        "turns. If several arrive, draw lots.",
    ),
    "rising cards": (
        {"extra_cards": [0, 1, 2, 3]},
        "Deal each player one card more than the one before. Draw only to refill a hand of three.",
    ),
    "three cards": (
        {"extra_cards": [0, 3, 3, 3]},
        "Deal everybody but the starter six cards. Draw only to refill a hand of three.",
    ),
    "jumping": (all_jumping(Rules()), "Totems jump over anything in their way."),
    "same layout": (
        {"placement": "mirrored"},
        "Lay out one colour's pieces at random, and copy that layout for the other colours.",
    ),
    "any order": ({"alternate": False}, "Collect your pieces in any order."),
    "anywhere": ({"placement": "anywhere"}, "Scatter the pieces on any squares."),
}
GROUPS = (
    ("last round", "rising cards", "three cards"),
    ("jumping",),
    ("same layout", "any order", "anywhere"),
)
TITLES = {
    "order_gap": "Gap by turn order",
    "colour_gap": "Gap by colour",
    "placement_gap": "Placement's range",
    "ties": "Ties, %",
    "turns": "Turns",
    "skill": "Reward for skill",
    "child_rate": "A child wins, %",
}
GOAL_NAMES = dict(zip(GOALS, ("turn order", "colour", "placement"), strict=True))
DESIGNS = ("today", "proposal", "without ties")

PAGE = """\
# Proposal: one set of house rules for 2, 3 and 4 players

> {notice}

{rules}

[rules.toml](rules.toml) holds them: try `totem-sim report --rules rules.toml --out balance`.

**The goals** are that every place in the turn order and every colour wins within 1 point of a fair
share, and that a colour's best arrangement beats its worst by at most 20 points, half of today's
range with two players. A point is one game in a hundred.

{verdict}

{elsewhere}

**The costs** on our board, over the three counts and kinds of player:

{costs}

Whether people enjoy the changed game, or mind the set-up, takes a playtest.

## The best choice without ties

{other_rules}

[rules-without-ties.toml](rules-without-ties.toml) holds these. {other_verdict}

{other_costs}

## On our board

Each row is {confirm_games:,} games that the search never saw. Brackets are 95% intervals. A gap is
the largest distance of a win rate from a fair share, in points. A goal is met only if its whole
interval is within it: ✗ marks a miss, and ? one too close to call. The reward for skill is what one
such player wins above a fair share among weaker ones. `master` is the strongest fast player,
`planner` an attentive adult, and `child` heads for the nearest piece and often slips.

{confirmed}

## On generated boards

Each board played {board_games:,} games between `planner` players for each design and count. A cell
is the lowest and highest figure over the boards, each at its worst count, and on how many boards
the goal is clearly missed. One gap is good to about 0.8 points, and noise pushes a small gap up.
{unfit}

{boards}

## The search

Every mix of these rules played {search_games:,} games between `planner` players at each count. The
proposal misses the goals least, then has the fewest rules, then rewards skill most. The table gives
each mix's worst count, best first, and placement with two players.
These figures flatter the winners.

{glossary}

{searched}

`python experiments/proposal.py` writes this page.
"""


def changes(mix):
    return {key: value for name in mix for key, value in RULES[name][0].items()}


def scored(mixes, player, games, seed, measures, **options):
    """Today's rules and then each mix, as a column for each count."""
    options = {"players": player, "for_players": COUNTS, "seed": seed} | options
    found = totem_sim.compare(list(map(changes, mixes)), measure=measures, games=games, **options)
    return found.designs


def status(estimate, key):
    return "" if estimate.high <= GOALS[key] else "✗ " if estimate.low > GOALS[key] else "? "


def figures_of(design, key):
    return [column.values[key] for column in design if key in column.values]


def worst(design, key):
    pick = min if key == "skill" else max
    return pick(figures_of(design, key), key=lambda estimate: estimate.value)


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def search():
    """Every mix with its figures, best first."""
    picks = itertools.product(*([None, *group] for group in GROUPS))
    mixes = [tuple(filter(None, pick)) for pick in picks]

    def alone(mix, measures, counts):
        options = {"settings": changes(mix), "for_players": counts}
        return scored([], "planner", SEARCH_GAMES, 1, measures, **options)[0]

    seats = ["order_gap", "colour_gap", "ties", "skill"]
    designs = [[*alone(mix, seats, COUNTS), *alone(mix, "placement_gap", 2)] for mix in mixes]

    def rank(entry):
        mix, design = entry
        misses = (max(e.low / GOALS[k] - 1, 0) for k in GOALS for e in figures_of(design, k))
        return sum(misses), len(mix), -sum(e.value for e in figures_of(design, "skill"))

    return sorted(zip(mixes, designs, strict=True), key=rank)


def verdict(confirmed, side):
    said = {"✗ ": [], "? ": []}
    for player, key in itertools.product(PLAYERS, GOALS):
        for column in confirmed[player][side]:
            if mark := status(column.values[key], key):
                where = f"{column.players} `{player}` players"
                said[mark].append((TITLES[key].lower(), where, column.values[key]))
    total = 3 * len(PLAYERS) * len(GOALS)
    met = total - sum(map(len, said.values()))
    words = [
        f"On our board, {met} of the {total} checks are met (3 goals, 3 counts, 3 kinds of player)."
    ]
    for mark, lead in (("✗ ", "**Missed:**"), ("? ", "**Too close to call:**")):
        parts = []
        for title in dict.fromkeys(title for title, _, _ in said[mark]):
            cases = [(where, figure) for named, where, figure in said[mark] if named == title]
            where, figure = max(cases, key=lambda case: case[1].value)
            others = f" in {len(cases)} cases, at worst" if cases[1:] else ","
            parts.append(f"the {title}{others} {cell(figure)} with {where}")
        if parts:
            words.append(f"{lead} {'; '.join(parts)}.")
    return " ".join(words)


def costs(confirmed, side):
    def span(key, changed=True):
        columns = [c for designs in confirmed.values() for c in designs[side] if key in c.values]
        found = [(c.differences if changed else c.values)[key].value for c in columns]
        style = "+z.1f" if changed else "z.1f"
        return f"{min(found):{style}} to {max(found):{style}}"

    ties = span("ties", changed=False)
    lines = [
        "No game is tied." if ties == "0.0 to 0.0" else f"Lots decide {ties}% of games.",
        f"The length changes by {span('turns')} turns.",
        f"The reward for skill changes by {span('skill')} points.",
        f"A child's win rate among planners changes by {span('child_rate')} points.",
        f"The share of turns on which a planner is blocked changes by {span('blocked')} points.",
    ]
    return "\n".join(f"- {line}" for line in lines)


def confirmed_tables(confirmed):
    parts = []
    for player, designs in confirmed.items():
        keys = [key for key in TITLES if key in designs[0][0].values]
        rows = [
            [f"{column.players}, {name}"]
            + [
                (status(column.values[key], key) if key in GOALS else "") + cell(column.values[key])
                for key in keys
            ]
            for columns in zip(*designs, strict=True)
            for name, column in zip(DESIGNS, columns, strict=True)
        ]
        headers = ["Players, rules", *(TITLES[key] for key in keys)]
        parts.append(f"### Between `{player}` players\n\n{table(headers, rows)}")
    return "\n\n".join(parts)


def on_boards(mixes):
    """A table, and the first mix's verdict. No turn of a lopsided board copies a layout."""
    rows, keys, said = [], [*GOALS, "ties"], []
    for kind in KINDS:
        fitting = [[n for n in mix if kind == KINDS[0] or n != "same layout"] for mix in mixes]
        names = [name for name, its_kind in family_boards(BOARDS).items() if its_kind == kind]
        found = [scored(fitting, "planner", BOARD_GAMES, 3, keys, board=board) for board in names]
        for side, name in enumerate(DESIGNS):
            rows.append([f"{len(names)} {kind}, {name}"])
            for key in keys:
                figures = [worst(designs[side], key) for designs in found]
                values = [figure.value for figure in figures]
                rows[-1].append(f"{min(values):z.1f} to {max(values):z.1f}")
                if key in GOALS:
                    rows[-1][-1] += f"; ✗ on {sum(status(f, key) == '✗ ' for f in figures)}"
        missed = [
            f"the goal for {GOAL_NAMES[key]} on {count}"
            for key in GOALS
            if (count := sum(status(worst(designs[1], key), key) == "✗ " for designs in found))
        ]
        outcome = f"**it misses** {listed(missed)}" if missed else "no goal is clearly missed"
        said.append(f"On {len(names)} {kind} generated boards, {outcome}.")
    return table(["Boards, rules", *(TITLES[key] for key in keys)], rows), " ".join(said)


def numbered(mix):
    return "\n".join(f"{n}. **{RULES[name][1]}**" for n, name in enumerate(mix, 1))


def rules_file(mix):
    return "\n".join(
        f"# {RULES[name][1]}\n"
        + "".join(f"{key} = {json.dumps(value)}\n" for key, value in RULES[name][0].items())
        for name in mix
    )


ranked = search()
best = ranked[0][0]
other = next(mix for mix, _ in ranked if "last round" not in mix)
confirmed = {}
for player in PLAYERS:
    more = ["child_rate", "blocked"] if player == "planner" else []
    measures = [*GOALS, "ties", "turns", "skill", *more]
    confirmed[player] = scored([best, other], player, CONFIRM_GAMES, 2, measures)
boards, elsewhere = on_boards([best, other])
searched = [*GOALS, "ties", "skill"]
page = PAGE.format(
    notice=RECONSTRUCTIONS,
    rules=numbered(best),
    verdict=verdict(confirmed, 1),
    costs=costs(confirmed, 1),
    other_rules=numbered(other),
    other_verdict=verdict(confirmed, 2),
    other_costs=costs(confirmed, 2),
    confirm_games=CONFIRM_GAMES,
    confirmed=confirmed_tables(confirmed),
    board_games=BOARD_GAMES,
    unfit="A layout cannot be copied on a lopsided board, so those play without that rule."
    if "same layout" in best + other
    else "",
    boards=boards,
    elsewhere=elsewhere,
    search_games=SEARCH_GAMES,
    glossary="\n".join(f"- *{name}*: {words}" for name, (_, words) in RULES.items()),
    searched=table(
        ["Rules", *(TITLES[key] for key in searched)],
        [
            [listed(mix) or "today", *(cell(worst(design, key)) for key in searched)]
            for mix, design in ranked
        ],
    ),
)
FOLDER.mkdir(parents=True, exist_ok=True)
files = {"README.md": page, "rules.toml": rules_file(best)}
for name, text in (files | {"rules-without-ties.toml": rules_file(other)}).items():
    (FOLDER / name).write_text(text, encoding="utf-8")
