// How a run is going.

import { button, counted, h } from "./dom.js";

const PREPARING = "First compiling the engine, or solving this design for its players. That is done only once.";

export function status(run, doing) {
  if (run.error)
    return h(
      "p.fault",
      { role: "alert" },
      run.error,
      " ",
      button("Try again", () => run.retry(), {}, "link"),
    );
  if (!run.isBusy) return null;
  return h(
    "div.status",
    {},
    h("span.meter", { "aria-hidden": true }, h("span", { style: { width: `${100 * (run.progress?.share ?? 0)}%` } })),
    h("span", {}, run.progress?.preparing ? PREPARING : doing),
  );
}

// Of a run whose results come from more and more games.
export function sharpening(run) {
  const source = run.result && `From ${counted(run.result.games, "game")} at each table`;
  return (
    status(run, source ? `${source}, and sharpening…` : "Measuring…") ?? (source && h("p.status", {}, `${source}.`))
  );
}
