"""Which house rule makes every seat fair? A study of reports/house-rules/variants.csv."""

from pathlib import Path

import totem_sim

FOLDER = Path(__file__).parent.parent / "reports" / "house-rules"
MEASURES = "order_gap,seating_gap,turns,placement_gap,skill,ties,interaction"

study = totem_sim.compare(FOLDER / "variants.csv", for_players="2,3,4", measure=MEASURES)
totem_sim.save_csv(study, FOLDER / "table.csv")
totem_sim.save_plot(study, FOLDER / "ranking.png")
paragraphs = [
    f"# {len(study.variants)} house rules, ranked",
    study.answer,
    *study.warnings,
    "![The first ten designs and the baseline, against the goals](ranking.png)",
    f"Each design played {study.games:,} games between planners at each count. {study.notice}",
    "[variants.csv](variants.csv) lists the rules, and [table.csv](table.csv) has every figure. "
    "`python experiments/house_rules.py` writes this page.",
]
(FOLDER / "README.md").write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
