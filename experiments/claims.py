"""Can a conclusion be trusted? How often runs claim what is false, and find what is true.

A number after the command, such as 0.1, is the share of the runs to make.
"""

import itertools
import math
import sys

import totem_sim
from totem_sim.game.cards import CARDS, DEFINITIONS, STANDARD_DECK
from totem_sim.output.numbers import percent
from totem_sim.stats.rates import wilson
from totem_sim.study.measures.catalogue import MEASURES

MANY_MEASURES = (
    "turns,p95,first_player,player1,order_gap,colour_gap,seating_gap,ties,skill,lead_changes,"
    "comeback,close_finish,blocked,no_move"
)
# A change of about twice the noticeable size, between two greedy players.
REAL_CHANGES = {
    "order_gap": "equal_turns=true",
    "ties": "equal_turns=true",
    "turns": "hand_size=4",
    "first_player": "turn_order=rotating",
}


SHARE = float(sys.argv[1]) if sys.argv[1:] else 1


def seeds(runs):
    """Every other one, as leaders play again under the next."""
    return range(0, 2 * math.ceil(SHARE * runs), 2)


def same_games(number):
    """Variants that give some cards other names, which changes every deal and nothing else."""
    cards = list(zip(CARDS, DEFINITIONS, STANDARD_DECK, strict=True))
    plain = [card for card in cards if card[0] not in ("ell", "pass")]
    subsets = (s for size in range(1, 7) for s in itertools.combinations(plain, size))
    for subset in itertools.islice(subsets, number):
        keys = {}
        for name, moves, copies in subset:
            keys |= {f"deck.{name}": 0, f"card.new_{name}": moves, f"deck.new_{name}": copies}
        yield keys


def claims_anything(result):
    is_ranked = any(place["rank"] > 1 for place in result.ranking)
    is_named = bool(result.fairest or result.advised)
    return is_ranked or is_named or any(entry["clear"] for entry in result.scorecard)


def show(title, hits):
    print(
        f"| {title} | {sum(hits)} of {len(hits)} | {percent(wilson(sum(hits), len(hits)))} |",
        flush=True,
    )


print("| Designs that are the same game | Runs with any claim | Share |\n|---|---|---|")
for variants, counts, measures, rules, runs in [
    (1, "2", "turns", {}, 1000),
    (2, "2", "", {"equal_turns": True}, 1000),
    (5, "2,3,4", MANY_MEASURES, {}, 400),
    (40, "2,3", "", {}, 200),
]:
    options = {"for_players": counts, "measure": measures or (), "settings": rules, "games": 2000}
    results = (
        totem_sim.compare(list(same_games(variants)), players="greedy", seed=seed, **options)
        for seed in seeds(runs)
    )
    size = len(measures.split(",")) if measures else 6
    title = f"Variants: {variants}; counts: {counts}; measures: {size}"
    show(f"{title}; `equal_turns=true`" if rules else title, list(map(claims_anything, results)))

print("\n| A real change, at the default games | Runs that find it | Share |\n|---|---|---|")
for variants in (3, 1000):
    real = list(dict.fromkeys(REAL_CHANGES.values()))
    # Copies of the baseline cost no games, and raise the bar as any other variant does.
    idle = [f"name=idle{n} hand_size=3" for n in range(variants - len(real))]
    options = {"players": "greedy", "for_players": 2, "measure": [*REAL_CHANGES, "colour_gap"]}
    options["settings"] = {"colours": "red,blue"}
    tables = [totem_sim.compare(real + idle, seed=seed, **options).table for seed in seeds(40)]
    for measure, variant in REAL_CHANGES.items():
        rows = [t[(t.variant == variant) & (t.measure == measure)].iloc[0] for t in tables]
        times = abs(sum(row.change for row in rows) / len(rows)) / MEASURES[measure].noticeable
        title = f"`{measure}`, {times:.1f} times noticeable, among {len(real + idle):,} variants"
        show(title, [bool(row.clear) for row in rows])

print("\n| `check` of a design that just misses its goal | Runs that pass | Share |\n|---|---|---|")
# Equal players win exactly half of their games.
for goal, games, runs in [("player1<=49.999", 160_000, 400), ("player1>=50.001", 1_280_000, 100)]:
    options = {"players": "greedy", "for_players": 2, "games": games}
    checks = [totem_sim.check(goal, seed=seed, **options) for seed in seeds(runs)]
    show(f"`{goal}` between equals, up to {games:,} games", [c.status == "met" for c in checks])
