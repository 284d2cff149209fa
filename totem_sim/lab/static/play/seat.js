// The mover's side of the table: whose turn it is, the hand, and the hint.

import { cardPicture } from "../design/deck.js";
import { button, capital, counted, h } from "../dom.js";
import { status } from "../status.js";
import { goBack, hint, isShared, push, screen, showReviewed, table, touch } from "./game.js";
import { openLineUp } from "./lineup.js";
import { mayLose } from "./shelf.js";
import { badge, listed, nameOf, news } from "./words.js";

const HOLD_MS = 600;

let holding = null;
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => clearTimeout(holding));

export const chosenCard = ({ mover }) => mover?.hand[screen.card];

// The squares that the chosen card may go to; with none chosen, those of any card.
export function targets(now) {
  if (!now.isNow || !now.mover) return [];
  return now.mover.actions.filter(([card, to]) => to && (chosenCard(now) ?? card) === card);
}

export function chooseCard(now, index) {
  const card = now.mover.hand[index];
  if (now.mover.actions.some(([other, to]) => other === card && to && to === screen.square)) push(card, screen.square);
  else touch({ card: index === screen.card ? null : index, square: null });
}

function hand(now) {
  const { cards, mover } = now;
  return h(
    `div.fan.${now.to_move}`,
    { id: "hand", role: "group", "aria-label": "Your hand" },
    mover.hand.map((card, index) => {
      const isPlayable = mover.actions.some(
        ([other, to]) => other === card && (!screen.square || to === screen.square),
      );
      return button(
        [cardPicture(cards[card]), h("kbd", { "aria-hidden": true }, index + 1)],
        () => chooseCard(now, index),
        { "aria-pressed": index === screen.card, "data-card": card },
        isPlayable ? "held" : "held.idle",
      );
    }),
  );
}

function moves(now) {
  const card = chosenCard(now);
  if (screen.square) return h("p", {}, `Several cards go to ${screen.square}. Choose one.`);
  if (!card && now.mover.is_stuck)
    return h("p", { id: "stuck" }, "None of your cards can move your totem. Choose one to give up, and draw another.");
  if (!card) return h("p", {}, "Choose a card to see where it may go.");
  const actions = now.mover.actions.filter(([other]) => other === card);
  if (!actions.length) return h("p", {}, "That card cannot be played now. Choose another.");
  const { loose, totems, arrived } = now.scenes.at(-1);
  function name(to) {
    if (!to) return card === "pass" ? "Pass" : `Discard ${now.cards[card].title}`;
    const rival = totems.find(({ square, colour }) => square === to && !arrived.includes(colour));
    if (rival) return `${to}: land on ${rival.colour}`;
    return loose[to] ? `${to}: collect the ${loose[to][1]}` : to;
  }
  return [
    targets(now).length > 0 && h("p", {}, "Choose a dashed square, on the board or here."),
    h(
      "div.row.tight",
      {},
      actions.map(([, to]) => button(name(to), () => push(card, to), {}, !to || loose[to] ? "primary" : "")),
    ),
  ];
}

function advice() {
  const { result } = hint;
  return h(
    "div",
    { id: "hint" },
    status(hint, "Playing every move out…"),
    result?.choices.map(({ card, to, text }) => button(text, () => push(card, to), {}, "choice")),
    result && h("p.help", {}, result.said),
  );
}

function ending(now) {
  const { winner, seats, turns, tied } = now;
  const isYours = !isShared() && seats.some((seat) => seat.colour === winner && seat.is_human);
  return [
    h(
      "h2",
      {},
      winner ? [badge(winner), isYours ? "You win!" : `${capital(nameOf(now, winner))} wins`] : "Nobody wins",
    ),
    tied.length > 0 &&
      h("p", { id: "tie" }, `A tie: ${listed(tied)} arrived in the same round, and ${winner} won the lots.`),
    h(
      "p",
      {},
      `The game ${winner ? "took" : "reached its limit of rounds after"} ${counted(turns.length, "turn")}. The review shows every hand.`,
    ),
    h(
      "div.row.tight",
      {},
      button("Review the game", () => showReviewed(true), {}, "primary"),
      button("Play again", () => openLineUp(true)),
    ),
  ];
}

// The computers then play as they did, up to a person's turn.
function playOnButton({ seats, turns, turn }) {
  const isPerson = ({ colour }) => seats.find((seat) => seat.colour === colour).is_human;
  async function playOn() {
    if (await mayLose("The later turns will be lost.")) goBack(turns.slice(0, turn).filter(isPerson).length);
  }
  return turns.slice(turn).some(isPerson) && button("Play on from here", playOn, {}, "primary");
}

// A stray tap must not show a hand, so a finger or a mouse has to stay. A key makes a click of no `detail`.
function showButton(name, look) {
  const attributes = {
    onpointerdown() {
      clearTimeout(holding);
      holding = setTimeout(look, HOLD_MS);
    },
    oncontextmenu: (event) => event.preventDefault(),
  };
  return button(`Press and hold to see ${name}'s cards`, ({ detail }) => detail || look(), attributes, "primary.hold");
}

function turnPart(now) {
  if (!now.isNow) {
    const last = now.turns[now.turn - 1];
    const isPast = screen.lookingAt !== null;
    return [
      h("h2", {}, last ? [badge(last.colour), `Turn ${now.turn}`] : "The deal"),
      last && h("p", {}, last.text),
      last && h(`div.fan.${last.colour}`, {}, cardPicture(now.cards[last.card])),
      table.result &&
        h(
          "div.row.tight",
          {},
          button(isPast ? "Back to the game" : "Skip", () => touch({ lookingAt: null, followed: Infinity })),
          isPast && playOnButton(now),
        ),
    ];
  }
  if (!now.to_move) return ending(now);
  const name = nameOf(now, now.to_move);
  if (!now.mover) {
    return [
      h("h2", {}, badge(now.to_move), `${capital(name)}'s turn`),
      h("p", {}, `Pass the screen to ${name}. Everyone else, look away.`),
      showButton(name, () => touch({ atScreen: now.to_move })),
    ];
  }
  const { needs } = now.seats.find((seat) => seat.colour === now.to_move);
  return [
    h(
      "h2",
      {},
      badge(now.to_move),
      isShared() ? `${capital(name)}'s turn` : `Your turn, ${now.to_move}`,
      h("span.help", {}, `Next: ${needs}`),
    ),
    hand(now),
    screen.wantsHint && !chosenCard(now) ? advice() : h("div", { id: "moves" }, moves(now)),
  ];
}

export const seat = (now) => [
  h("div", { id: "news", role: "status" }, now && news(now, now.turn).map((line) => h("p", {}, line))),
  h("div", { id: "turn" }, now && turnPart(now)),
  h("div", { id: "waiting" }, (table.error || table.progress) && status(table, "The others are thinking…")),
];
