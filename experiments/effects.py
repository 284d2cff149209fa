"""Which effects add interaction, and at what cost? Writes reports/effects, in some minutes."""

from pathlib import Path

import pandas as pd

import totem_sim

FOLDER = Path(__file__).parent.parent / "reports" / "effects"
GAMES = 250_000
MOVING = "straight1 straight2 straight_any ell diagonal1 diagonal2 diagonal_any"
# Where each effect is tried. The deck has eight L cards and eight passes.
PLACES = {
    "L": (["ell"], ["again", "skip", "swap", "bump"]),
    "pass": (["pass"], ["again", "skip"]),
    "every move": (MOVING.split(), ["swap", "bump"]),
}
# By measure: its title, its unit, and the change that a designer would notice.
MEASURES = {
    "interaction": ("Interaction", "points", 0.5),
    "turns": ("Length", "turns", 2),
    "order_gap": ("The gap by turn order", "points", 1),
    "seating_gap": ("The gap by colour", "points", 1),
    "skill": ("The reward for skill", "points", 2),
}
METHOD = """\
*Interaction* is the share of turns, in %, that are blocked or whose effect hits a rival. A skip
hits wherever the totems stand, and a swap or bump only where they meet. With two players, taking
an extra turn and making the rival miss one come to nearly the same game, though only the skip is
counted. A gap is the worst seat's distance from a fair share, and for colour it is that of the
worst seating. The reward for skill is what a `planner` wins above a fair share among `greedy`
players, who pay no heed to effects.

`python experiments/effects.py` writes this page. Each design played {games:,} games between
`planner` players on the same deals, and a quarter as many for skill. Brackets are 95% intervals,
and `*` marks a change that is clear after allowing for all of these comparisons.
The findings are of the standard board. {notice}"""


def variants() -> pd.DataFrame:
    return pd.DataFrame(
        {"name": f"{effect} on {place}"} | {f"effect.{card}": effect for card in cards}
        for place, (cards, effects) in PLACES.items()
        for effect in effects
    )


def verdict(rows: pd.DataFrame) -> str:
    """From the rows of `interaction`."""
    rows = rows[rows.variant != "baseline"]
    adds = rows.clear & (rows.change >= MEASURES["interaction"][2])
    by_variant = adds.groupby(rows.variant, sort=False)
    always, ever = by_variant.all(), by_variant.any()
    return (
        f"**These add interaction with 2, 3 and 4 players: {', '.join(always.index[always])}.** "
        f"These add none that a designer would notice: {', '.join(ever.index[~ever]) or 'none'}."
    )


def conclusion(rows: pd.DataFrame, title: str, unit: str, noticeable: float) -> str:
    """The clear changes of one measure that are large enough to notice, the largest first."""
    noticed = rows[rows.clear & (rows.change.abs() >= noticeable)]
    clauses = []
    for verb, changed in (("rises", noticed.change > 0), ("falls", noticed.change < 0)):
        groups = noticed[changed].groupby("variant", sort=False)
        phrases = []
        for name, group in sorted(groups, key=lambda pair: -pair[1].change.abs().max()):
            sizes = dict.fromkeys(f"{size:.1f}" for size in group.change.abs().agg(["min", "max"]))
            counts = " and ".join(map(str, group.players))
            where = f" with {counts} players only" if len(group) < rows.players.nunique() else ""
            phrases.append(f"{name} ({' to '.join(sizes)} {unit}{where})")
        if phrases:
            clauses.append(f"{verb} under {'; '.join(phrases)}")
    return f"- **{title}** {'. It '.join(clauses) or 'is not noticeably changed by any of them'}."


def cell(row: pd.Series) -> str:
    if row.variant == "baseline":
        return f"{row.value:.2f} ({row.low:.2f} to {row.high:.2f})"
    mark = " \\*" if row.clear else ""
    return f"{row.change:+z.2f} ({row.change_low:+z.2f} to {row.change_high:+z.2f}){mark}"


def markdown(rows: pd.DataFrame, title: str) -> str:
    lines = [f"| {title} | 2 players | 3 players | 4 players |", "|---|---:|---:|---:|"]
    for name, by_count in rows.groupby("variant", sort=False):
        cells = [cell(row) for _, row in by_count.iterrows()]
        lines.append(f"| {'no effects' if name == 'baseline' else name} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    study = totem_sim.compare(variants(), measure=list(MEASURES), for_players="2,3,4", games=GAMES)
    by_measure = dict(iter(study.table.groupby("measure")))
    parts = [
        "# What effects do to the game",
        verdict(by_measure["interaction"]),
        "Each effect was tried on the eight L cards, and on the eight passes or on every card that "
        "moves.\nThese changes are clear, and large enough to notice. A range is over the player "
        "counts.",
        "\n".join(conclusion(by_measure[key], *MEASURES[key]) for key in MEASURES),
        *study.warnings,
        METHOD.format(games=GAMES, notice=study.notice),
        "In each table, the first row is the figure without effects, and the others are changes.",
        *(markdown(by_measure[key], title) for key, (title, _, _) in MEASURES.items()),
    ]
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
