// The game in progress: what is asked of the server, and which turn the screen shows.

import { Latest } from "../api.js";
import { redraw } from "../page.js";
import { save, saved } from "../store.js";

const TURN_MS = 700;

export const table = new Latest("table");
export const hint = new Latest("hint");

// None of this is saved, so a reload never uncovers a hand. It all lapses when the game moves on.
const UNTOUCHED = { atScreen: null, card: null, square: null, wantsHint: false, lookingAt: null };
export const screen = { ...UNTOUCHED, game: null, followed: Infinity, timer: null };

export function touch(changes) {
  Object.assign(screen, changes);
  redraw();
}

export const isShared = () => saved.game.humans.filter(Boolean).length > 1;

export function question({ design, humans, number, actions, record } = saved.game) {
  return { design, humans, number, actions, record, at_screen: screen.atScreen };
}

export function begin(game) {
  table.want(null);
  screen.followed = game.actions.length ? Infinity : 0;
  save({ game });
}

const playOn = (actions) => save({ game: { ...saved.game, actions, saved_as: null } });

export function push(card, to) {
  screen.followed = table.result.turns.length + 1;
  playOn([...saved.game.actions, [card, to]]);
}

export const canUndo = () => saved.game?.actions.length > 0 && !saved.game.is_reviewed;

// Keep so many of the people's actions.
export function goBack(actions) {
  screen.followed = Infinity;
  playOn(saved.game.actions.slice(0, actions));
}

export const takeBack = () => goBack(saved.game.actions.length - 1);

export const showReviewed = (isShown) => save({ game: { ...saved.game, is_reviewed: isShown } });

export const lookAt = ({ turns }, turn) =>
  touch({ lookingAt: turn === turns.length ? null : turn, followed: Infinity });

// Rivals' turns are shown one by one. Returns how many turns have been shown.
function follow(turns) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return turns;
  if (screen.followed < turns) {
    screen.timer ??= setTimeout(() => touch({ timer: null, followed: screen.followed + 1 }), TURN_MS);
  }
  return Math.min(screen.followed, turns);
}

// The table, the turn on show, and the mover's hand and actions if they may be played now.
export function present() {
  const game = JSON.stringify(saved.game && { ...saved.game, record: null, saved_as: null });
  if (screen.game !== game) Object.assign(screen, UNTOUCHED, { game });
  const { result, previous } = table.want(saved.game && question());
  hint.want(saved.game && screen.wantsHint ? question() : null);
  const known = result ?? previous;
  if (!known) return null;
  const followed = result ? follow(known.turns.length) : known.turns.length;
  const turn = screen.lookingAt ?? followed;
  const isNow = Boolean(result) && turn === known.turns.length;
  return { ...known, followed, turn, isNow, mover: result?.mover };
}
