// A scorecard's verdicts and figures, as the server worded them.

import { capital, h } from "../dom.js";
import { about } from "../store.js";

const SIGNS = { fair: "✓", unfair: "✕", undecided: "?" };
const SEAT_WORDS = { fair: "fair", unfair: "unfair", undecided: "unclear" };
const TABLE_WORDS = { fair: "even", unfair: "uneven", undecided: "unclear" };
const GROUPINGS = { player: "Who wins", order: "Turn order", colour: "Where you sit" };
const ORDINALS = { first: "1st", second: "2nd", third: "3rd", fourth: "4th" };
const MERITS = { 1: "better", "-1": "worse" };
const LEAST_SPAN = 5; // points either side of a fair share, so that a small gap looks small
// The measures that are in view with the bars.
const PLAIN_TITLES = { turns: "Length", ganging_up: "Wins lost if all pick on you" };

const wordFor = (by, verdict) => (by === "player" ? TABLE_WORDS : SEAT_WORDS)[verdict];
const groupingsOf = (columns) => Object.keys(GROUPINGS).filter((by) => columns.some(({ seats }) => seats[by]));
const labelOf = (name, by) => (by === "order" ? ORDINALS[name] : capital(name[0]));
const row = (attributes, title, note, cells) =>
  h("tr", attributes, h("th", { scope: "row" }, title, note && h("span.unit", {}, note)), cells);

// How many points either side of a fair share the bars must cover. Players have a scale of their own.
function spanOf(columns, by) {
  const distances = columns.flatMap(({ seats, players }) =>
    (by === "player" ? [by] : ["order", "colour"])
      .flatMap((kind) => seats[kind]?.rates ?? [])
      .flatMap(({ low, high }) => [100 / players - low, high - 100 / players]),
  );
  return Math.max(by === "player" ? 4 * LEAST_SPAN : LEAST_SPAN, ...distances);
}

function rateBar({ name, text, value, low, high }, players, by, span) {
  const at = (rate) => 50 + (50 * (rate - 100 / players)) / span;
  const between = (one, other) => ({ left: `${Math.min(one, other)}%`, width: `${Math.abs(one - other)}%` });
  return h(
    `div.rate.by-${by}.${by === "colour" ? name : ""}`,
    { title: `Wins, in %: ${text}` },
    by !== "player" && h("span", {}, labelOf(name, by)),
    h(
      "span.track",
      { "aria-hidden": true },
      h("span.bar", { style: between(50, at(value)) }),
      h("span.whisker", { style: between(at(low), at(high)) }),
    ),
    h("span", {}, `${value.toFixed(by !== "player" && high - low < 2 ? 1 : 0)}%`),
  );
}

function seatRow(by, columns, hasBars) {
  function cell({ seats, players }) {
    if (!seats[by]) return h("td", {}, "–");
    const { verdict, was, rates, where } = seats[by];
    return h(
      "td",
      {},
      h(`span.verdict.${verdict}`, {}, `${SIGNS[verdict]} ${capital(wordFor(by, verdict))}`),
      was && was !== verdict && h("span.was", {}, `was ${wordFor(by, was)}`),
      hasBars && rates.map((rate) => rateBar(rate, players, by, spanOf(columns, by))),
      hasBars && where && h("span.was", {}, where),
    );
  }
  return row({ "data-seats": by }, GROUPINGS[by], "", columns.map(cell));
}

function playerRow({ name, help }, place, columns) {
  const cells = columns.map(({ seats, players }) => {
    const rate = seats.player?.rates[place];
    return h("td", {}, rate && rateBar(rate, players, "player", spanOf(columns, "player")));
  });
  return row({ "data-seats": "player", "data-player": place }, name, help && `with ${help}`, cells);
}

function table(columns, ...rows) {
  const headings = columns.map(({ players, doubt }) =>
    h("th", { scope: "col" }, `${players} players`, doubt && h("span.unit", {}, doubt.kind)),
  );
  return h("table.figures", {}, h("thead", {}, h("tr", {}, h("td"), headings)), h("tbody", {}, rows));
}

// The verdicts and a few plain figures, with bars unless `isBrief`.
export function verdicts({ columns, players, rows }, isBrief = false) {
  const plain = ({ key, cells }) =>
    row(
      { "data-plain": key },
      PLAIN_TITLES[key],
      "",
      cells.map(({ value }) => h("td", {}, value)),
    );
  return table(
    columns,
    groupingsOf(columns).map((by) => [
      seatRow(by, columns, !isBrief && by !== "player"),
      by === "player" && players.map((player, place) => playerRow(player, place, columns)),
    ]),
    rows.filter(({ key }) => key in PLAIN_TITLES).map(plain),
  );
}

// Both margins are told wherever both kinds of verdict are.
export function key({ columns }) {
  const [groupings, { seat, table }] = [groupingsOf(columns), about.margins];
  return h(
    "p.help",
    { id: "key" },
    groupings.length > 0 && "Bars are wins, from a fair share. ",
    groupings.includes("player") && `Even: every player is within ${table} points of it. `,
    groupings.some((by) => by !== "player") && `Fair: every seat is within ${seat} point of it. `,
    groupings.includes("player") && "Programs stand in for people, so take it as a first guess.",
  );
}

function measureRow({ key, title, unit, note, cells }) {
  const cell = ({ text, reason, change }) =>
    h(
      "td",
      { title: reason || null },
      h("span.figure", {}, text),
      change && h(`span.change.${MERITS[change.merit] ?? ""}`, {}, `${change.text} ${MERITS[change.merit] ?? ""}`),
    );
  const { meaning } = about.measures.find((measure) => measure.key === key);
  return row(
    { "data-measure": key, title: meaning },
    capital(title),
    [unit, note].filter(Boolean).join(", "),
    cells.map(cell),
  );
}

// Every figure, with its interval.
export function intervals({ columns, players, rows }) {
  const line = ({ name, text }, by) =>
    h("p", {}, `${by === "player" ? players[name].name : labelOf(name, by)}: ${text}`);
  const rates = (by) =>
    columns.map(({ seats }) =>
      h(
        "td",
        {},
        seats[by]?.rates.map((rate) => line(rate, by)),
      ),
    );
  return [
    table(
      columns,
      groupingsOf(columns).map((by) => row({ "data-rates": by }, GROUPINGS[by], "wins, %", rates(by))),
      rows.map(measureRow),
    ),
    h("p.help", {}, "Brackets, ± and whiskers are 95% intervals. Of several seatings, the least fair is shown."),
  ];
}

const warning = ({ players, doubt }) => doubt && h("p.warning", {}, `${players} players: ${doubt.text}`);

// Why a table has no verdict, and what else differs from the baseline.
export const remarks = ({ columns, changes }) => [
  warning(columns.find(({ doubt }) => doubt) ?? {}),
  changes.length > 0 &&
    h(
      "ul.effects",
      {},
      changes.map(({ text, merit }) => h("li", {}, merit < 0 && h("strong", {}, "A cost: "), text)),
    ),
];
