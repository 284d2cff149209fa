// Drawing on the board, and what the board still lacks.

import { button, byId, capital, h, segments, show } from "../dom.js";
import { redraw } from "../page.js";
import { beginStep, change, currentStep, edited, project, save, saved, tell } from "../store.js";
import { Surface } from "../surface.js";
import {
  canMirror,
  cellAt,
  CENTRE,
  COLOURS,
  describe,
  fixedPieces,
  HOLE,
  images,
  isSymmetric,
  MARKS,
  painted,
  PLAIN,
  redrawn,
  STARTS,
  swapped,
} from "./grid.js";
import { mapChooser, mapLegend, mapScene, uncoverMarks } from "./maps.js";
import { lastReading, reading } from "./reading.js";

const TOOLS = {
  move: ["Move", "Drag a mark, or tap it and then a square."],
  mark: ["Mark", "Paint where a colour's pieces may lie."],
  start: ["Start", "Choose where a colour's totem starts."],
  centre: ["Centre", "Paint the goal of a complete totem."],
  hole: ["Hole", "Paint squares that are not part of the board."],
  erase: ["Erase", "Make squares plain again."],
};

const hand = { tool: "move", colour: 0, lifted: null, over: null, brush: null, step: null };
const take = (changes) => {
  Object.assign(hand, changes);
  redraw();
};
const grid = () => saved.design.board.grid;

// Mirroring would paint over the other colours of a lopsided board. So the switch follows each board
// that arrives, by whatever way, and is on for a lopsided one only if it was turned on for that.
let mirroredGrid = null;
const isMirrored = () => !saved.isMirrorOff && (String(grid()) === mirroredGrid || isSymmetric(grid()));

function toggleMirror() {
  const isMirrorOff = isMirrored();
  mirroredGrid = String(grid());
  save({ isMirrorOff });
}

function changeGrid(rows, wasMirrored, continues) {
  mirroredGrid = wasMirrored ? String(rows) : null;
  change(
    edited(({ board }) => redrawn(board, rows)),
    continues,
  );
}

const paint = (square) => changeGrid(painted(grid(), square, hand.brush, isMirrored()), isMirrored(), true);

function drop(square) {
  if (square) {
    const [isWanted, isPossible] = [isMirrored(), canMirror(grid(), hand.lifted, square)];
    changeGrid(swapped(grid(), hand.lifted, square, isWanted && isPossible), isWanted && isPossible);
    if (isWanted && !isPossible)
      tell("The other colours cannot copy that move, so only those two squares changed places.");
  }
  take({ lifted: null, over: null });
}

const surface = new Surface(byId("design-board"), {
  press(square) {
    if (uncoverMarks()) return take({ brush: null });
    const cell = {
      mark: MARKS[hand.colour],
      start: STARTS[hand.colour],
      centre: CENTRE,
      hole: HOLE,
      erase: PLAIN,
    }[hand.tool];
    if (cell) {
      take({ brush: cellAt(grid(), square) === cell ? PLAIN : cell, step: beginStep() });
      paint(square);
    } else if (hand.lifted) drop(square === hand.lifted ? null : square);
    else if (cellAt(grid(), square) !== PLAIN) take({ lifted: square, step: beginStep() });
  },
  drag: (square) =>
    hand.tool === "move" ? hand.lifted && take({ over: square }) : hand.brush && paint(square),
  release: (square) => hand.lifted && hand.over && drop(square === hand.lifted ? null : square),
  cancel: () => drop(null),
  describe: (square) => describe(cellAt(grid(), square)) + (hand.lifted === square ? ", lifted" : ""),
});

function toolHelp() {
  if (hand.lifted) return h("p.help", {}, `Now choose where ${hand.lifted} should go.`);
  const isUntouched = hand.tool === "move" && !project.past.length && !project.future.length;
  if (isUntouched) return h("p.help", {}, "Drag a mark, and the balance follows.");
  return h("p.help", {}, TOOLS[hand.tool][1]);
}

function tools() {
  const colours = COLOURS.map((name, colour) =>
    button(
      STARTS[colour],
      () => take({ colour, tool: hand.tool === "start" ? "start" : "mark", lifted: null }),
      {
        "aria-label": capital(name),
        title: capital(name),
        "aria-pressed": colour === hand.colour && ["mark", "start"].includes(hand.tool),
      },
      `swatch.${name}`,
    ),
  );
  return [
    segments(
      "Tool",
      Object.entries(TOOLS).map(([tool, [name]]) => [tool, name]),
      hand.tool,
      (tool) => take({ tool, lifted: null }),
    ),
    h("div.row.tight", { role: "group", "aria-label": "Colour" }, colours),
    toolHelp(),
    h(
      "label.check",
      {},
      h("input.switch", {
        type: "checkbox",
        role: "switch",
        checked: isMirrored(),
        onchange: toggleMirror,
      }),
      "Mirror to all colours",
    ),
  ];
}

function tie([name, { squares, open }]) {
  const choose = (square) =>
    change(
      edited(({ board }) => {
        const chosen = isMirrored()
          ? images(board.grid, square, COLOURS.indexOf(name))
          : [[square, COLOURS.indexOf(name)]];
        for (const [image, colour] of chosen) board.first_head[COLOURS[colour]] = image;
      }),
    );
  return h(
    `li.${open ? "lack" : "settled"}.${name}`,
    {},
    h("span", {}, `${capital(name)}'s first head`),
    segments(
      `${capital(name)}'s first head`,
      squares.map((square) => [square, square]),
      open ? null : saved.design.board.first_head[name],
      choose,
    ),
  );
}

function lacks({ problems, ties }) {
  const others = problems.filter((problem) => problem.lacks !== "first_head");
  const items = [
    ...Object.entries(ties).map(tie),
    ...others.map(({ text, colour }) => h(`li.lack.${colour ?? ""}`, {}, `${capital(text)}.`)),
  ];
  return items.length > 0 && h("ul", { id: "lacks", "aria-label": "What the board still lacks" }, items);
}

export function showEditor() {
  if (hand.lifted && hand.step !== currentStep()) Object.assign(hand, { lifted: null, over: null });
  const { problems = [], first_heads: heads = {} } = reading.result ?? {};
  const atFault = problems.filter((problem) => problem.lacks !== "marks"); // too few marks are not wrong ones
  const highlights = Object.fromEntries(
    atFault.flatMap(({ squares }) => squares.map((square) => [square, "problem"])),
  );
  if (hand.over) highlights[hand.over] = "target";
  if (hand.lifted) highlights[hand.lifted] = "chosen";
  const loose = Object.fromEntries(
    Object.entries(heads).map(([colour, square]) => [square, [colour, "head"]]),
  );
  for (const { key, squares } of fixedPieces(saved.design.settings).filter(({ key }) => !key.includes("@"))) {
    const [kind, colour] = key.split(".");
    for (const square of squares) loose[square] = [colour, kind === "heads" ? "head" : "foot"];
  }
  surface.draw({ grid: grid(), loose, highlights, ...mapScene(heads) });
  surface.svg.dataset.tool = hand.tool;
  show(byId("tools"), tools());
  const read = lastReading();
  const flaws = read?.flaws.map(({ text }) => h("p.warning", {}, text));
  show(
    byId("under-board"),
    read && [lacks(read), flaws, !read.problems.length && [mapChooser(), mapLegend()]],
  );
}
