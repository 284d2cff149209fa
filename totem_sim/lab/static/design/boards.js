// The Board form: where a board comes from, its name and its size.

import { ask } from "../api.js";
import { button, capital, h } from "../dom.js";
import { about, change, save, saved } from "../store.js";
import { changeGrid } from "./editor.js";
import { faultAt, field, fileField } from "./fields.js";
import { isSymmetric, PLAIN, resized } from "./grid.js";
import { attempt, propose } from "./reading.js";

const SMALLEST = 4;

// Mirroring an edit onto a lopsided board would paint over the other colours.
const mirrorIfSymmetric = () => save({ mirror: isSymmetric(saved.design.board.grid) });

function start(board) {
  change({ ...saved.design, board });
  mirrorIfSymmetric();
}

const load = (name) => attempt("board-source", "", async () => start(await ask("board", { name })));
const generate = (ending) => load(`random:${Math.floor(Math.random() * 10_000)}${ending}`);

function size(id, title, now, resize) {
  const set = (typed) =>
    attempt(id, typed, () => {
      const lines = Number(typed);
      if (!Number.isInteger(lines) || lines < SMALLEST || lines > about.side)
        throw new Error(`${id} must be a whole number from ${SMALLEST} to ${about.side}`);
      changeGrid(resize(lines));
    });
  return field(id, title, { kind: "whole", value: String(now), low: SMALLEST, high: about.side }, set);
}

export function boardForm() {
  const { name, description, grid } = saved.design.board;
  const empty = {
    name: "my board",
    description: "",
    grid: grid.map((row) => PLAIN.repeat(row.length)),
    first_head: {},
  };
  const rename = (typed) =>
    propose("board-name", typed, ({ board }) => {
      board.name = typed;
    });
  return [
    field("board-name", "Name", { kind: "text", value: name }, rename, description),
    size("rows", "Rows", grid.length, (rows) => resized(saved.design.board.grid, rows, grid[0].length)),
    size("columns", "Columns", grid[0].length, (columns) =>
      resized(saved.design.board.grid, grid.length, columns),
    ),
    h("h3", {}, "Start from"),
    h(
      "div.choices",
      {},
      about.boards.map((bundled) =>
        button(capital(bundled), () => load(bundled), { "aria-pressed": bundled === name }),
      ),
      button("Random", () => generate("")),
      button("Lopsided", () => generate(":lopsided")),
    ),
    faultAt("board-source"),
    h("h3", {}, "Own the game? Copy its board"),
    h(
      "div.stack",
      {},
      button("Start an empty grid", () => start(empty)),
      fileField("board", mirrorIfSymmetric),
    ),
  ];
}
