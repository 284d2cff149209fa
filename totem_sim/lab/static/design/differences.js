// How one design differs from another, in a few words each.

import { counted, same } from "../dom.js";

function boardChanges(old, board) {
  if (old.grid.length !== board.grid.length || old.grid[0].length !== board.grid[0].length)
    return ["another board"];
  const before = old.grid.join("");
  const squares = [...board.grid.join("")].filter((cell, index) => cell !== before[index]).length;
  if (squares) return [`${counted(squares, "square")} of the board`];
  if (!same(old.first_head, board.first_head)) return ["a first head"];
  return same(old, board) ? [] : ["the board's name"];
}

function keyChanges(old, now) {
  const keys = new Set([...Object.keys(old), ...Object.keys(now)]);
  return [...keys]
    .filter((key) => String(old[key]) !== String(now[key]))
    .map((key) => `${key.replace(/[._]/g, " ").replace(/^player(\d)/, "player $1")}: ${now[key] ?? "as standard"}`);
}

function keysOf({ settings, players, seats, first }) {
  const entrants = players.flatMap(({ name, options }, place) => [
    [`player${place + 1}`, name],
    ...Object.entries(options).map(([key, value]) => [`player${place + 1}.${key}`, value]),
  ]);
  return { ...settings, seats, first, ...Object.fromEntries(entrants) };
}

export const differences = (old, design) => [
  ...boardChanges(old.board, design.board),
  ...keyChanges(keysOf(old), keysOf(design)),
];
