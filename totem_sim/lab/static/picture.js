// A small picture of a design's board.

import { h } from "./dom.js";
import { add, drawBoard } from "./web/board.js";

export function picture({ board: { name, grid } }) {
  const frame = h("div.picture");
  drawBoard(add(frame, "svg", { role: "img", "aria-label": `The board ${name}` }), { grid });
  return frame;
}
