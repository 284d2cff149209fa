// The Play section: a new game, the table, or the review.

import { cellAt, describe, PLAIN } from "../design/grid.js";
import { button, byId, h, show } from "../dom.js";
import { onShortcut } from "../keys.js";
import { saved } from "../store.js";
import { Surface } from "../surface.js";
import { canUndo, hint, present, push, question, screen, takeBack, touch } from "./game.js";
import { lineUp, lineUpForm, openLineUp } from "./lineup.js";
import { record } from "./record.js";
import { showReview } from "./review.js";
import { chooseCard, chosenCard, seat, targets } from "./seat.js";
import { fileOfGame, saveGame, shelf } from "./shelf.js";

let now = null;
let spoken = 0;

const cardsTo = (square) =>
  targets(now)
    .filter(([, to]) => to === square)
    .map(([card]) => card);

const surface = new Surface(byId("play-board"), {
  press() {},
  release(square) {
    // not on the press, with which a finger may only be scrolling
    const cards = now ? cardsTo(square) : [];
    if (cards.length && chosenCard(now)) push(cards[0], square);
    else if (cards.length === 1) touch({ card: now.mover.hand.indexOf(cards[0]), square: null });
    else if (cards.length) touch({ square });
  },
  cancel: () => touch({ card: null, square: null }),
  describe(square) {
    const { totems, loose } = now.scenes[now.turn];
    const totem = totems.find((other) => other.square === square);
    const held = totem
      ? `${totem.colour}'s totem`
      : (loose[square]?.join(" ") ?? describe(cellAt(saved.game.design.board.grid, square)));
    return held + (cardsTo(square).length ? ", a legal move" : "");
  },
});

function scene() {
  // At a turn of one's own, all that the rivals did since the last is still on show.
  const own = now.turns.findLastIndex(({ colour }) => colour === now.to_move);
  const since = now.isNow && now.to_move ? Math.min(own + 1, now.turn - 1) : now.turn - 1;
  const latest = now.turns.slice(Math.max(since, 0), now.turn);
  const highlights = Object.fromEntries(chosenCard(now) ? targets(now).map(([, to]) => [to, "target"]) : []);
  const advised = now.isNow && hint.result?.choices[0]?.to;
  for (const square of [advised, screen.square].filter(Boolean)) highlights[square] = "chosen";
  const moves = latest.flatMap((turn) => turn.moves);
  const marks = now.seats.map(({ colour }) => colour);
  return { grid: withoutMarks(), marks, ...now.scenes[now.turn], moves, highlights };
}

// The starts stay, as a totem may be sent home.
const withoutMarks = () => saved.game.design.board.grid.map((row) => row.replace(/[rgby]/g, PLAIN));

const howToPlay = ({ rules }) => [
  h("div.row", {}, h("h2", { id: "how-title" }, "How to play"), button("Close", () => byId("how-to-play").close())),
  h("p.help", {}, "Heads are circles, feet are triangles, capitals are starts, and ◆ is the centre."),
  rules.map(([title, lines]) => [h("h3", {}, title), h("p", {}, lines.join(" "))]),
];

export const playCommands = () =>
  saved.game &&
  !lineUp.isOpen && [
    button("↶ Take back", takeBack, { disabled: !canUndo(), title: "Ctrl+Z" }),
    button("Hint", () => touch({ wantsHint: true, card: null, square: null }), { disabled: !now?.isNow || !now.mover }),
    button(fileOfGame() ? "✓ Saved" : "Save game", saveGame, { disabled: Boolean(fileOfGame()) }),
    button("How to play", () => byId("how-to-play").showModal(), { disabled: !now }),
    button("Games…", () => openLineUp(true)),
  ];

export function showPlay() {
  const part = !saved.game || lineUp.isOpen ? "new-game" : saved.game.is_reviewed ? "review" : "game";
  const was = now;
  now = present();
  for (const id of ["new-game", "game", "review"]) byId(id).hidden = id !== part;
  const isChoosing = part === "new-game" && saved.section === "play";
  show(byId("line-up"), lineUpForm(isChoosing));
  show(byId("shelf"), isChoosing && shelf(() => openLineUp(false)));
  showReview(saved.game?.is_reviewed ? question() : null);
  show(byId("seat"), saved.game && seat(now));
  show(byId("record"), now && record(now));
  show(byId("how-to-play"), now && howToPlay(now));
  byId("game").dataset.state = !now?.isNow ? "waiting" : now.to_move ? "turn" : "over";
  if (!saved.game) return;
  surface.draw(now ? scene() : { grid: saved.game.design.board.grid, marks: false });
  if (now?.isNow && !was?.isNow && now.to_move)
    surface.moveCursor(now.scenes.at(-1).totems.find(({ colour }) => colour === now.to_move).square);
  if (now?.turn && now.turn !== spoken)
    byId("spoken").textContent = now.turns[now.turn - 1].text;
  spoken = now?.turn;
}

onShortcut((shortcut) => {
  if (saved.section !== "play" || byId("game").hidden) return;
  if (shortcut === "undo" && canUndo()) takeBack();
  else if (now?.isNow && now.mover?.hand[shortcut - 1]) chooseCard(now, shortcut - 1);
});
