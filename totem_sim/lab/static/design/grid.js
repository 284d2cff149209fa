// Editing a grid: a list of rows, written as in a board file.

import { about } from "../store.js";
import { placeOf, squareAt } from "../web/board.js";

export const COLOURS = ["red", "green", "blue", "yellow"];
export const [PLAIN, CENTRE, HOLE, STARTS, MARKS] = [".", "#", "x", "RGBY", "rgby"];

export function cellAt(grid, square) {
  const [x, y] = placeOf(square);
  return grid[y][x];
}

export const squaresOf = (grid) => grid.flatMap((row, y) => [...row].map((_, x) => squareAt(x, y)));

export const isOurs = ({ name, reconstruction }) =>
  reconstruction ? about.boards.includes(name) || /^random:\d+(:lopsided)?$/.test(name) : ["edition", "family"].includes(name);

// One of our boards keeps its name only while it is ours.
export function redrawn(board, grid) {
  if (isOurs(board) && String(grid) !== String(board.grid)) {
    if (board.reconstruction)
      board.description = `Drawn in the lab from ${board.name}, which is a reconstruction and not the published board.`;
    board.name = `my ${board.name}`;
  }
  board.grid = grid;
}

// The settings that name squares.
export const fixedPieces = (settings) =>
  Object.entries(settings)
    .filter(([key]) => /^(heads|feet)\./.test(key))
    .map(([key, value]) => ({ key, squares: String(value).match(/[a-p]\d+/g) ?? [] }));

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
  return grid.with(y, grid[y].slice(0, x) + cell + grid[y].slice(x + 1));
}

// What each colour has in answer to a cell on a square, its own last: [square, cell].
function counterparts(grid, square, cell) {
  const letters = [STARTS, MARKS].find((family) => family.includes(cell));
  return images(grid, square, letters?.indexOf(cell) ?? 0).map(([image, colour]) => [
    image,
    letters?.[colour] ?? cell,
  ]);
}

export function painted(grid, square, cell, isMirrored) {
  let rows = grid;
  for (const [at, letter] of isMirrored ? counterparts(grid, square, cell) : [[square, cell]]) {
    if (STARTS.includes(letter)) rows = rows.map((row) => row.replaceAll(letter, PLAIN));
    rows = put(rows, at, letter);
  }
  return rows;
}

const isMatched = (grid, square) =>
  counterparts(grid, square, cellAt(grid, square)).every(([image, cell]) => cellAt(grid, image) === cell);

export const isSymmetric = (grid) => squaresOf(grid).every((square) => isMatched(grid, square));

// Whether every colour can make this swap: each has the same two cells, on squares of its own.
export function canMirror(grid, from, to) {
  const squares = [from, to].flatMap((square) => images(grid, square, 0).map(([image]) => image));
  const pairs = new Set([0, 1, 2, 3].map((turn) => `${squares[turn]} ${squares[turn + 4]}`));
  return new Set(squares).size === 2 * pairs.size && isMatched(grid, from) && isMatched(grid, to);
}

// Squares only change places, so nothing is made or lost.
export function swapped(grid, from, to, isMirrored) {
  const [froms, tos] = [from, to].map((square) => (isMirrored ? images(grid, square, 0) : [[square]]));
  let rows = grid;
  froms.forEach(([one], turn) => {
    const [other] = tos[turn];
    rows = put(put(rows, one, cellAt(grid, other)), other, cellAt(grid, one));
  });
  return rows;
}
