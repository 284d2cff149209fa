// A scorecard's verdicts and figures, as the server worded them.

import { capital, h } from "../dom.js";
import { about } from "../store.js";

const VERDICTS = { fair: "✓ Fair", unfair: "✕ Unfair", undecided: "? Unclear" };
const GROUPINGS = { player: "Who wins", order: "Turn order", colour: "Colour" };
const ORDINALS = ["1st", "2nd", "3rd", "4th"];
const LEAST_SPAN = 5; // points either side of a fair share, so that a small gap looks small

// "53.7% (53.5 to 53.9)", with its interval in small print.
function figure(text) {
  const [value, interval] = text.split(" (");
  return [h("span.value", {}, value), interval && h("span.interval", {}, ` (${interval}`)];
}

function rateBar({ name, text, value, low, high }, players, by, span) {
  const at = (rate) => 50 + (50 * (rate - 100 / players)) / span;
  const between = (one, other) => ({ left: `${Math.min(one, other)}%`, width: `${Math.abs(one - other)}%` });
  return h(
    `div.rate.${by === "colour" ? name : ""}`,
    { title: `Wins ${text}` },
    h("span", {}, by === "colour" ? capital(name[0]) : ORDINALS[name - 1]),
    h(
      "span.track",
      { "aria-hidden": true },
      h("span.bar", { style: between(50, at(value)) }),
      h("span.whisker", { style: between(at(low), at(high)) }),
    ),
    h("span", {}, value.toFixed(1)),
    h("span.unseen", {}, `${name} wins ${text}`),
  );
}

function seatCell({ seats, players }, by, span) {
  if (!seats?.[by]) return h("td", {}, "–");
  const { verdict, was, rates } = seats[by];
  return h(
    "td.seats",
    {},
    h(`span.verdict.${verdict}`, {}, VERDICTS[verdict]),
    was && was !== verdict && h("span.was", {}, `was ${VERDICTS[was].slice(2).toLowerCase()}`),
    rates.map((rate) => rateBar(rate, players, by, span)),
  );
}

function changeNote({ text, way, better }) {
  if (!way) return h("span.change", { title: text }, "no clear change");
  const word = { 1: "better", "-1": "worse" }[better] ?? "";
  return h(
    `span.change.clear.${word}`,
    {},
    way > 0 ? "▲ " : "▼ ",
    figure(text),
    word && h("span.word", {}, word),
  );
}

function measureRow({ key, title, unit, cells }) {
  return h(
    "tr",
    { "data-measure": key },
    h(
      "th",
      { scope: "row", title: about.measures.find((measure) => measure.key === key).meaning },
      capital(title),
      h("span.unit", {}, unit),
    ),
    cells.map(({ text, reason, change: moved }) =>
      h("td", { title: reason || null }, h("span.figure", {}, figure(text)), moved && changeNote(moved)),
    ),
  );
}

export function figures({ verdict, effects, warnings, columns, rows }) {
  const span = Math.max(
    LEAST_SPAN,
    ...columns.flatMap(({ seats, players }) =>
      Object.values(seats ?? {}).flatMap(({ rates }) =>
        rates.flatMap(({ low, high }) => [100 / players - low, high - 100 / players]),
      ),
    ),
  );
  const isNeverSo = ({ cells }) =>
    cells.every(({ text, change: moved }) => ["exactly 0", "n/a"].includes(text) && !moved?.way) &&
    cells.some(({ text }) => text !== "n/a");
  return [
    h("p.headline", { id: "verdict" }, verdict),
    effects.length > 0 &&
      h(
        "div",
        { id: "effects" },
        h("h3", {}, "Against the baseline"),
        effects.map((effect) => h("p", {}, effect)),
      ),
    warnings.map((warning) => h("p.warning", {}, warning)),
    h(
      "table",
      { id: "figures" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          columns.map(({ players }) => h("th", { scope: "col" }, `${players} players`)),
        ),
      ),
      h(
        "tbody",
        {},
        Object.entries(GROUPINGS).filter(([by]) => columns.some(({ seats }) => seats?.[by])).map(([by, title]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, title, h("span.unit", {}, "wins, %")),
            columns.map((column) => seatCell(column, by, span)),
          ),
        ),
        rows.filter((row) => !isNeverSo(row)).map(measureRow),
      ),
    ),
    h(
      "p.help",
      {},
      "Brackets and whiskers are 95% intervals. Bars start at a fair share, and seats are fair if all are within a point of it.",
    ),
  ];
}
