"""Measure four designs side by side, and write reports/proposal. It takes some minutes."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from edition import EDITION, FAIRNESS, FALLIBLE, FALLIBLE_FAIRNESS, FAMILY, GENTLENESS, PLAY

import totem_sim
from totem_sim.game.board import load_board
from totem_sim.output.exhibits import Picture
from totem_sim.output.figure.page import figure_bytes
from totem_sim.questions.recommend import Recommendation, recommend
from totem_sim.stats.estimate import Estimate, half_width
from totem_sim.study.defaults import REPORT_GAMES
from totem_sim.study.goals import read_goals, worst_status
from totem_sim.study.sampler import Sampler
from totem_sim.study.scores import SIGNS

FOLDER = Path(__file__).parent.parent / "reports" / "proposal"
HOUSE_RULES = FOLDER / "house-rules.toml"
SEED = 2027  # no search has played it
COUNTS = (2, 3, 4)
GAMES, FAMILY_GAMES = 60_000, 240_000
DESIGNS = {"Today": {}, "House rules": {"rules": HOUSE_RULES}, "edition": EDITION, "family": FAMILY}
PLANNER, (CARELESS, CHILD) = "planner", FALLIBLE
GOALS = {PLANNER: [*FAIRNESS, *PLAY, *GENTLENESS]} | dict.fromkeys(FALLIBLE, FALLIBLE_FAIRNESS)
ROWS = [  # the title, the goal in words, who plays, and the measure
    ("Gap by turn order, points", "at most 1", PLANNER, "order_gap"),
    ("... between careless players", "at most 1.5", CARELESS, "order_gap"),
    ("... between children", "at most 1.5", CHILD, "order_gap"),
    ("Gap by where you sit, points", "at most 1", PLANNER, "seating_gap"),
    ("... between careless players", "at most 1.5", CARELESS, "seating_gap"),
    ("... between children", "at most 1.5", CHILD, "seating_gap"),
    ("Weight of placement, points", "at most 15", PLANNER, "placement_gap"),
    ("Loss to ganging up, points", "under half of edition's; at most 6", PLANNER, "ganging_up"),
    ("Power of a kingmaker, points", "", PLANNER, "kingmaking"),
    ("Games with a complete totem hit, %", "none", PLANNER, "complete_hits"),
    ("Turns that touch a rival, %", "at least today's, and 3", PLANNER, "interaction"),
    ("Turns that are blocked, %", "", PLANNER, "blocked"),
    ("Length, turns", "within 15% of today's", PLANNER, "turns"),
    ("Reward for skill, points", "at most 3 lower", PLANNER, "skill"),
]
Figures = dict[str, dict[int, Estimate]]  # by measure and count

PAGE = """\
# Which TOTEM to print

**Print `family`. {verdict}**
Nobody is sent home, and picking on one player does little harm. Choose `edition` only for players
who enjoy a fight. If you own the game, try the house rules, which need no new parts.

**No person has playtested any of these.** Programs played them, and a cleverer bully than ours
might do more harm. *Today* is the rulebook's game on a reconstruction: the real board is not known.

{table}

A cell has the figures for 2, 3 and 4 players, or for 3 and 4, and the widest 95% interval.
✓ meets the goal, ✗ clearly misses it, and ? is too close to call. A point is one game in a hundred.
A gap is the worst seat's distance from a fair share. Placement is the best arrangement of your
pieces against the worst. Ganging up is what you lose when all the others pick on you, and a
kingmaker is one who does so alone. A turn touches a rival if it is blocked, hits, or costs a turn.

## What each costs

- **[The house rules](house-rules.toml)** differ for each number of players. They do little about
  ganging up, and nothing about placement with three. Where to sit and who starts were chosen for
  our reconstruction, and may be wrong for your board.
{cures}
- **`edition`** needs a new board, and somebody to keep track of who starts each round. Any move
  may send a rival home, even a complete totem, so bullies and kingmakers have more power than now.
- **`family`** needs a new board, new cards, and the same keeping track. It touches rivals mostly by
  missed turns: with three or four, totems block each other less than today. Two players must sit
  opposite each other, as side by side one chair is about a point ahead.

## `family` in a minute

![The family edition's board](family.png)

1. Hold two cards. Play one, move as it shows, and take a new one.
2. Collect your own pieces: head, foot, head, foot. With all eight, land on the centre to win.
3. The L and the 2s jump over anything. The long arrows need a clear way.
4. Play a sleepy pass card, and you stay put. The player on your left misses a turn.
5. After each round, the start passes to the left.

Print the kit in [English](kit-en.pdf) or [French](kit-fr.pdf). It has the whole rules, the board,
the 48 cards, the pieces, and a sheet to log your games.

## To repeat it

```sh
python experiments/proposal.py   # writes this folder
python experiments/edition.py    # checks both editions against their goals
totem-sim check --board family --rules family --goal "ganging_up<=6"
totem-sim kit --board family --rules family --language fr --out kit-fr.pdf
```

`totem-sim design` drew both boards. The table is of seed {seed}, which no search had used:
{games:,} games at each count, and {family_games:,} for `family`. The players are `planner`s,
but for careless ones (`{careless}`), children (`child`) and bullies (`blocker`).
"""


def house_rules() -> Recommendation:
    """The standard report's advice."""
    with Sampler(games=REPORT_GAMES["default"]) as sampler:
        return recommend(sampler, COUNTS, evens_placement=True)


def play(name: str, player: str) -> Figures:
    keys = [key for *_, who, key in ROWS if who == player]
    columns = totem_sim.compare(
        players=player, for_players=COUNTS, measure=keys, seed=SEED,
        games=FAMILY_GAMES if name == "family" else GAMES, **DESIGNS[name],
    ).card.columns  # fmt: skip
    return {
        key: {c.players: c.value(key) for c in columns if c.value(key).value is not None}
        for key in keys
    }


def statuses(player: str, key: str, by_count: Mapping[int, Estimate]) -> list[str]:
    goals = [goal for goal in read_goals(GOALS[player], [], COUNTS) if goal.measure == key]
    return [goal.status(by_count[n]) for goal in goals for n in COUNTS if goal.applies_to(n)]


def cell(by_count: Mapping[int, Estimate], judged: Sequence[str]) -> str:
    arm = math.ceil(10 * max(map(half_width, by_count.values()))) / 10
    figures = ", ".join(f"{estimate.value:z.1f}" for estimate in by_count.values())
    sign = SIGNS[worst_status(judged)] if judged else ""
    return f"{sign} {f'{figures} ±{arm}' if arm else 'none'}".strip()


def page(advice: Recommendation, played: Mapping[tuple[str, str], Figures]) -> str:
    rows, unmet = [["", "Goal", *DESIGNS], ["---"] * (2 + len(DESIGNS))], []
    for title, goal, player, key in ROWS:
        figures = [played[name, player][key] for name in DESIGNS]
        rows.append([title, goal, *(cell(f, statuses(player, key, f)) for f in figures)])
        if worst_status(statuses(player, key, played["family", player][key])) != "met":
            unmet.append(key)
    verdict = "It meets every goal with 2, 3 and 4 players."
    if unmet:
        verdict = f"It meets all but {len(unmet)} of the goals below."
    return PAGE.format(
        verdict=verdict,
        table="\n".join(f"| {' | '.join(row)} |" for row in rows),
        cures="\n".join(f"  - With {cure.players}: {cure.words}." for cure in advice.cures),
        seed=SEED,
        games=GAMES,
        family_games=FAMILY_GAMES,
        careless=CARELESS,
    )


def main() -> None:
    advice = house_rules()
    HOUSE_RULES.write_text(advice.rules_toml(), encoding="utf-8")
    played = {(name, player): play(name, player) for name in DESIGNS for player in GOALS}
    (FOLDER / "README.md").write_text(page(advice, played), encoding="utf-8")
    key = "Squares are starts, discs are the marks for pieces, and the centre is grey."
    picture = figure_bytes("The family edition", [Picture("", load_board("family"))], key, "png")
    (FOLDER / "family.png").write_bytes(picture)
    for language in ("en", "fr"):
        totem_sim.write_kit(FOLDER / f"kit-{language}.pdf", language=language, **FAMILY)


if __name__ == "__main__":
    main()
