// The one search that this tab may have under way, and the button that suggests the next.

import { Latest } from "../api.js";
import { peopleOf } from "../design/players.js";
import { button, h } from "../dom.js";
import { save, saved, tell } from "../store.js";

export const TITLES = {
  rules: "Find house rules that make this design fair",
  board: "Suggest a better board",
  even: "Even out this table",
};

export const search = new Latest("search");
let asked = null;

export function begin(kind, more = {}) {
  search.want(null); // the same question may be asked again
  asked = { kind, design: saved.design, people: peopleOf(saved.design), ...more };
  search.want(asked);
  tell();
  save({ section: "improve", suggestion: null });
}

export function dismiss() {
  asked = null;
  save({ suggestion: null });
}

// What is being asked, if anything. An answer moves to `saved.suggestion`, to outlast a reload.
export function follow() {
  const { result } = search.want(asked);
  if (result) {
    save({ suggestion: { ...result, from: asked.design, chosen: 0 } });
    search.want((asked = null));
  }
  return asked;
}

// The search for the first fault that a scorecard's columns show.
export function nextStep(columns) {
  // Help evens out one table, at the cost of the others.
  const even = columns.filter(({ seats }) => seats.player?.verdict === "fair");
  const unfair = (by) => (even.length ? even : columns).find(({ seats }) => seats[by]?.verdict === "unfair");
  const [by, kind] =
    Object.entries({ player: "even", order: "rules", colour: "board" }).find(([by]) => unfair(by)) ?? [];
  const look = () => save({ section: "improve" });
  const [text, act] =
    asked || saved.suggestion
      ? [saved.suggestion ? "See what the search found" : "See how the search is going", look]
      : kind
        ? [TITLES[kind], () => begin(kind, { count: unfair(by).players })]
        : ["Play it", () => save({ section: "play" })];
  return h("div", { id: "next-step" }, button(text, act, {}, "primary"));
}
