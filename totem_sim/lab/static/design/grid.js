// Editing a grid: a list of rows, written as in a board file. Each function returns a new one.

import { placeOf, squareAt } from "../web/board.js";

export const COLOURS = ["red", "green", "blue", "yellow"];
export const [PLAIN, CENTRE, HOLE, STARTS, MARKS] = [".", "#", "x", "RGBY", "rgby"];

export function cellAt(grid, square) {
  const [x, y] = placeOf(square);
  return grid[y][x];
}

export function describe(cell) {
  if (STARTS.includes(cell)) return `${COLOURS[STARTS.indexOf(cell)]}'s start`;
  if (MARKS.includes(cell)) return `${COLOURS[MARKS.indexOf(cell)]} mark`;
  return { [PLAIN]: "plain", [CENTRE]: "centre", [HOLE]: "hole" }[cell];
}

// A colour's square as each colour has it, its own last: [square, colour]. A square board is
// turned, and an oblong one reflected.
export function images(grid, square, colour) {
  const [x, y] = placeOf(square);
  const [right, bottom] = [grid[0].length - 1, grid.length - 1];
  const isTurned = right === bottom;
  const places = isTurned
    ? [
        [x, y],
        [right - y, x],
        [right - x, bottom - y],
        [y, bottom - x],
      ]
    : [
        [x, y],
        [right - x, y],
        [right - x, bottom - y],
        [x, bottom - y],
      ];
  return places
    .map((place, turn) => [squareAt(...place), isTurned ? (colour + turn) % 4 : colour ^ turn])
    .reverse();
}

function put(grid, square, cell) {
  const [x, y] = placeOf(square);
  const rows = STARTS.includes(cell) ? grid.map((row) => row.replaceAll(cell, PLAIN)) : grid;
  return rows.with(y, rows[y].slice(0, x) + cell + rows[y].slice(x + 1));
}

export function painted(grid, square, cell, isMirrored) {
  if (!isMirrored) return put(grid, square, cell);
  const letters = [STARTS, MARKS].find((family) => family.includes(cell));
  return images(grid, square, letters?.indexOf(cell) ?? 0).reduce(
    (rows, [image, colour]) => put(rows, image, letters?.[colour] ?? cell),
    grid,
  );
}

export const swapped = (grid, from, to, isMirrored) =>
  painted(painted(grid, from, cellAt(grid, to), isMirrored), to, cellAt(grid, from), isMirrored);

export const isSymmetric = (grid) =>
  grid.every((row, y) =>
    [...row].every((cell, x) => String(painted(grid, squareAt(x, y), cell, true)) === String(grid)),
  );

// Lines come and go at the edges, so that what is drawn stays in the middle.
export function resized(grid, rows, columns) {
  const top = Math.floor(rows / 2) - Math.floor(grid.length / 2);
  const left = Math.floor(columns / 2) - Math.floor(grid[0].length / 2);
  return Array.from({ length: rows }, (_, y) =>
    Array.from({ length: columns }, (_, x) => grid[y - top]?.[x - left] ?? PLAIN).join(""),
  );
}
