// Who has collected what, and the turns so far.

import { button, capital, h, same } from "../dom.js";
import { saved } from "../store.js";
import { lookAt } from "./game.js";
import { badge, playerOf } from "./words.js";

function standing(seat, { totems, skipped }) {
  const { height, safe } = totems.find(({ colour }) => colour === seat.colour);
  return h(
    `li.${seat.colour}`,
    {},
    badge(seat.colour),
    h(
      "span.who",
      {},
      h("strong", {}, capital(seat.colour)),
      ` ${playerOf(seat)}`,
      safe && h("span.tag", {}, "safe"),
      skipped.includes(seat.colour) && h("span.tag", {}, "misses its next turn"),
    ),
    h(
      "span.height",
      { "aria-hidden": true },
      Array.from({ length: seat.pieces }, (_, piece) => h(piece < height ? "span.has" : "span")),
    ),
    h("span", {}, `${height} of ${seat.pieces}`),
  );
}

export function record(now) {
  const turns = now.turns.slice(0, now.followed).map((turn, index) => {
    const look = () => lookAt(now, index + 1);
    return h(
      "li",
      {},
      button([h("span.number", {}, index + 1), badge(turn.colour), turn.text], look, {
        "aria-current": index + 1 === now.turn,
      }),
    );
  });
  return [
    h(
      "ul",
      { id: "standings" },
      now.seats.map((seat) => standing(seat, now.scenes[now.turn])),
    ),
    !same(saved.game.dealt_from, saved.design) &&
      h(
        "p.help",
        { id: "older" },
        "This game keeps the design that it began with. A new game takes your changes.",
      ),
    h("ol", { id: "turns", "aria-label": "The turns, latest first" }, turns.reverse()),
    h(
      "div.row.tight",
      { id: "stepping" },
      button("◀ Step back", () => lookAt(now, now.turn - 1), { disabled: now.turn === 0 }),
      button("Step on ▶", () => lookAt(now, now.turn + 1), { disabled: now.turn >= now.turns.length }),
    ),
  ];
}
