// The Board form: where a board comes from, its name and its size.

import { askPatiently } from "../api.js";
import { button, capital, h } from "../dom.js";
import { about, change, saved, tell } from "../store.js";
import { faultAt, field, fileField } from "./fields.js";
import { isOurs, PLAIN } from "./grid.js";
import { attempt, propose } from "./reading.js";
import { resize } from "./size.js";

const SMALLEST = 4;

const load = (name) =>
  attempt("board-source", "", async () => {
    const board = await askPatiently("board", { name });
    return { ...saved.design, board };
  });
const generate = (ending) => load(`random:${Math.floor(Math.random() * 10_000)}${ending}`);

// `shape` turns the number of lines, and the grid, into [rows, columns].
function size(id, title, now, shape) {
  async function set(typed) {
    const lines = Number(typed);
    let loss = "";
    const isResized = await propose(id, typed, (design) => {
      if (!Number.isInteger(lines) || lines < SMALLEST || lines > about.side)
        throw new Error(`${id} must be a whole number from ${SMALLEST} to ${about.side}`);
      loss = resize(design, ...shape(lines, design.board.grid));
    });
    if (isResized && loss) tell(loss, { canUndo: true });
  }
  return field(id, title, { kind: "whole", value: String(now), low: SMALLEST, high: about.side }, set);
}

// Outputs then no longer call it a reconstruction.
const claim = () =>
  propose("board-source", "", ({ board }) => {
    Object.assign(board, {
      reconstruction: false,
      description: board.description.replace(/.*reconstruction.*/i, ""),
    });
  });

export function boardForm() {
  const { name, description, grid, reconstruction } = saved.design.board;
  const empty = {
    name: "my board",
    description: "",
    grid: grid.map((row) => PLAIN.repeat(row.length)),
    first_head: {},
    reconstruction: false,
  };
  const rename = (typed) =>
    propose("board-name", typed, ({ board }) => {
      board.name = typed;
    });
  return [
    field("board-name", "Name", { kind: "text", value: name }, rename, description),
    reconstruction &&
      !isOurs(saved.design.board) &&
      h("p.help", {}, button("This is now the real board", claim, {}, "link")),
    size("rows", "Rows", grid.length, (rows, [row]) => [rows, row.length]),
    size("columns", "Columns", grid[0].length, (columns, rows) => [rows.length, columns]),
    h("h3", {}, "Start from"),
    h(
      "div.choices",
      {},
      about.boards.map((bundled) =>
        button(capital(bundled), () => load(bundled), {
          "aria-pressed": bundled === name && isOurs(saved.design.board),
        }),
      ),
      button("Random", () => generate("")),
      button("Lopsided", () => generate(":lopsided")),
    ),
    faultAt("board-source"),
    h("h3", {}, "Own the game? Copy its board"),
    h(
      "div.stack",
      {},
      button("Start an empty grid", () => change({ ...saved.design, board: empty })),
      fileField("board"),
    ),
  ];
}
