// What a search found, as the scorecard then judges it, to accept or discard.

import { Latest } from "../api.js";
import { intervals, key, remarks, verdicts } from "../design/figures.js";
import { lastReading } from "../design/reading.js";
import { button, h, same, segments } from "../dom.js";
import { picture } from "../picture.js";
import { sharpening } from "../status.js";
import { change, save, saved, tell } from "../store.js";
import { logPart } from "./log.js";
import { dismiss } from "./steps.js";

// No offer is called anything until its trial has ended.
const PROGRESS = {
  fairer: "This is fairer, and no table loses by it.",
  mixed: "This is fairer for the worst placed, but not in every way.",
  same: "This is not clearly fairer.",
  worse: "This is less fair at some table.",
};
// What is said where a search ends with nothing to accept.
const DEAD_ENDS = {
  rules: "No house rule that was tried makes it fairer.",
  board: "No board that was tried is fairer at every table.",
  even: "No help that was tried evens it further.",
  finish: "No single change that was tried lets games finish.",
};

const trial = new Latest("scorecard");

function accept({ design }) {
  change(design);
  dismiss();
  tell("The suggestion is now your design.", { canUndo: true });
}

function heading({ kind }, progress) {
  if (!progress) return "Checking this against your design…";
  if (kind === "finish" && progress !== "same") return "With this change, games finish.";
  if (kind === "even" && ["fairer", "mixed"].includes(progress))
    return "This help is a first guess. Try it at your table.";
  return PROGRESS[progress];
}

// The blue one is the next step.
function buttons(outcome, progress) {
  const { kind, offers, chosen, from } = outcome;
  const choose = (index) => save({ suggestion: { ...outcome, chosen: index } });
  const isStale = !same(from, saved.design);
  const isGood = ["fairer", "mixed"].includes(progress) && !isStale;
  const isBad = Boolean(progress) && !isGood;
  const hasNext = chosen + 1 < offers.length && !isStale;
  return [
    isStale && h("p.warning", {}, "The design has changed since this search began. Accepting takes that change back."),
    h(
      "div.row.tight",
      {},
      offers.length > 1 &&
        segments(
          "The suggestions",
          offers.map((_, index) => [index, `Board ${index + 1}`]),
          chosen,
          choose,
        ),
      button("Accept", () => accept(offers[chosen]), {}, isGood ? "primary" : ""),
      isBad && hasNext && button("Try the next", () => choose(chosen + 1), {}, "primary"),
      button("Discard", () => dismiss(isBad && !hasNext && DEAD_ENDS[kind]), {}, isBad && !hasNext ? "primary" : ""),
    ),
  ];
}

const said = ({ lines, warnings }) => [
  lines.map((line) => h("p", {}, line)),
  warnings.map((line) => h("p.help", {}, line)),
];

function offered(outcome, offer) {
  const { result, isBusy, error } = trial;
  const progress = !isBusy && !error && result?.progress;
  return [
    h(
      "section.panel",
      { id: "outcome", tabindex: -1 },
      h("h2", {}, heading(outcome, progress)),
      h(
        "ul",
        { id: "changes" },
        offer.changes.map((line) => h("li", {}, line)),
      ),
      h("div", {}, buttons(outcome, progress)),
      h(
        "div.stack",
        {},
        offer.lines.map((line) => h("p", {}, line)),
        said(outcome),
      ),
      !same(offer.design.board, outcome.before.board) && picture(offer.design),
    ),
    h(
      "section.panel",
      { id: "trial", "data-state": isBusy ? "measuring" : "done" },
      sharpening(trial),
      result && [h("h2", {}, result.verdict), verdicts(result), key(result), remarks(result)],
      h("p.help", {}, lastReading()?.notice),
      result && h("details", {}, h("summary", {}, "All the figures"), intervals(result)),
    ),
  ];
}

function nothing(outcome) {
  const reason = outcome.refusal || DEAD_ENDS[outcome.kind];
  return h(
    "section.panel.alone",
    { id: "outcome", tabindex: -1 },
    h("h2", {}, reason),
    said(outcome),
    outcome.isOfLog && logPart(),
    h(
      "div",
      {},
      button("Back to the design", () => dismiss(reason), {}, outcome.isOfLog ? "" : "primary"),
    ),
  );
}

export function suggestion(isSeen) {
  const { suggestion: outcome } = saved;
  const offer = outcome?.offers[outcome.chosen];
  trial.want(
    offer ? { design: offer.design, baseline: outcome.before, measures: saved.measures, is_offer: true } : null,
  );
  return outcome && isSeen && h("div", { id: "suggestion" }, offer ? offered(outcome, offer) : nothing(outcome));
}
