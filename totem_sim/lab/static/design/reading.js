// The design as the server reads it, and changes that it must accept before they count.

import { ask, Latest } from "../api.js";
import { byId } from "../dom.js";
import { redraw } from "../page.js";
import { change, edited, saved } from "../store.js";

export const reading = new Latest("reading");

// For the forms, which would flicker if they waited for each reading.
export const lastReading = () => reading.result ?? reading.previous;

// By field: what was typed there and why it was refused, until the design changes.
const drafts = new Map();
let queue = Promise.resolve();
let latest = {};

export function draftOf(field) {
  const draft = drafts.get(field);
  return draft && (!draft.error || draft.design === saved.design) ? draft : {};
}

// What to say beside a field: a refusal, or that its value fits the others at no table.
export function faultOf(field) {
  const unfit = Object.values(reading.result?.unfit ?? {});
  const isCause = latest.field === field && latest.design === saved.design;
  return draftOf(field).error ?? (isCause && unfit.length === 3 ? unfit[0] : "");
}

// `work` changes the design, or fails with a message for the field. Resolves to whether it did.
export function attempt(field, typed, work) {
  const draft = { typed };
  drafts.set(field, draft);
  redraw();
  queue = queue
    .then(work)
    .then(
      () => {
        latest = { field, design: saved.design };
        if (drafts.get(field) === draft) drafts.delete(field);
        return true;
      },
      (error) => {
        Object.assign(draft, { error: error.message, design: saved.design });
        requestAnimationFrame(() => byId(`${field}-fault`)?.scrollIntoView({ block: "nearest" }));
        return false;
      },
    )
    .finally(redraw);
  return queue;
}

export const propose = (field, typed, edit) =>
  attempt(field, typed, async () => {
    await ask("reading", edited(edit));
    change(edited(edit));
  });
