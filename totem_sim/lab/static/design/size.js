// Changing a board's size. Lines come and go at the edges, so that what is drawn stays in the middle.

import { counted, same } from "../dom.js";
import { placeOf, squareAt } from "../web/board.js";
import { cellAt, describe, fixedPieces, PLAIN, redrawn, squaresOf, STARTS } from "./grid.js";

// Sizes that are tried one after another all start from one drawing, so what was cut off comes back.
const trial = { from: null, results: [] };

const drawingOf = ({ board, settings }) => ({
  grid: board.grid,
  firstHeads: board.first_head,
  fixed: fixedPieces(settings).map(({ key, squares }) => [key, squares]),
});
// The server drops a choice of first head that has lapsed, and sorts squares.
const outline = ({ grid, fixed }) => [
  grid,
  Object.fromEntries(fixed.map(([key, squares]) => [key, squares.toSorted()])),
];

// Changes the design, and returns a sentence on what no longer fits, if anything.
export function resize(design, rows, columns) {
  const now = drawingOf(design);
  if (!trial.results.some((result) => same(result, outline(now))))
    Object.assign(trial, { from: now, results: [outline(now)] });
  const { grid, firstHeads, fixed } = trial.from;
  const top = Math.floor(rows / 2) - Math.floor(grid.length / 2);
  const left = Math.floor(columns / 2) - Math.floor(grid[0].length / 2);
  const shifted = (square) => {
    const [x, y] = [placeOf(square)[0] + left, placeOf(square)[1] + top];
    return x >= 0 && x < columns && y >= 0 && y < rows ? squareAt(x, y) : null;
  };
  redrawn(
    design.board,
    Array.from({ length: rows }, (_, y) =>
      Array.from({ length: columns }, (_, x) => grid[y - top]?.[x - left] ?? PLAIN).join(""),
    ),
  );
  design.board.first_head = Object.fromEntries(
    Object.entries(firstHeads).map(([colour, square]) => [colour, shifted(square) ?? ""]),
  );
  const cells = squaresOf(grid).flatMap((square) => (shifted(square) ? [] : cellAt(grid, square)));
  const lost = cells.filter((cell) => STARTS.includes(cell)).map(describe);
  const others = cells.filter((cell) => cell !== PLAIN).length - lost.length;
  if (others) lost.push(counted(others, "painted square"));
  for (const [key, squares] of fixed) {
    if (squares.every(shifted)) design.settings[key] = squares.map(shifted).join(",");
    else {
      delete design.settings[key];
      lost.push(key.split("@")[0].split(".").reverse().join("'s fixed "));
    }
  }
  trial.results.push(outline(drawingOf(design)));
  return lost.length ? `Cut off: ${lost.join(", ")}. The old size brings that back.` : "";
}
