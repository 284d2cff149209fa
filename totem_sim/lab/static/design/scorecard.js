// The balance of the design at each of its tables, beside the baseline's if one is pinned.

import { Latest } from "../api.js";
import { button, byId, h, same, show } from "../dom.js";
import { nextStep } from "../improve/steps.js";
import { sharpening } from "../status.js";
import { about, change, save, saved } from "../store.js";
import { intervals, key, remarks, verdicts } from "./figures.js";
import { lastReading, reading } from "./reading.js";

export const scorecard = new Latest("scorecard", 40);

function baselineBar() {
  const link = (text, act) => button(text, act, {}, "link");
  const pin = () => save({ baseline: saved.design });
  if (!saved.baseline) return button("Pin as baseline", pin);
  const unpin = link("Unpin the baseline", () => save({ baseline: null }));
  if (same(saved.baseline, saved.design))
    return h("p.baseline", {}, "This design is the baseline. Change anything to see what that does. ", unpin);
  return h(
    "p.baseline",
    {},
    h("strong", {}, "Changes since the baseline: "),
    lastReading()?.changes.map((line) => `${line}. `),
    h(
      "span.row.tight",
      {},
      link("Go back to it", () => change(saved.baseline)),
      link("Pin this instead", pin),
      unpin,
    ),
  );
}

function measureChooser() {
  const { measures } = saved;
  const toggle = (name) =>
    save({ measures: measures.includes(name) ? measures.filter((other) => other !== name) : [...measures, name] });
  return h(
    "details",
    { id: "measures" },
    h("summary", {}, "Choose the measures"),
    about.measures.map(({ key: name, label, meaning }) =>
      h(
        "label.check",
        {},
        h("input", {
          type: "checkbox",
          checked: saved.measures.includes(name),
          onchange: () => toggle(name),
        }),
        h("span", {}, label, h("span.help", {}, meaning)),
      ),
    ),
  );
}

const balance = (result) => [
  h("h2", { id: "verdict" }, result.verdict),
  h("div", { id: "next-step" }, nextStep(result, scorecard.isBusy)),
  h("div", { id: "figures" }, verdicts(result), key(result), remarks(result)),
  result.progress === "same" &&
    !result.changes.length &&
    h("p.effects", {}, "Nothing clearly differs from the baseline."),
];

export function showScorecard() {
  const { design, measures, more } = saved;
  const baseline = same(saved.baseline, design) ? null : saved.baseline;
  const games = same(more?.design, design) ? more.games : 0;
  const isIncomplete = reading.result?.problems.length > 0;
  const { result, previous, error, isBusy } = scorecard.want(
    isIncomplete ? null : { design, baseline, measures, games },
  );
  const stale = !result && !error && previous;
  byId("scorecard").dataset.state = result ? (isBusy ? "sharpening" : "done") : isBusy ? "measuring" : "none";
  show(
    byId("scorecard"),
    h(
      "div",
      { id: "balance-status" },
      isIncomplete && h("p", {}, "There are no figures until the board is complete."),
      sharpening(scorecard),
    ),
    h(
      `div.${stale ? "stale" : ""}`,
      { id: "balance", inert: Boolean(stale) },
      (result || stale) && balance(result || stale),
    ),
    lastReading()?.notice && h("p.help", { id: "notice" }, lastReading().notice),
    h("div", { id: "balance-baseline" }, !isIncomplete && baselineBar()),
    h(
      "details",
      { id: "intervals" },
      h("summary", {}, "All the figures"),
      h("div", {}, result && intervals(result)),
      measureChooser(),
    ),
  );
}
