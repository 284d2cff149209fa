// The one search that this tab may have under way, and the blue button that leads to the next.

import { Latest } from "../api.js";
import { button, counted, h, same } from "../dom.js";
import { save, saved, tell } from "../store.js";

export const TITLES = {
  rules: "Find fairer house rules",
  board: "Find a fairer board",
  even: "Even out the table",
  finish: "Find out why",
};

export const search = new Latest("search");
let asked = null;

addEventListener("beforeunload", (event) => search.isBusy && event.preventDefault());

export function begin(kind, more = {}) {
  search.want(null); // the same question may be asked again
  asked = { kind, design: saved.design, ...more };
  search.want(asked);
  tell();
  save({ section: "improve", suggestion: null });
}

export const askWhoPlays = () => save({ section: "improve", suggestion: null, isAskingWho: true });

// By kind of search, why it did this design no good.
const deadEnds = () => (same(saved.deadEnds?.design, saved.design) ? saved.deadEnds.reasons : {});

// With a `reason`, the blue button does not lead to this search again.
export function dismiss(reason) {
  const { kind, from: design, isOfLog } = saved.suggestion ?? {};
  if (reason && !isOfLog && same(design, saved.design))
    save({ deadEnds: { design, reasons: { ...deadEnds(), [kind]: reason } } });
  if (kind) save({ section: "design", isAskingWho: false });
  asked = null;
  save({ suggestion: null });
}

// What is being asked, if anything. An answer moves to `saved.suggestion`, to outlast a reload.
export function follow() {
  const { result } = search.want(asked);
  if (result) {
    save({ suggestion: { ...result, kind: asked.kind, from: asked.design, isOfLog: Boolean(asked.log), chosen: 0 } });
    search.want((asked = null));
  }
  return asked;
}

// `steps` are the scorecard's, the likeliest first. When none is left, it says why.
export function nextStep({ steps, games, more, is_unclear: isUnclear }, isSharpening) {
  const blue = (text, act, disabled = false) => button(text, act, { disabled }, "primary");
  const look = () => save({ section: "improve" });
  if (asked) return blue("See how the search is going", look);
  if (same(saved.suggestion?.from, saved.design)) return blue("See what the search found", look);
  const step = steps.find((kind) => !deadEnds()[kind]);
  if (step === "even") return blue(TITLES.even, askWhoPlays);
  // Which search suits may still change with more games.
  if (isSharpening) return blue("Playing more games…", null, true);
  if (step === "more")
    return blue(`Play ${counted(more, "game")}`, () => save({ more: { design: saved.design, games: more } }));
  if (step) return blue(TITLES[step], () => begin(step));
  const reasons = steps.map((kind) => deadEnds()[kind]);
  if (isUnclear && !steps.length) reasons.push(`It is so near the margin that ${counted(games, "game")} cannot tell.`);
  const play = () => save({ section: "play" });
  return [
    reasons.length > 0 && h("p", { id: "left" }, reasons.join(" ")),
    !steps.includes("finish") && blue("Play it", play),
  ];
}
