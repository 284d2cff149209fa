// Figures on the board: a colour's best and worst arrangement, and the busiest squares.

import { Latest } from "../api.js";
import { capital, h, segments, select } from "../dom.js";
import { redraw } from "../page.js";
import { sharpening } from "../status.js";
import { saved } from "../store.js";
import { lastReading, reading } from "./reading.js";

const VIEWS = [
  ["marks", "Marks"],
  ["best", "Best placement"],
  ["worst", "Worst placement"],
  ["busy", "Busiest squares"],
];
const KEY = "Capitals are starts, small letters are marks, circles are first heads, and ◆ is the centre.";

const run = new Latest("map", 150);
const chosen = { view: "marks", count: 2, colour: null };
const choose = (changes) => {
  Object.assign(chosen, changes);
  redraw();
};
const count = () => lastReading()?.counts.find((players) => players >= chosen.count) ?? lastReading()?.counts[0];
const end = () => run.result?.ends?.at(chosen.view === "best" ? 0 : -1);
const isPlacement = () => ["best", "worst"].includes(chosen.view);

// What `drawBoard` should add. It is nothing until the present design has been measured.
export function mapScene(firstHeads) {
  const { view, colour } = chosen;
  const kind = isPlacement() ? "placement" : "flow";
  const isWanted = view !== "marks" && !reading.result?.problems.length;
  const { result } = run.want(
    isWanted ? { design: saved.design, kind, count: count(), colour: isPlacement() ? colour : null } : null,
  );
  if (result?.visits) {
    const visits = Object.entries(result.visits);
    const most = Math.max(...visits.map(([, moves]) => moves)) || 1;
    const by = (shown) => Object.fromEntries(visits.map(([square, moves]) => [square, shown(moves)]));
    return {
      marks: false,
      loose: {},
      heat: by((moves) => moves / most),
      labels: by((moves) => moves.toFixed(1)),
    };
  }
  if (!end()) return {};
  const pieces = (squares, piece) =>
    squares.filter(Boolean).map((square) => [square, [result.colour, piece]]);
  const loose = Object.fromEntries([
    ...pieces([firstHeads[result.colour], ...end().heads], "head"),
    ...pieces(end().feet, "foot"),
  ]);
  return { loose };
}

// The busiest squares hide the marks, which must not be edited unseen. Says whether they did.
export function uncoverMarks() {
  const wereHidden = Boolean(run.result?.visits);
  if (wereHidden) choose({ view: "marks" });
  return wereHidden;
}

export const mapChooser = () => segments("Show on the board", VIEWS, chosen.view, (view) => choose({ view }));

function tableChooser() {
  const colours = lastReading().colours[count()] ?? [];
  const counts = lastReading().counts.map((players) => [players, `${players} players`]);
  return h(
    "div.stack",
    {},
    select(counts, count(), (players) => choose({ count: Number(players), colour: null }), {
      "aria-label": "Players on the map",
    }),
    isPlacement() &&
      select(
        colours.map((colour) => [colour, capital(colour)]),
        chosen.colour ?? colours[0],
        (colour) => choose({ colour }),
        { "aria-label": "Colour on the map" },
      ),
  );
}

export function mapLegend() {
  if (chosen.view === "marks")
    return h("p.help", { id: "legend" }, KEY, " ", !lastReading().notice && saved.design.board.description);
  const { result } = run;
  const lead = end() && `${capital(result.colour)}'s ${chosen.view}: ○ heads, △ feet. `;
  return h(
    "div",
    { id: "legend" },
    tableChooser(),
    h("div", {}, result && h("p", {}, lead && h("strong", {}, lead), result.said), sharpening(run)),
  );
}
