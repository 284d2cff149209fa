// All that must outlive a reload or the server: the design, its history, the baseline and the game.

import { same } from "./dom.js";
import { redraw } from "./page.js";

const KEY = "totem-lab-1";
const MOST_UNDONE = 100;

export const about = {}; // the product's own lists, from the server
export const saved = {};
export const storage = { isFailing: false };

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export function open(lists) {
  Object.assign(about, lists);
  const fresh = {
    design: about.standard,
    past: [],
    future: [],
    baseline: null,
    game: null,
    half: "design",
    tab: "board",
    mirror: true,
    measures: about.headlines,
  };
  Object.assign(saved, fresh, stored());
  // The same command line again is a restart, which must not undo the work since.
  if (about.opening && !same(about.opening, saved.opened)) change(about.opening);
  save({ opened: about.opening });
  addEventListener("storage", () => {
    // another tab
    const { half, tab } = saved;
    Object.assign(saved, stored(), { half, tab });
    redraw();
  });
}

export function save(changes) {
  Object.assign(saved, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(saved));
    storage.isFailing = false;
  } catch {
    storage.isFailing = true;
  }
  redraw();
}

// A copy of the design, after `edit` has changed it.
export function edited(edit) {
  const design = structuredClone(saved.design);
  edit(design);
  return design;
}

// With `continues`, this and the change before it are one step to undo.
export function change(design, continues = false) {
  if (same(design, saved.design)) return;
  save({
    design,
    past: continues ? saved.past : [...saved.past, saved.design].slice(-MOST_UNDONE),
    future: [],
  });
}

export function undo() {
  if (saved.past.length)
    save({
      design: saved.past.at(-1),
      past: saved.past.slice(0, -1),
      future: [...saved.future, saved.design],
    });
}

export function redo() {
  if (saved.future.length)
    save({
      design: saved.future.at(-1),
      future: saved.future.slice(0, -1),
      past: [...saved.past, saved.design],
    });
}
