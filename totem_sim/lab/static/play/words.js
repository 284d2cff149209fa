// A game in words.

import { capital, h } from "../dom.js";
import { isShared } from "./game.js";

export const badge = (colour) => h(`span.badge.${colour}`, { "aria-hidden": true }, capital(colour[0]));

export const playerOf = ({ player, is_human: isHuman }) =>
  isHuman ? player.replace("human", isShared() ? "a person" : "you") : player;

export function actionText(cards, card, to) {
  if (to) return `${cards[card].title} to ${to}`;
  return card === "pass" ? "pass" : `discard ${cards[card].title}`;
}

export const turnText = (cards, { colour, card, to, collects }) =>
  `${capital(colour)}: ${actionText(cards, card, to)}${collects ? `, collects a ${collects}` : ""}`;
