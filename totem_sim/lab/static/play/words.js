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
  const { arrived, round, to_move: mover } = scenes[turn];
  // A rival's next move follows at once, so a missed turn is told until its colour has played again.
  const hasPlayedSince = (colour, since) => turns.slice(since, turn).some((later) => later.colour === colour);
  const misses = scenes
    .slice(0, turn + 1)
    .flatMap(({ missed }, at) => missed.filter((colour) => !hasPlayedSince(colour, at)));
  const isOver = !toMove && turn === turns.length;
  const have = arrived.length > 1 ? "have" : "has";
  const starter = scenes.find((scene) => scene.round === round).to_move;
  const goesAgain = turn > 0 && mover === turns[turn - 1].colour;
  return [
    ...(rotates && !isOver ? [`Round ${round}: ${starter} starts.`] : []),
    ...(goesAgain ? [`${capital(mover)} plays again.`] : []),
    ...(isOver ? [] : [...new Set(misses)].map((colour) => `${capital(colour)} has missed a turn.`)),
    ...(arrived.length && !isOver
      ? [`Last round: ${listed(arrived)} ${have} arrived. Whoever else arrives ties.`]
      : []),
  ];
}
