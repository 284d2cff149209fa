// A scorecard's verdicts and figures, as the server worded them.

import { capital, h } from "../dom.js";
import { about } from "../store.js";

const SIGNS = { fair: "✓", unfair: "✕", undecided: "?" };
const SEAT_WORDS = { fair: "fair", unfair: "unfair", undecided: "unclear" };
const TABLE_WORDS = { fair: "even", unfair: "uneven", undecided: "unclear" };
const GROUPINGS = { player: "Who wins", order: "Turn order", colour: "Colour" };
const ORDINALS = ["1st", "2nd", "3rd", "4th"];
const LEAST_SPAN = 5; // points either side of a fair share, so that a small gap looks small

// "53.7% (53.5 to 53.9)", with its interval in small print.
function figure(text) {
  const [value, interval] = text.split(" (");
  return [h("span.value", {}, value), interval && h("span.interval", {}, ` (${interval}`)];
}

const wordFor = (by, verdict) => (by === "player" ? TABLE_WORDS : SEAT_WORDS)[verdict];

const verdictTag = (by, verdict) =>
  h(`span.verdict.${verdict}`, {}, `${SIGNS[verdict]} ${capital(wordFor(by, verdict))}`);

// How many points either side of a fair share the bars of these groupings must cover.
function spanOf(columns, groupings) {
  const distances = columns.flatMap(({ seats, players }) =>
    groupings
      .flatMap((by) => seats[by]?.rates ?? [])
      .flatMap(({ low, high }) => [100 / players - low, high - 100 / players]),
  );
  return Math.max(LEAST_SPAN, ...distances);
}

function rateBar({ name, text, value, low, high }, players, by, span) {
  const at = (rate) => 50 + (50 * (rate - 100 / players)) / span;
  const between = (one, other) => ({ left: `${Math.min(one, other)}%`, width: `${Math.abs(one - other)}%` });
  const label = { order: ORDINALS[name - 1], colour: capital(String(name)[0]) }[by];
  return h(
    `div.rate.by-${by}.${by === "colour" ? name : ""}`,
    { title: `Wins ${text}` },
    label && h("span", {}, label),
    h(
      "span.track",
      { "aria-hidden": true },
      h("span.bar", { style: between(50, at(value)) }),
      h("span.whisker", { style: between(at(low), at(high)) }),
    ),
    h("span", {}, value.toFixed(1)),
    h("span.unseen", {}, `wins ${text}`),
  );
}

// Without a `span`, it has the verdicts alone. Players have rows of their own for their bars.
function seatRow(by, columns, span) {
  function cell({ seats, players }) {
    if (!seats[by]) return h("td", {}, "–");
    const { verdict, was, rates, seating } = seats[by];
    return h(
      "td",
      {},
      verdictTag(by, verdict),
      was && was !== verdict && h("span.was", {}, `was ${wordFor(by, was)}`),
      span > 0 && by !== "player" && rates.map((rate) => rateBar(rate, players, by, span)),
      span > 0 && seating && h("span.was", {}, seating),
    );
  }
  const title = h("th", { scope: "row" }, GROUPINGS[by], span > 0 && h("span.unit", {}, "wins, %"));
  return h(`tr.seats-by-${by}`, {}, title, columns.map(cell));
}

function playerRow({ key, player: { place, name, handicap, about: title }, cells }, columns, span) {
  return h(
    "tr.seats-by-player",
    { "data-player": key },
    h("th", { scope: "row", title }, capital(name), handicap && h("span.unit", {}, `with ${handicap}`)),
    columns.map(({ seats, players }, index) => {
      const [rate, moved] = [seats.player?.rates[place], cells[index].change];
      const note = Boolean(moved?.way) && changeNote(moved);
      return h("td", {}, rate && [rateBar(rate, players, "player", span), note]);
    }),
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

function measureRow({ key, title, unit, note, cells }) {
  return h(
    "tr",
    { "data-measure": key },
    h(
      "th",
      { scope: "row", title: about.measures.find((measure) => measure.key === key).meaning },
      capital(title),
      h("span.unit", {}, note ? `${unit}, ${note}` : unit),
    ),
    cells.map(({ text, reason, change: moved }) =>
      h("td", { title: reason || null }, h("span.figure", {}, figure(text)), moved && changeNote(moved)),
    ),
  );
}

const isNeverSo = ({ cells }) =>
  cells.every(({ text, change: moved }) => ["exactly 0", "n/a"].includes(text) && !moved?.way) &&
  cells.some(({ text }) => text !== "n/a");

export const verdictLines = (lines) => h("ul.headline", {}, lines.map((line) => h("li", {}, capital(line))));

export const KEY =
  "Brackets and whiskers are 95% intervals. Bars start at a fair share, and seats are fair if all are within a point of it.";

// The verdicts without their bars, and the measures.
export function verdicts({ columns, rows }) {
  const groupings = Object.keys(GROUPINGS).filter((by) => columns.some(({ seats }) => seats[by]));
  return table(
    columns,
    groupings.map((by) => seatRow(by, columns)),
    rows.map(measureRow),
  );
}

function table(columns, ...rows) {
  const headings = columns.map(({ players }) => h("th", { scope: "col" }, `${players} players`));
  return h("table.figures", {}, h("thead", {}, h("tr", {}, h("td"), headings)), h("tbody", {}, rows));
}

// Its bars are to the same scale as those of the columns `beside` it.
export function figures({ columns, rows }, beside = []) {
  const span = (groupings) => spanOf([...columns, ...beside], groupings);
  const has = (by) => columns.some(({ seats }) => seats[by]);
  const isPlayer = (row) => row.player && has("player");
  const kinds = ["order", "colour"].filter(has);
  return table(
    columns,
    has("player") && seatRow("player", columns, span(["player"])),
    rows.filter(isPlayer).map((row) => playerRow(row, columns, span(["player"]))),
    kinds.map((by) => seatRow(by, columns, span(kinds))),
    rows.filter((row) => !isPlayer(row) && !isNeverSo(row)).map(measureRow),
  );
}
