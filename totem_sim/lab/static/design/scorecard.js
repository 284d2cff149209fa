// The balance of the design for 2, 3 and 4 players, beside the baseline's if one is pinned.

import { Latest } from "../api.js";
import { button, byId, counted, h, same, show } from "../dom.js";
import { nextStep } from "../improve/searching.js";
import { status } from "../status.js";
import { about, change, save, saved } from "../store.js";
import { differences } from "./differences.js";
import { figures, KEY, verdictLines } from "./figures.js";
import { peopleOf } from "./players.js";
import { lastReading, reading } from "./reading.js";

export const scorecard = new Latest("scorecard", 40);

function baselineBar(canPin) {
  const pin = () => save({ baseline: saved.design });
  if (!saved.baseline) return null;
  const changed = differences(saved.baseline, saved.design);
  if (!changed.length)
    return h("p.baseline", {}, "This design is the baseline. Change anything to see what that does.");
  return h(
    "p.baseline",
    {},
    h("strong", {}, "Changed since the baseline: "),
    `${changed.join("; ")}. `,
    button("Go back to it", () => change(saved.baseline), {}, "link"),
    canPin && " · ",
    canPin && button("Pin this instead", pin, {}, "link"),
  );
}

function measureChooser() {
  const toggle = (key) =>
    save({
      measures: saved.measures.includes(key)
        ? saved.measures.filter((other) => other !== key)
        : [...saved.measures, key],
    });
  return h(
    "details",
    { id: "measures" },
    h("summary", {}, "Choose the measures"),
    about.measures.map(({ key, label, meaning }) =>
      h(
        "label.check",
        {},
        h("input", {
          type: "checkbox",
          checked: saved.measures.includes(key),
          disabled: same(saved.measures, [key]),
          onchange: () => toggle(key),
        }),
        h("span", {}, label, h("span.help", {}, meaning)),
      ),
    ),
  );
}

function balance(result) {
  const { verdict, in_full: inFull, effects, warnings } = result;
  return [
    h("div", { id: "verdict" }, verdictLines(verdict)),
    nextStep(result.columns),
    effects.length > 0 &&
      h(
        "div",
        { id: "effects" },
        h("h3", {}, "Against the baseline"),
        effects.map((effect) => h("p", {}, effect)),
      ),
    h(
      "div",
      { id: "figures" },
      figures(result),
      h("p.help", {}, KEY),
      warnings.map((warning) => h("p.warning", {}, warning)),
    ),
    h(
      "details",
      { id: "in-full" },
      h("summary", {}, "The verdict in full, for every seating"),
      inFull.map((line) => h("p", {}, line)),
    ),
  ];
}

export function showScorecard() {
  const { design, measures } = saved;
  const baseline = same(saved.baseline, design) ? null : saved.baseline;
  const isIncomplete = reading.result?.problems.length > 0;
  const { result, previous, error, isBusy } = scorecard.want(
    isIncomplete ? null : { design, baseline, measures, people: peopleOf(design) },
  );
  const stale = !result && !error && previous;
  const games = result && `${counted(result.games, "game")} at each table`;
  const canPin = Boolean(result);
  byId("scorecard").dataset.state = result ? (isBusy ? "sharpening" : "done") : isBusy ? "measuring" : "none";
  show(
    byId("scorecard"),
    h(
      "div.row",
      { id: "balance-title" },
      h("h2", {}, "Balance"),
      saved.baseline
        ? button("Unpin the baseline", () => save({ baseline: null }))
        : button("Pin as baseline", () => save({ baseline: design }), { disabled: !canPin }),
    ),
    h(
      "div",
      { id: "balance-status" },
      isIncomplete &&
        h("p", {}, "There are no figures until the board is complete. What it lacks is listed under it."),
      status(
        scorecard,
        result
          ? `From ${games}, and sharpening…`
          : stale
            ? "Out of date. Measuring your change…"
            : "Measuring…",
      ),
      result && !isBusy && !error && h("p.status", {}, `From ${games}.`),
      lastReading()?.notice && h("p.help", { id: "notice" }, lastReading().notice),
    ),
    h("div", { id: "balance-baseline" }, baselineBar(canPin)),
    h(
      `div.${stale ? "stale" : ""}`,
      { id: "balance", inert: Boolean(stale) },
      (result || stale) && balance(result || stale),
    ),
    measureChooser(),
  );
}
