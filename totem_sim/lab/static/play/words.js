// A game in words.

import { capital, h } from "../dom.js";
import { isShared } from "./game.js";

export const badge = (colour) => h(`span.badge.${colour}`, { "aria-hidden": true }, capital(colour[0]));

// A person's name, if the design has one.
export const nameOf = ({ seats }, colour) => seats.find((seat) => seat.colour === colour).person || colour;

export function playerOf({ player, person, handicap, is_human: isHuman }) {
  const name = isHuman ? person || (isShared() ? "a person" : "you") : player;
  return handicap ? `${name}, with ${handicap}` : name;
}

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

// What everybody at the table should hear after a turn, besides the move.
export function news({ scenes, turns, to_move: toMove, rotates }, turn) {
  if (!toMove && turn === turns.length) return [];
  const { arrived, round, to_move: mover } = scenes[turn];
  const starter = scenes.find((scene) => scene.round === round).to_move;
  const have = arrived.length > 1 ? "have" : "has";
  return [
    rotates && `Round ${round}: ${starter} starts.`,
    turn > 0 && mover === turns[turn - 1].colour && `${capital(mover)} plays again.`,
    arrived.length > 0 && `Last round: ${listed(arrived)} ${have} arrived. Whoever else arrives ties.`,
  ].filter(Boolean);
}
