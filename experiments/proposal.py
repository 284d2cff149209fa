"""Find the smallest repairs for unfair seats and for placement, and write reports/proposal."""
# ruff: noqa: E501 (the page has a wide table)

from dataclasses import astuple
from pathlib import Path

import totem_sim

FOLDER = Path(__file__).parent.parent / "reports" / "proposal"
STRONG, WEAK = "expert", "greedy"
FAIR = ["order_gap<=1", "colour_gap<=1"]
VARY = {
    2: ["extra_cards=0/0,1/0,2/0,3"],
    3: ["extra_cards=0/0,0,1/0,1,2/0,0,3/0,3,3/3,0,0/3,3,0", "first=random,red,green,blue"],
    4: ["extra_cards=0/0,0,1,1/0,0,2,2/0,0,3,3/0,1,2,3/0,1,3,3/1,0,0,0/1,1,0,0/2,1,0,0"],
}

PAGE = """\
# Proposal: fair seats, and a fairer board

> {notice}

Every figure was measured on games that the search never saw. Brackets are 95% intervals, and an
arrow goes from before to after. `python experiments/proposal.py` writes this page.

## Seats

The goal is that every place in the turn order, and every colour, wins within 1 point of a fair
share. A gap is the largest distance from that share, in points.

| Players | Smallest change found | Goal | Smaller, but too close to call | Gap by order | Gap by colour | Length, turns | Reward for skill, points |
|---|---|---|---|---|---|---|---|
{seats}

The expert cannot play `placement=anywhere`, so where its search failed, the planner searched again
with that setting allowed. The reward for skill is the change in how often one such player wins
among greedy ones. A change to `first` is not part of a rules file: pass it as `--first`.

## Placement

The goal is a board on which the best and the worst arrangement differ by at most half as much as
on the standard one, between two experts: {goal} points.
{verdict}

| Best minus worst, points | Par, best to worst | Length, turns | Reward for skill, points |
|---|---|---|---|
| {gap} | {pars} | {costs} |

[board.toml](board.toml), with marks in small letters and starts in capitals:

```
{grid}
```
"""


def shown(estimate, factor=1, style="z.1f"):
    value, low, high = (factor * number for number in astuple(estimate)[:3])
    return f"{value:{style}} ({low:{style}} to {high:{style}})"


def before_and_after(found, measure):
    return f"{shown(found.start.measures[measure])} → {shown(found.best.measures[measure])}"


def costs(player, count, change):
    """What a change does to a game's length, and to a strong player's wins among weak ones."""
    length = totem_sim.compare(change, players=[player] * count, seed=3).variants[0].turns
    mixed = [player] + [WEAK] * (count - 1)
    skill = totem_sim.compare(change, players=mixed, seed=3).variants[0].by_player[0]
    return f"{shown(length, 1, '+z.2f')} | {shown(skill, 100, '+z.2f')}"


def seat_rows(count):
    for player, more in ((STRONG, []), ("planner", ["placement=marked,anywhere"])):
        vary = ["equal_turns=false,true", *VARY[count], *more]
        found = totem_sim.tune(vary, goals=FAIR, players=[player] * count, games="400k", trials=120)
        print(found)
        name = f"rules-{count}-{player}s.toml"
        (FOLDER / name).write_text(found.rules_toml(), encoding="utf-8")
        cells = [
            f"{count} {player}s",
            f"[{found.change()}]({name})",
            "met" if found.met else "not met",
            found.close_call() or "",
            *(before_and_after(found, gap) for gap in ("order_gap", "colour_gap")),
            costs(player, count, found.best.settings),
        ]
        yield f"| {' | '.join(cells)} |"
        if found.met:
            break


def even_board():
    players, path = [STRONG] * 2, FOLDER / "board.toml"
    goal = round(
        100 * totem_sim.placement(players=players, games="2M").best_minus_worst.value / 2, 1
    )
    found = totem_sim.tune("marks", goals=f"placement_gap<={goal}", players=players, games="500k")
    print(found)
    path.write_text(found.board_toml(), encoding="utf-8")
    pars = [totem_sim.par(board=board).table.par for board in ("standard", path)]
    return {
        "goal": goal,
        "verdict": found.verdict(),
        "gap": before_and_after(found, "placement_gap"),
        "pars": " → ".join(f"{par.min():.1f} to {par.max():.1f}" for par in pars),
        "costs": costs(STRONG, 2, {"board": path}),
        "grid": found.board_toml().split('"""')[1].strip(),
        "notice": found.notice,
    }


FOLDER.mkdir(parents=True, exist_ok=True)
board = even_board()
seats = "\n".join(row for count in VARY for row in seat_rows(count))
(FOLDER / "README.md").write_text(PAGE.format(seats=seats, **board), encoding="utf-8")
